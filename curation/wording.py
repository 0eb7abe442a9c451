"""An edge, said in plain English."""

import re
from collections.abc import Mapping
from typing import Any

from kbcore.discovery.results import Kind
from kbcore.ontology.model import Edge

STALE_REASON = "Some of its passages were withdrawn. The next run brings its score up to date."
KIND_NAMES: dict[str, str] = {
    "edge": "New edges",
    Kind.SYNONYM: "Synonyms",
    Kind.CONCEPT: "New concepts",
    Kind.RELATION_SYNONYM: "Phrases for relations",
    Kind.RELATION: "New relations",
    Kind.REMOVAL: "Edges to remove",
    Kind.REPLACEMENT: "Edges to replace",
    Kind.SOURCE: "Sources for edges",
    "triple": "Inferred triples",
}

_PREPOSITIONS = {"at", "by", "for", "from", "in", "into", "of", "on", "to", "with", "within"}
_MODALS = {"can", "may", "might", "must", "should"}


def verb_phrase(label: str) -> str:
    """A relation's label as it reads between two concepts: "part_of" gives "is part of"."""
    words = re.sub(r"(?<=[a-z])([A-Z])(?=[a-z])", lambda m: f" {m[1].lower()}", label)
    first, *rest = words.replace("_", " ").split() or ["is a"]
    phrase = " ".join([first, *rest])
    if phrase == "is a":
        return "is a kind of"
    has_verb = first in _MODALS or any(re.search(r"(?<![su])s$", w) for w in (first, *rest))
    return f"is {phrase}" if rest and rest[-1] in _PREPOSITIONS and not has_verb else phrase


def edge_in_words(labels: Edge) -> str:
    return f"{labels.subject} {verb_phrase(labels.predicate)} {labels.object}"


def statement(kind: str, labels: Edge, details: Mapping[str, Any]) -> str:
    """A suggestion of any kind in one line, for lists."""
    match kind:
        case Kind.SYNONYM | Kind.RELATION_SYNONYM:
            return f"“{labels.object}” is a synonym of {labels.subject}"
        case Kind.CONCEPT:
            return f"new concept “{labels.subject}”, a kind of {labels.object}"
        case Kind.RELATION:
            return f"new relation “{labels.subject}”"
        case Kind.REMOVAL:
            return f"remove “{edge_in_words(labels)}”"
        case Kind.REPLACEMENT:
            new = Edge(*details["replacement_labels"])
            return f"replace “{edge_in_words(labels)}” with “{edge_in_words(new)}”"
        case Kind.SOURCE:
            return f"sources for “{edge_in_words(labels)}”"
        case "triple":
            return " ".join(labels)
    return edge_in_words(labels)
