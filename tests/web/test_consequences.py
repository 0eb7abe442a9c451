import html
import random
import re
from contextlib import suppress

import pytest

from curation.models import Disjointness, Role, Source, Suggestion, Verdict
from curation.queries import decisions as decided
from curation.queries import ontology
from curation.services import consequences, decisions, ledger
from kbcore.ontology.graph import Graph
from kbcore.ontology.model import Edge
from tests.web.builders import (
    ONTOLOGY,
    add,
    answer,
    begin_run,
    curie,
    publish,
    row,
    suggestion,
    undo,
    url,
    work_off,
)
from tests.web.review_builders import FINDINGS, accepted, card_of, counters_hold, statuses

NEAR = suggestion("macula", "part_of", "retina", 0.9)
FAR = suggestion("macula", "part_of", "eye", 0.8)  # the retina is part of the eye
FOVEA = suggestion("fovea", "is_a", "macula", 0.7)  # both are stated to be eye parts


def test_an_accept_retires_what_follows_and_undo_brings_it_back(loaded, curator):
    publish(loaded, [NEAR, FAR])
    response = answer(curator, loaded, row(loaded, "macula", "retina"), "accept")
    assert (response.context["card"], response.context["waiting"]) == (None, 0)
    assert "this retired 1 other card" in response.text
    stale = answer(curator, loaded, row(loaded, "macula", "eye"), "reject")
    assert (stale.status_code, "it follows from" in stale.text) == (409, True)
    assert undo(curator, loaded).context["waiting"] == 2


@pytest.mark.parametrize("found_again", [[NEAR, FAR], []])
def test_a_retired_card_outlives_runs(loaded, curator, found_again):
    publish(loaded, [NEAR, FAR])
    _, finish = begin_run(loaded)
    answer(curator, loaded, row(loaded, "macula", "retina"), "accept")
    finish(found_again)
    publish(loaded, found_again)
    assert row(loaded, "macula", "eye").status == "retired"
    undo(curator, loaded)
    assert set(statuses(loaded).values()) == {"open"}
    assert counters_hold(loaded)


def test_a_claim_made_during_a_run_leaves_its_card_retired(loaded, curator):
    publish(loaded, [NEAR, FAR])
    answer(curator, loaded, row(loaded, "macula", "retina"), "accept")
    lease, finish = begin_run(loaded)
    count = lease.counter

    def counter(*arguments):
        advance = count(*arguments)

        def skip_meanwhile(rows):
            if rows:
                answer(curator, loaded, row(loaded, "macula", "eye"), "skip")
            advance(rows)

        return skip_meanwhile

    lease.counter = counter
    finish([NEAR, FAR])
    card = row(loaded, "macula", "eye")
    assert (card.status, card.claim.skips.count()) == ("retired", 1)


def test_an_edge_that_becomes_redundant_is_offered_for_removal(loaded, curator):
    publish(loaded, [FOVEA])
    card = answer(curator, loaded, row(loaded, "fovea", "macula"), "accept").context["card"]
    assert card.in_words == "remove “fovea is a kind of eye part”"
    assert card.reason.startswith("It follows from “fovea is a kind of macula”")
    assert undo(curator, loaded).context["waiting"] == 1
    assert answer(curator, loaded, card, "accept").status_code == 409
    assert answer(curator, loaded, row(loaded, "fovea", "macula"), "accept").context["card"] == card


def test_a_redundant_edges_card_leads_to_all_its_like_in_one_table(loaded, curator):
    layers = [suggestion(f"layer {n}", "is_a", "retina", 0.9) for n in range(3)]
    publish(loaded, [*layers, *FINDINGS])
    for n in range(3):
        answer(curator, loaded, row(loaded, f"layer {n}", "retina"), "accept")
    card = Suggestion.objects.get(kind="removal", subject="EX:layer_0")
    link = re.search(r'href="([^"]+)">Decide all', curator.get(url("card", loaded, card.pk)).text)
    listed = curator.get(html.unescape(link[1])).text
    assert re.findall(r">remove “(\w+ \w+)", listed) == ["layer 0", "layer 1", "layer 2"]


def test_an_edge_stays_when_what_made_it_redundant_is_undone(loaded, curator, signed_in):
    publish(loaded, [FOVEA])
    answer(curator, loaded, row(loaded, "fovea", "macula"), "accept")
    answer(signed_in(Role.CURATOR, "curator-b"), loaded, card_of(loaded, "removal"), "accept")
    assert len(accepted(loaded)) == 2
    undo(curator, loaded)
    assert (accepted(loaded), card_of(loaded, "removal").status) == ([], "retired")
    assert counters_hold(loaded)


def test_an_accept_on_a_general_concept_retires_the_cards_of_its_kinds(
    project, curator, monkeypatch
):
    monkeypatch.setattr(consequences, "MANY_SUBJECTS", 2)
    head = "\n[Term]\nid: EX:head\nname: head\n\n[Term]\nid: EX:lid\nname: lid\n"
    lid = "is_a: EX:eye_part\nrelationship: part_of EX:head\n"
    add(project, Source.Kind.ONTOLOGY, "eye.obo", ONTOLOGY + head + lid)
    work_off(project)
    of_head = [suggestion(name, "part_of", "head", 0.9) for name in ("eye part", "macula")]
    publish(project, [*of_head, NEAR])
    answer(curator, project, row(project, "eye part", "head"), "accept")
    assert [row(project, "macula", end).status for end in ("retina", "head")] == ["open", "retired"]
    assert card_of(project, "removal").in_words == "remove “lid is part of head”"


