"""Implicit-feedback alternating least squares."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np
import polars as pl
from implicit.cpu.als import AlternatingLeastSquares
from implicit.utils import check_blas_config
from scipy.sparse import csr_array, csr_matrix
from threadpoolctl import threadpool_limits

from kbcore.arrays import Flags, Floats, Ints
from kbcore.cluster.runner import Runner
from kbcore.completion.sparse import indicator
from kbcore.files.durable import whole_file
from kbcore.settings import AlsSettings

# On less, threads spend longer waiting for each other than they save.
FEWEST_CELLS_FOR_THREADS = 1_000_000
NO_FOLD = -1


class Factors(NamedTuple):
    """A cell's score is the dot product of its row's and its column's factors."""

    rows: Floats
    columns: Floats


@dataclass(frozen=True)
class Cells:
    """A matrix of ones on disk, with a Parquet file of `row`, `column` and `fold` per part."""

    folder: Path
    columns: int

    def write(self, part: int, rows: Ints, columns: Ints, folds: Ints | None = None) -> None:
        fold = np.zeros(len(rows)) if folds is None else folds
        table = pl.DataFrame({"row": rows, "column": columns, "fold": fold})
        with whole_file(self.folder / f"{part:09}.parquet") as draft:
            table.cast(pl.Int32).write_parquet(draft, compression="lz4")

    def column_factors(
        self, runner: Runner, settings: AlsSettings, seed: int, without_fold: int = NO_FOLD
    ) -> Floats:
        """A row's factors follow from these, so only these have to be in one place."""
        if runner.spark:
            factors = np.zeros((self.columns, settings.factors), dtype=np.float32)
            for column, found in runner.spark.factorise(self.folder, without_fold, settings, seed):
                factors[column] = found
            return factors
        cells = pl.scan_parquet(sorted(self.folder.glob("*.parquet")), glob=False)
        kept = cells.filter(pl.col("fold") != without_fold).select("row", "column").collect()
        rows, columns = (column.to_numpy() for column in kept)
        matrix = indicator(rows, columns, (rows.max(initial=0) + 1, self.columns))
        return factorise(matrix, settings, seed).columns


def factorise(matrix: csr_array, settings: AlsSettings, seed: int) -> Factors:
    if not matrix.nnz:
        return Factors(*(np.zeros((n, settings.factors), dtype=np.float32) for n in matrix.shape))
    with one_blas_thread():
        model = _model(matrix, settings, seed)
        model.fit(csr_matrix(matrix), show_progress=False)
    return Factors(model.user_factors, model.item_factors)


def fit_rows(matrix: csr_array, columns: Floats, settings: AlsSettings) -> Floats:
    """The factors of any rows, by the step that ALS takes for each."""
    if not matrix.nnz:
        return np.zeros((matrix.shape[0], settings.factors), dtype=np.float32)
    model = _model(matrix, settings, 0)
    model.item_factors = columns
    return model.recalculate_user(np.arange(matrix.shape[0]), csr_matrix(matrix))


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """BLAS's threads would fight implicit's and ours, and change how sums are rounded.

    Enter it before starting threads: it lists the loaded libraries, which can deadlock with one
    that is loading another. implicit's check does so too, the first time only.
    """
    with threadpool_limits(1, "blas"):
        check_blas_config()
        yield


def _model(matrix: csr_array, settings: AlsSettings, seed: int) -> AlternatingLeastSquares:
    return AlternatingLeastSquares(
        factors=settings.factors,
        iterations=settings.iterations,
        regularization=settings.regularization,
        alpha=settings.alpha,
        random_state=seed,
        num_threads=0 if matrix.nnz >= FEWEST_CELLS_FOR_THREADS else 1,
    )


def fit_column(rows: Floats, observed: Flags, settings: AlsSettings) -> Floats:
    """The factors of one more column, by the step that ALS takes for each."""
    seen = rows[observed].astype(np.float64)
    normal = rows.T @ rows + (settings.alpha - 1) * seen.T @ seen
    normal += settings.regularization * np.eye(len(normal))
    return np.linalg.lstsq(normal, settings.alpha * seen.sum(axis=0))[0]
