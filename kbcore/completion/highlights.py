"""Marks in a passage."""

from collections.abc import Iterable
from itertools import pairwise

from kbcore.completion.results import Highlight, Role

Mark = tuple[int, int, Role]


def within(marks: Iterable[Mark], start: int, end: int) -> tuple[Highlight, ...]:
    """Where marks overlap, a concept beats the link, and the shorter concept the longer."""
    inside = [
        Highlight(a - start, b - start, role) for a, b, role in marks if start <= a < b <= end
    ]
    inside.sort()
    reached = 0
    for mark in inside:
        if mark.start < reached:
            return _in_pieces(inside)
        reached = mark.end
    return tuple(inside)


def _in_pieces(inside: list[Highlight]) -> tuple[Highlight, ...]:
    pieces: list[Highlight] = []
    by_priority = sorted(inside, key=lambda mark: (mark.role == "link", mark.end - mark.start))
    for a, b in pairwise(sorted({edge for mark in inside for edge in mark[:2]})):
        role: Role | None = next((m.role for m in by_priority if m.start <= a < m.end), None)
        if role:
            pieces.append(Highlight(a, b, role))
    return tuple(pieces)
