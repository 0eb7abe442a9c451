import pytest

from curation.models import Decision, Role, Source
from curation.queries import decisions
from curation.services.sources import remove_source
from kbcore.ontology.model import Edge
from tests.web.builders import (
    ONTOLOGY,
    SUGGESTIONS,
    add,
    answer,
    publish,
    row,
    shown,
    suggestion,
    undo,
    url,
    work_off,
)

MACULA = Edge("EX:macula", "part_of", "EX:retina")


def history():
    return list(Decision.objects.order_by("pk").values_list("verdict", flat=True))


def test_the_same_answer_twice_decides_once(queued, curator):
    card = row(queued, "macula", "retina")
    first, second = (answer(curator, queued, card, "accept") for _ in range(2))
    assert history() == ["accepted"]
    assert (second.status_code, second.context["waiting"]) == (200, 2)
    assert shown(first) == shown(second)


def test_a_stale_card_never_overwrites_a_decision(queued, curator, signed_in):
    card = row(queued, "macula", "retina")
    answer(curator, queued, card, "accept")
    response = answer(signed_in(Role.CURATOR, "curator-b"), queued, card, "reject")
    assert response.status_code == 409
    assert "curator has already accepted" in response.text
    assert decisions.verdicts(queued) == {MACULA: True}


def test_undo_appends_and_walks_back_one_decision_at_a_time(queued, curator):
    answer(curator, queued, row(queued, "macula", "retina"), "accept")
    answer(curator, queued, row(queued, "lens", "eye"), "reject")
    assert shown(undo(curator, queued)) == "lens is part of eye"
    assert decisions.verdicts(queued) == {MACULA: True}
    response = undo(curator, queued)
    assert (response.context["waiting"], response.context["last"]) == (3, None)
    assert history() == ["accepted", "rejected", "undone", "undone"]


def test_a_repeated_undo_leaves_a_later_decision_alone(queued, curator):
    card = row(queued, "macula", "retina")
    last = answer(curator, queued, card, "accept").context["last"]
    undo(curator, queued)
    answer(curator, queued, card, "reject")
    curator.post(url("undo", queued), {"step": last.pk})
    assert decisions.verdicts(queued) == {MACULA: False}


def test_nobody_undoes_another_curators_decision(queued, curator, signed_in):
    last = answer(curator, queued, row(queued, "macula", "retina"), "accept").context["last"]
    form = {"step": last.pk}
    assert signed_in(Role.CURATOR, "curator-b").post(url("undo", queued), form).status_code == 404
    assert history() == ["accepted"]


def test_a_saved_decision_cannot_be_changed(queued, curator):
    answer(curator, queued, row(queued, "macula", "retina"), "accept")
    with pytest.raises(TypeError, match="append-only"):
        Decision.objects.get().save()


def test_an_accept_that_closes_a_cycle_is_refused_with_the_path(loaded, curator):
    edges = [("macula", "retina"), ("eye", "macula")]
    publish(loaded, [suggestion(subject, "part_of", object, 0.9) for subject, object in edges])
    answer(curator, loaded, row(loaded, *edges[0]), "accept")
    response = answer(curator, loaded, row(loaded, *edges[1]), "accept")
    assert response.status_code == 409
    assert "eye → macula → retina → eye" in response.text
    assert shown(response) == "eye is part of macula"
    assert history() == ["accepted"]

    undo(curator, loaded)
    assert answer(curator, loaded, row(loaded, *edges[1]), "accept").status_code == 200


@pytest.mark.parametrize("order", [1, -1])
def test_a_cycle_through_the_hierarchy_is_refused_whichever_edge_comes_last(loaded, curator, order):
    edges = [("macula", "part_of", "lens"), ("lens", "is_a", "fovea"), ("fovea", "is_a", "macula")]
    publish(loaded, [suggestion(*edge, 0.9) for edge in edges])
    replies = [answer(curator, loaded, row(loaded, s, o), "accept") for s, _, o in edges[::order]]
    assert [reply.status_code for reply in replies] == [200, 200, 409]
    assert "macula → lens" in replies[-1].text


def test_a_decision_keeps_its_evidence_when_its_run_and_files_are_gone(queued, curator):
    answer(curator, queued, row(queued, "macula", "retina"), "accept")
    first_run = queued.run_id
    for _ in range(2):
        publish(queued, SUGGESTIONS[1:])
    for source in Source.objects.all():
        remove_source(source=source)
    work_off(queued)
    assert not queued.runs.filter(pk=first_run).exists()
    assert queued.snapshot is None
    add(queued, Source.Kind.ONTOLOGY, "eye.obo", ONTOLOGY)
    work_off(queued)
    table = curator.get(url("download", queued, "tsv")).getvalue().decode()
    assert "The macula lies in the retina." in table


def test_undo_brings_back_a_card_that_a_later_run_left_out(queued, curator):
    answer(curator, queued, row(queued, "macula", "retina"), "reject")
    publish(queued, SUGGESTIONS[1:])
    response = undo(curator, queued)
    assert (shown(response), response.context["waiting"]) == ("macula is part of retina", 3)
    assert "lies in the retina" in response.text


def test_a_card_from_the_run_before_can_still_be_decided(queued, curator):
    old_card = row(queued, "macula", "retina")
    publish(queued, SUGGESTIONS)
    response = answer(curator, queued, old_card, "accept")
    assert (shown(response), response.context["waiting"]) == ("fovea is a kind of macula", 2)


def test_a_card_that_is_gone_says_that_nothing_was_saved(queued, curator):
    old_card = row(queued, "macula", "retina")
    for _ in range(2):
        publish(queued, SUGGESTIONS)
    response = answer(curator, queued, old_card, "accept")
    assert (response.status_code, history()) == (409, [])
    assert "Nothing was saved" in response.text
