"""Marking the accepted changes that the ontology now holds, and those that no longer fit it."""

from collections.abc import Mapping

from django.db import transaction

from curation import bulk, storage
from curation.jobs import Lease
from curation.models import Conflict, Decision, Project, Source, Verdict
from curation.queries import patches
from curation.queries.changes import changes, dormant_changes, labels_in
from kbcore.discovery.results import Kind
from kbcore.export.changes import (
    Change,
    ConfirmedEdge,
    NewConcept,
    NewEdge,
    NewRelation,
    RemovedEdge,
    steps_of,
)
from kbcore.export.holdings import Holdings, edge_of, new_id
from kbcore.export.kinds import is_sourced
from kbcore.export.merged_sources import cited
from kbcore.files.opening import open_text
from kbcore.ontology.graph import Graph
from kbcore.ontology.model import Edge, Ontology
from kbcore.ontology.recognise import Format

NEEDED_AGAIN = "It was to go as redundant, but no longer follows from the other edges."
UNSOURCED = "Its documents were removed or retracted, so no source is left to cite."

Parts = Mapping[Source, Ontology]


def mark(
    project: Project, ontology: Ontology, holdings: Holdings, edited: Parts, lease: Lease
) -> dict[tuple[str, str], list[str]]:
    """Set `merged_in` and the conflicts, and say in words where they changed."""
    if not edited:
        return {}
    accepted = changes(patches.patchable(project), labels_in(ontology))
    annotated = _annotated(accepted, edited)

    def is_held(decision: Decision, change: Change) -> bool:
        if isinstance(change, ConfirmedEdge):
            return bool(decision.claim.merged_in) or edge_of(change) in annotated
        # Once it is in, it is the editors' to rename.
        if isinstance(change, NewConcept | NewRelation) and decision.claim.merged_in:
            return holdings.declares(new_id(change))
        return holdings.holds(change)

    waiting = {d: change for d, change in accepted.items() if not is_held(d, change)}
    merged = [d for d in accepted if d not in waiting and not d.claim.merged_in]
    dropped = [d for d in waiting if d.claim.merged_in]
    reasons = _conflicts(waiting, holdings)
    fitting = {d: change for d, change in waiting.items() if d not in reasons}
    reasons |= dict.fromkeys(_needed_again(fitting, ontology), NEEDED_AGAIN)
    # An undo can put one of these back in force.
    dormant = _conflicts(dormant_changes(project, labels_in(ontology)), holdings)
    marks = {"": dropped} | _by_release(merged, edited)
    conflicts = Conflict.objects.filter(decision__claim__project=project)
    with lease.publishing():
        claims = project.locked().claims
        for name, decisions in marks.items():
            for batch in bulk.batches(decisions):  # by decision, since one may have been undone
                claims.filter(decision__in=batch).update(merged_in=name)
        known = set(conflicts.values_list("decision", flat=True))
        conflicts.delete()
        conflicts.bulk_create(
            Conflict(decision=d, reason=why) for d, why in (dormant | reasons).items()
        )
        mark_unsourced(project)
    return {
        ("accepted change", "now merged"): [d.in_words for d in merged],
        ("merged change", "gone again, and back in the export"): [
            d.in_words for d in dropped if d not in reasons
        ],
        ("accepted change", "held back, no longer fitting the ontology"): [
            f"{d.in_words}. {why}" for d, why in reasons.items() if d.pk not in known
        ],
    }


@transaction.atomic
def mark_unsourced(project: Project) -> None:
    """Hold back the sources for an edge while none of them can be cited."""
    accepts = Decision.objects.filter(
        claim__project=project.locked(), claim__kind=Kind.SOURCE, verdict=Verdict.ACCEPTED
    )
    Conflict.objects.filter(decision__in=accepts, reason=UNSOURCED).delete()
    quoted = accepts.filter(conflict=None).values_list("pk", "evidence")
    Conflict.objects.bulk_create(
        Conflict(decision_id=pk, reason=UNSOURCED) for pk, its in quoted if not is_sourced(its)
    )


def _conflicts(accepted: Mapping[Decision, Change], holdings: Holdings) -> dict[Decision, str]:
    reasons = zip(accepted, holdings.conflicts(list(accepted.values())), strict=True)
    return {decision: why for decision, why in reasons if why}


def _needed_again(patch: Mapping[Decision, Change], ontology: Ontology) -> list[Decision]:
    """The removals of redundant edges that wouldn't follow from the patched ontology."""
    redundant = {
        decision: edge_of(change)
        for decision, change in patch.items()
        if isinstance(change, RemovedEdge) and "implied_by" in decision.details
    }
    if not redundant:
        return []
    steps = [step for change in patch.values() for step in steps_of(change)]
    added = {edge_of(step) for step in steps if isinstance(step, NewEdge)}
    removed = {edge_of(step) for step in steps if isinstance(step, RemovedEdge)}
    graph = Graph({*ontology.edges, *added} - removed, ontology.relations)
    return [decision for decision, edge in redundant.items() if not graph.entails(edge)]


def _by_release(merged: list[Decision], edited: Parts) -> dict[str, list[Decision]]:
    newest_first = sorted(edited, key=lambda source: -source.pk)
    found: dict[str, list[Decision]] = {}
    for decision in merged:
        ids = {decision.claim.subject, decision.details.get("id", "")}
        holders = (s for s in newest_first if not edited[s].concepts.keys().isdisjoint(ids))
        found.setdefault(next(holders, newest_first[0]).release_name, []).append(decision)
    return found


def _annotated(accepted: Mapping[Decision, Change], edited: Parts) -> set[Edge]:
    sought = [
        change
        for decision, change in accepted.items()
        if isinstance(change, ConfirmedEdge) and not decision.claim.merged_in
    ]
    found: set[Edge] = set()
    for source in edited:
        if sought and source.report["format"] != Format.TABLE.value:
            with open_text(storage.upload_path(source), source.name) as text:
                found |= cited(text, sought)
    return found
