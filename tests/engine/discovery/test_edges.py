"""Sources, removals and replacements for the edges that the ontology has."""

import pytest

from kbcore.corpus.model import Document
from kbcore.ontology.model import Edge
from kbcore.settings import RelationDefinition
from tests.engine.discovery.conftest import DISEASE


@pytest.fixture(scope="module")
def run(run_on):
    return run_on(
        "Azithromycin treats trachoma.",
        "Trachoma is common, and azithromycin treats trachoma in one dose.",
        "Vancomycin may treat endophthalmitis.",
        Document("patching", "Patching", "Patching does not treat amblyopia."),
        "Ranibizumab does not treat dry AMD.",
        "Ranibizumab treats dry AMD.",
        "In a trial, ranibizumab treats dry AMD well.",
        "Olopatadine does not treat anything other than allergic conjunctivitis.",
        "Pilocarpine does not treat angle-closure glaucoma. "
        "Pilocarpine treats congenital glaucoma.",
        Document("withdrawn", "", "Latanoprost treats open-angle glaucoma.", retracted=True),
    )


def support(run, subject, object):
    edge = Edge(run.ids[subject], "treats", run.ids[object])
    return next((found[1:] for found in run.discovery.support if found.edge == edge), None)


def test_passages_that_state_an_edge_are_its_sources(run, marked):
    sources = run.found("source", all_scores=True)
    plain = sources["azithromycin", "trachoma"]
    assert plain.documents == len(plain.evidence) == 2
    assert {marked(passage)["object"] for passage in plain.evidence} == {"trachoma"}
    hedged = sources["vancomycin", "endophthalmitis"]
    assert hedged.evidence[0].hedged
    assert hedged.score < sources["timolol", "open-angle glaucoma"].score < plain.score


def test_a_name_that_holds_its_parents_is_no_source(run_on):
    is_a = RelationDefinition("is_a", DISEASE, DISEASE, ("is a kind of",))
    stated = "Angle-closure glaucoma is a severe glaucoma."
    texts = ["Congenital glaucoma is rare.", "Angle-closure glaucoma is rare.", stated]
    found = run_on(*texts, definitions=(is_a,)).found("source", all_scores=True)
    assert {pair: [p.text for p in source.evidence] for pair, source in found.items()} == {
        ("angle-closure glaucoma", "glaucoma"): [stated]
    }


def test_support_counts_documents_for_and_against(run):
    assert "treats" in run.discovery.checked
    assert support(run, "azithromycin", "trachoma") == (2, 0, False)
    assert support(run, "patching", "amblyopia") == (0, 1, True)
    assert support(run, "ranibizumab", "dry AMD") == (2, 1, False)
    assert support(run, "latanoprost", "open-angle glaucoma") is None  # retracted


def test_only_an_edge_that_is_denied_on_balance_is_offered_for_removal(run):
    (pair, removal), *others = run.found("removal", all_scores=True).items()
    assert (pair, others) == (("patching", "amblyopia"), [])
    assert [passage.negated for passage in removal.evidence] == [True]
    assert pair not in run.found("source", all_scores=True)


def test_a_denial_beside_a_claim_about_a_sibling_is_a_replacement(run):
    found = run.found("replacement")["pilocarpine", "angle-closure glaucoma"]
    assert found.replacement == (run.ids["pilocarpine"], "treats", run.ids["congenital glaucoma"])
    assert [passage.negated for passage in found.evidence] == [True, False]


def test_an_accepted_edge_offers_the_removal_of_one_that_now_follows(run_on):
    run = run_on()
    accepted = Edge(run.ids["fungal keratitis"], "is_a", run.ids["keratitis"])
    run.rank({accepted: True})
    assert run.found("removal")["fungal keratitis", "corneal disease"].implied_by == accepted
    run.rank({accepted: False})
    assert not run.found("removal")
