"""An ontology as bytes that load several times quicker than its files can be read and merged."""

import hashlib
from collections import defaultdict
from dataclasses import replace
from itertools import chain, count, islice

import msgspec

from kbcore.ontology.model import Concept, Edge, Ontology, Synonym, records

_SEAL_BYTES = 32


class _Columns(msgspec.Struct):
    """A word is a place in `words`, so that an id is held once however many edges have it."""

    rest: Ontology  # all but its concepts and edges
    words: list[str]  # the concepts' ids come first
    labels: list[str]
    synonym_counts: list[int]
    synonym_texts: list[str]
    synonym_words: list[int]  # a scope and a type for each
    definitions: list[str]
    obsolete: list[bool]
    replaced_by: list[str]
    alt_ids: list[list[str]]
    stub: list[bool]
    editable: list[bool]
    edge_words: list[int]  # three for each


def pack(ontology: Ontology, origin: str) -> bytes:
    """`origin` says what it was made from."""
    concepts = ontology.concepts.values()
    place = defaultdict(count(len(concepts)).__next__, zip(ontology.concepts, count()))
    synonyms = [synonym for concept in concepts for synonym in concept.synonyms]
    synonym_words = [place[word] for _, scope, type in synonyms for word in (scope, type)]
    edge_words = list(map(place.__getitem__, chain.from_iterable(ontology.edges)))
    columns = _Columns(
        rest=replace(ontology, concepts={}, edges=[]),
        words=list(place),
        labels=[concept.label for concept in concepts],
        synonym_counts=[len(concept.synonyms) for concept in concepts],
        synonym_texts=[synonym.text for synonym in synonyms],
        synonym_words=synonym_words,
        definitions=[concept.definition for concept in concepts],
        obsolete=[concept.obsolete for concept in concepts],
        replaced_by=[concept.replaced_by for concept in concepts],
        alt_ids=[concept.alt_ids for concept in concepts],
        stub=[concept.stub for concept in concepts],
        editable=[concept.editable for concept in concepts],
        edge_words=edge_words,
    )
    body = msgspec.msgpack.encode(columns)
    return body + _seal(body, origin)


def unpack(packed: bytes, origin: str) -> Ontology | None:
    """None if the bytes are damaged, or were made from something else."""
    body = memoryview(packed)[:-_SEAL_BYTES]
    if packed[-_SEAL_BYTES:] != _seal(body, origin):
        return None
    held = msgspec.msgpack.decode(body, type=_Columns)
    word = held.words.__getitem__
    kinds, ends = map(word, held.synonym_words), map(word, held.edge_words)
    synonyms = records(Synonym, zip(held.synonym_texts, kinds, kinds, strict=True))
    concepts = map(
        Concept,
        held.words,
        held.labels,
        (list(islice(synonyms, number)) for number in held.synonym_counts),
        held.definitions,
        held.obsolete,
        held.replaced_by,
        held.alt_ids,
        held.stub,
        held.editable,
    )
    return replace(
        held.rest,
        concepts={concept.id: concept for concept in concepts},
        edges=list(records(Edge, zip(ends, ends, ends, strict=True))),
    )


def _seal(body: bytes | memoryview, origin: str) -> bytes:
    return hashlib.sha256(hashlib.sha256(body).digest() + origin.encode()).digest()
