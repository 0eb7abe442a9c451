"""Cuts a text into tokens and numbers their distinct spellings."""

import unicodedata
from typing import NamedTuple

import numpy as np

from kbcore.arrays import Ints
from kbcore.compiled import compiled

SPACE, LINE_END, SIGN, LETTER, DIGIT, JOINER = range(6)
LINE_ENDS = "\n\r\v\f\x85\u2028\u2029"
# Letters that follow an apostrophe in a clitic, packed a byte each.
CLITICS = tuple(int.from_bytes(c) for c in (b"s", b"d", b"m", b"re", b"ve", b"ll"))


class Scan(NamedTuple):
    start: Ints
    end: Ints
    word: Ints
    words: list[str]
    line_ends: Ints  # in the white space before each token; two or more make a blank line


def scan(text: str) -> Scan:
    points = np.frombuffer(text.encode("utf-32-le", "surrogatepass"), dtype=np.uint32)
    kinds = np.zeros(int(points.max(initial=127)) + 1, dtype=np.uint8)
    kinds[:128] = ASCII_KINDS
    others = np.unique(points[points > 127])
    kinds[others] = [_kind(chr(point)) for point in others.tolist()]
    start, end, line_ends = _cut(points, kinds[points])
    word, first_use = _intern(points, start, end)
    spans = zip(start[first_use].tolist(), end[first_use].tolist(), strict=True)
    return Scan(start, end, word, [text[a:b] for a, b in spans], line_ends)


def _kind(character: str) -> int:
    category = unicodedata.category(character)
    if character in LINE_ENDS:
        return LINE_END
    if character.isspace() or category == "Cc" or character in "\u200b\ufeff":
        return SPACE
    if character.isdecimal():
        return DIGIT
    if character.isalnum() or character == "_":
        return LETTER
    # Accents, soft hyphens and joiners belong to whatever they follow.
    return JOINER if category[0] == "M" or category == "Cf" else SIGN


ASCII_KINDS = np.array([_kind(chr(point)) for point in range(128)], dtype=np.uint8)


@compiled
def _clitic_end(points: Ints, kinds: Ints, at: int) -> int:
    """Where a clitic such as 's or n't that starts at `at` ends, or else 0."""
    size = len(points)
    negation = points[at] | 32 == ord("n") and at + 1 < size
    apostrophe = at + 1 if negation else at
    if points[apostrophe] != ord("'") and points[apostrophe] != ord("’"):
        return 0
    stop, letters = apostrophe + 1, 0
    while stop < size and kinds[stop] >= LETTER:
        if stop > apostrophe + 2 or points[stop] > 127:
            return 0
        letters = letters << 8 | points[stop] | 32
        stop += 1
    return stop if (letters == ord("t") if negation else letters in CLITICS) else 0


@compiled
def _token_end(points: Ints, kinds: Ints, at: int) -> int:
    size, stop = len(points), at + 1
    if kinds[at] == SIGN:
        while stop < size and kinds[stop] == JOINER:
            stop += 1
        return stop
    if kinds[at] == DIGIT:
        decimal = False
        while stop < size:
            if kinds[stop] != DIGIT:
                separator = points[stop] == ord(".") or points[stop] == ord(",")
                if not (separator and stop + 1 < size and kinds[stop + 1] == DIGIT):
                    break
                decimal = True
            stop += 1
        if decimal and not (stop < size and kinds[stop] == JOINER):
            return stop
    while stop < size and kinds[stop] >= LETTER:
        stop += 1
    return stop


@compiled
def _cut(points: Ints, kinds: Ints) -> tuple[Ints, Ints, Ints]:
    size = len(points)
    start, end = np.empty(size, np.int32), np.empty(size, np.int32)
    line_ends = np.empty(size, np.int8)
    at = count = lines = 0
    while at < size:
        if kinds[at] <= LINE_END:
            in_pair = points[at] == ord("\r") and at + 1 < size and points[at + 1] == ord("\n")
            if kinds[at] == LINE_END and not in_pair:
                lines += 2 if points[at] == ord("\u2029") else 1
            at += 1
            continue
        stop = _token_end(points, kinds, at)
        if kinds[at] == SIGN:
            stop = max(stop, _clitic_end(points, kinds, at))
        elif stop < size and kinds[stop] == SIGN and points[stop - 1] | 32 == ord("n"):
            negation_end = _clitic_end(points, kinds, stop - 1)
            if negation_end:
                stop = stop - 1 if stop - 1 > at else negation_end
        start[count], end[count], line_ends[count] = at, stop, min(lines, 2)
        at, count, lines = stop, count + 1, 0
    return start[:count].copy(), end[:count].copy(), line_ends[:count].copy()


@compiled
def _intern(points: Ints, start: Ints, end: Ints) -> tuple[Ints, Ints]:
    """The number of each token's spelling, and the first token that has each spelling."""
    slots = 2
    while slots < 2 * len(start):
        slots *= 2
    table = np.zeros(slots, np.int32)  # a spelling's number plus one
    word, first_use = np.empty(len(start), np.int32), np.empty(len(start), np.int32)
    count = 0
    for token in range(len(start)):
        at, length, code = start[token], end[token] - start[token], np.uint64(0)
        for i in range(length):
            code = (code ^ np.uint64(points[at + i])) * np.uint64(0x2545F4914F6CDD1D)
        slot = np.int64(code >> np.uint64(32)) & (slots - 1)
        while table[slot]:
            other = first_use[table[slot] - 1]
            if end[other] - start[other] == length:
                same = 0
                while same < length and points[at + same] == points[start[other] + same]:
                    same += 1
                if same == length:
                    break
            slot = (slot + 1) & (slots - 1)
        if not table[slot]:
            first_use[count] = token
            count += 1
            table[slot] = count
        word[token] = table[slot] - 1
    return word, first_use[:count]
