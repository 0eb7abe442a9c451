"""Adding a decision to a claim, and keeping its status and the run's cards in step.

Callers hold the project's lock, in a transaction that an error rolls back.
"""

import copy
from collections.abc import Collection, Sequence
from typing import Any

from curation.models import Claim, Decision, Project, Status, Step, Suggestion, User, Verdict
from curation.models.statements import EDGE
from curation.queries import decisions, obstacles, patches, review
from curation.queries.entailment import Patched, added_edge, removed_edge
from curation.services import consequences, homes, id_ranges, queues
from kbcore.discovery.results import Kind
from kbcore.errors import OntograftError

Place = tuple[str, int | None]  # a passage's document and start


class AlreadyDecidedError(OntograftError):
    """The card was out of date: another decision stands."""


class RefusedError(OntograftError):
    """The ontology can't take the change, for example since it would close a cycle."""


def record(
    project: Project,
    step: Step,
    card: Suggestion,
    verdict: Verdict,
    *,
    reason: str = "",
    struck: Collection[Place] = (),
    original: Claim | None = None,
    overrules: int | None = None,
) -> Decision:
    """`card` needn't be saved. If the user has said this before, that decision is returned."""
    claim, is_new = project.claims.get_or_create(**card.identity)
    given = [] if is_new else decisions.in_force(claim)
    is_overruling = overrules is not None and _is_as_seen(claim, overrules)
    own = next((d for d in reversed(given) if d.user_id == step.user_id), None)
    if own and not is_overruling:
        is_waiting = claim.status == Status.OPEN and project.second_opinions
        is_heard = is_waiting or (claim.status != Status.OPEN and not given[-1].final)
        if own.verdict == verdict and (is_heard or claim.decision_id == own.pk):
            return own
        if is_waiting:
            raise AlreadyDecidedError(_stands(own, step.user))
    shown = review.card_of(project, card)
    _require_open(project, step, claim, card, shown, is_overruling)

    is_final = is_overruling or not project.second_opinions
    if verdict == Verdict.ACCEPTED:  # either curator's strike counts
        struck = {*struck, *((p["document"], p["start"]) for d in given for p in d.struck)}
    seen, taken_out = _without(card, struck)
    # One that is held back is no longer known to fit, nor are sources with more struck.
    fits = (
        claim.status == Status.ACCEPTED
        and card.kind != Kind.SOURCE
        and not hasattr(claim.decision, "conflict")
        and claim.ontology in patches.edited(project)
    )
    checked = Patched(project) if verdict == Verdict.ACCEPTED and not fits else None
    if verdict == Verdict.ACCEPTED:
        if checked and (why := obstacles.refusal(checked, seen)):
            raise RefusedError(f"“{card.in_words}” wasn’t accepted. {why}")
        if card.kind in (Kind.CONCEPT, Kind.RELATION):
            seen.details = seen.details | {"id": id_ranges.mint(project, claim)}
        homes.assign(project, claim, seen.details)
    decision = claim.decisions.create(
        step=step,
        user=step.user,
        verdict=verdict,
        reason_code=reason,
        struck=taken_out,
        original=original,
        final=is_final,
        **seen.grounds,
    )
    if not is_new:
        claim.skips.filter(user=step.user).delete()
    _settle(project, claim, [*given, decision], card, step.user, checked, shown)
    return decision


def take_back(project: Project, decision: Decision, user: User) -> None:
    claim = project.claims.get(pk=decision.claim_id)
    given = decisions.in_force(claim)
    if decision not in given:
        return
    if claim.merged_in:
        raise RefusedError(_merged(claim, decision.in_words))
    claim.decisions.create(
        step_id=decision.step_id,
        user=user,
        verdict=Verdict.UNDONE,
        final=decision.final,
        **decision.grounds,
    )
    card = Suggestion(**claim.identity, **decision.grounds)
    _settle(project, claim, [d for d in given if d.step_id != decision.step_id], card, user)


def _is_as_seen(claim: Claim, version: int) -> bool:
    return claim.status != Status.OPEN and decisions.version(claim) == version


def _require_open(
    project: Project,
    step: Step,
    claim: Claim,
    card: Suggestion,
    shown: Suggestion | None,
    is_overruling: bool,
) -> None:
    if claim.status == Status.OPEN:
        cause = shown and shown.retired_by
        if cause and cause.decision:
            raise AlreadyDecidedError(
                f"“{card.in_words}” needs no decision now: it follows from "
                f"“{cause.decision.in_words}”, which {cause.decision.user} has accepted."
            )
    elif claim.merged_in:
        raise AlreadyDecidedError(_merged(claim, card.in_words))
    elif not (
        is_overruling
        and decisions.may_overrule(project, project.memberships.get(user=step.user), claim)
    ):
        disputed = f"Curators disagree about “{card.in_words}”. An admin settles it under Disputes."
        raise AlreadyDecidedError(
            _stands(claim.decision, step.user) if claim.decision else disputed
        )


