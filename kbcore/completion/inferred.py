"""Edges that no passage links, inferred from what similar concepts have and from names."""

from functools import partial
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array
from scipy.special import expit

from kbcore.arrays import Floats, Ints
from kbcore.completion.learning import Learner, Signals
from kbcore.completion.memo import Memo
from kbcore.completion.parts import FEWEST_EXAMPLES, Parts
from kbcore.completion.reasons import count_siblings, siblings_have_it
from kbcore.completion.sparse import binary, indicator, row_sizes
from kbcore.completion.structure import Structure
from kbcore.completion.structure_signals import DOUBT, pair_signals
from kbcore.completion.target import Aim
from kbcore.completion.universal import LEFT_OUT_ODDS, without_own_edges

FEWEST_SIBLINGS, LOWEST_SIBLING_RATE = 2, 0.4
COMMONEST_KEY_WORD = 1000  # labels; a name made only of commoner words says little
MOST_PAIRS = 60_000
SUBJECTS_AT_ONCE = 10_000


class Inferred(NamedTuple):
    subject: Ints
    object: Ints
    score: Floats


def infer_edges(parts: Parts) -> Inferred:
    lasting = parts.settled.memo.of("inference")
    s, o, score = lasting.remember("all", Inferred, partial(_infer, parts.aim, parts.seed, lasting))
    linked = parts.links(s, o)
    return Inferred(s[~linked], o[~linked], score[~linked])


def _infer(aim: Aim, seed: int, memo: Memo) -> Inferred:
    structure = aim.structure
    pairs = _named_within(structure)
    # Proposed with each subject's edges hidden, so that a listed pair had no head start.
    for fold in np.unique(aim.concept_fold):
        hidden = aim.concept_fold == fold
        pairs += _usual_among_siblings(
            structure.without_edges(aim.predicate, hidden), aim.predicate, hidden
        )
    s, o = pairs.nonzero()
    rows = np.flatnonzero(aim.kinds.allow(s, o) & (s != o))
    if len(rows) > MOST_PAIRS:
        rows = np.sort(np.random.default_rng(seed).choice(rows, MOST_PAIRS, replace=False))
    s, o = s[rows], o[rows]
    examples = aim.label_pairs(s, o)
    if examples.positive.sum() < FEWEST_EXAMPLES:
        return Inferred(s[:0], o[:0], np.zeros(0))
    signals: Signals = without_own_edges(aim, pair_signals, s, o)
    odds = Learner(seed, memo).stacked("pairs", signals, examples.sampled(seed))
    score = expit(odds + np.log(LEFT_OUT_ODDS))
    kept = ~_same_words(structure, s, o)
    return Inferred(s[kept], o[kept], score[kept])


def explain_inferred(aim: Aim, subjects: Ints, objects: Ints) -> list[str]:
    named = _contains(aim.structure, subjects, objects)
    reasons = []
    for kin, in_name in zip(count_siblings(aim, subjects, objects), named, strict=True):
        parts = ["No passage links them"]
        parts += ["one name holds all the words of the other"] if in_name else []
        parts += [siblings_have_it(kin)] if kin else []
        reasons.append("; ".join(parts) + ".")
    return reasons


def _usual_among_siblings(structure: Structure, predicate: str, subjects: np.ndarray) -> csr_array:
    edges = structure.edges(predicate)
    having = (structure.children @ edges).tocoo()
    others = structure.children @ (row_sizes(edges) > 0).astype(np.float32)
    usual = (having.data >= FEWEST_SIBLINGS) & (
        having.data >= LOWEST_SIBLING_RATE * (others[having.row] + DOUBT)
    )
    by_parent = indicator(having.row[usual], having.col[usual], edges.shape)
    proposed = csr_array(structure.parents * subjects[:, None])
    proposed.eliminate_zeros()
    return binary(proposed @ by_parent)


def _named_within(structure: Structure) -> csr_array:
    """Pairs whose subject's label has every word of the object's: "apex of lung" and "lung"."""
    words = structure.label_words
    labels = words.sum(axis=0)
    rarest = csr_array(words * (1 / np.maximum(labels, 1))).argmax(axis=1)
    keyed = np.flatnonzero((row_sizes(words) > 0) & (labels[rarest] <= COMMONEST_KEY_WORD))
    by_key = indicator(rarest[keyed], keyed, words.shape[::-1])
    # A bit for each word rules out most pairs that share the key, before any words are compared.
    bits = np.zeros(structure.size, dtype=np.uint64)
    concept, word = words.nonzero()
    np.bitwise_or.at(bits, concept, np.uint64(1) << (word % 64).astype(np.uint64))
    found = []
    for first in range(0, structure.size, SUBJECTS_AT_ONCE):
        s, o = (words[first : first + SUBJECTS_AT_ONCE] @ by_key).nonzero()
        likely = np.column_stack([s + first, o])[bits[o] & ~bits[s + first] == 0]
        found.append(likely[_contains(structure, likely[:, 0], likely[:, 1])])
    s, o = np.concatenate(found).T
    return indicator(s, o, (structure.size, structure.size))


def _contains(structure: Structure, s: Ints, o: Ints) -> np.ndarray:
    words = structure.label_words
    return (row_sizes(words[s] * words[o]) == row_sizes(words)[o]) & (row_sizes(words)[o] > 0)


def _same_words(structure: Structure, s: Ints, o: Ints) -> np.ndarray:
    return _contains(structure, s, o) & _contains(structure, o, s)
