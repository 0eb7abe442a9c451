import pytest

from kbcore.ontology.merge import merge
from kbcore.ontology.model import Ontology
from kbcore.ontology.packing import pack, unpack
from kbcore.ontology.read import read_ontology
from kbcore.reading import ReadReport


@pytest.fixture
def report():
    return ReadReport()


@pytest.fixture
def read(tmp_path, report):
    """Reads content under a name that gives no hint of its format."""

    def read(content, name="upload", **options):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        ontology = read_ontology(path, report=report, **options)
        assert merge([ontology, Ontology("")]) == ontology  # so one file needs no merging
        assert unpack(pack(ontology, name), name) == ontology
        return ontology

    return read
