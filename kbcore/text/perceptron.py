"""The features and the greedy decoding of the tagger and the chunker.

A feature is hashed to a row of weights, which has a column for each label.
"""

from zlib import crc32

import numpy as np

from kbcore.arrays import Ints
from kbcore.compiled import compiled

# Verbs come first, so that compiled code can tell them by their number.
PENN_TAGS = """
    MD VBZ VBP VBD VB VBN VBG NN NNS NNP NNPS FW CD PRP EX JJ JJR JJS DT PDT PRP$ POS
    RB RBR RBS RP IN TO CC WDT WP WP$ WRB , . : -LRB- -RRB- `` '' HYPH SYM $ AFX LS UH
"""
TAGS = tuple(PENN_TAGS.split())
LAST_FINITE, LAST_VERB, EDGE = TAGS.index("VBD"), TAGS.index("VBG"), len(TAGS)
FULL_STOP = TAGS.index(".")
HAD_FINITE = 8  # a bit of the clause's state
CLAUSE_OPENERS = tuple(TAGS.index(tag) for tag in ("WDT", "WP", "WRB", ":"))
TAG_COLUMNS, CHUNK_COLUMNS = 48, 4  # padded for vector instructions
ROWS = 1 << 18
MIXERS = tuple(map(np.uint64, (1000003, 998244353, 1000000007, 0x2545F4914F6CDD1D)))

# The columns of a word's traits. Those before FINITE are its own features.
WORD, KNOWN_AS, SHAPE, ENDING = range(4)
FINITE, ONLY_TAG = 11, 12
ALWAYS = "!"  # ends the lexicon entry of a frequent word that has one tag wherever it stands
ONLY_FINITE = ("MD", "VBZ", "VBD", "VBP", "VB VBP", "VBP VB")
TAG_FEATURES, CHUNK_FEATURES = 21, 12
SHAPES = str.maketrans(
    "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789", "X" * 26 + "x" * 26 + "d" * 10
)
STRAIGHT_QUOTES = str.maketrans("’‘“”‐‑", "''\"\"--")


def fold(word: str) -> str:
    return word.lower() if word.isascii() else word.lower().translate(STRAIGHT_QUOTES)


def may_be_verb(word: str, lexicon: dict[str, str]) -> bool:
    """Whether a plain or -s form has been seen with -ed or -ing: "damages", from "damaged"."""
    stem = word.removesuffix("s").removesuffix("e")
    return "VB" in lexicon.get(stem + "ed", "") or "VB" in lexicon.get(stem + "ing", "")


def word_traits(word: str, lexicon: dict[str, str], *, unseen: bool = False) -> list[int]:
    """Hashes of what a spelling shows. `lexicon` has the tags that each word was seen with."""
    folded = fold(word)
    entry = "" if unseen else lexicon.get(folded, "")
    known_as = entry.rstrip(ALWAYS)
    shape = word.translate(SHAPES)
    stem = folded.removesuffix("s").removesuffix("ed").removesuffix("ing")
    stem_known_as = (lexicon.get(stem) or lexicon.get(stem + "e", "")) if stem != folded else ""
    verbal = "v" * may_be_verb(folded, lexicon)
    traits = (
        folded if known_as else "",
        (known_as or shape[:1] + folded[-2:]) + verbal,
        shape if len(shape) < 4 else shape[:2] + shape[-1] + "+",
        folded[-3:],
        folded[-1:],
        folded[-2:],
        folded[-4:],
        folded[-5:],
        folded[:2],
        folded[:4],
        stem_known_as.rstrip(ALWAYS) + folded[-1:],
    )
    finite = (known_as in ONLY_FINITE) + any(tag in known_as for tag in ("MD", "VBZ", "VBD", "VBP"))
    only_tag = TAGS.index(known_as) if entry != known_as and word == folded else EDGE
    hashes = [crc32(trait.encode(errors="replace")) for trait in traits]
    return [*hashes, finite, only_tag]


