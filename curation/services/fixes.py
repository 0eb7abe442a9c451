"""Statements of a curator's own: a card that is corrected, or an edge read in a passage."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any, get_args

from django.db import transaction

from curation.models import Decision, Project, Reason, Step, Suggestion, User, Verdict
from curation.models.statements import EDGE, TRIPLE
from curation.queries import decisions as decided
from curation.queries import ontology
from curation.queries.passages import Passage
from curation.services import card_rows, decisions, ledger
from kbcore.discovery.results import HAS_SYNONYM, Kind
from kbcore.errors import InputError
from kbcore.ontology.model import IS_A, Edge, Scope

LONGEST_NAME, LONGEST_DEFINITION = 300, 3000
STATED, UNSTATED = "Its passages may state it.", "No passage states it."


@dataclass(frozen=True)
class Fix:
    """All that the card is to say. Each kind reads the fields that it has."""

    subject: str = ""  # a concept's id; a new relation's domain; what a new concept only renames
    predicate: str = ""  # a relation's id
    object: str = ""  # a concept's id; a new concept's parent; a new relation's range
    name: str = ""  # a synonym, or the label of what is new
    scope: str = "EXACT"
    definition: str = ""


def starting_point(card: Suggestion) -> Fix:
    """What the card says now."""
    details = card.details
    match card.kind:
        case Kind.SYNONYM:
            return Fix(card.subject, name=card.object, scope=details.get("scope", "EXACT"))
        case Kind.RELATION_SYNONYM:
            return Fix("", card.subject, name=card.object, scope=details.get("scope", "EXACT"))
        case Kind.CONCEPT:
            return Fix("", "", card.object, card.subject, definition=details.get("definition", ""))
        case Kind.RELATION:
            return Fix(details.get("domain", ""), "", details.get("range", ""), card.subject)
        case Kind.REPLACEMENT:
            return Fix(*details["replacement"])
    return Fix() if card.kind == TRIPLE else Fix(*card.edge)


@transaction.atomic
def accept_fixed(
    *,
    project: Project,
    user: User,
    suggestion: Suggestion,
    fix: Fix,
    struck: Collection[ledger.Place] = (),
    overrules: int | None = None,
) -> Decision:
    """One step: the card is rejected as fixed, or a triple accepted, and the fix is accepted."""
    project = project.locked()
    new = corrected(project, suggestion, fix)
    step = project.steps.create(user=user, verb="fixed", label=new.in_words)
    if new.key == suggestion.key:
        decision = ledger.record(
            project, step, new, Verdict.ACCEPTED, struck=struck, overrules=overrules
        )
        return _close(step, decision, decision.claim_id)
    is_triple = suggestion.kind == TRIPLE
    verdict, reason = (Verdict.ACCEPTED, "") if is_triple else (Verdict.REJECTED, Reason.FIXED)
    first = ledger.record(project, step, suggestion, verdict, reason=reason, overrules=overrules)
    if first.step_id != step.pk and not is_triple and not _has_fixed(user, first, new):
        raise ledger.AlreadyDecidedError(
            f"You have already rejected “{suggestion.in_words}”. Undo that first."
        )
    decision = ledger.record(
        project, step, new, Verdict.ACCEPTED, struck=struck, original=first.claim
    )
    return _close(step, decision, first.claim_id)


@transaction.atomic
def propose(
    *, project: Project, user: User, suggestion: Suggestion, passage: Passage, edge: Edge
) -> Decision:
    """Accept another edge that one of the card's passages states. The card stays as it is."""
    project = project.locked()
    new = proposed(project, suggestion, passage, edge)
    original = decisions.claim_for(project=project, suggestion=suggestion)
    step = project.steps.create(user=user, verb="proposed", label=new.in_words)
    decision = ledger.record(project, step, new, Verdict.ACCEPTED, original=original)
    return _close(step, decision, original.pk)


def corrected(project: Project, card: Suggestion, fix: Fix) -> Suggestion:
    """The card as the fix would have it, unsaved."""
    names, details = _Names(project), dict(card.details)
    kind, edge = card.kind, Edge(fix.subject, fix.predicate, fix.object)
    if kind == Kind.SOURCE:
        raise InputError("Sources can’t be fixed. Strike the passages that don’t hold.")
    if kind in (Kind.SYNONYM, Kind.RELATION_SYNONYM):
        owner = fix.subject if kind == Kind.SYNONYM else fix.predicate
        edge, details["scope"] = Edge(owner, HAS_SYNONYM, _name(fix)), _scope(fix)
    elif kind == Kind.CONCEPT and fix.subject:
        kind, edge = Kind.SYNONYM, Edge(fix.subject, HAS_SYNONYM, _name(fix))
        details = {"scope": _scope(fix)}
    elif kind == Kind.CONCEPT:
        edge = Edge(_name(fix), IS_A, fix.object)
        details["definition"] = _text(fix.definition, "definition", LONGEST_DEFINITION)
    elif kind == Kind.RELATION:
        for end in filter(None, (fix.subject, fix.object)):
            names.concept(end)
        edge = Edge(_name(fix), "", "")
        details |= {"domain": fix.subject, "range": fix.object}
    elif kind in (Kind.REMOVAL, Kind.REPLACEMENT):
        if edge == card.edge:
            raise InputError("Change a concept or the relation, to say what is to replace it.")
        names.require_edited(edge.subject)
        details = card_rows.replacement_details(edge, names.concept, names.relation)
        kind, edge = Kind.REPLACEMENT, card.edge
    else:
        kind, details = EDGE, {}
    return _with_passages(_derived(names, card, kind, edge, details), card)


