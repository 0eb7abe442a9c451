"""Moving claims and settings from ids that a release has given up to those that took their place.

Callers hold the project's lock.
"""

from dataclasses import dataclass, field
from typing import Any

from django.db.models import ForeignObjectRel

from curation.models import Claim, Decision, Project, Queue, Reason, Skip, Status, Suggestion
from curation.models.statements import EDGE, IDENTITY
from curation.queries.decisions import in_force
from curation.services import ledger, queues
from kbcore.export.kinds import concept_fields, relation_fields
from kbcore.ontology.model import Edge


@dataclass
class Moves:
    concepts: dict[str, str] = field(default_factory=dict)
    relations: dict[str, str] = field(default_factory=dict)

    def follow(self, kind: str, ids: Edge) -> Edge:
        for parts, moves in (
            (concept_fields(kind), self.concepts),
            (relation_fields(kind), self.relations),
        ):
            named = {part: getattr(ids, part) for part in parts}
            ids = ids._replace(**{part: moves[id] for part, id in named.items() if id in moves})
        return ids


@dataclass
class Followed:
    moved: list[str] = field(default_factory=list)  # in words
    disputed: list[str] = field(default_factory=list)


def follow(project: Project, moves: Moves, followed: Followed) -> None:
    """What it did is added to `followed`."""
    if not (moves.concepts or moves.relations):
        return
    _follow_settings(project, moves)
    _follow_queues(project, moves)
    _follow_details(project, moves)
    moved = [
        _move(project.claims.select_related("decision").get(pk=pk), new, followed)
        for pk, kind, *ids in list(project.claims.order_by("pk").values_list("pk", *IDENTITY))
        if (new := moves.follow(kind, Edge(*ids))) != Edge(*ids)
    ]
    if run := project.run:
        for claim in Claim.objects.in_bulk(moved).values():
            if seen := claim.decision or claim.decisions.order_by("pk").last():
                queues.mirror(run, claim, seen)


def _move(claim: Claim, new: Edge, followed: Followed) -> int:
    """Gives the id of the claim that now stands for it."""
    changed = [f"{old} → {id}" for old, id in zip(claim.edge, new, strict=True) if old != id]
    words = f"{claim.decision.in_words} ({', '.join(changed)})" if claim.decision else ""
    followed.moved += [words] if words else []
    # Its cards are made again under the new ids, once all the claims have moved.
    claim.suggestions.all().delete()
    twin = claim.project.claims.filter(kind=claim.kind, **new._asdict()).first()
    if twin is None:
        Claim.objects.filter(pk=claim.pk).update(**new._asdict())
    elif _absorb(twin, claim) and words:
        followed.disputed.append(words)
    return (twin or claim).pk


def _absorb(kept: Claim, other: Claim) -> bool:
    """One claim takes over all that was said of another. True if the two disagreed."""
    # A fix from one to the other rejected only a difference that is now gone.
    is_fix = any(_was_fixed_as(one, another) for one, another in ((kept, other), (other, kept)))
    disagree = {kept.status, other.status} >= {Status.ACCEPTED, Status.REJECTED} and not is_fix
    weights = [Status.DISPUTED, Status.ACCEPTED, Status.REJECTED, Status.UNSURE, Status.OPEN]
    leader = min(kept, other, key=lambda claim: weights.index(Status(claim.status)))
    for claim in (kept, other):
        if disagree or claim.status != leader.status:
            claim.decisions.update(final=False)  # or a later undo would let it settle the claim
    Skip.objects.filter(claim=other, user__in=kept.skips.values("user")).delete()
    for link in Claim._meta.get_fields(include_hidden=True):
        if isinstance(link, ForeignObjectRel):  # whatever points at a claim, so that none is missed
            name = link.field.name
            link.field.model._base_manager.filter(**{name: other}).update(**{name: kept})
    Claim.objects.filter(pk=other.pk).delete()
    status, decision, merged_in = leader.status, leader.decision, leader.merged_in
    if disagree:
        status, decision, merged_in = Status.DISPUTED, None, ""
    elif status == Status.OPEN:  # two first opinions are now a first and a second
        status, decision = ledger.outcome(in_force(kept))
    home = leader.ontology or kept.ontology or other.ontology
    Claim.objects.filter(pk=kept.pk).update(
        status=status, decision=decision, merged_in=merged_in, ontology=home
    )
    return disagree


def _was_fixed_as(wrong: Claim, right: Claim) -> bool:
    rejection, accept = wrong.decision, right.decision
    return bool(
        rejection
        and rejection.reason_code == Reason.FIXED
        and accept
        and accept.original_id == wrong.pk
    )


def _follow_details(project: Project, moves: Moves) -> None:
    decisions = Decision.objects.filter(claim__project=project)
    named = decisions.filter(details__has_any_keys=["id", "replacement"])
    for pk, details in list(named.values_list("pk", "details")):
        if (new := _followed_details(details, moves)) != details:
            decisions.filter(pk=pk).update(details=new)


def _followed_details(details: dict[str, Any], moves: Moves) -> dict[str, Any]:
    if "replacement" in details:
        return details | {"replacement": list(moves.follow(EDGE, Edge(*details["replacement"])))}
    ids = {key: details[key] for key in ("id", "domain", "range") if key in details}
    return details | {
        k: moves.concepts.get(id, moves.relations.get(id, id)) for k, id in ids.items()
    }


def _follow_settings(project: Project, moves: Moves) -> None:
    for expansion in project.expansions.all():
        new = moves.relations.get(expansion.predicate)
        if new and not project.expansions.filter(predicate=new).exists():
            expansion.predicate = new
        expansion.subject_root = moves.concepts.get(expansion.subject_root, expansion.subject_root)
        expansion.object_root = moves.concepts.get(expansion.object_root, expansion.object_root)
        expansion.save()
    if focus := project.options.get("focus"):
        project.options["focus"] = list(dict.fromkeys(moves.concepts.get(id, id) for id in focus))
        project.save(update_fields=["options"])


def _follow_queues(project: Project, moves: Moves) -> None:
    """A change of format renames every relation, which mustn't empty the queues."""
    of_edges = Queue.objects.filter(run__project=project, kind=EDGE)
    for queue in list(of_edges):
        new = moves.relations.get(queue.predicate)
        if new and not of_edges.filter(run=queue.run_id, predicate=new).exists():
            of_edges.filter(pk=queue.pk).update(predicate=new)
            Suggestion.objects.filter(queue=queue).update(predicate=new)
