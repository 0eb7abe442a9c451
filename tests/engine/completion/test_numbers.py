"""Our own loops, against the libraries that they stand in for."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import random_array
from sklearn.ensemble import HistGradientBoostingClassifier

from kbcore.completion.sparse import cells, product_cells
from kbcore.completion.trees import BINS, as_arrays, binned


@given(st.integers(0, 2**16), st.tuples(*[st.integers(1, 9)] * 3), st.integers(0, 30))
def test_some_cells_of_a_product_are_those_of_the_whole(seed, sizes, asked):
    draw = np.random.default_rng(seed)
    left, right = (random_array(s, density=0.4, rng=draw) for s in (sizes[:2], sizes[1:]))
    rows, columns = draw.integers(sizes[0], size=asked), draw.integers(sizes[2], size=asked)
    product = (left @ right).toarray()[rows, columns]
    assert np.allclose(product_cells(left, right, rows, columns), product)
    assert np.allclose(cells(left @ right, rows, columns), product)


@pytest.mark.parametrize("cell", [(3, 0), (0, 3), (0, -1)])
def test_a_cell_outside_the_matrix_is_refused(cell):
    with pytest.raises(ValueError, match="invalid entry"):
        cells(random_array((3, 3)), *np.array([cell]).T)


def test_trees_kept_as_arrays_score_as_scikit_learns_do():
    draw = np.random.default_rng(0)
    rows = np.column_stack([draw.normal(size=(2000, 3)), draw.integers(3, size=2000)])
    positive = rows[:, 0] * rows[:, 1] + rows[:, 3] + draw.normal(size=len(rows)) > 1
    cuts, bins = binned(rows)
    model = HistGradientBoostingClassifier(max_iter=10, max_bins=BINS)
    model.fit(bins[:300], positive[:300])
    assert np.allclose(as_arrays(model, cuts)(rows), model.decision_function(bins))
