from dataclasses import replace

from kbcore.cluster import regroup, runner
from kbcore.completion import parts
from kbcore.extraction import shards
from kbcore.settings import Model
from tests.engine.completion import world


def test_shards_and_workers_change_no_result(tmp_path, monkeypatch, queue):
    monkeypatch.setattr(shards, "SHARD_CHARACTERS", 2000)
    facts = world.mine(tmp_path, workers=2)
    assert len(facts.shards) >= runner.FEWEST_FOR_POOL
    assert world.queue(facts) == queue


def test_more_documents_leave_the_full_shards_alone(tmp_path, monkeypatch):
    monkeypatch.setattr(shards, "SHARD_CHARACTERS", 10_000)
    before = world.mine(tmp_path)
    written = (tmp_path / before.shards[0]).stat().st_mtime_ns
    after = world.mine(tmp_path, "One more note.")
    after.prune()
    assert after.shards[:-1] == before.shards[:-1]
    assert (tmp_path / after.shards[0]).stat().st_mtime_ns == written
    assert {path.name for path in tmp_path.iterdir()} == set(after.shards)


def test_a_changed_document_leaves_all_but_a_few_shards_alone(monkeypatch):
    monkeypatch.setattr(shards, "SHARD_CHARACTERS", 500)
    first, *rest = world.DOCUMENTS
    before = list(shards.split(world.DOCUMENTS))
    for sentences in range(1, 30):
        after = shards.split([replace(first, text=first.text * sentences), *rest])
        assert sum(shard not in before for shard in after) <= len(before) / 4


def in_parts(folder, monkeypatch):
    monkeypatch.setattr(shards, "SHARD_CHARACTERS", 2000)
    monkeypatch.setattr(regroup, "FACTS_PER_PART", 150)
    return world.mine(folder)


def test_parts_change_no_count_passage_or_reason(tmp_path, monkeypatch, facts):
    whole = world.queue(facts, model=Model.COOCCURRENCE)
    assert world.queue(in_parts(tmp_path, monkeypatch), model=Model.COOCCURRENCE) == whole


def test_a_model_fitted_to_a_sample_of_the_subjects_ranks_them_all(tmp_path, monkeypatch):
    monkeypatch.setattr(parts, "SAMPLE_PASSAGES", 250)
    found = world.queue(in_parts(tmp_path, monkeypatch))
    first = list(world.by_pair(found))[: len(world.HIDDEN)]
    assert len(set(first) & set(world.HIDDEN)) >= 0.9 * len(world.HIDDEN)
    assert found.examples == len(world.LISTED)
