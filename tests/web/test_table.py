import random
from itertools import pairwise
from urllib.parse import parse_qs, urlsplit

import lxml.html
import pytest

from curation.models import Claim, Decision, Role, Source, Suggestion
from curation.models.statements import TRIPLE
from curation.queries import keyset, table
from curation.templatetags.display import EXCERPT, excerpt
from tests.web import builders
from tests.web.builders import url
from tests.web.team_builders import comment, decide, many, queries, rows

SORT_KEYS = {
    "score": lambda row: (-row.score, row.pk),
    "low-score": lambda row: (row.score, -row.pk),
    "documents": lambda row: (-row.documents, -row.score, row.pk),
    "subject": lambda row: (row.subject_label, -row.score, row.pk),
}


@pytest.fixture
def long(loaded):
    builders.publish(loaded, many(110))
    return loaded


def listed(client, project, **query):
    return [row.in_words for row in rows(client.get(url("table", project, **query)))]


def ways_to_filter(reviewer, reviewed):
    """For each filter: what it may be, and what that means."""
    return [
        [({"relation": "is_a"}, lambda row: row.predicate == "is_a")],
        [({"kind": "edge"}, lambda row: True)],
        [
            ({"view": "inferred"}, lambda row: not row.evidence),
            ({"view": "passages"}, lambda row: row.evidence),
        ],
        [
            ({"concept": "EX:lens"}, lambda row: "EX:lens" in (row.subject, row.object)),
            ({"concept": "EX:eye_part", "branch": True}, lambda row: True),
            ({"concept": "EX:eye_part"}, lambda row: False),
        ],
        [
            ({"search": "LAYER 3"}, lambda row: "layer 3" in row.in_words),
            ({"search": "etin"}, lambda row: "retina" in row.in_words),
            ({"search": "ex:iris"}, lambda row: "iris" in row.in_words),
        ],
        [({"min_score": 0.3}, lambda row: row.score >= 0.3)],
        [({"max_score": 0.7}, lambda row: row.score <= 0.7)],
        [({"documents": 2}, lambda row: row.documents >= 2)],
        [({"reviewer": reviewer.pk}, lambda row: row in reviewed)],
    ]


@pytest.mark.parametrize("few", [1, 30, 3000], ids=["walking", "either", "sorting"])
def test_any_filters_page_through_just_the_matches_in_order(long, curator, monkeypatch, few):
    monkeypatch.setattr(table, "FEW", few)
    monkeypatch.setattr(keyset, "SIZE", 25)
    reviewed = list(Suggestion.objects.all()[::5])
    decide(curator, long, reviewed, "rejected")
    everything, chance = list(Suggestion.objects.all()), random.Random(0)
    statuses = {
        "waiting": lambda row: row not in reviewed and row.score >= 0.5,
        "open": lambda row: row not in reviewed,
        "rejected": lambda row: row in reviewed,
        "any": lambda row: True,
    }
    for _ in range(60):
        ways = chance.sample(ways_to_filter(curator.user, reviewed), chance.randint(0, 3))
        chosen = [chance.choice(way) for way in ways]
        status, sort = chance.choice(list(statuses)), chance.choice(list(SORT_KEYS))
        given = {name: value for part, _ in chosen for name, value in part.items()}
        filters = table.Filters(status=status, sort=sort, **given)
        tests = [statuses[status], *(test for _, test in chosen)]
        wanted = sorted((r for r in everything if all(t(r) for t in tests)), key=SORT_KEYS[sort])
        page, total = table.page(long, curator.user, filters, None, None)
        pages = [page]
        while pages[-1].after:
            pages.append(table.page(long, curator.user, filters, pages[-1].after, None)[0])
        assert [row for page in pages for row in page.rows] == wanted, filters
        assert total in (None, len(wanted)), filters
        for earlier, later in pairwise(pages):
            assert table.page(long, curator.user, filters, None, later.before)[0] == earlier


