"""Drawing the focus view, with the card that comes next or one that was asked for."""

from functools import cached_property
from typing import Any, Self

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect
from django.urls import reverse

from curation.forms.table import FilterForm
from curation.models import Membership, Reason, Status, Suggestion
from curation.models.statements import EDGE, Statement
from curation.queries import cards, focus, ontology, passages, review, table
from curation.services import holds, ledger
from curation.views.pages import project_page
from kbcore.discovery.results import Kind

REASONS = [reason for reason in Reason if reason != Reason.FIXED]
REPLACED = "Nothing was saved: newer runs have replaced that card. This is the best one now."
GONE = "The latest run doesn’t have that card. This is the next one."
RERANKED = "A run has finished, so the cards now come in its order."


def filter_query(request: HttpRequest) -> str:
    """The filters in the address, for the links and forms that must keep them."""
    kept = QueryDict(mutable=True)
    kept.update({n: value for n in FilterForm.base_fields if (value := request.GET.get(n))})
    return f"?{kept.urlencode()}" if kept else ""


def find_card(member: Membership, suggestion_id: int) -> Suggestion | None:
    return table.published(member.project).select_related("queue").filter(pk=suggestion_id).first()


def struck(request: HttpRequest, card: Suggestion) -> set[ledger.Place]:
    keys = request.POST.getlist("strike")
    return {(p["document"], p["start"]) for key, p in passages.keyed(card).items() if key in keys}


class Desk:
    """First `advance` or `stay_on` picks the card, and then `page` or `reply` draws it."""

    def __init__(self, request: HttpRequest, member: Membership) -> None:
        self.request, self.member = request, member
        self.form = FilterForm(member.project, request.GET)
        self.card: Suggestion | None = None
        self.context: dict[str, Any] = {}

    @cached_property
    def selection(self) -> focus.Selection:
        """Made once a decision is saved, since it has the queues' counts."""
        return focus.Selection(self.member.project, self.member.user, self.form.filters())

    def advance(
        self, past: Suggestion | None = None, after: int | None = None, is_new: bool = False
    ) -> Self:
        """Inside a decision's transaction, this spares a second wait for the database's lock."""
        project = self.member.project
        if past:
            project.refresh_from_db(fields=["run"])
            after = None if self.selection.is_queue else past.pk
            self.context["note"] = RERANKED if past.queue.run_id != project.run_id else ""
        if self.member.can_decide:
            is_new = is_new or bool(past)
            self.card = holds.hand_out(selection=self.selection, after=after, is_new=is_new)
        else:
            self.card = self.selection.next(after)
        return self

    def stay_on(self, statement: Statement | None) -> Self:
        """On its card in the run on show, or else on to the next."""
        self.card = review.card_of(self.member.project, statement) if statement else None
        if self.card is None:
            self.context["note"] = GONE if statement else ""
            return self.advance()
        if self.member.can_decide:
            self.context["holder"] = holds.take(selection=self.selection, card=self.card)
        self.context["struck"] = self.request.POST.getlist("strike")
        return self

    def page(self) -> HttpResponse:
        return self._draw("review/page.html")

    def reply(self, refusal: str = "") -> HttpResponse:
        """To a form."""
        if self.request.headers.get("HX-Request"):
            return self._draw("review/desk.html", status=409 if refusal else 200, refusal=refusal)
        if refusal:
            messages.error(self.request, refusal)
        address = reverse("review", args=[self.member.project_id])
        return redirect(address + filter_query(self.request))

    def _table_query(self) -> str:
        """The table would mix the kinds by score, which this view doesn't."""
        query, filters = filter_query(self.request), self.selection.filters
        if not self.selection.is_plain or self.request.GET.get("kind"):
            return query
        kind = filters.kind or (self.card.kind if self.card else EDGE)
        return f"{query}{'&' if query else '?'}kind={kind}"

    def _draw(self, template: str, **context: Any) -> HttpResponse:
        member, selection, card = self.member, self.selection, self.card
        last = review.last_step(member.project, member.user)
        return project_page(
            self.request,
            member,
            template,
            card=card,
            query=filter_query(self.request),
            table_query=self._table_query(),
            selection=selection,
            unreadable=[self.form[name].label for name in self.form.errors],
            last=last,
            last_retired=review.count_retired(member.project, last) if last else 0,
            **_counts(selection),
            **_about(member, card, selection) if card else _ending(selection),
            **self.context | context,
        )


def _counts(selection: focus.Selection) -> dict[str, Any]:
    if not selection.is_plain:
        return {"waiting": selection.matches()}
    return {"waiting": selection.count(False), "waiting_inferred": selection.count(True)}


def _about(member: Membership, card: Suggestion, selection: focus.Selection) -> dict[str, Any]:
    project, standing = member.project, cards.standing(member, card)
    is_phrase = card.kind == Kind.RELATION_SYNONYM
    return {
        "question": cards.question(project, card),
        "why_suggested": cards.reason(project, card),
        "concepts": [cards.background(card, *named) for named in cards.concepts(project, card)],
        "relation": ontology.relation(project, card.subject) if is_phrase else None,
        "close_names": cards.close_names(project, card),
        "pairs": cards.example_pairs(project, card),
        "lacks_ids": cards.lacks_ids(project, card),
        "passages": passages.keyed(card),
        "against": sum(passage["negated"] for passage in card.evidence),
        "has_names": bool(passages.matched_names(card)),
        "standing": standing,
        "can_skip": standing.can_answer and selection.is_queue and card.status == Status.OPEN,
        "can_fix": standing.can_answer and card.kind != Kind.SOURCE and project.snapshot_id,
        "reasons": REASONS,
    }


def _ending(selection: focus.Selection) -> dict[str, Any]:
    project, user = selection.project, selection.user
    return {
        "skipped": review.skips(project, user).count(),
        "held": focus.holds(project).exclude(user=user).count(),
        "waiting_elsewhere": sum(q.waiting for q in selection.queues if q not in selection.among),
    }
