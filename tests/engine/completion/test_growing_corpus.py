"""Adding a few documents to a corpus that is large enough to have settled ones."""

from dataclasses import replace
from pathlib import Path

import pytest

from kbcore import pipeline
from kbcore.cluster import regroup
from kbcore.cluster.runner import IN_TURN
from kbcore.completion.candidates import Candidates
from kbcore.completion.completer import Completer
from kbcore.completion.prior import passage_matches
from kbcore.corpus.model import Document
from kbcore.discovery.results import Kind
from kbcore.extraction import shards
from kbcore.settings import Backends
from tests.engine.completion import world

NEW = world.UNLINKED[0]
ADDED = [
    "{} causes {}.".format(*NEW),
    "{} can lead to {}.".format(*NEW),
    "In children, {} causes {}.".format(*world.HIDDEN[0]),
    "In children, {} causes {}.".format(*world.LISTED[0]),
]


@pytest.fixture(params=["one part", "several parts"], autouse=True)
def small_shards(request, monkeypatch):
    monkeypatch.setattr(shards, "SHARD_CHARACTERS", 1000)
    if request.param == "several parts":
        monkeypatch.setattr(regroup, "FACTS_PER_PART", 250)


def complete(facts, workers=None):
    settings = replace(world.SETTINGS, kinds=(Kind.SOURCE,))
    return pipeline.complete(
        facts, world.ontology(), settings=settings, backends=Backends(workers=workers)
    )


def test_added_documents_count_at_once_and_nothing_is_learned_again(tmp_path):
    before = world.mine(tmp_path)
    earlier = world.by_pair(complete(before).queues[0])
    before.prune()
    learned = world.files(before.settled.derived)

    after = world.mine(tmp_path, *ADDED)
    completion = complete(after)

    assert learned
    assert world.files(after.settled.derived) == learned
    (queue,) = completion.queues
    later = world.by_pair(queue)
    assert later[NEW].score >= queue.threshold
    assert {passage.text for passage in later[NEW].evidence} == set(ADDED[:2])
    assert (earlier[world.HIDDEN[0]].documents, later[world.HIDDEN[0]].documents) == (2, 3)
    sources = {(s.subject, s.object): s for s in completion.discovery.queues[0].suggestions}
    assert sources[world.LISTED[0]].documents == 3


def test_the_result_depends_on_neither_earlier_runs_nor_threads(tmp_path):
    complete(world.mine(tmp_path / "grown"), workers=4)
    grown = complete(world.mine(tmp_path / "grown", *ADDED), workers=4)
    assert grown == complete(world.mine(tmp_path / "fresh", *ADDED), workers=1)


def test_settled_and_recent_passages_read_apart_give_what_they_give_together(tmp_path):
    facts = world.mine(tmp_path, *ADDED)
    completer = Completer(facts, world.ontology(), world.SETTINGS, IN_TURN)

    def ends(target):
        return {"ends": target.candidates.subject * 1000 + target.candidates.object}

    def compare(_, grown):
        whole = grown.at(Candidates.of(grown.candidates.passages), grown.vocabulary, True)
        assert (grown.wording != whole.wording).nnz == 0
        assert (grown.of_passages("test", passage_matches) == passage_matches(whole)).all()
        assert (grown.of_pairs("ends", ends)["ends"] == ends(whole)["ends"]).all()
        return (grown.candidates.passages["document"] >= grown.first_recent).sum()

    assert sum(completer.parts("causes").map(compare)) > len(ADDED)


def test_a_relation_that_only_the_last_documents_speak_of_is_learned_from_them(tmp_path):
    padding = [Document(f"weather-{n}", "", "It rained all day. " * 80) for n in range(17)]
    last = Document("review", "", "\n\n".join(document.text for document in world.DOCUMENTS))
    facts = pipeline.mine(
        world.ontology(),
        [*padding, last],
        folder=tmp_path,
        settings=world.SETTINGS,
        backends=Backends(workers=1),
    )
    assert facts.settled != facts
    assert world.queue(facts).examples == len(world.LISTED)


@pytest.mark.parametrize("damage", [Path.unlink, lambda path: path.write_bytes(b"\x93")])
def test_losing_part_of_what_was_learned_changes_no_result(tmp_path, damage):
    before = world.mine(tmp_path / "damaged")
    complete(before)
    for path in sorted(world.files(before.settled.derived))[::3]:
        damage(path)
    after = complete(world.mine(tmp_path / "damaged", *ADDED))
    assert after == complete(world.mine(tmp_path / "fresh", *ADDED))