@pytest.mark.parametrize(
    ("one", "other"),
    [({"view": "inferred"}, {"documents": 1}), ({"max_score": 0.01}, {"search": "lens"})],
)
def test_broad_filters_that_share_few_rows_are_counted_without_a_walk(
    long, curator, monkeypatch, one, other
):
    monkeypatch.setattr(table, "FEW", 3)
    Suggestion.objects.exclude(subject="EX:lens").exclude(object="EX:lens").update(score=0.01)
    found = [
        table.find(long, curator.user, table.Filters(status="any", **given))
        for given in (one, other, one | other)
    ]
    assert [each.is_few for each in found] == [False, False, True]


@pytest.mark.parametrize("few", [1, 3], ids=["walking", "sorting"])
def test_search_ignores_accents_and_finds_phrases(project, curator, monkeypatch, few):
    monkeypatch.setattr(table, "FEW", few)
    ontology = builders.ONTOLOGY.replace("name: lens", "name: Ménière lens")
    builders.add(project, Source.Kind.ONTOLOGY, "eye.obo", ontology)
    builders.work_off(project)
    builders.publish(project, builders.SUGGESTIONS)
    for typed in ("meniere", "MÉNIÈRE", "Me\u0301nie\u0300re eye"):
        assert listed(curator, project, search=typed) == ["Ménière lens is part of eye"]
    project.run.queues.filter(predicate="is_a").update(kind=TRIPLE)
    Suggestion.objects.filter(predicate="is_a").update(subject="pit", subject_label="pit")
    assert listed(curator, project, search="pit") == ["pit is a kind of macula"]


def test_deciding_a_page_leaves_its_rows_in_place_and_the_next_page_as_it_was(long, curator):
    first = curator.get(url("table", long, status="open"))
    following = {"status": "open", "after": first.context["page"].after}
    before = listed(curator, long, **following)
    after = decide(curator, long, rows(first)[1:], "rejected", shown=rows(first))
    assert rows(after) == rows(first)
    assert [row.status for row in rows(after)] == ["open"] + ["rejected"] * 49
    assert listed(curator, long, **following) == before


def test_a_bulk_decision_is_made_once_and_undone_as_one_step(queued, curator):
    shown = rows(curator.get(url("table", queued)))
    for _ in range(2):
        page = decide(curator, queued, shown, "rejected", reason="too_general")
    assert list(Decision.objects.values_list("reason_code", flat=True)) == ["too_general"] * 4
    assert "Rejected: 4 suggestions" in page.text
    form = {"step": page.context["last"].pk, "shown": [row.pk for row in shown]}
    assert "Undone: 4 suggestions" in curator.post(url("table-undo", queued), form).text
    assert rows(curator.get(url("table", queued))) == shown


def test_a_curator_may_tick_only_their_own_unsure_rows(queued, curator, signed_in):
    lens = builders.row(queued, "lens", "eye")
    decide(curator, queued, [lens], "unsure")
    other = signed_in(Role.CURATOR, "curator-b")
    for client, may in ((other, False), (curator, True)):
        assert ('name="chosen"' in client.get(url("table", queued, status="unsure")).text) == may
    assert [row.status for row in rows(decide(curator, queued, [lens], "accepted"))] == ["accepted"]


def test_nobody_undoes_anothers_step(queued, curator, admin):
    step = decide(curator, queued, [builders.row(queued, "lens", "eye")], "accepted").context[
        "last"
    ]
    assert admin.post(url("table-undo", queued), {"step": step.pk}).status_code == 404
    assert Claim.objects.get().status == "accepted"


def test_a_row_that_another_has_decided_is_reported_and_the_rest_are_saved(queued, curator, admin):
    shown = rows(curator.get(url("table", queued)))
    decide(admin, queued, shown[:1], "accepted")
    page = decide(curator, queued, shown, "rejected")
    assert page.status_code == 409
    assert len(page.context["refused"]) == 1
    assert "Not everything was saved" in page.text
    assert [row.status for row in rows(page)] == ["accepted", "rejected", "rejected", "rejected"]


