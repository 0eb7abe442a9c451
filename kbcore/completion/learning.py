"""Fitting models so that no pair is ever scored by one that saw its subject."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeAlias, TypeVar

import msgspec
import numpy as np
from scipy.sparse import csr_array
from scipy.special import expit, logit

from kbcore.arrays import Flags, Floats, Ints
from kbcore.completion.memo import Memo
from kbcore.completion.trees import Trees, grow_trees

FOLDS = 10
# Larger samples of either class cost time and gain nothing measurable.
MOST_OF_A_CLASS = 12_000
FEWEST_FOR_TREES = 100
# More of a signal whose name starts so never lowers the trees' score.
RISING = ("wording", "object_uses", "sibling", "namesake", "children", "parts")

Lesson = TypeVar("Lesson")
Signals = dict[str, Floats]
Rows: TypeAlias = Floats | csr_array


class Line(msgspec.Struct, tag=True):
    intercept: float
    weights: Floats

    def __call__(self, rows: Rows) -> Floats:
        return self.intercept + rows @ self.weights.astype(np.float32)


Fit = Callable[[Rows, Flags, Floats], Line | Trees]


@dataclass(frozen=True)
class Examples:
    positive: Flags
    weight: Floats  # 0 where the answer isn't known
    fold: Ints

    def sampled(self, seed: int) -> "Examples":
        """At most MOST_OF_A_CLASS of each class, weighted to stand for the rest."""
        weight = self.weight.astype(np.float32)
        for members in (self.positive, ~self.positive):
            rows = np.flatnonzero(members & (weight > 0))
            if len(rows) > MOST_OF_A_CLASS:
                weight[np.random.default_rng(seed).permutation(rows)[MOST_OF_A_CLASS:]] = 0
                weight[rows] *= len(rows) / MOST_OF_A_CLASS
        return Examples(self.positive, weight, self.fold)


class Learner:
    """Learns once under each name. The code that fits models to a sample then applies them."""

    def __init__(self, seed: int, memo: Memo) -> None:
        self._seed, self._memo = seed, memo
        self._learned: dict[str, Any] = {}

    def once(self, name: str, type_: type[Lesson], learn: Callable[[], Lesson]) -> Lesson:
        if name not in self._learned:
            self._learned[name] = self._memo.remember(name, type_, learn)
        return self._learned[name]

    def out_of_fold(
        self, name: str, fit: Fit, rows: Rows, examples: Examples, folds: int = FOLDS
    ) -> Floats:
        """Log-odds for each row, from a model fitted on the other folds."""
        fold = examples.fold % folds
        scores = np.zeros(rows.shape[0], dtype=np.float32)
        models = self.once(
            name,
            list[Line | Trees],
            lambda: [_fitted(fit, rows, examples, fold != n) for n in range(folds)],
        )
        for number in np.unique(fold):
            scores[fold == number] = models[number](rows[np.flatnonzero(fold == number)])
        return scores

    def standardised(self, name: str, signals: Signals) -> Floats:
        """A column per signal, and a large constant so that the prior leaves the intercept be."""
        columns = np.column_stack(list(signals.values())).astype(np.float32)
        mean, spread = self.once(
            f"{name} scale", tuple[Floats, Floats], lambda: (columns.mean(0), columns.std(0) + 1e-3)
        )
        constant = np.full(len(columns), 5, dtype=np.float32)
        return np.column_stack([(columns - mean) / spread, constant])

    def stacked(
        self, name: str, signals: Signals, examples: Examples, expected: Floats | None = None
    ) -> Floats:
        """The mean of a linear model and, given enough examples, boosted trees.

        The linear one starts from the `expected` log-odds, and with few examples stays near them.
        """
        rows = self.standardised(name, signals)
        start = np.zeros(len(rows)) if expected is None else expected
        from_start = np.column_stack([start, rows]).astype(np.float32)
        scores = self.out_of_fold(f"{name} line", correction, from_start, examples)
        known = examples.weight > 0
        rarer = min(examples.positive[known].sum(), (~examples.positive[known]).sum())
        if self.once(f"{name} examples", int, lambda: int(rarer)) < FEWEST_FOR_TREES:
            return scores
        fit = partial(grow_trees, [name.startswith(RISING) for name in signals], self._seed)
        return (scores + self.out_of_fold(f"{name} trees", fit, rows, examples, FOLDS // 2)) / 2


def _fitted(fit: Fit, rows: Rows, examples: Examples, kept: Flags) -> Line | Trees:
    train = np.flatnonzero(kept & (examples.weight > 0))
    positive = examples.positive[train]
    if positive.all() or not positive.any():
        return Line(float(logit((positive.sum() + 1) / (len(train) + 2))), np.zeros(rows.shape[1]))
    return fit(rows[train], positive, examples.weight[train])


def logistic_weights(
    rows: Rows, positive: Flags, weight: Floats, variance: float | Floats, offset: Floats
) -> Floats:
    """Logistic regression on top of known log-odds, with a Gaussian prior on each weight.

    scikit-learn's has neither the offset nor a prior per weight.
    """
    from scipy.optimize import minimize  # slow to import, and a run may have nothing to fit

    transposed = rows.T
    # Scaled by the curvature, rare and common columns converge together.
    scale = ((transposed**2) @ (weight * 0.1) + 1 / variance) ** -0.5

    def loss(scaled: Floats) -> tuple[float, Floats]:
        weights = scaled * scale
        odds = offset + rows @ weights.astype(rows.dtype)
        misfit = weight @ (np.logaddexp(0, odds) - positive * odds).astype(np.float64)
        slope = transposed @ (weight * (expit(odds) - positive)).astype(rows.dtype)
        return misfit + (weights**2 / variance).sum() / 2, (slope + weights / variance) * scale

    options = {"maxiter": 60, "ftol": 1e-4}
    return scale * minimize(loss, 0 * scale, jac=True, method="L-BFGS-B", options=options).x


def linear(variance: float) -> Fit:
    def fit(rows: Rows, positive: Flags, weight: Floats) -> Line:
        usual = logit(np.average(positive, weights=weight))
        return Line(float(usual), logistic_weights(rows, positive, weight, variance, usual))

    return fit


def correction(rows: Rows, positive: Flags, weight: Floats) -> Line:
    """Like `linear`, but the first column is the log-odds to start from."""
    return Line(0.0, np.append(1, logistic_weights(rows[:, 1:], positive, weight, 0.1, rows[:, 0])))
