"""What every reader fills in, and the one place where it becomes a consistent ontology."""

import re
from collections.abc import Iterable
from itertools import chain, filterfalse
from operator import itemgetter

from kbcore.ontology.identifiers import (
    OBO,
    STANDARD_PREFIXES,
    is_iri,
    local_name,
    name_in_id,
    to_iri,
)
from kbcore.ontology.model import IS_A, Concept, Edge, Ontology, Relation, records
from kbcore.ontology.vocabulary import RELATED
from kbcore.reading import ReadReport

_PART_OF = {"part_of", "partof", "is_part_of", "ispartof", "bfo:0000050", "bfo_0000050"}
# Properties that keep the editors' books, and say nothing about the subject matter.
_STANDARD = (*STANDARD_PREFIXES.values(), f"{OBO}oboInOwl_")
_METADATA = (*_STANDARD, f"{OBO}IAO_", f"{OBO}OMO_")
# A relation's cross-references are its other ids, once papers and web pages are set aside.
_CITATION = re.compile(r"(pmid|doi|isbn|wikipedia|goc|url):|https?://(?!purl\.)", re.IGNORECASE)
_EXAMPLES = 3
LONGEST_ID = 600  # bytes: an edge's three ids must fit in one row of a database's index


class Builder:
    def __init__(self, name: str, report: ReadReport | None = None) -> None:
        self.ontology = Ontology(name)
        self.report = report or ReadReport()
        self.edges: list[tuple[str, str, str]] = []
        # Annotations whose value is an id. Those that join two concepts become edges.
        self.links: list[tuple[str, str, str]] = []
        self.conditional = 0  # relations that hold only under a condition, or say "only"

    def concept(self, id: str) -> Concept:
        """Declare a concept. A second declaration adds to the first, as a patch's does."""
        concept = self.ontology.concepts.get(id)
        if concept is None:
            concept = self.ontology.concepts[id] = Concept(id, "")
        return concept

    def relation(self, id: str) -> Relation:
        relation = self.ontology.relations.get(id)
        if relation is None:
            relation = self.ontology.relations[id] = Relation(id, "")
        return relation

    def finish(self) -> Ontology:
        ontology = self.ontology
        for concept in ontology.concepts.values():
            _tidy(concept)
        self._take_links()
        self._drop_overlong_ids()
        moves = successors(ontology)
        ontology.edges = self._live_edges(moves)
        ontology.disjoint = self._live_pairs(moves)
        self._add_stubs()
        self._complete_relations(moves)
        self._note(self.conditional, "Conditional relations, not read as edges")
        if ontology.imports:
            self.report.notes.append(
                "Imports aren't followed. Add those that you need as reference ontologies: "
                + ", ".join(ontology.imports)
            )
        return ontology

    def _take_links(self) -> None:
        ontology = self.ontology
        iris = {p: to_iri(p, ontology.prefixes) for p in {link[1] for link in self.links}}
        for subject, predicate, object in self.links:
            iri = iris[predicate]
            if iri == RELATED or object in ontology.concepts:
                is_edge = iri == RELATED or not iri.startswith(_STANDARD)
            else:
                # A web address is no concept, but a declared relation may lead to another ontology.
                is_edge = predicate in ontology.relations and not is_metadata(iri)
                is_edge &= ":" in object and not is_iri(object)
            if is_edge:
                if predicate not in ontology.relations:
                    self.relation(predicate).annotation = True
                self.edges.append((subject, predicate, object))

    def _drop_overlong_ids(self) -> None:
        ontology = self.ontology
        replaced = [concept for concept in ontology.concepts.values() if concept.replaced_by]
        ids = chain(
            ontology.concepts,
            ontology.relations,
            chain.from_iterable(chain(self.edges, ontology.disjoint)),
            (concept.replaced_by for concept in replaced),
        )
        long = {id for id in ids if len(id) > LONGEST_ID // 4}  # a character has at most 4 bytes
        overlong = {id for id in long if len(id.encode(errors="replace")) > LONGEST_ID}
        for concept in replaced:
            if concept.replaced_by in overlong:
                concept.replaced_by = ""
        for id in sorted(overlong):
            self.report.skip(f"{id[:60]}…", f"an id can have {LONGEST_ID} bytes: give a short one")
            ontology.concepts.pop(id, None)
            ontology.relations.pop(id, None)
        if overlong:
            self.edges = [edge for edge in self.edges if overlong.isdisjoint(edge)]
            ontology.disjoint = [pair for pair in ontology.disjoint if overlong.isdisjoint(pair)]

    def _obsolete(self) -> set[str]:
        return {id for id, concept in self.ontology.concepts.items() if concept.obsolete}

    def _live_edges(self, moves: dict[str, str]) -> list[Edge]:
        obsolete = self._obsolete()
        kept: dict[tuple[str, str, str], None] = {}
        dropped = 0
        for subject, predicate, object in self.edges:
            start, end = moves.get(subject, subject), moves.get(object, object)
            # An obsolete concept's own edges aren't claims about the one that replaced it.
            if subject in obsolete or start in obsolete or end in obsolete:
                dropped += 1
            elif start != end or (predicate != IS_A and subject == object):
                kept[start, predicate, end] = None
        self._note(dropped, "Edges of obsolete concepts, left out")
        return list(records(Edge, kept))

    def _live_pairs(self, moves: dict[str, str]) -> list[tuple[str, str]]:
        obsolete = self._obsolete()
        pairs = (sorted(moves.get(id, id) for id in pair) for pair in self.ontology.disjoint)
        return list({(a, b): None for a, b in pairs if a != b and obsolete.isdisjoint((a, b))})

    def _add_stubs(self) -> None:
        concepts = self.ontology.concepts
        pairs = chain(map(itemgetter(0, 2), self.ontology.edges), self.ontology.disjoint)
        stubs = list(dict.fromkeys(filterfalse(concepts.__contains__, chain.from_iterable(pairs))))
        concepts.update((id, Concept(id, id, stub=True, editable=False)) for id in stubs)
        self._note(len(stubs), "Concepts used but never declared, kept as stubs", stubs)

    def _complete_relations(self, moves: dict[str, str]) -> None:
        relations = self.ontology.relations
        used = dict.fromkeys(edge.predicate for edge in self.ontology.edges)
        for predicate in used:
            self.relation(predicate)
        relations[IS_A] = Relation(IS_A, "is a", transitive=True)
        for relation in relations.values():
            relation.label = relation.label or name_in_id(relation.id).lower() or relation.id
            xrefs = dict.fromkeys(relation.xrefs)
            relation.xrefs = [x for x in xrefs if x != relation.id and not _CITATION.match(x)]
            relation.synonyms = list(dict.fromkeys(relation.synonyms))
            relation.parents = sorted(set(relation.parents) - {relation.id})
            relation.domain = moves.get(relation.domain, relation.domain)
            relation.range = moves.get(relation.range, relation.range)
            relation.transitive |= _is_part_of(relation)
            if inverse := relations.get(relation.inverse):
                inverse.inverse = inverse.inverse or relation.id

    def _note(self, count: int, what: str, examples: Iterable[str] = ()) -> None:
        if count:
            shown = ", ".join(list(examples)[:_EXAMPLES])
            self.report.notes.append(
                f"{what}: {count:,}" + (f" (such as {shown})." if shown else ".")
            )


def is_metadata(iri: str) -> bool:
    return iri.startswith(_METADATA)


def successors(ontology: Ontology) -> dict[str, str]:
    """Where each merged (`alt_id`) or replaced id has gone, followed to the end of its chain."""
    concepts = ontology.concepts
    step = {}
    for concept in concepts.values():
        for alt_id in concept.alt_ids:
            holder = concepts.get(alt_id)
            if holder is None or holder.obsolete or holder.stub:
                step[alt_id] = concept.id
    step |= {c.id: c.replaced_by for c in concepts.values() if c.obsolete and c.replaced_by}
    ends: dict[str, str] = {}
    for id in step:
        chain: dict[str, None] = {}
        while id in step and id not in chain and id not in ends:
            chain[id] = None
            id = step[id]
        # A chain that comes back on itself leads nowhere.
        ends |= dict.fromkeys(chain, "" if id in chain else ends.get(id, id))
    return {id: end for id, end in ends.items() if end}


def _tidy(concept: Concept) -> None:
    concept.label = concept.label or concept.id
    if len(concept.synonyms) > 1:
        concept.synonyms = list(dict.fromkeys(concept.synonyms))
    if len(concept.alt_ids) > 1:
        concept.alt_ids = list(dict.fromkeys(concept.alt_ids))


def _is_part_of(relation: Relation) -> bool:
    names = [relation.id, relation.label, *relation.xrefs]
    names += [local_name(relation.id).rpartition(":")[2]]
    return any(name.lower().replace(" ", "_") in _PART_OF for name in names)
