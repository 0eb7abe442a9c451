from datetime import timedelta

import pytest
from django.utils import timezone

from curation.models import Role
from curation.queries import decisions
from curation.queries.agreement import agreement
from curation.services import tokens
from tests.web.builders import answer, publish, row, shown, suggestion, undo, url
from tests.web.review_builders import FINDINGS, accepted, card_of, counters_hold, fix

BEST = "macula is part of retina"


@pytest.fixture
def other(signed_in):
    return signed_in(Role.CURATOR, "curator-b")


@pytest.fixture
def blind(queued):
    queued.second_opinions = True
    queued.save()
    return queued


def overrule(client, project, card, word):
    seen = client.get(url("card", project, card.pk)).context["standing"].overrules
    return answer(client, project, card, word, overrules=seen or "")


def test_two_curators_are_not_handed_one_card_and_a_reload_keeps_it(queued, curator, other):
    cards = [shown(client.get(url("review", queued))) for client in (curator, other)]
    assert cards == [BEST, "fovea is a kind of macula"]
    answer(curator, queued, row(queued, "macula", "retina"), "skip")
    assert shown(other.get(url("review", queued))) == cards[1]


def test_a_hold_runs_out(queued, curator, other):
    card = curator.get(url("review", queued)).context["card"]
    assert "curator has this card open" in other.get(url("card", queued, card.pk)).text
    queued.holds.update(until=timezone.now() - timedelta(seconds=1))
    assert shown(other.get(url("review", queued))) == BEST


def test_only_what_was_seen_can_be_overruled(queued, curator, other, admin):
    card = row(queued, "macula", "retina")
    answer(curator, queued, card, "unsure")
    seen = admin.get(url("card", queued, card.pk)).context["standing"].overrules
    assert answer(other, queued, card, "accept").status_code == 409
    assert overrule(other, queued, card, "accept").status_code == 200
    assert answer(admin, queued, card, "reject", overrules=seen).status_code == 409
    now = decisions.version(queued.claims.get())
    assert answer(curator, queued, card, "reject", overrules=now).status_code == 409
    assert (overrule(admin, queued, card, "reject").status_code, accepted(queued)) == (200, [])
    undo(admin, queued)
    assert accepted(queued) == [BEST]


def test_a_merged_claim_says_so_and_cannot_be_changed(queued, admin):
    card = row(queued, "macula", "retina")
    answer(admin, queued, card, "accept")
    queued.claims.update(merged_in="eye v2")
    assert "Merged in eye v2" in admin.get(url("claim-card", queued, queued.claims.get().pk)).text
    assert (
        undo(admin, queued).status_code
        == overrule(admin, queued, card, "reject").status_code
        == 409
    )
    assert accepted(queued) == [BEST]


def test_the_second_curator_sees_nothing_of_the_first(blind, curator, other):
    card = row(blind, "macula", "retina")
    for _ in range(2):
        response = answer(curator, blind, card, "accept")
    assert (shown(response), response.context["waiting"]) == ("fovea is a kind of macula", 2)
    assert answer(curator, blind, card, "reject").status_code == 409
    page = other.get(url("review", blind))
    assert (shown(page), page.context["waiting"], accepted(blind)) == (BEST, 3, [])
    assert "Accepted" not in page.text
    answer(other, blind, card, "accept")
    assert accepted(blind) == [BEST]
    undo(curator, blind)
    assert (accepted(blind), counters_hold(blind)) == ([], True)


def test_a_disagreement_goes_to_an_admin(blind, curator, other, admin):
    card = row(blind, "macula", "retina")
    answer(curator, blind, card, "accept")
    answer(other, blind, card, "reject", reason="untrue")
    page = admin.get(url("disputes", blind)).text
    assert ("Macula is part of retina" in page, "Not true" in page) == (True, True)
    assert answer(admin, blind, card, "accept").status_code == 409  # from a card opened before
    assert overrule(other, blind, card, "accept").status_code == 409
    assert overrule(admin, blind, card, "accept").status_code == 200
    assert (accepted(blind), list(decisions.disputes(blind))) == ([BEST], [])
    undo(admin, blind)
    assert decisions.disputes(blind).count() == 1


def test_accepts_with_different_scopes_disagree(blind, curator, other):
    publish(blind, FINDINGS)
    answer(curator, blind, card_of(blind, "synonym"), "accept")
    fix(other, blind, card_of(blind, "synonym"), scope="BROAD")
    assert card_of(blind, "synonym").status == "disputed"


def test_a_fix_comes_up_for_a_second_opinion_even_from_below_the_threshold(blind, curator, other):
    fix(curator, blind, row(blind, "lens", "eye"), object="iris")
    assert (
        shown(other.get(url("review", blind, search="iris", view="passages")))
        == "lens is part of iris"
    )
    assert (accepted(blind), counters_hold(blind)) == ([], True)


def test_a_first_opinion_is_no_obstacle_once_second_opinions_are_off(blind, curator):
    answer(curator, blind, row(blind, "macula", "retina"), "accept")
    blind.second_opinions = False
    blind.save()
    answer(curator, blind, row(blind, "macula", "retina"), "accept")
    assert accepted(blind) == [BEST]


def test_kappa_discounts_chance(blind, curator, other):
    publish(blind, [suggestion(f"layer {n}", "part_of", "iris", 0.9) for n in range(4)])
    for n, words in enumerate(
        [("accept",) * 2, ("accept",) * 2, ("reject",) * 2, ("accept", "reject")]
    ):
        for client, word in zip((curator, other), words, strict=True):
            answer(client, blind, row(blind, f"layer {n}", "iris"), word)
    by_chance = (5 / 8) ** 2 + (3 / 8) ** 2
    assert agreement(blind) == (4, 3, pytest.approx((3 / 4 - by_chance) / (1 - by_chance)))


def test_a_fixed_card_does_not_tell_the_second_curator_where_it_came_from(blind, curator, other):
    fix(curator, blind, row(blind, "lens", "eye"), object="retina")
    page = other.get(url("card", blind, row(blind, "lens", "retina").pk))
    card = page.text.partition("<article")[2].partition("</article>")[0]
    assert shown(page) == "lens is part of retina"
    assert not any(hint in card for hint in ("curator", "Their fix", "lens is part of eye"))


@pytest.mark.parametrize("subject", ["lens", "iris"], ids=["with passages", "inferred"])
def test_no_reason_sets_a_fixed_card_apart_until_it_is_settled(blind, curator, other, subject):
    fix(curator, blind, row(blind, subject, "eye"), object="retina")
    fixed, ranked = row(blind, subject, "retina"), row(blind, "macula", "retina")
    token = tokens.create_token(user=other.user, name="Script")

    def read(card):
        api = f"/api/projects/{blind.pk}/suggestions/"
        addresses = url("card", blind, card.pk), url("table", blind), api, f"{api}{card.pk}/"
        pages = [other.get(a, HTTP_AUTHORIZATION=f"Bearer {token}") for a in addresses]
        assert {page.status_code for page in pages} == {200}
        return "".join(page.text for page in pages)

    assert [card.reason in read(card) for card in (fixed, ranked)] == [False, False]
    answer(other, blind, fixed, "accept")
    assert fixed.reason in read(fixed)


def test_each_curator_is_told_what_became_of_their_opinion(blind, curator, other):
    card = row(blind, "macula", "retina")
    assert "it waits for a second opinion" in answer(curator, blind, card, "accept").text
    assert "the opinions differ" in answer(other, blind, card, "reject").text
