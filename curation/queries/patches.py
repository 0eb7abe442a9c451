"""Accepted claims as patches, one for each ontology that is being edited."""

from collections.abc import Collection
from functools import partial
from typing import NamedTuple

from django.db.models import Case, Q, QuerySet, TextField, Value, When
from django.db.models.functions import Concat

from curation import bulk
from curation.models import Claim, Decision, Export, Project, Verdict
from curation.models.statements import EDGE
from curation.queries import decisions, ontology
from curation.queries.changes import changes, standing_decisions
from kbcore.export.changes import Change, Patch, steps_of
from kbcore.export.kinds import PATCH_KINDS
from kbcore.export.plan import citations
from kbcore.ontology.model import IS_A, Edge, Relation

IDS_AT_ONCE = 5000
ADDED_DETAILS = ("id", "scope", "replacement")  # a later patch adds to these, and replaces none


class Selection(NamedTuple):
    """What a patch is to hold. By default, all that no release holds yet."""

    target: str
    since: Export | None = None
    with_merged: bool = False


class Form(NamedTuple):
    """How a relation's edges are written."""

    id: str
    label: str
    as_annotation: bool


def edited(project: Project) -> list[str]:
    """The names of the ontologies that get patches."""
    return list(dict.fromkeys(project.snapshot.edited if project.snapshot else []))


def targets(project: Project) -> list[str]:
    """A project that edits no ontology has one empty patch."""
    return edited(project) or [project.name]


def patchable(project: Project) -> QuerySet[Claim]:
    """Accepted for an ontology that the project still edits."""
    return _accepted(project).filter(ontology__in=edited(project))


def pending(project: Project) -> QuerySet[Claim]:
    """Accepted, and waiting for a release to hold them."""
    return patchable(project).filter(merged_in="", decision__conflict=None)


def claims_for(project: Project, target: str) -> QuerySet[Claim]:
    return patchable(project).filter(ontology=target)


def selected(project: Project, selection: Selection) -> QuerySet[Claim]:
    claims = claims_for(project, selection.target).filter(decision__conflict=None)
    if selection.since:
        claims = claims.exclude(decision__in=selection.since.decisions.all())
    return claims if selection.with_merged else claims.filter(merged_in="")


def held_back(project: Project, target: str) -> QuerySet[Decision]:
    """Accepted but in no patch, each with `why`: the target's, and any whose ontology left."""
    is_at_home = Q(claim__ontology__in=edited(project))
    has_left = Concat(
        Value("It was accepted for "),
        "claim__ontology",
        Value(", which the project no longer edits. Add that ontology again to export it."),
        output_field=TextField(),
    )
    return (
        standing_decisions(_accepted(project).filter(merged_in=""))
        .filter(~is_at_home | Q(claim__ontology=target, conflict__isnull=False))
        .annotate(why=Case(When(is_at_home, then="conflict__reason"), default=has_left))
        .order_by("pk")
    )


def withdrawn(export: Export) -> list[Decision]:
    """What the export handed over, and is no longer accepted as it was then."""
    superseded = export.decisions.filter(settles=None).select_related("claim__decision")
    return [decision for decision in superseded.order_by("pk") if not _still_holds(decision)]


def earlier_exports(project: Project, target: str) -> QuerySet[Export]:
    """The latest first. With one ontology, they count whatever it was called at the time."""
    exports = project.exports.select_related("user").order_by("-pk")
    if len(targets(project)) > 1:
        return exports.filter(ontology=target)
    elsewhere = project.claims.exclude(ontology__in=["", target])
    return exports.exclude(ontology__in=elsewhere.values("ontology"))


def forms(project: Project, target: str) -> list[Form]:
    """Those of the relations that accepted edges use."""
    known, chosen = ontology.relations(project), _chosen_forms(project)
    edges = claims_for(project, target).filter(kind=EDGE).exclude(predicate=IS_A)
    used = dict(edges.values_list("predicate", "decision__predicate_label").distinct())
    relations = [known.get(id) or Relation(id, label) for id, label in sorted(used.items())]
    return [Form(r.id, r.label, chosen.get(r.id, r.annotation)) for r in relations]


def selected_changes(project: Project, selection: Selection) -> dict[Decision, Change]:
    return changes(selected(project, selection), partial(_labels, project))


def source_counts(project: Project, listed: Collection[Decision]) -> list[tuple[Decision, int]]:
    """Each with the number of documents that a patch cites for it."""
    claims = project.claims.filter(pk__in=[decision.claim_id for decision in listed])
    cited = {
        decision: {source for step in steps_of(change) for source in citations(step.provenance)}
        for decision, change in changes(claims, lambda ids: {}).items()
    }
    return [(decision, len(cited.get(decision, ()))) for decision in listed]


def patch(project: Project, target: str, accepted: dict[Decision, Change]) -> Patch:
    # A decision outlives the file or the definition that declared its relation.
    as_decided = {
        d.claim.predicate: Relation(d.claim.predicate, d.predicate_label)
        for d in accepted
        if d.claim.kind == EDGE
    }
    snapshot = project.snapshot
    # Only a thesaurus's `related` has to be kept off the hierarchy.
    needs_hierarchy = any(predicate.endswith("related") for predicate in as_decided)
    hierarchy = ontology.edges(project).filter(predicate=IS_A).values_list(*Edge._fields)
    return Patch(
        ontology=target,
        changes=list(accepted.values()),
        relations=as_decided | ontology.relations(project),
        prefixes=snapshot.prefixes if snapshot else {},
        as_annotation=_chosen_forms(project),
        language=snapshot.language if snapshot else "",
        scheme=snapshot.scheme if snapshot else "",
        edges=list(map(Edge._make, hierarchy)) if needs_hierarchy else (),
    )


def _accepted(project: Project) -> QuerySet[Claim]:
    return decisions.accepted(project).filter(kind__in=PATCH_KINDS)


def _still_holds(decision: Decision) -> bool:
    """Another accept may stand in its place, and say the same."""
    standing = decision.claim.decision
    return (
        standing is not None
        and standing.verdict == Verdict.ACCEPTED
        and all(standing.details.get(key) == decision.details.get(key) for key in ADDED_DETAILS)
    )


def _chosen_forms(project: Project) -> dict[str, bool]:
    chosen = project.expansions.exclude(as_annotation=None)
    return {id: bool(form) for id, form in chosen.values_list("predicate", "as_annotation")}


def _labels(project: Project, ids: Collection[str]) -> dict[str, str]:
    labels: dict[str, str] = {}
    for batch in bulk.batches(ids, IDS_AT_ONCE):
        labels |= ontology.labels(project, batch)
    return labels
