"""Carrying decisions over to the ontology as it now is. Done twice, it changes nothing more."""

from collections.abc import Container, Mapping

from curation.jobs import Lease
from curation.models import Project, Release, Source
from curation.queries import patches
from curation.queries.changes import changes, labels_in
from curation.services import following, homes, marking, releases, stale_cards
from curation.services.following import Followed, Moves
from kbcore.discovery.results import Kind
from kbcore.export.changes import NewConcept, NewRelation
from kbcore.export.holdings import Holdings, new_id
from kbcore.ontology.builder import successors
from kbcore.ontology.merge import merge
from kbcore.ontology.model import Ontology

CARRYING = "Carrying decisions over"


def carry_over(
    *, project: Project, parts: Mapping[Source, Ontology], ontology: Ontology, lease: Lease
) -> None:
    """`ontology` is the parts merged."""
    lease.progress(CARRYING)
    edited = {source: part for source, part in parts.items() if not source.is_reference}
    new_releases = list(project.releases.filter(effects__isnull=True).order_by("pk"))
    moves, followed = _moves(ontology, new_releases), Followed()
    # What only a reference states is still missing from the ontology that is being edited.
    own = ontology if len(edited) == len(parts) else merge(list(edited.values()))
    holdings = Holdings(own, ontology)
    with lease.publishing():
        following.follow(project.locked(), moves, followed)
    stale_cards.drop(project, ontology, moves, lease)
    with lease.publishing():
        # Again, since curators could decide those cards until they were dropped.
        following.follow(project.locked(), moves, followed)
        homes.follow(project, new_releases)
        following.follow(project.locked(), _ids_given(project, ontology, holdings), followed)
    effects = marking.mark(project, ontology, holdings, edited, lease) | {
        ("decision", "moved to new ids"): followed.moved,
        ("claim", "now disputed, since merged concepts were judged differently"): followed.disputed,
    }
    lines = [
        releases.listed(f"{len(items):,} {noun}{'s' * (len(items) > 1)} {what}", items)
        for (noun, what), items in effects.items()
        if items
    ]
    with lease.publishing():
        for release in new_releases:
            release.moves, release.effects = {}, lines if release == new_releases[-1] else []
            release.save()
    project.refresh_from_db(fields=["options"])


def _moves(ontology: Ontology, new_releases: list[Release]) -> Moves:
    """Only from ids that are out of use, and only to ids that are in use."""
    concepts = successors(ontology)
    relations = {xref: r.id for r in ontology.relations.values() for xref in r.xrefs}
    for release in new_releases:
        for known, more in (concepts, "concepts"), (relations, "relations"):
            step = release.moves[more]
            known.update({old: step.get(id, id) for old, id in known.items()} | step)
    live = {id for id, concept in ontology.concepts.items() if not concept.obsolete}

    def usable(moves: dict[str, str], in_use: Container[str]) -> dict[str, str]:
        return {old: id for old, id in moves.items() if old not in in_use and id in in_use}

    return Moves(usable(concepts, live), usable(relations, ontology.relations))


def _ids_given(project: Project, ontology: Ontology, holdings: Holdings) -> Moves:
    """Editors may take a new concept or relation in under an id of their own."""
    given = Moves()
    claims = patches.patchable(project).filter(kind__in=[Kind.CONCEPT, Kind.RELATION])
    for change in changes(claims, labels_in(ontology)).values():
        if isinstance(change, NewConcept | NewRelation):
            ours, theirs = new_id(change), holdings.id_given(change)
            if theirs and not holdings.declares(ours):
                moves = given.concepts if isinstance(change, NewConcept) else given.relations
                moves[ours] = theirs
    return given