@compiled
def _row(feature: int, a: int, b: int, c: int) -> np.int64:
    # Unsigned throughout: the compiler may assume that signed numbers never overflow.
    mixed = np.uint64(feature) * MIXERS[0] + np.uint64(a)
    mixed = (mixed * MIXERS[1] + np.uint64(b)) * MIXERS[2] + np.uint64(c)
    return np.int64(mixed * MIXERS[3] >> np.uint64(40)) & (ROWS - 1)


@compiled
def own_rows(traits: Ints) -> Ints:
    rows = np.empty((len(traits), FINITE), np.int32)
    for word in range(len(traits)):
        for trait in range(FINITE):
            rows[word, trait] = _row(100 + trait, traits[word, trait], 0, 0)
    return rows


@compiled
def last_finite(traits: Ints, word: Ints, first: int, stop: int) -> tuple[int, int]:
    """The sentence's last word that may be a finite verb, and the last that must be; or -1."""
    possible = -1
    for at in range(stop - 1, first - 1, -1):
        if traits[word[at], FINITE]:
            possible = max(possible, at)
            if traits[word[at], FINITE] == 2:
                return possible, at
    return possible, -1


@compiled
def verb_context(state: int, finite: tuple[int, int], at: int) -> int:
    return state * 3 + (at < finite[0]) + (at < finite[1])


@compiled
def clause_state(state: int, tag: int) -> int:
    """The latest verb's tag, and whether the clause has had its finite verb."""
    if tag in CLAUSE_OPENERS:
        return 16 + (state & HAD_FINITE)
    if tag > LAST_VERB:
        return state
    return 1 + tag + (HAD_FINITE if tag <= LAST_FINITE else state & HAD_FINITE)


@compiled
def tag_rows(
    rows: Ints, traits: Ints, word: Ints, tag: Ints, at: int, first: int, stop: int, state: int
) -> None:
    """Fill `rows` with the features of a token's context. The last of `traits` is no word."""
    edge = len(traits) - 1
    here = word[at]
    left = word[at - 1] if at > first else edge
    far_left = word[at - 2] if at > first + 1 else edge
    right = word[at + 1] if at + 1 < stop else edge
    far_right = word[at + 2] if at + 2 < stop else edge
    before = tag[at - 1] if at > first else EDGE
    earlier = tag[at - 2] if at > first + 1 else EDGE
    spelling, known_as = traits[here, WORD], traits[here, KNOWN_AS]
    rows[0] = _row(0, before, 0, 0)
    rows[1] = _row(1, before, earlier, 0)
    rows[2] = _row(2, before, spelling, 0)
    rows[3] = _row(3, before, known_as, 0)
    rows[4] = _row(4, traits[left, WORD], 0, 0)
    rows[5] = _row(5, traits[left, ENDING], 0, 0)
    rows[6] = _row(6, traits[far_left, WORD], 0, 0)
    rows[7] = _row(7, traits[right, WORD], 0, 0)
    rows[8] = _row(8, traits[right, ENDING], 0, 0)
    rows[9] = _row(9, traits[right, KNOWN_AS], 0, 0)
    rows[10] = _row(10, traits[far_right, KNOWN_AS], 0, 0)
    rows[11] = _row(11, traits[right, KNOWN_AS], known_as, 0)
    rows[12] = _row(12, traits[right, WORD], spelling, 0)
    rows[13] = _row(13, traits[left, WORD], spelling, 0)
    rows[14] = _row(14, traits[left, SHAPE], traits[here, SHAPE], traits[right, SHAPE])
    rows[15] = _row(15, state, known_as, 0)
    rows[16] = _row(16, state, before, 0)
    rows[17] = _row(17, before, traits[right, KNOWN_AS], 0)
    rows[18] = _row(18, traits[right, KNOWN_AS], traits[far_right, KNOWN_AS], 0)
    rows[19] = _row(19, at == first, traits[here, SHAPE], known_as)
    rows[20] = _row(20, state, before, traits[right, KNOWN_AS])


