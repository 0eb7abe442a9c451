"""Which ontology's patch an accepted claim belongs in. Callers hold the project's lock.

A claim keeps that ontology's name, so that it can wait for it while the project is without it.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from typing import Any

from django.db.models import Case, F, OuterRef, Subquery, TextField, When
from django.db.models.functions import Coalesce

from curation.models import Claim, Project, Release
from curation.queries import ontology, patches
from kbcore.discovery.results import Kind
from kbcore.export.kinds import PATCH_KINDS

OF_RELATIONS = (Kind.RELATION, Kind.RELATION_SYNONYM)


def assign(project: Project, claim: Claim, details: Mapping[str, Any]) -> None:
    """On an accept. What no edited ontology has a part in goes to the first."""
    if claim.kind in PATCH_KINDS:
        names = patches.targets(project)
        homes = _candidates(project, claim, details) if len(names) > 1 else ()
        claim.ontology = next((name for name in homes if name), names[0])


def _candidates(project: Project, claim: Claim, details: Mapping[str, Any]) -> Iterable[str]:
    concepts = ontology.concepts(project)
    if claim.kind == Kind.RELATION_SYNONYM:
        edges = ontology.edges(project).filter(predicate=claim.subject)
        for name in patches.targets(project):
            if concepts.filter(ontology=name, identifier__in=edges.values("subject")).exists():
                yield name
        return
    ids = {
        Kind.CONCEPT.value: [claim.object],
        Kind.RELATION.value: [details.get("domain", ""), details.get("range", "")],
    }
    for id in ids.get(claim.kind, [claim.subject]):
        yield from concepts.filter(identifier=id).values_list("ontology", flat=True)
        yield from project.minted.filter(identifier=id).values_list("claim__ontology", flat=True)


def follow(project: Project, new_releases: Iterable[Release]) -> None:
    """To the project's new snapshot. A claim whose concept no edited ontology declares stays."""
    edited = patches.edited(project)
    for release in new_releases:
        old, new = release.moves["names"]
        if old not in edited:
            project.claims.filter(ontology=old).update(ontology=new)
            project.exports.filter(ontology=old).update(ontology=new)

    housed = project.claims.exclude(ontology="")
    of_concepts = housed.exclude(kind__in=OF_RELATIONS).alias(anchor=_anchor(project))
    declaring = ontology.concepts(project).filter(identifier=OuterRef("anchor"), ontology__gt="")
    home = Coalesce(Subquery(declaring.values("ontology")), F("ontology"))
    went: dict[str, Counter[str]] = defaultdict(Counter)
    for old, new in of_concepts.exclude(ontology__in=edited).values_list("ontology", home):
        went[old][new] += 1
    of_concepts.exclude(ontology=home).update(ontology=home)
    # An ontology that was removed may be back under another name, which only its concepts show.
    for old, counts in went.items():
        ((new, _),) = counts.most_common(1)
        housed.filter(kind__in=OF_RELATIONS, ontology=old).update(ontology=new)


def _anchor(project: Project) -> Coalesce:
    """The concept that a claim is about. A new concept goes where its parent is."""
    minted = project.minted.filter(identifier=OuterRef("subject"), claim__kind=Kind.CONCEPT)
    return Coalesce(
        Subquery(minted.values("claim__object")),
        Case(When(kind=Kind.CONCEPT, then=F("object")), default=F("subject")),
        output_field=TextField(),
    )
