"""An accepted suggestion of any kind, as the change that it makes."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from kbcore.discovery.results import Kind
from kbcore.export.changes import (
    Change,
    ConfirmedEdge,
    NewConcept,
    NewEdge,
    NewRelation,
    NewRelationSynonym,
    NewSynonym,
    Provenance,
    RemovedEdge,
    ReplacedEdge,
    Source,
    Term,
)
from kbcore.ontology.model import Edge, Relation

EDGE = "edge"
EDGE_KINDS = (EDGE, Kind.REMOVAL, Kind.REPLACEMENT, Kind.SOURCE)
PATCH_KINDS = (*EDGE_KINDS, Kind.SYNONYM, Kind.CONCEPT, Kind.RELATION_SYNONYM, Kind.RELATION)

Passage = Mapping[str, Any]


def change_for(
    kind: str,
    ids: Edge,
    labels: Edge,
    details: Mapping[str, Any],
    evidence: Sequence[Passage],
    decided: Provenance,
) -> Change:
    """`ids` is the suggestion's identity, as `Kind` describes it. `decided` has no sources yet."""
    subject, object = Term(ids.subject, labels.subject), Term(ids.object, labels.object)
    stated = replace(decided, sources=_sources(p for p in evidence if not p.get("negated")))
    # A passage that denies an edge is a source for its removal, and for nothing else.
    denied = replace(decided, sources=_sources(p for p in evidence if p.get("negated")))
    match kind:
        case Kind.SYNONYM:
            return NewSynonym(subject, ids.object, stated, details.get("scope", "EXACT"))
        case Kind.RELATION_SYNONYM:
            scope = details.get("scope", "EXACT")
            return NewRelationSynonym(ids.subject, ids.object, stated, scope)
        case Kind.CONCEPT:
            concept = Term(details["id"], labels.subject)
            return NewConcept(concept, object, stated, details.get("definition", ""))
        case Kind.RELATION:
            return NewRelation(_relation(labels.subject, details), stated)
        case Kind.REMOVAL:
            return RemovedEdge(subject, ids.predicate, object, denied)
        case Kind.REPLACEMENT:
            start, predicate, end = map(Term, details["replacement"], details["replacement_labels"])
            old = RemovedEdge(subject, ids.predicate, object, denied)
            return ReplacedEdge(old, NewEdge(start, predicate.id, end, stated))
        case Kind.SOURCE:
            return ConfirmedEdge(subject, ids.predicate, object, stated)
    return NewEdge(subject, ids.predicate, object, stated)


def is_sourced(evidence: Iterable[Passage]) -> bool:
    """Whether a patch could cite any of the passages for what they were found for."""
    return bool(_sources(p for p in evidence if not p.get("negated")))


def concept_fields(kind: str) -> tuple[str, ...]:
    """The parts of a suggestion's identity that are concepts' ids."""
    match kind:
        case Kind.SYNONYM:
            return ("subject",)
        case Kind.CONCEPT:
            return ("object",)
    return ("subject", "object") if kind in EDGE_KINDS else ()


def relation_fields(kind: str) -> tuple[str, ...]:
    """The parts of a suggestion's identity that are relations' ids."""
    if kind == Kind.RELATION_SYNONYM:
        return ("subject",)
    return ("predicate",) if kind in EDGE_KINDS else ()


def _relation(label: str, details: Mapping[str, Any]) -> Relation:
    return Relation(
        details["id"],
        label,
        domain=details.get("domain") or "",
        range=details.get("range") or "",
        synonyms=[phrase for phrase in details.get("phrases", ()) if phrase != label],
    )


def _sources(passages: Iterable[Passage]) -> tuple[Source, ...]:
    return tuple(
        dict.fromkeys(
            Source(str(p["document"]), *(str(p.get(f) or "") for f in ("title", "url", "text")))
            for p in passages
            if not (p.get("retracted") or p.get("withdrawn"))
        )
    )
