import shutil
from dataclasses import replace

import pytest

from kbcore import pipeline
from kbcore.cluster.runner import IN_TURN
from kbcore.completion.completer import Completer
from kbcore.errors import InputError
from kbcore.ontology.model import Concept, Synonym
from kbcore.settings import Model, RelationDefinition
from tests.engine.completion import world
from tests.engine.completion.world import HIDDEN, TREATS, by_pair

DEFINED = RelationDefinition("causes", "drug", "illness")


def hits(found, wanted):
    return len(set(list(by_pair(found))[: len(wanted)]) & set(wanted))


def test_the_hidden_edges_come_first_whatever_words_state_them(queue):
    assert hits(queue, HIDDEN) == len(HIDDEN)


def test_the_threshold_is_the_best_on_held_out_edges(queue):
    assert len(queue.curve) >= 11
    assert queue.threshold == max(queue.curve, key=lambda point: point.f1).threshold
    assert queue.examples == len(world.LISTED)
    kept = {pair for pair, found in by_pair(queue).items() if found.score >= queue.threshold}
    assert len(kept & set(HIDDEN)) >= 0.9 * len(HIDDEN)
    assert not kept & set(TREATS)


def test_cooccurrence_cannot_tell_causing_from_treating(facts):
    assert hits(world.queue(facts, model=Model.COOCCURRENCE), HIDDEN) < len(HIDDEN) / 2


def test_the_papers_model_learns_which_verbs_go_with_the_relation(facts):
    als = replace(world.SETTINGS.als, factors=2)
    assert hits(world.queue(facts, model=Model.GROTH, als=als), HIDDEN) >= 0.8 * len(HIDDEN)


def test_a_run_gives_the_same_without_what_it_remembered(facts, queue):
    shutil.rmtree(facts.derived)
    assert world.queue(facts) == queue


def test_what_it_remembered_is_not_used_for_another_release(facts, queue):
    assert world.queue(facts, world.ontology(listed=world.LISTED[:60])).examples == 60


def test_what_it_remembered_is_not_used_when_only_an_obsolete_concepts_names_change(facts):
    def memo(*synonyms):
        known = world.ontology()
        known.concepts["old"] = Concept("old", "old", list(synonyms), obsolete=True)
        return Completer(facts, known, world.SETTINGS, IN_TURN).memo

    assert memo() == memo() != memo(Synonym("zorp water", "EXACT", ""))


def test_a_focus_keeps_only_the_chosen_concepts_edges(facts):
    drug = HIDDEN[0][0]
    assert {subject for subject, _ in by_pair(world.queue(facts, focus=(drug,)))} == {drug}


def test_example_phrases_rank_a_relation_with_no_edges(facts):
    treats = RelationDefinition("helps", "drug", "illness", ("relieves", "X is prescribed for Y"))
    found = world.queue(facts, relations=(), definitions=(treats,))
    assert set(list(by_pair(found))[:100]) <= set(TREATS)
    assert "example phrases" in found.score_meaning
    assert not found.curve


def test_a_common_relation_needs_no_phrases(facts):
    found = world.queue(facts, world.ontology(listed=()), definitions=(DEFINED,))
    assert set(list(by_pair(found))[:100]) <= set(world.CAUSES)


def test_phrases_are_predicted_only_where_no_passage_has_them(facts):
    als = replace(world.SETTINGS.als, factors=2)
    settings = replace(world.SETTINGS, predict_phrases=True, als=als)
    phrases = pipeline.complete(facts, world.ontology(), settings=settings).phrases
    causing = {(p.subject, p.object) for p in phrases if p.phrase == "cause"}
    texts = {document.text for document in world.DOCUMENTS}
    assert causing
    assert causing <= set(world.CAUSES)
    assert not texts & {f"{drug} causes {illness}." for drug, illness in causing}


@pytest.mark.parametrize(
    ("listed", "settings", "message"),
    [
        (world.LISTED[:3], {}, "too few edges to learn from: 3, where 10 are needed"),
        (world.UNLINKED[:12], {}, "too few of the known “causes” edges"),
        (world.LISTED, {"relations": ("cause",)}, "no relation cause. It has causes"),
        (world.LISTED, {"focus": ("DRUG",)}, "The id of “drug” is drug"),
        (world.LISTED, {"definitions": (replace(DEFINED, id="x"),)}, "needs a few example phrases"),
        (world.LISTED, {"definitions": (replace(DEFINED, phrases=("X Y",)),)}, "no linking word"),
    ],
)
def test_a_run_that_cannot_work_says_why(facts, listed, settings, message):
    with pytest.raises(InputError, match=message):
        world.queue(facts, world.ontology(listed=listed), **settings)