@compiled
def chunk_rows(
    rows: Ints, traits: Ints, word: Ints, tag: Ints, at: int, first: int, stop: int, state: int
) -> None:
    """As `tag_rows`; `state` is the chunk label of the token before."""
    edge = len(traits) - 1
    left = word[at - 1] if at > first else edge
    right = word[at + 1] if at + 1 < stop else edge
    before = tag[at - 1] if at > first else EDGE
    earlier = tag[at - 2] if at > first + 1 else EDGE
    after = tag[at + 1] if at + 1 < stop else EDGE
    later = tag[at + 2] if at + 2 < stop else EDGE
    here = tag[at] * 3 + state
    rows[0] = _row(0, here, 0, 0)
    rows[1] = _row(1, here, before, 0)
    rows[2] = _row(2, here, after, 0)
    rows[3] = _row(3, here, before, after)
    rows[4] = _row(4, here, after, later)
    rows[5] = _row(5, here, before, earlier)
    rows[6] = _row(6, here, traits[word[at], WORD], 0)
    rows[7] = _row(7, here, traits[left, WORD], 0)
    rows[8] = _row(8, here, traits[right, WORD], 0)
    rows[9] = _row(9, here, traits[word[at], WORD], after)
    rows[10] = _row(10, here, traits[left, WORD], after)
    rows[11] = _row(11, here, before * 64 + earlier, after * 64 + later)


@compiled
def best_label(scores: Ints, weights: Ints, rows: Ints, labels: int) -> int:
    """Add the rows to `scores`, and give the label that then leads."""
    for i in range(len(rows)):
        row = weights[rows[i]]
        for label in range(len(scores)):
            scores[label] += row[label]
    best = -(1 << 30)
    for label in range(labels):
        best = max(best, scores[label] * 64 + 63 - label)  # the label rides in the low bits
    return 63 - (best & 63)


@compiled
def predict_tags(weights: Ints, traits: Ints, word: Ints, bounds: Ints) -> Ints:
    own = own_rows(traits)
    own_scores = np.zeros((len(traits), TAG_COLUMNS), np.int16)
    for spelling in range(len(traits)):
        best_label(own_scores[spelling], weights, own[spelling], EDGE)
    tag = np.zeros(len(word), np.uint8)
    rows, scores = np.empty(TAG_FEATURES, np.int32), np.empty(TAG_COLUMNS, np.int16)
    for sentence in range(len(bounds) - 1):
        first, stop = bounds[sentence], bounds[sentence + 1]
        state, finite = 0, last_finite(traits, word, first, stop)
        for at in range(first, stop):
            best = np.int64(traits[word[at], ONLY_TAG])
            if best == EDGE:
                tag_rows(rows, traits, word, tag, at, first, stop, verb_context(state, finite, at))
                for label in range(TAG_COLUMNS):
                    scores[label] = own_scores[word[at], label]
                best = best_label(scores, weights, rows, EDGE)
            tag[at], state = best, clause_state(state, best)
    return tag


@compiled
def predict_chunks(weights: Ints, traits: Ints, word: Ints, tag: Ints, bounds: Ints) -> Ints:
    chunk = np.zeros(len(word), np.uint8)
    rows, scores = np.empty(CHUNK_FEATURES, np.int32), np.empty(CHUNK_COLUMNS, np.int16)
    for sentence in range(len(bounds) - 1):
        first, stop, state = bounds[sentence], bounds[sentence + 1], 0
        for at in range(first, stop):
            if tag[at] <= LAST_FINITE or tag[at] == FULL_STOP:
                state = 0
                continue
            chunk_rows(rows, traits, word, tag, at, first, stop, state)
            scores[:] = 0
            state = best_label(scores, weights, rows, 3 if state else 2)
            chunk[at] = state
    return chunk
