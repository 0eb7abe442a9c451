"""Taking out of the queue the undecided cards that a release has overtaken."""

from curation import bulk
from curation.jobs import Lease
from curation.models import Project, Queue, Status
from curation.models.statements import EDGE, IDENTITY
from curation.services import queues
from curation.services.following import Moves
from kbcore.discovery.results import Kind
from kbcore.export.kinds import EDGE_KINDS, concept_fields
from kbcore.ontology.model import Edge, Ontology

CLEARING = "Clearing outdated suggestions"


def drop(project: Project, ontology: Ontology, moves: Moves, lease: Lease) -> None:
    """The next run asks afresh. A card that someone has acted on is retired, not deleted."""
    stated = set(ontology.edges)
    given_up = moves.concepts.keys() | {id for id, c in ontology.concepts.items() if c.obsolete}

    def is_stale(kind: str, ids: Edge) -> bool:
        ends = [getattr(ids, part) for part in concept_fields(kind)]
        if any(id in given_up or id not in ontology.concepts for id in ends):
            return True
        if "subject" in concept_fields(kind) and not ontology.concepts[ids.subject].editable:
            return True
        if kind in EDGE_KINDS:
            return ids.predicate in moves.relations or (ids in stated) == (kind == EDGE)
        return kind == Kind.RELATION_SYNONYM and ids.subject in moves.relations

    for queue in Queue.objects.filter(run__project=project):
        lease.progress(CLEARING)
        rows = queue.suggestions.values_list("pk", "details__replacement", *IDENTITY).iterator()
        stale = [
            pk
            for pk, replacement, kind, *ids in rows
            if is_stale(kind, Edge(*ids)) or (replacement and is_stale(EDGE, Edge(*replacement)))
        ]
        for batch in bulk.batches(stale):
            cards = queue.suggestions.filter(pk__in=batch)
            cards.filter(claim=None).delete()
            with lease.publishing():
                project.locked()
                undecided = cards.filter(status__in=[Status.OPEN, Status.RETIRED])
                undecided.update(status=Status.RETIRED, retired_by=None)
        with lease.publishing():
            project.locked()
            queues.apply_threshold(queue)
