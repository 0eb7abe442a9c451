"""Why a statement can't be accepted, or deserves a second thought. Cards say so beforehand."""

from curation.models import Project, Suggestion
from curation.models.statements import EDGE
from curation.queries import decisions, ontology
from curation.queries.entailment import Patched, added_edge, removed_edge
from kbcore.discovery.results import Kind
from kbcore.export.kinds import concept_fields, is_sourced
from kbcore.ontology.model import IS_A, Edge


def refusal(patched: Patched, card: Suggestion) -> str:
    """A sentence, or nothing if it can be accepted."""
    if why := _of_concepts(patched.project, card) or foreseen(patched, card):
        return why
    is_known = card.kind == EDGE and patched.entails(card.edge)
    return "It follows already from the ontology and what has been accepted." if is_known else ""


def foreseen(patched: Patched, card: Suggestion) -> str:
    """Enough for a card in the queue: had it followed from the rest, it would be retired."""
    if card.kind == Kind.SOURCE and not is_sourced(card.evidence):
        return "No passage is left to cite."
    return _of_new_edge(patched, card) or _of_removal(patched, card) or _of_name(patched, card)


def caution(patched: Patched, card: Suggestion) -> str:
    """A sentence, if it conflicts with a disjointness axiom."""
    edge = added_edge(card.kind, card.edge, card.details)
    if card.kind == Kind.CONCEPT:
        edge = Edge(card.subject, IS_A, card.object)
    if edge and (clash := patched.clash(edge)):
        concept, first, second = clash
        return (
            f"The ontology says that nothing is both {first} and {second}, "
            f"but this would make {concept} both."
        )
    return ""


def lost_its_ground(patched: Patched, card: Suggestion) -> bool:
    """Whether it asks to remove an edge as redundant, though the edge no longer is."""
    is_redundancy = card.kind == Kind.REMOVAL and "implied_by" in card.details
    return is_redundancy and not patched.entails(card.edge, without=card.edge)


def _of_concepts(project: Project, card: Suggestion) -> str:
    """A card that someone has acted on outlives a release that retires its concept."""
    changed = added_edge(card.kind, card.edge, card.details) or card.edge
    ids = {field: getattr(changed, field) for field in concept_fields(card.kind)}
    if card.kind == Kind.REMOVAL:  # an edge to a concept that has gone may well go
        del ids["object"]
    rows = ontology.concepts(project).filter(identifier__in=ids.values())
    known = {row.identifier: row for row in rows.defer("definition", "synonyms", "search_text")}
    for field, id in ids.items():
        if (concept := known.get(id)) is None:
            if not project.minted.filter(identifier=id).exists():
                return f"{id} is no longer in the ontology."
        elif concept.obsolete and card.kind != Kind.REMOVAL:
            return f"{concept.label} ({id}) is obsolete."
        elif field == "subject" and not concept.ontology:
            return f"{concept.label} belongs to an ontology that this project doesn’t edit."
    return ""


def _of_new_edge(patched: Patched, card: Suggestion) -> str:
    if (edge := added_edge(card.kind, card.edge, card.details)) is None:
        return ""
    old = removed_edge(card.kind, card.edge)
    if edge.subject == edge.object:
        return "It would relate a concept to itself."
    if path := patched.cycle(edge, without=old):
        return f"It would close a cycle: {' → '.join(path)}."
    return ""


def _of_removal(patched: Patched, card: Suggestion) -> str:
    if not removed_edge(card.kind, card.edge):
        return ""
    if lost_its_ground(patched, card):
        return "The edge is needed again: the one that it followed from was taken back."
    others = {Kind.REMOVAL, Kind.REPLACEMENT} - {card.kind}
    if decisions.accepted(patched.project).filter(kind__in=others, **card.edge._asdict()).exists():
        return "Another accepted card has taken this edge out already."
    return ""


def _of_name(patched: Patched, card: Suggestion) -> str:
    project = patched.project
    name = card.object if card.kind == Kind.SYNONYM else card.subject
    if card.kind in (Kind.CONCEPT, Kind.SYNONYM) and (known := ontology.named(project, name)):
        return f"“{name}” is already a name of {known.label} ({known.identifier})."
    if card.kind == Kind.RELATION:
        labels = {relation.label.casefold() for relation in ontology.relations(project).values()}
        if name.casefold() in labels:
            return f"The project has a relation “{name}” already."
    if card.kind in (Kind.CONCEPT, Kind.RELATION):
        twins = decisions.accepted(project).filter(kind=card.kind, subject__iexact=name)
        if twins.exclude(**card.identity).exists():
            return f"A new {card.kind} “{name}” has been accepted already."
    return ""
