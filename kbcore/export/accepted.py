"""The lines of `suggest` that a user kept, as changes."""

import json
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import count
from pathlib import Path

import msgspec

from kbcore.discovery.results import Kind
from kbcore.errors import InputError
from kbcore.export.changes import Change, NewEdge, Provenance, ReplacedEdge
from kbcore.export.holdings import edge_of
from kbcore.export.kinds import EDGE, PATCH_KINDS, change_for, concept_fields, is_sourced
from kbcore.files.opening import numbered_lines, open_text
from kbcore.ontology.builder import successors
from kbcore.ontology.graph import Graph
from kbcore.ontology.model import Edge, Ontology, Scope


class _Passage(msgspec.Struct):
    document: str | int
    text: str | None = None
    title: str | None = None
    url: str | None = None
    negated: bool = False
    retracted: bool = False


class _Line(msgspec.Struct):
    subject: str
    predicate: str
    object: str
    kind: str = EDGE
    score: float | None = None
    evidence: list[_Passage] | None = None
    id: str = ""
    scope: Scope = "EXACT"
    definition: str = ""
    phrases: list[str] = []
    domain: str = ""
    range: str = ""
    replacement: tuple[str, str, str] | None = None


def read_accepted(
    path: Path, ontology: Ontology, decided: Provenance, first_id: str = ""
) -> list[Change]:
    """`decided` gives the curator and the date. A bad line stops all, so none is lost unseen.

    New concepts and relations whose lines have no `id` take free ones from `first_id` up.
    """
    lines: dict[tuple[str, ...], tuple[int, _Line]] = {}
    changes, number = [], 0
    reader = _Reader(ontology, decided)
    with open_text(path) as text:
        numbered = [(n, line) for n, line in numbered_lines(text, path.name) if line.strip()]
    try:
        for number, written in numbered:
            line = _parsed(written)
            _, first = lines.setdefault((line.kind, *reader.identity(line)), (number, line))
            if first is not line:
                first.evidence = (first.evidence or []) + (line.evidence or [])
        given = {line.id for _, line in lines.values()}
        free = _free_ids(first_id, given | reader.taken)
        for number, line in lines.values():  # noqa: B007
            changes.append(reader.change(line, free))
    except InputError as error:
        raise InputError(f"{path.name}, line {number}: {error}") from error
    return changes


def _parsed(written: str) -> _Line:
    try:
        record = json.loads(written)
    except (ValueError, RecursionError):
        record = None
    if not isinstance(record, dict) or not all(
        isinstance(record.get(f), str) for f in Edge._fields
    ):
        raise InputError(
            "not a suggestion with a subject, a predicate and an object. "
            "Give whole lines from `ontograft suggest`."
        )
    try:
        line = msgspec.convert(record, _Line, strict=False)
    except msgspec.ValidationError as error:
        raise InputError(f"a field is damaged ({error}). Copy the line again.") from error
    if line.kind not in PATCH_KINDS:
        raise InputError(f"a patch has no place for the kind {line.kind}. Take the line out.")
    return line


def _free_ids(first: str, taken: set[str]) -> Iterator[str]:
    numbered = re.fullmatch(r"(\S*[^\d\s])(\d{1,18})", first)
    if not numbered:
        raise InputError(
            'what is new needs an id. Add an "id" to the line, or give the first free one '
            "with --first-id, such as EX:0009000."
        )
    prefix, digits = numbered.groups()
    ids = (f"{prefix}{number:0{len(digits)}}" for number in count(int(digits)))
    yield from (id for id in ids if id not in taken)


class _Reader:
    def __init__(self, ontology: Ontology, decided: Provenance) -> None:
        self.ontology = ontology
        self.decided = decided
        self.moves = successors(ontology)
        self.taken = {*ontology.concepts, *ontology.relations, *self.moves}
        self.stated = set(ontology.edges)
        self.graph = Graph(ontology.edges, ontology.relations)

    def identity(self, line: _Line) -> Edge:
        ids = Edge(line.subject, line.predicate, line.object)
        needed = ["subject"] if line.kind == Kind.RELATION else ids._fields
        if empty := [field for field in needed if not getattr(ids, field).strip()]:
            raise InputError(f"its {empty[0]} is empty. Copy the line again.")
        return ids._replace(**{f: self._live(getattr(ids, f)) for f in concept_fields(line.kind)})

    def change(self, line: _Line, free_ids: Iterator[str]) -> Change:
        ids, kind = self.identity(line), line.kind
        if kind == EDGE and ids in self.stated:
            kind = Kind.SOURCE
        elif kind in (Kind.REMOVAL, Kind.REPLACEMENT, Kind.SOURCE) and ids not in self.stated:
            raise InputError("the ontology doesn't have this edge. Take the line out.")
        if kind == Kind.RELATION_SYNONYM and ids.subject not in self.ontology.relations:
            raise InputError(f"the ontology has no relation {ids.subject}. Take the line out.")
        details = msgspec.to_builtins(line)
        if kind in (Kind.CONCEPT, Kind.RELATION):
            details["id"] = self._new_id(line.id or next(free_ids))
        if kind == Kind.REPLACEMENT:
            if not line.replacement:
                raise InputError("its replacement is missing. Copy the line again.")
            new = self.identity(_Line(*line.replacement))
            details |= {"replacement": new, "replacement_labels": self._labels(EDGE, new)}
        score = line.score if line.score and 0 <= line.score <= 1 else 0
        decided, evidence = replace(self.decided, score=score), details["evidence"] or []
        if kind == Kind.SOURCE and not is_sourced(evidence):
            raise InputError(
                "the ontology has this edge, and the line has no passage to cite for it. "
                "Take the line out."
            )
        change = change_for(kind, ids, self._labels(kind, ids), details, evidence, decided)
        added = change.new if isinstance(change, ReplacedEdge) else change
        if isinstance(added, NewEdge):
            self._add(edge_of(added))
        return change

    def _new_id(self, id: str) -> str:
        if id in self.taken:
            raise InputError(f"its id, {id}, is in use already. Give it a free one.")
        self.taken.add(id)
        return id

    def _add(self, edge: Edge) -> None:
        if cycle := self.graph.cycle(edge):
            raise InputError(f"this edge closes a cycle ({' → '.join(cycle)}). Take the line out.")
        self.graph.add(edge)

    def _labels(self, kind: str, ids: Edge) -> Edge:
        concepts = self.ontology.concepts
        return ids._replace(**{f: concepts[getattr(ids, f)].label for f in concept_fields(kind)})

    def _live(self, id: str) -> str:
        concept = self.ontology.concepts.get(self.moves.get(id, id))
        if concept is None:
            raise InputError(
                f"{id} isn't in the ontology. Give the files that `suggest` was given."
            )
        if concept.obsolete:
            raise InputError(f"{id} is obsolete, with no replacement. Take the line out.")
        return concept.id
