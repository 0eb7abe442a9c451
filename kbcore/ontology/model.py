"""An ontology, the same whichever format it was read from."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import repeat
from typing import Literal, NamedTuple, TypeVar

IS_A = "is_a"

Scope = Literal["EXACT", "NARROW", "BROAD", "RELATED"]


class Synonym(NamedTuple):
    text: str
    scope: Scope = "EXACT"
    type: str = ""  # the file's own synonym type, such as "abbreviation"


class Edge(NamedTuple):
    subject: str
    predicate: str
    object: str


Record = TypeVar("Record", Synonym, Edge)


def records(kind: type[Record], rows: Iterable[tuple[str, str, str]]) -> Iterator[Record]:
    """Twice as quick as calling the class, which counts when there are millions."""
    return map(tuple.__new__, repeat(kind), rows)


@dataclass(slots=True)
class Concept:
    id: str
    label: str
    synonyms: list[Synonym] = field(default_factory=list)
    definition: str = ""
    obsolete: bool = False
    replaced_by: str = ""
    alt_ids: list[str] = field(default_factory=list)
    stub: bool = False  # an edge points at it, but the file never declares it
    editable: bool = True  # false when only a reference ontology declares it


@dataclass(slots=True)
class Relation:
    id: str
    label: str
    transitive: bool = False
    inverse: str = ""
    domain: str = ""
    range: str = ""
    xrefs: list[str] = field(default_factory=list)
    synonyms: list[str] = field(default_factory=list)
    annotation: bool = False  # its edges are plain statements, not "every A has some B"
    parents: list[str] = field(default_factory=list)  # relations that each of its edges implies


@dataclass
class Ontology:
    """Edges are distinct and join live concepts; `relations` has each predicate, `is_a` too."""

    name: str
    version: str = ""
    concepts: dict[str, Concept] = field(default_factory=dict)
    relations: dict[str, Relation] = field(default_factory=dict)
    edges: list[Edge] = field(default_factory=list)
    disjoint: list[tuple[str, str]] = field(default_factory=list)
    prefixes: dict[str, str] = field(default_factory=dict)
    imports: list[str] = field(default_factory=list)  # listed, never followed
    language: str = ""  # the tag on most labels, which new names take too
    scheme: str = ""  # the IRI of its SKOS concept scheme
