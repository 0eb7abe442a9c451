"""Boosted trees: grown by scikit-learn, and kept as arrays so that they can be stored."""

from typing import Any

import msgspec
import numpy as np
from threadpoolctl import threadpool_limits

from kbcore.arrays import Flags, Floats, Ints
from kbcore.compiled import compiled

BINS = 63


class Trees(msgspec.Struct, tag=True):
    """The nodes of all trees stand end to end."""

    intercept: float
    roots: Ints
    branches: Ints  # of each node: the column that it tests, or -1 in a leaf, and its two children
    values: Floats  # of a leaf: its log-odds; of another node: the most that goes to the left

    def __call__(self, rows: Floats) -> Floats:
        return self.intercept + _sum_leaves(rows, self.roots, self.branches, self.values)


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
    cuts, bins = binned(rows)
    # These trees are small. On a busy machine, OpenMP's spinning threads slow them tenfold.
    with threadpool_limits(1):
        return as_arrays(model.fit(bins, positive, sample_weight=weight), cuts)


def binned(rows: Floats) -> tuple[Floats, Floats]:
    """Each column's cuts, and each cell's bin. scikit-learn's way takes longer than its trees."""
    columns = np.ascontiguousarray(rows.T)
    cuts = np.sort(columns)[:, np.arange(1, BINS) * len(rows) // BINS]
    return cuts, np.column_stack(list(map(np.searchsorted, cuts, columns)))


def as_arrays(model: Any, cuts: Floats) -> Trees:
    """scikit-learn offers only pickle, which would run whatever a stored file told it to."""
    trees = [tree.nodes for (tree,) in model._predictors]
    sizes = list(map(len, trees))
    roots, nodes = np.cumsum([0, *sizes[:-1]]), np.concatenate(trees)
    children = (nodes[side] + np.repeat(roots, sizes) for side in ("left", "right"))
    branches = np.column_stack([np.where(nodes["is_leaf"], -1, nodes["feature_idx"]), *children])
    most = cuts[nodes["feature_idx"], nodes["num_threshold"].astype(int)]
    values = np.where(nodes["is_leaf"], nodes["value"], most)
    return Trees(model._baseline_prediction.item(), roots, branches.astype(np.int32), values)


@compiled
def _sum_leaves(rows: Floats, roots: Ints, branches: Ints, values: Floats) -> Floats:
    sums = np.zeros(len(rows))
    for row in range(len(rows)):
        for node in roots:
            while branches[node, 0] >= 0:
                node = branches[node, 1 + (rows[row, branches[node, 0]] > values[node])]
            sums[row] += values[node]
    return sums
