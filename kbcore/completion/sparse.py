"""Sparse-matrix steps that the models share."""

import numpy as np
from scipy.sparse import csr_array, eye_array

from kbcore.arrays import Floats, Ints
from kbcore.compiled import compiled


def indicator(rows: Ints, columns: Ints, shape: tuple[int, int]) -> csr_array:
    """Ones at the given cells, however often each is given."""
    cells = (rows.astype(np.int32), columns.astype(np.int32))
    return binary(csr_array((np.ones(len(rows), dtype=np.float32), cells), shape))


def binary(matrix: csr_array) -> csr_array:
    """For a sum or product that was just made, since it is changed in place."""
    matrix = csr_array(matrix, dtype=np.float32)
    matrix.data.fill(1)
    return matrix


def cells(matrix: csr_array, rows: Ints, columns: Ints) -> Floats:
    return product_cells(
        eye_array(matrix.shape[0], dtype=np.float32, format="csr"), matrix, rows, columns
    )


def product_cells(left: csr_array, right: csr_array, rows: Ints, columns: Ints) -> Floats:
    """Some cells of `left @ right`, which as a whole may be too large to work out."""
    if left.shape[1] != right.shape[0]:
        raise ValueError("The shapes don't fit.")
    # Raises for a cell outside the product, which the loop doesn't check for.
    np.ravel_multi_index((rows, columns), (left.shape[0], right.shape[1]))
    order = np.argsort(rows, kind="stable")
    found = np.zeros(len(rows), dtype=np.float32)
    asked = (rows[order].astype(np.int64), columns[order].astype(np.int64))
    found[order] = _multiply_rows(*_arrays(left), *_arrays(right), right.shape[1], *asked)
    return found


def _arrays(matrix: csr_array) -> tuple[Ints, Ints, Floats]:
    """Of fixed types, so that the loop is compiled once."""
    matrix = matrix.tocsr()
    return (
        matrix.indptr.astype(np.int32, copy=False),
        matrix.indices.astype(np.int32, copy=False),
        matrix.data.astype(np.float32, copy=False),
    )


@compiled
def _multiply_rows(
    left_starts: Ints,
    left_columns: Ints,
    left_values: Floats,
    starts: Ints,
    columns: Ints,
    values: Floats,
    width: int,
    asked_rows: Ints,
    asked_columns: Ints,
) -> Floats:
    found, sums = np.zeros(len(asked_rows), np.float32), np.zeros(width, np.float32)
    first = 0
    while first < len(asked_rows):
        row, stop = asked_rows[first], first
        while stop < len(asked_rows) and asked_rows[stop] == row:
            sums[asked_columns[stop]] = 0  # the sums of other columns are never read
            stop += 1
        for step in range(left_starts[row], left_starts[row + 1]):
            for cell in range(starts[left_columns[step]], starts[left_columns[step] + 1]):
                sums[columns[cell]] += left_values[step] * values[cell]
        found[first:stop] = sums[asked_columns[first:stop]]
        first = stop
    return found


def placed_rows(matrix: csr_array, places: Ints, height: int) -> csr_array:
    """Its rows at those rising places, among empty ones."""
    sizes = np.zeros(height + 1, dtype=matrix.indptr.dtype)
    sizes[places + 1] = row_sizes(matrix)
    starts = np.cumsum(sizes, dtype=sizes.dtype)
    return csr_array((matrix.data, matrix.indices, starts), (height, matrix.shape[1]))


def row_sizes(matrix: csr_array) -> Ints:
    return np.diff(matrix.indptr)


def row_entries(matrix: csr_array, rows: Ints) -> tuple[Ints, Ints]:
    """Each column that each of the rows holds, and beside it the row's place in `rows`."""
    chosen = matrix[rows]
    return chosen.indices, np.repeat(np.arange(len(rows)), row_sizes(chosen))


def group_max(group: Ints, values: Floats, size: int, empty: float = 0.0) -> Floats:
    result = np.full(size, empty, dtype=values.dtype)
    np.maximum.at(result, group, values)
    return result