def test_nothing_follows_from_an_annotation(loaded, curator):
    loaded.expansions.create(predicate="part_of", as_annotation=True)
    publish(loaded, [NEAR, FAR])
    answer(curator, loaded, row(loaded, "macula", "retina"), "accept")
    assert row(loaded, "macula", "eye").status == "open"


def test_an_edge_that_was_replaced_supports_nothing_and_is_not_suggested_again(loaded, curator):
    publish(loaded, [NEAR, FAR, *FINDINGS])
    answer(curator, loaded, row(loaded, "macula", "retina"), "accept")
    answer(curator, loaded, card_of(loaded, "replacement"), "accept")
    assert row(loaded, "macula", "eye").status == "open"
    verdicts = decided.verdicts(loaded)
    assert verdicts[Edge("EX:retina", "part_of", "EX:eye")] is False
    assert verdicts[Edge("EX:retina", "part_of", "EX:iris")] is True


def test_a_conflict_with_a_disjointness_axiom_is_warned_of_but_allowed(loaded, curator):
    Disjointness.objects.create(snapshot=loaded.snapshot, first="EX:lens", second="EX:macula")
    publish(
        loaded,
        [
            suggestion("iris", "is_a", "macula", 0.9),
            FOVEA,
            suggestion("fovea", "is_a", "lens", 0.6),
        ],
    )
    first = curator.get(url("card", loaded, row(loaded, "fovea", "lens").pk))
    answer(curator, loaded, row(loaded, "fovea", "macula"), "accept")
    second = curator.get(url("card", loaded, row(loaded, "fovea", "lens").pk))
    assert "Conflict" not in first.text
    assert "nothing is both lens and macula, but this would make fovea both" in second.text
    in_bulk = decisions.decide_many(
        project=loaded,
        user=curator.user,
        suggestions=[row(loaded, "fovea", "lens"), row(loaded, "iris", "macula")],
        verdict=Verdict.ACCEPTED,
    )
    assert (in_bulk.decided, "nothing is both" in in_bulk.refused[0]) == (1, True)
    assert answer(curator, loaded, row(loaded, "fovea", "lens"), "accept").status_code == 200


@pytest.fixture
def with_regions(project):
    """Whatever is a region of something is part of it."""
    region_of = "\n[Typedef]\nid: region_of\nname: region of\nis_a: part_of\n"
    add(project, Source.Kind.ONTOLOGY, "eye.obo", ONTOLOGY + region_of)
    work_off(project)
    return project


def test_an_edge_counts_for_the_wider_relation(with_regions, curator):
    project, region = with_regions, suggestion("macula", "region_of", "retina", 0.9)
    publish(project, [region, FAR, suggestion("eye", "region_of", "macula", 0.6)])
    answer(curator, project, row(project, "macula", "retina"), "accept")
    assert row(project, "macula", "eye").status == "retired"
    refused = answer(curator, project, row(project, "eye", "macula"), "accept")
    assert "cycle: eye → macula → retina → eye" in refused.text
    undo(curator, project)
    assert row(project, "macula", "eye").status == "open"


def test_nothing_follows_from_a_narrower_annotation(with_regions, curator):
    with_regions.expansions.create(predicate="region_of", as_annotation=True)
    publish(with_regions, [suggestion("macula", "region_of", "retina", 0.9), FAR])
    answer(curator, with_regions, row(with_regions, "macula", "retina"), "accept")
    assert row(with_regions, "macula", "eye").status == "open"


@pytest.mark.parametrize("transitive", [True, False])
def test_after_any_accepts_and_undos_exactly_what_follows_is_retired(
    with_regions, curator, transitive
):
    loaded = with_regions
    part_of = loaded.snapshot.relations.get(identifier="part_of")
    part_of.record["transitive"] = transitive
    part_of.save()
    chance, names = random.Random(transitive), ["eye", "retina", "macula", "fovea", "lens", "iris"]
    stated = [Edge(*e) for e in ontology.edges(loaded).values_list(*Edge._fields)]
    predicates = "is_a", "part_of", "region_of"
    every = [(s, p, o) for s in names for p in predicates for o in names if s != o]
    new = [(s, p, o) for s, p, o in every if (curie(s), p, curie(o)) not in stated]
    publish(loaded, [suggestion(*edge, 0.9) for edge in new])
    cards, ever_retired = Suggestion.objects.filter(queue__run=loaded.run, kind="edge"), set()
    for _ in range(25):
        steps = list(loaded.steps.filter(undone=False).order_by("pk"))
        if len(steps) > 3 and chance.random() < 0.6:
            decisions.undo(user=curator.user, step=chance.choice(steps))
        else:
            card = chance.choice(cards.filter(status="open").order_by("pk"))
            with suppress(ledger.RefusedError):
                decisions.decide(
                    project=loaded, user=curator.user, suggestion=card, verdict=Verdict.ACCEPTED
                )
        taken = [card.edge for card in cards.filter(status="accepted")]
        graph = Graph(stated + taken, ontology.relations(loaded))
        retired = {card.edge for card in cards.filter(status="retired")}
        assert retired == {
            c.edge for c in cards.exclude(status="accepted") if graph.entails(c.edge)
        }
        assert counters_hold(loaded)
        ever_retired |= retired
    assert len(ever_retired) > 3