def _stands(decision: Decision, reader: User) -> str:
    who = "You have" if decision.user_id == reader.pk else f"{decision.user} has"
    said = f"“{decision.in_words}”"
    did = (
        f"marked {said} unsure"
        if decision.verdict == Verdict.UNSURE
        else f"{decision.verdict} {said}"
    )
    return f"{who} already {did}. That decision stands."


def _merged(claim: Claim, words: str) -> str:
    return (
        f"“{words}” is merged in {claim.merged_in}, so only the ontology’s editors can change it."
    )


def _without(card: Suggestion, struck: Collection[Place]) -> tuple[Suggestion, list[Any]]:
    seen = copy.copy(card)
    seen.evidence = [p for p in card.evidence if (p["document"], p["start"]) not in struck]
    out = [p for p in card.evidence if p not in seen.evidence]
    counted = {p["document"] for p in out if not (p["negated"] or p.get("retracted"))}
    lost = counted - {p["document"] for p in seen.evidence}
    seen.documents = max(card.documents - len(lost), 0)
    return seen, [{"document": p["document"], "start": p["start"]} for p in out]


def outcome(given: Sequence[Decision]) -> tuple[str, Decision | None]:
    if final := [decision for decision in given if decision.final]:
        return final[-1].verdict, final[-1]
    if len({decision.user_id for decision in given}) < 2:
        return Status.OPEN, None
    # Two accepts disagree if, say, they give a synonym different scopes.
    said = [(d.verdict, _choices(d) if d.verdict == Verdict.ACCEPTED else None) for d in given]
    agree = said.count(said[0]) == len(said)
    return (given[-1].verdict, given[-1]) if agree else (Status.DISPUTED, None)


def _choices(decision: Decision) -> list[Any]:
    return [decision.details.get(name) for name in ("scope", "replacement", "domain", "range")]


def _settle(
    project: Project,
    claim: Claim,
    given: Sequence[Decision],
    card: Suggestion,
    user: User,
    checked: Patched | None = None,
    shown: Suggestion | None = None,
) -> None:
    """`checked` is what an accept was just tested against, and `shown` its card in the run."""
    before = claim.decision if claim.status == Status.ACCEPTED else None
    claim.status, claim.decision = outcome(given)
    after = claim.decision if claim.status == Status.ACCEPTED else None
    old, new = (d and added_edge(claim.kind, claim.edge, d.details) for d in (before, after))
    removed = removed_edge(claim.kind, claim.edge)
    # An undo can bring an edge back, and much may have been accepted since it was last checked.
    returning = (new if new != old else None) or (removed if before and not after else None)
    if returning and not checked and (path := Patched(project).cycle(returning, removed)):
        raise RefusedError(f"That would bring back a cycle: {' → '.join(path)}.")
    claim.save(update_fields=["decision", "status", "ontology"])
    if not (run := project.run):
        return
    shown = queues.mirror(run, claim, card, shown)
    if claim.status == Status.OPEN and given:
        queues.bring_forward(shown)
    elif claim.status == Status.OPEN:
        patched = Patched(project)
        if claim.kind == EDGE:
            consequences.recheck(patched, [shown])
        elif obstacles.lost_its_ground(patched, shown):
            queues.set_status([shown], Status.RETIRED)
    changes = [(old, False), (new, True)] if old != new else []
    if removed and bool(before) != bool(after):
        changes.append((removed, False))
    for edge, accepted in changes:
        # Only a removal that is taken back could outdate it, and an accept takes none back.
        known = checked.after(claim) if checked and accepted else None
        for removal in consequences.follow(project, run, edge, accepted, known) if edge else ():
            _restore_edge(project, removal, user)


def _restore_edge(project: Project, removal: Suggestion, user: User) -> None:
    """An edge that was dropped as redundant must stay, once what it followed from is undone."""
    claim = project.claims.get(**removal.identity)
    for decision in [] if claim.merged_in else decisions.in_force(claim):
        take_back(project, decision, user)
        if not decision.step.decisions.exclude(claim=claim).exists():
            project.steps.filter(pk=decision.step_id).update(undone=True)
