"""The universal schema: a row per pair of concepts, a column per wording or relation."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import polars as pl
import pyarrow.compute as pc
from numpy.typing import NDArray
from scipy.sparse import csr_array, hstack

from kbcore.arrays import Ints
from kbcore.completion.candidates import Candidates
from kbcore.completion.sparse import binary, cells, indicator
from kbcore.completion.structure import Structure
from kbcore.extraction.facts import Link

# A column that fewer pairs share can't carry anything from one pair to another.
FEWEST_PAIRS = 2
MANNER = ["hedged", "subject_modifier", "object_modifier", "subject_stand_in", "object_stand_in"]
DISTANCES = [1, 2, 3, 5, 8, 12, 20, 32]
SETTINGS = 2 * len(Link)  # each kind of link, in each direction

Hashes = NDArray[np.uint64]


class Vocabulary(NamedTuple):
    """The columns for wording, each known by a hash, so that every part numbers them alike."""

    keys: Hashes
    phrases: int  # so many of the first stand for whole phrases


@dataclass(frozen=True)
class Schema:
    passages: csr_array  # a row per passage
    pairs: csr_array  # its other relations, and what any of a pair's passages has


class _Block(NamedTuple):
    cells: csr_array
    keys: Hashes


def shared_wordings(candidates: Candidates) -> Vocabulary:
    columns, phrases = _wording_columns(candidates.passages)
    pairs = _by_pair(candidates, columns.cells)
    shared = np.bincount(pairs.indices, minlength=pairs.shape[1]) >= FEWEST_PAIRS
    return Vocabulary(columns.keys[shared], int(shared[:phrases].sum()))


def build_schema(
    candidates: Candidates, vocabulary: Vocabulary, structure: Structure, predicate: str
) -> Schema:
    columns, _ = _wording_columns(candidates.passages)
    _, own, shared = np.intersect1d(columns.keys, vocabulary.keys, return_indices=True)
    passages = columns.cells @ indicator(own, shared, (len(columns.keys), len(vocabulary.keys)))
    relations = relation_columns(candidates, structure, without=predicate)
    pairs = hstack([relations, _by_pair(candidates, passages)], format="csr")
    return Schema(passages, pairs)


def whole_phrases(pairs: csr_array, vocabulary: Vocabulary) -> csr_array:
    """The columns for relations and whole phrases: what ALS factorises."""
    return pairs[:, : pairs.shape[1] - len(vocabulary.keys) + vocabulary.phrases]


def _by_pair(candidates: Candidates, passages: csr_array) -> csr_array:
    affirmed = np.flatnonzero(~candidates.passages["negated"].to_numpy())
    shape = (len(candidates), passages.shape[0])
    return binary(indicator(candidates.pair[affirmed], affirmed, shape) @ passages)


def relation_columns(candidates: Candidates, structure: Structure, without: str) -> csr_array:
    """Each other relation, in each direction."""
    ends = (candidates.subject, candidates.object)
    holding = [
        np.flatnonzero(cells(structure.edges(predicate), *pair))
        for predicate in structure.predicates
        for pair in (ends, ends[::-1])
        if predicate != without
    ]
    rows = np.concatenate([np.zeros(0, dtype=int), *holding])
    columns = np.repeat(np.arange(len(holding)), [len(pairs) for pairs in holding])
    return indicator(rows, columns, (len(candidates), len(holding)))


def _wording_columns(passages: pl.DataFrame) -> tuple[_Block, int]:
    """Columns for so many whole phrases, then for the words and surroundings that widen them."""
    forward = passages["forward"].to_numpy().astype(np.int32)
    setting = 2 * passages["link"].to_numpy().astype(np.int32) + forward
    along = (passages["forward"] != passages["phrase_reversed"]).fill_null(False).to_numpy()
    between, before, after = (_Texts(passages[name]) for name in ("between", "before", "after"))
    distance = np.digitize(passages["distance"].to_numpy(), DISTANCES)
    manner = passages.select(MANNER).to_numpy().astype(np.float32)
    every = np.arange(len(passages))
    phrases = [
        _split_by(_Texts(passages["phrase"].fill_null("")).matching(r".+"), along.astype(np.int32)),
        _split_by(between.matching(r"^(?:\S+ ){0,4}\S*$"), setting),
    ]
    blocks = [
        *phrases,
        _split_by(between.words(), forward),
        _split_by(between.matching(r"(?:\S+ )?\S+$"), forward),
        _split_by(between.matching(r"\S+$"), setting),
        _split_by(between.matching(r"^\S+(?: \S+)?"), forward),
        _split_by(before.words(), setting),
        _split_by(before.matching(r"(?:\S+ )?\S+$"), forward),
        _split_by(after.words(), forward),
        _split_by(after.matching(r"^\S*"), setting),
        _split_by(_numbered(indicator(every, distance, (len(every), len(DISTANCES) + 1))), setting),
        _split_by(_numbered(csr_array(manner)), forward),
        _numbered(indicator(every, setting, (len(every), SETTINGS))),
    ]
    keys = np.concatenate([block.keys * 32 + number for number, block in enumerate(blocks)])
    cells = hstack([block.cells for block in blocks], format="csr")
    return _Block(cells, keys), sum(len(block.keys) for block in phrases)


def _numbered(cells: csr_array) -> _Block:
    return _Block(cells, np.arange(cells.shape[1], dtype=np.uint64))


class _Texts:
    """A column of texts, worked on once per distinct text."""

    def __init__(self, texts: pl.Series) -> None:
        encoded = pc.dictionary_encode(texts.rechunk().to_arrow())
        self._distinct, self._which = encoded.dictionary, encoded.indices.to_numpy()

    def words(self) -> _Block:
        lists = pc.ascii_split_whitespace(self._distinct)
        return self._columns(pc.list_parent_indices(lists).to_numpy(), lists.flatten())

    def matching(self, pattern: str) -> _Block:
        found = pl.Series(self._distinct).str.extract(pattern, 0)
        return self._columns(np.flatnonzero(found.is_not_null()), found.drop_nulls().to_arrow())

    def _columns(self, rows: Ints, names: object) -> _Block:
        encoded = pc.dictionary_encode(names)
        shape = (len(self._distinct), len(encoded.dictionary))
        cells = indicator(rows, encoded.indices.to_numpy(), shape)[self._which]
        return _Block(cells, pl.Series(encoded.dictionary).hash().to_numpy())


def _split_by(block: _Block, variant: Ints) -> _Block:
    """Each column once per variant: the same words say something else in the other direction."""
    cells, variants = block.cells, np.arange(variant.max(initial=0) + 1, dtype=np.uint64)
    keys = (block.keys * SETTINGS + variants[:, None]).ravel()
    indices = cells.indices + cells.shape[1] * np.repeat(variant, np.diff(cells.indptr))
    return _Block(csr_array((cells.data, indices, cells.indptr), (cells.shape[0], len(keys))), keys)
