"""All that a card shows, whatever its kind."""

from itertools import accumulate
from typing import NamedTuple

from curation.models import Claim, Concept, IdRange, Membership, Project, Status, Suggestion
from curation.models.statements import EDGE, TRIPLE
from curation.queries import decisions, obstacles, ontology, passages
from curation.queries.entailment import Patched
from curation.queries.word_index import words
from curation.wording import verb_phrase
from kbcore.discovery.results import Kind
from kbcore.ontology.model import Edge

MOST_PAIRS = 5
MOST_CLOSE_NAMES = 4
RARE = 12  # concepts that have a word: any more, and sharing it means little
SYNONYMS_IN_SIGHT = 80  # characters, so that both concepts fit beside the passages
NEVER_BY_CURATORS = (Kind.REMOVAL, Kind.SOURCE, TRIPLE)


class Reading(NamedTuple):
    """An edge as the export asserts it."""

    subject: str
    verb: str
    object: str
    every: bool  # false for an annotation, which says nothing of instances


class Question(NamedTuple):
    card: Suggestion
    edge: Reading | None
    replacement: Reading | None
    ends: list[str]  # the labels of a new relation's domain and range, or empty texts
    refusal: str  # why it can't be accepted
    caution: str


class Background(NamedTuple):
    """One of the card's concepts."""

    role: str
    concept: ontology.Profile
    synonyms: list[str]  # those closest to the passages' wording first
    more_synonyms: list[str]


class Standing(NamedTuple):
    """Whether the member can answer a card."""

    can_answer: bool
    overrules: int | None  # what an answer must name, if the claim is settled
    awaits_second: bool  # the member has given their blind opinion


def question(project: Project, card: Suggestion) -> Question:
    patched, details = Patched(project), card.details

    def reading(predicate: str, labels: Edge) -> Reading:
        every = not patched.rules.is_annotation(predicate)
        return Reading(labels.subject, verb_phrase(labels.predicate), labels.object, every)

    edge = replacement = None
    if card.kind in (EDGE, Kind.REMOVAL, Kind.REPLACEMENT, Kind.SOURCE):
        edge = reading(card.predicate, card.labels)
    if card.kind == Kind.REPLACEMENT:
        replacement = reading(details["replacement"][1], Edge(*details["replacement_labels"]))
    ends = [details.get(end, "") for end in ("domain", "range") if card.kind == Kind.RELATION]
    names = ontology.labels(project, ends)
    refusal = caution = ""
    if card.status not in (Status.ACCEPTED, Status.RETIRED):
        check = obstacles.foreseen if card.pk else obstacles.refusal
        refusal, caution = check(patched, card), obstacles.caution(patched, card)
    return Question(card, edge, replacement, [names[end] for end in ends], refusal, caution)


def reason(project: Project, card: Suggestion) -> str:
    """A curator's own card has no reason from a run, which would give away the first opinion.

    So while opinions are blind, no card of a kind that a curator can make gives one.
    """
    is_blind = project.second_opinions and card.status == Status.OPEN
    return "" if is_blind and card.kind not in NEVER_BY_CURATORS else card.reason


def concepts(project: Project, card: Suggestion) -> list[tuple[str, ontology.Profile]]:
    """Those that the card names, each with the role by which it is coloured."""
    subject = ("subject", card.subject, card.subject_label)
    object = ("object", card.object, card.object_label)
    named = {
        Kind.SYNONYM: [subject],
        Kind.CONCEPT: [object],
        Kind.RELATION_SYNONYM: [],
        Kind.RELATION: [],
        TRIPLE: [],
    }.get(card.kind, [subject, object])
    if card.kind == Kind.REPLACEMENT:
        new, labels = Edge(*card.details["replacement"]), Edge(*card.details["replacement_labels"])
        named += [("subject", new.subject, labels.subject), ("object", new.object, labels.object)]
    if card.kind == Kind.RELATION:
        ends = {"subject": card.details.get("domain"), "object": card.details.get("range")}
        found = ontology.labels(project, [id for id in ends.values() if id])
        named = [(role, id, found[id]) for role, id in ends.items() if id]
    profiles = ontology.profiles(project, {id: label for _, id, label in named})
    roles = {id: role for role, id, _ in reversed(named)}
    return [(roles[id], profile) for id, profile in profiles.items()]


def background(card: Suggestion, role: str, concept: ontology.Profile) -> Background:
    """A passage often has another name than the label, and the curator must see which."""
    matched = passages.matched_names(card).items()
    written = [set(words(name)) for name, label in matched if label == concept.label]

    def closeness(name: str) -> float:
        own = set(words(name))
        return max((len(own & other) / (len(own | other) or 1) for other in written), default=0)

    names = sorted(concept.synonyms, key=closeness, reverse=True)
    lengths = accumulate(map(len, names))
    in_sight = max(sum(length <= SYNONYMS_IN_SIGHT for length in lengths), 1)
    in_sight = len(names) if card.kind == Kind.SYNONYM else in_sight
    return Background(role, concept, names[:in_sight], names[in_sight:])


def close_names(project: Project, card: Suggestion) -> list[Concept]:
    """Concepts that a new one may only be another name for."""
    if card.kind != Kind.CONCEPT:
        return []

    def having(text: str) -> list[Concept]:
        found = ontology.search_concepts(project, text).exclude(identifier=card.object)
        return list(found[: RARE + 1])

    of_parent = set(words(card.object_label))
    own = " ".join(word for word in words(card.subject) if word not in of_parent)
    by_own_words = having(own)
    found = having(card.subject) + (by_own_words if len(by_own_words) <= RARE else [])
    return list(dict.fromkeys(found))[:MOST_CLOSE_NAMES]


def example_pairs(project: Project, card: Suggestion) -> list[tuple[str, str]]:
    pairs = card.details.get("pairs", [])[:MOST_PAIRS]
    names = ontology.labels(project, {id for pair in pairs for id in pair})
    return [(names[subject], names[object]) for subject, object in pairs]


def lacks_ids(project: Project, card: Suggestion) -> bool:
    is_new = card.kind in (Kind.CONCEPT, Kind.RELATION) and card.status != Status.ACCEPTED
    return is_new and not IdRange.objects.filter(project=project).exists()


def standing(member: Membership, card: Suggestion) -> Standing:
    project, claim = member.project, card.claim
    if not member.can_decide or card.status == Status.RETIRED:
        return Standing(False, None, False)
    if claim and claim.status != Status.OPEN:
        may = decisions.may_overrule(project, member, claim)
        return Standing(may, decisions.version(claim) if may else None, False)
    awaits = bool(project.second_opinions and claim and _has_spoken(member, claim))
    return Standing(not awaits, None, awaits)


def _has_spoken(member: Membership, claim: Claim) -> bool:
    return any(decision.user_id == member.user_id for decision in decisions.in_force(claim))
