import pytest

from kbcore import pipeline
from kbcore.corpus.model import Document
from kbcore.ontology.model import Ontology
from kbcore.settings import Backends, RunSettings

DAMAGE = {
    "cut short": lambda path: path.write_bytes(path.read_bytes()[:-9]),
    "never written": lambda path: path.write_bytes(bytes(path.stat().st_size)),
    "half deleted": lambda path: path.unlink(),
}


def store(folder):
    document = Document(id="1", title="", text="Glaucoma damages the optic nerve.")
    facts = pipeline.mine(
        Ontology(""), [document], folder=folder, settings=RunSettings(), backends=Backends()
    )
    return folder / facts.shards[0]


def test_a_whole_shard_is_not_mined_again(tmp_path):
    assert store(tmp_path).stat().st_mtime_ns == store(tmp_path).stat().st_mtime_ns


@pytest.mark.parametrize("damage", DAMAGE)
@pytest.mark.parametrize("name", ["triples.parquet", "counts.json", "seal"])
def test_a_shard_that_a_power_loss_left_in_part_is_mined_again(tmp_path, name, damage):
    shard = store(tmp_path)
    whole = {path: path.read_bytes() for path in shard.iterdir()}
    DAMAGE[damage](shard / name)
    assert {path: path.read_bytes() for path in store(tmp_path).iterdir()} == whole