def test_rows_of_the_run_before_are_saved_and_older_ones_are_refused(queued, curator):
    shown = rows(curator.get(url("table", queued)))
    builders.publish(queued, builders.SUGGESTIONS)
    page = decide(curator, queued, shown[:1], "rejected", shown)
    assert [row.in_words for row in rows(page)] == [row.in_words for row in shown[1:]]
    builders.publish(queued, builders.SUGGESTIONS)
    assert "Nothing was saved" in decide(curator, queued, shown[1:], "rejected").text
    assert Decision.objects.count() == 1


def test_only_a_curator_decides_and_only_this_projects_rows_on_screen(queued, curator, signed_in):
    shown, other = rows(curator.get(url("table", queued))), builders.project("Ears")
    other.memberships.create(user=curator.user, role=Role.ADMIN)
    viewer = signed_in(Role.VIEWER)
    assert 'name="chosen"' not in viewer.get(url("table", queued)).text
    assert decide(viewer, queued, shown, "accepted").status_code == 403
    assert decide(curator, queued, shown[:1], "accepted", shown[1:]).status_code == 400
    assert decide(curator, queued, shown, "undone").status_code == 400
    assert "Nothing was saved" in decide(curator, other, shown, "accepted").text
    assert not Decision.objects.exists()


def test_a_card_and_the_focus_view_get_the_filters_but_not_the_page(queued, curator):
    query = {"relation": "part_of", "search": "l", "sort": "subject"}
    mark = builders.row(queued, "iris", "eye").pk
    page = lxml.html.fromstring(curator.get(url("table", queued, after=mark, **query)).text)
    (focus,) = page.xpath("//a[contains(., 'one at a time')]/@href")
    card = page.xpath("//tbody//a/@href")[0]
    assert urlsplit(card).path == url("card", queued, builders.row(queued, "lens", "eye").pk)
    for link in (focus, card):
        assert parse_qs(urlsplit(link).query) == {name: [value] for name, value in query.items()}


def test_a_row_says_which_release_merged_it(queued, curator):
    decide(curator, queued, [builders.row(queued, "lens", "eye")], "accepted")
    Claim.objects.update(merged_in="eye 2026-03-01")
    for address in (url("table", queued, status="accepted"), url("history", queued)):
        assert "Merged in eye 2026-03-01" in curator.get(address).text


@pytest.mark.parametrize("page", ["table", "history", "comments"])
def test_an_address_that_makes_no_sense_gives_a_page_or_a_clear_refusal(queued, curator, page):
    names = "search status relation kind sort reviewer min_score documents concept days after"
    for name in names.split():
        for value in ("nan", "-1", "9" * 30, "\0", "%_'\"<b>", "x" * 3000):
            answer = curator.get(url(page, queued, **{name: value}))
            assert answer.status_code in ((200, 400) if name == "after" else (200,)), (name, value)
            assert "<b>" not in answer.text


@pytest.mark.parametrize("page", ["table", "history", "comments", "dashboard", "members"])
def test_a_list_makes_as_many_queries_at_fifty_rows_as_at_two(loaded, admin, signed_in, page):
    counts = []
    for size in (2, 50):
        builders.publish(loaded, many(size))
        for n, card in enumerate(Suggestion.objects.filter(queue__run=loaded.run, status="open")):
            client = signed_in(Role.CURATOR, f"curator-{size}-{n}")
            decide(client, loaded, [card], "rejected")
            comment(client, loaded, card, "A remark.")
        counts.append(queries(admin, url(page, loaded, status="any")))
    assert counts[0] == counts[1]


def test_an_excerpt_keeps_its_first_mark_on_the_same_words_and_stays_text():
    chance = random.Random(0)
    for _ in range(300):
        sides = ("".join(chance.choices("<b> &é", k=chance.randint(0, 400))) for _ in range(2))
        text = "retina".join(sides)
        start = text.index("retina")
        shown = lxml.html.fromstring(f"<p>{excerpt(text, [(start, start + 6, 'subject')])}</p>")
        assert [(part.tag, part.text) for part in shown] == [("mark", "retina")]
        words = shown.text_content().strip("… ")
        assert words in text
        assert len(words) <= EXCERPT
