"""Everything above each concept."""

import numpy as np
from scipy.sparse import csr_array

from kbcore.arrays import Ints
from kbcore.compiled import compiled
from kbcore.files import limits


def closure(steps: csr_array) -> csr_array:
    """Row i holds i and everything that any number of steps leads to from it."""
    graph = (steps.indptr.astype(np.int64), steps.indices.astype(np.int32))
    most = (limits.HIERARCHY_DEPTH.most, limits.ANCESTORS.most)
    ends, depth = _walk(*graph, *most, np.zeros(0, dtype=np.int32))
    limits.HIERARCHY_DEPTH.check(depth, "The ontology")
    limits.ANCESTORS.check(ends.max(), "The ontology")
    reached = np.empty(ends[-1], dtype=np.int32)
    _walk(*graph, *most, reached)
    ones = np.ones(len(reached), dtype=np.float32)
    return csr_array((ones, reached, ends.astype(np.int32)), steps.shape)


@compiled
def _walk(starts: Ints, targets: Ints, deepest: int, most: int, reached: Ints) -> tuple[Ints, int]:
    """Breadth first from each concept. Fills `reached`, unless it is empty; stops at a limit."""
    size = len(starts) - 1
    ends, seen_from = np.zeros(size + 1, np.int64), np.full(size, -1, np.int32)
    waiting, levels = np.empty(size, np.int32), np.empty(size, np.int32)
    depth = 0
    for concept in range(size):
        waiting[0], levels[0], seen_from[concept] = concept, 0, concept
        done, count = 0, 1
        while done < count:
            for step in range(starts[waiting[done]], starts[waiting[done] + 1]):
                above = targets[step]
                if seen_from[above] != concept:
                    waiting[count], levels[count] = above, levels[done] + 1
                    seen_from[above] = concept
                    count += 1
            done += 1
        depth, ends[concept + 1] = max(depth, levels[count - 1]), ends[concept] + count
        if depth > deepest or ends[concept + 1] > most:
            break
        if len(reached):
            for place in range(count):
                reached[ends[concept] + place] = waiting[place]
    return ends, depth
