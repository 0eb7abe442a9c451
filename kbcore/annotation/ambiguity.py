"""Choosing among matches that overlap, and among concepts that share a name."""

import numpy as np

from kbcore.annotation.hierarchy import Hierarchy
from kbcore.annotation.listing import SCOPES
from kbcore.annotation.matches import Matches, group_starts, pair_keys
from kbcore.arrays import Flags, Ints, expand_ranges
from kbcore.compiled import compiled

DEEP = 3
SURE = 0.7
# A label beats any context, and context settles names of one scope.
LABELLED = 1.25
NAMED_NEARBY = 1.2
RELATIVE_NEARBY = 1.03
CLOSE = 0.99
UNSETTLED = 0.6
OTHER_KIND = 0.7  # the least strength, beside the span's best, that earns another kind a row


def settle(matches: Matches, document: Ints, hierarchy: Hierarchy) -> Matches:
    """Keeps at most one concept of each kind for a span. `document` is that of each token."""
    span = pair_keys(matches.first, matches.stop)
    kind = hierarchy.kind[matches.concept]
    order = np.lexsort((-matches.strength, matches.doubtful, matches.concept, kind, span))
    order = order[group_starts(span[order], matches.concept[order])]
    matches, span, kind = matches.take(order), span[order], kind[order]
    if not len(span):
        return matches
    starts = group_starts(span, kind)
    group = np.cumsum(starts) - 1

    # Only a match with no rival is evidence about others in its document.
    document = document[matches.first]
    alone = np.bincount(group)[group] == 1
    sure = alone & ~matches.doubtful & (matches.strength >= SURE)
    own = pair_keys(document, matches.concept)
    parent = pair_keys(document, hierarchy.parent[matches.concept])
    sure_own, sure_parents = np.sort(own[sure]), np.sort(parent[sure])
    named = _among(own, sure_own)
    rivals = np.flatnonzero(~alone)
    related = np.zeros(len(span), bool)
    related[rivals] = _among(own[rivals], sure_parents) | _among(parent[rivals], sure_own)

    score = matches.strength * np.where(named, NAMED_NEARBY, np.where(related, RELATIVE_NEARBY, 1))
    score[matches.strength > SCOPES["EXACT"] + 0.01] *= LABELLED
    score[matches.doubtful & ~named] = 0
    best = np.maximum.reduceat(score, np.flatnonzero(starts))[group]
    leading = np.flatnonzero((score >= best * CLOSE) & (score > 0))
    # With nothing else to go by, the broader concept is the less likely to be wrong.
    leading = leading[
        np.lexsort((-hierarchy.size[matches.concept[leading]], -score[leading], group[leading]))
    ]
    chosen = leading[group_starts(group[leading])]
    tied = np.bincount(group[leading])[group[chosen]] > 1
    matches, span = matches.take(chosen), span[chosen]

    top = np.zeros(len(span), np.float32)
    owner = np.cumsum(group_starts(span)) - 1
    np.maximum.at(top, owner, matches.strength)
    kept = matches.strength >= OTHER_KIND * top[owner]
    # Between weak rivals, such as two meanings of an acronym, a guess is mostly wrong.
    kept &= ~tied | (matches.strength >= SURE)
    matches.strength[tied] *= UNSETTLED
    return matches.take(kept)


def _among(keys: Ints, ordered: Ints) -> Flags:
    return np.append(ordered, -1)[np.searchsorted(ordered, keys)] == keys


def without_false_heads(matches: Matches, hierarchy: Hierarchy) -> Matches:
    """Drops the end of a longer name that the ontology says is no such thing.

    A "guinea pig" is no "pig". A shallow hierarchy says too little to go by.
    """
    matches = matches.take(np.lexsort((matches.first, matches.stop)))
    rows = np.arange(len(matches.first))
    outer, inner = expand_ranges(np.searchsorted(matches.stop, matches.stop), rows)
    whole, head = matches.concept[outer], matches.concept[inner]
    judged = matches.first[outer] < matches.first[inner]
    judged &= hierarchy.kind[whole] == hierarchy.kind[head]
    judged &= hierarchy.parent[whole] != hierarchy.parent[head]
    inner, whole, head = inner[judged], whole[judged], head[judged]
    below, depth = hierarchy.descends(whole, head)
    false = np.setdiff1d(inner[depth >= DEEP], inner[below])
    return matches.take(~np.isin(rows, false))


def longest(matches: Matches) -> Matches:
    """Drops matches that overlap a longer one. Of equals the later wins, having the head noun."""
    order = np.lexsort(
        (-matches.first, -matches.strength, -matches.length, matches.first - matches.stop)
    )
    first, stop = (column[order].astype(np.int64) for column in (matches.first, matches.stop))
    return matches.take(np.sort(order[_claim(first, stop, stop.max(initial=0))]))


@compiled
def _claim(first: Ints, stop: Ints, tokens: int) -> Flags:
    holder = np.full(tokens, -1)
    won = np.zeros(len(first), np.bool_)
    for row in range(len(first)):
        rival = holder[first[row] : stop[row]].max()
        if rival < 0 or (first[rival] == first[row] and stop[rival] == stop[row]):
            won[row] = True
            holder[first[row] : stop[row]] = row
    return won
