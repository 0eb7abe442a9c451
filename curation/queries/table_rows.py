"""What the table says about the rows on screen, in the same few queries however many they are."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from django.db.models import Count

from curation.models import Claim, Decision, Project, Status, Suggestion, User
from curation.queries import cards, decisions, history


class Row(NamedTuple):
    suggestion: Suggestion
    reason: str
    deciders: list[User]
    standing: Decision | None
    own_opinion: str  # the user's verdict, while it waits for a second one
    merged_in: str
    comments: int
    can_take_verdict: bool

    @property
    def passage(self) -> dict[str, Any] | None:
        return next(iter(self.suggestion.evidence), None)

    @property
    def against(self) -> int:
        return sum(bool(passage.get("negated")) for passage in self.suggestion.evidence)


def describe(project: Project, user: User, suggestions: Sequence[Suggestion]) -> list[Row]:
    ids = [suggestion.claim_id or 0 for suggestion in suggestions]
    claims = Claim.objects.in_bulk(ids)
    said = history.visible_comments(project, user).filter(claim__in=ids)
    comments = dict(said.values_list("claim").annotate(Count("pk")))
    live = decisions.visible(project, user).filter(claim__in=ids, step__undone=False)
    given = list(live.select_related("user").defer("evidence").order_by("pk"))

    def row(suggestion: Suggestion) -> Row:
        claim, is_open = claims.get(suggestion.claim_id), suggestion.status == Status.OPEN
        reason = cards.reason(project, suggestion)
        if claim is None:
            return Row(suggestion, reason, [], None, "", "", 0, is_open)
        answers = [decision for decision in given if decision.claim_id == claim.pk]
        standing = next((d for d in answers if d.pk == claim.decision_id), None)
        own = next((d for d in reversed(answers) if d.user_id == user.pk), None)
        waiting = own.verdict if own and is_open and project.second_opinions else ""
        own_doubt = (
            claim.status == Status.UNSURE and own == standing and not project.second_opinions
        )
        behind = [standing] if standing and standing.final else answers
        return Row(
            suggestion,
            reason,
            list(dict.fromkeys(decision.user for decision in behind)),
            standing,
            waiting,
            claim.merged_in,
            comments.get(claim.pk, 0),
            (is_open and not waiting) or own_doubt,
        )

    return [row(suggestion) for suggestion in suggestions]
