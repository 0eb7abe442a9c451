"""Suggestions, as a table or one card at a time. Each run gives them new ids."""

from typing import Annotated, Any

from django.http import Http404
from django.shortcuts import get_object_or_404

from curation import models
from curation.api import paging
from curation.api.common import Id, Person
from curation.api.errors import StaleError
from curation.api.operations import Call, Operation
from curation.forms.table import FilterForm
from curation.models import Role, Status
from curation.queries import cards, focus, passages, review, table, table_rows
from curation.queries.cards import Reading
from curation.queries.ontology import Profile
from curation.queries.passages import Paragraph
from curation.services import holds
from kbcore.completion.results import Evidence

SUGGESTION = "suggestions/<int:suggestion_id>/"
GONE = "The project has no such suggestion. Newer runs may have replaced it."


class Passage(Evidence):
    key: str


class Brief:
    id: int
    kind: str
    statement: Annotated[str, {"source": "in_words"}]
    subject: str
    predicate: str
    object: str
    score: float
    status: Status


class Suggestion(Brief):
    subject_label: str
    predicate_label: str
    object_label: str
    reason: Annotated[str, {"help_text": "Mostly empty while blind opinions are awaited."}]
    documents: int
    inferred: bool
    details: dict[str, Any]
    evidence: list[Passage]
    deciders: list[Person]
    own_opinion: Annotated[str, {"help_text": "Your verdict, while it waits for a second one."}]
    merged_in: str
    comments: int


class Question:
    edge: Reading | None
    replacement: Reading | None
    refusal: Annotated[str, {"help_text": "Why it can't be accepted."}]
    caution: str


class Card(Suggestion):
    question: Question
    concepts: list[Profile]
    close_names: Annotated[dict[str, str], {"help_text": "What a new concept may duplicate."}]
    matched_names: Annotated[dict[str, str], {"help_text": "Each can be a `stop_name`."}]
    lacks_ids: bool
    can_answer: bool
    awaits_second: bool
    overrules: Annotated[int | None, {"help_text": "Send it back to change a settled card."}]


class After:
    after: Annotated[Id, {"required": False, "help_text": "Step past this card."}]


class NextCard:
    card: Card | None
    waiting: Annotated[int | None, {"help_text": "Null if there are too many to count."}]


class Holder:
    held_by: Annotated[Person | None, {"help_text": "Someone else who has it open."}]


class PassageKey:
    passage: Annotated[str, {"help_text": "The `key` of one of the card's passages."}]


@Operation("GET", "suggestions/", Role.VIEWER, FilterForm, lists=Suggestion, pages=paging.FromRow)
def list_suggestions(call: Call) -> paging.Listing:
    """The table. By default it has what waits for review, best first."""
    filters, (after, before) = call.form(FilterForm).filters(), call.position
    if (mark := after or before) and not table.published(call.project).filter(pk=mark).exists():
        raise StaleError("Newer runs have replaced those rows. Start again from the first page.")
    page, total = table.page(call.project, call.user, filters, after, before)
    return paging.from_row(page, total).described(lambda rows: _described(call, rows))


@Operation("GET", "suggestions/next/", Role.VIEWER, (FilterForm, After), NextCard)
def next_card(call: Call) -> dict[str, Any]:
    """Your next card. A curator holds it for ten minutes, so that nobody else is handed it."""
    selection = focus.Selection(call.project, call.user, call.form(FilterForm).filters())
    after, is_inferred = call.data.get("after"), selection.filters.view == "inferred"
    if call.member.can_decide:
        card = holds.hand_out(selection=selection, after=after)
    else:
        card = selection.next(after)
    waiting = selection.count(is_inferred) if selection.is_plain else selection.matches()
    return {"card": card and _card(call, card), "waiting": waiting}


@Operation("GET", SUGGESTION, Role.VIEWER, gives=Card)
def get_card(call: Call, suggestion_id: int) -> dict[str, Any]:
    """All that a card shows."""
    return _card(call, find(call, suggestion_id))


@Operation("POST", SUGGESTION + "hold/", Role.CURATOR, gives=Holder)
def hold_card(call: Call, suggestion_id: int) -> dict[str, Any]:
    """Hold a card of your choice, unless someone else does."""
    selection = focus.Selection(call.project, call.user, table.Filters())
    return {"held_by": holds.take(selection=selection, card=find(call, suggestion_id))}


@Operation("GET", SUGGESTION + "paragraph/", Role.VIEWER, PassageKey, Paragraph)
def get_paragraph(call: Call, suggestion_id: int) -> Paragraph:
    """The text on each side of a passage."""
    passage = passages.keyed(find(call, suggestion_id)).get(call.data["passage"])
    if not passage or (around := passages.paragraph(call.project, passage)) is None:
        raise Http404("The last run doesn't have that passage.")
    return around


@Operation("GET", "claims/<int:claim_id>/", Role.VIEWER, gives=Card)
def get_claim_card(call: Call, claim_id: int) -> dict[str, Any]:
    """The current card of a decision's or a comment's claim, whose id outlives runs."""
    card = review.card_of(call.project, get_object_or_404(call.project.claims, pk=claim_id))
    if card is None:
        raise Http404(GONE)
    return _card(call, card)


def find(call: Call, suggestion_id: int) -> models.Suggestion:
    return find_all(call, [suggestion_id])[0]


def find_all(call: Call, ids: list[int]) -> list[models.Suggestion]:
    found = table.published(call.project).select_related("queue").in_bulk(ids)
    if found.keys() != set(ids):
        raise Http404(GONE)
    return [found[id] for id in dict.fromkeys(ids)]


def _described(call: Call, rows: list[models.Suggestion]) -> list[dict[str, Any]]:
    def described(row: table_rows.Row) -> dict[str, Any]:
        card = row.suggestion
        evidence = [passage | {"key": key} for key, passage in passages.keyed(card).items()]
        # That a curator brought it up would tell a second one what the first thinks.
        details = {name: value for name, value in card.details.items() if name != "by_curator"}
        shown = {"in_words": card.in_words, "evidence": evidence, "details": details}
        return vars(card) | row._asdict() | shown

    return [described(row) for row in table_rows.describe(call.project, call.user, rows)]


def _card(call: Call, card: models.Suggestion) -> dict[str, Any]:
    return {
        **_described(call, [card])[0],
        **cards.standing(call.member, card)._asdict(),
        "question": cards.question(call.project, card),
        "concepts": [profile for _, profile in cards.concepts(call.project, card)],
        "close_names": {c.identifier: c.label for c in cards.close_names(call.project, card)},
        "matched_names": passages.matched_names(card),
        "lacks_ids": cards.lacks_ids(call.project, card),
    }