def _with_passages(new: Suggestion, card: Suggestion) -> Suggestion:
    if card.kind == TRIPLE:  # passages that state other triples are no source for it
        new.evidence, new.documents, new.reason = [], 0, UNSTATED
    elif (card.kind, new.kind) == (Kind.CONCEPT, Kind.SYNONYM):
        renamed = Edge("", "", card.subject)
        new.evidence = [_recoloured(passage, card, renamed) for passage in card.evidence]
    elif new.kind == EDGE and (new.subject == card.object or new.object == card.subject):
        new.evidence = [_recoloured(passage, card, new.edge) for passage in card.evidence]
    return new


def proposed(project: Project, card: Suggestion, passage: Passage, edge: Edge) -> Suggestion:
    new = _derived(_Names(project), card, EDGE, edge, {})
    if new.key == card.key:
        raise InputError("Change a concept or the relation: this is the card’s own edge.")
    # What the passage denies is the card's edge, not this one.
    new.evidence = [_recoloured(passage, card, edge) | {"negated": False}]
    new.documents = int(not passage.get("retracted"))
    return new


class _Names:
    """Labels, and a refusal for an id that the project can't use."""

    def __init__(self, project: Project) -> None:
        self.project = project

    def concept(self, id: str) -> str:
        found = ontology.concepts(self.project).filter(identifier=id).first()
        if found is None:
            raise InputError(f"The ontology has no concept {id}." if id else "Choose each concept.")
        if found.obsolete:
            raise InputError(f"{found.label} ({id}) is obsolete. Choose another concept.")
        return found.label

    def relation(self, id: str) -> str:
        if (found := ontology.relations(self.project).get(id)) is None:
            raise InputError(f"The project has no relation {id}." if id else "Choose a relation.")
        return found.label

    def require_edited(self, id: str) -> None:
        label = self.concept(id)
        if ontology.concepts(self.project).filter(identifier=id, ontology="").exists():
            raise InputError(f"{label} belongs to an ontology that this project doesn’t edit.")


def _derived(
    names: _Names, card: Suggestion, kind: str, edge: Edge, details: dict[str, Any]
) -> Suggestion:
    labels = card_rows.labels_of(kind, edge, names.concept, names.relation)
    if kind in (EDGE, Kind.SYNONYM):
        names.require_edited(edge.subject)
    fields = {f"{part}_label": label for part, label in labels._asdict().items()}
    new = Suggestion(kind=kind, **edge._asdict(), **card.grounds | fields | {"details": details})
    if new.key != card.key:
        new.details = details | {"by_curator": True}
        new.reason = STATED if new.evidence else UNSTATED
    return new


def _recoloured(passage: Passage, card: Suggestion, edge: Edge) -> Passage:
    """Each mark follows its concept, and goes if the edge doesn't have that concept."""
    roles = {edge.subject: "subject", edge.object: "object"}
    moved = {"subject": roles.get(card.subject), "object": roles.get(card.object)}
    return passage | {
        name: [[start, end, moved[role]] for start, end, role in passage[name] if moved.get(role)]
        for name in ("highlights", "title_highlights")
    }


def _name(fix: Fix) -> str:
    if not (name := _text(fix.name, "name", LONGEST_NAME)):
        raise InputError("The name is empty.")
    return name


def _scope(fix: Fix) -> str:
    if fix.scope not in get_args(Scope):
        raise InputError(f"The scope must be one of {', '.join(get_args(Scope))}.")
    return fix.scope


def _text(text: str, what: str, longest: int) -> str:
    text = "".join(filter(str.isprintable, " ".join(text.split())))
    if len(text) > longest:
        raise InputError(f"The {what} is longer than {longest:,} characters.")
    return text


def _has_fixed(user: User, rejection: Decision, new: Suggestion) -> bool:
    claim = rejection.claim.project.claims.filter(**new.identity).first()
    return bool(claim and any(d.user_id == user.pk for d in decided.in_force(claim)))


def _close(step: Step, decision: Decision, card_claim: int) -> Decision:
    if step.decisions.exists():
        step.claim_id = card_claim
        step.save(update_fields=["claim"])
    else:
        step.delete()
    return decision
