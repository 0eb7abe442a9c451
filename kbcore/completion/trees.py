"""Boosted trees: grown by scikit-learn, and kept as arrays so that they can be stored."""

from typing import Any

import msgspec
import numpy as np
from threadpoolctl import threadpool_limits

from kbcore.arrays import Flags, Floats, Ints
from kbcore.compiled import compiled

BINS = 63


class Trees(msgspec.Struct, tag=True):
    """For rows of bin numbers. The nodes of all trees stand end to end."""

    intercept: float
    roots: Ints
    tests: Ints  # of each node: its column, or -1 in a leaf; the last bin to go left; its children
    values: Floats

    def __call__(self, rows: Floats) -> Floats:
        return self.intercept + _sum_leaves(rows, self.roots, self.tests, self.values)


def grow_trees(
    rising: list[bool], seed: int, rows: Floats, positive: Flags, weight: Floats
) -> Trees:
    from sklearn.ensemble import HistGradientBoostingClassifier  # a second to import

    model = HistGradientBoostingClassifier(
        max_iter=80,
        learning_rate=0.09,
        max_leaf_nodes=12,
        max_features=0.3,
        max_bins=BINS,
        l2_regularization=5,
        monotonic_cst=[*map(int, rising), 0],
        early_stopping=False,
        random_state=seed,
    )
    # These trees are small. On a busy machine, OpenMP's spinning threads slow them tenfold.
    with threadpool_limits(1):
        return as_arrays(model.fit(rows, positive, sample_weight=weight))


def as_arrays(model: Any) -> Trees:
    """scikit-learn offers only pickle, which would run whatever a stored file told it to."""
    trees = [tree.nodes for (tree,) in model._predictors]
    sizes = list(map(len, trees))
    roots, nodes = np.cumsum([0, *sizes[:-1]]), np.concatenate(trees)
    tests = [
        np.where(nodes["is_leaf"], -1, nodes["feature_idx"]),
        np.floor(nodes["num_threshold"]),
        *(nodes[child] + np.repeat(roots, sizes) for child in ("left", "right")),
    ]
    intercept = model._baseline_prediction.item()
    return Trees(intercept, roots, np.column_stack(tests).astype(np.int32), nodes["value"].copy())


@compiled
def _sum_leaves(rows: Floats, roots: Ints, tests: Ints, values: Floats) -> Floats:
    sums = np.zeros(len(rows))
    for row in range(len(rows)):
        for node in roots:
            while tests[node, 0] >= 0:
                node = tests[node, 2 + (rows[row, tests[node, 0]] > tests[node, 1])]
            sums[row] += values[node]
    return sums
