"""Steps of stochastic gradient descent, in machine code. Only training imports this.

Phrases are numbered concepts first, and those below `units` are scaled to length 1. Each step
returns its loss before the update, so at a rate of zero it is the loss function itself.
"""

from functools import partial
from typing import Any

import numpy as np

from kbcore.arrays import Floats, Ints
from kbcore.compiled import compiled
from kbcore.embedding.composition import Recipes

TINY = 1e-12
# Sums run on vector instructions only if their terms may be reordered.
vectorised = partial(compiled, fastmath={"reassoc", "contract", "nsz"})


@vectorised
def _dot(first: Floats, second: Floats) -> float:
    total: Any = first.dtype.type(0)
    for i in range(len(first)):
        total += first[i] * second[i]
    return total


@vectorised
def _add(target: Floats, factor: float, source: Floats) -> None:
    narrow = target.dtype.type(factor)
    for i in range(len(target)):
        target[i] += narrow * source[i]


@vectorised
def _compose(table: Floats, recipes: Recipes, units: int, phrase: int, vector: Floats) -> float:
    """Fills `vector`, and returns the factor by which it was scaled."""
    vector[:] = 0
    for at in range(recipes.starts[phrase], recipes.starts[phrase + 1]):
        _add(vector, recipes.weights[at], table[recipes.rows[at]])
    if phrase >= units:
        return 1.0
    scale: Any = vector.dtype.type(1 / np.sqrt(_dot(vector, vector) + TINY))
    for i in range(len(vector)):
        vector[i] *= scale
    return scale


@vectorised
def _descend(
    table: Floats,
    recipes: Recipes,
    units: int,
    phrase: int,
    vector: Floats,
    gradient: Floats,
    step: float,
) -> None:
    if phrase < units:  # a change along the vector is lost in the scaling
        _add(gradient, -_dot(vector, gradient), vector)
    for at in range(recipes.starts[phrase], recipes.starts[phrase + 1]):
        _add(table[recipes.rows[at]], -step * recipes.weights[at], gradient)


@vectorised
def compose_all(table: Floats, recipes: Recipes, units: int) -> Floats:
    vectors = np.empty((len(recipes.starts) - 1, table.shape[1]), table.dtype)
    for phrase in range(len(vectors)):
        _compose(table, recipes, units, phrase, vectors[phrase])
    return vectors


@vectorised
def margin_steps(
    table: Floats, recipes: Recipes, units: int, examples: Ints, margin: float, rate: float
) -> float:
    """The paper's equation 4. A row of `examples` is a triple, then a rival for each slot or -1."""
    vectors = np.empty((6, table.shape[1]), table.dtype)
    gradients, scales = np.empty_like(vectors), np.empty(6)
    gap, rival_gap = np.empty_like(vectors[0]), np.empty_like(vectors[0])
    signs, moved = (1.0, 1.0, -1.0), np.zeros(6, np.bool_)
    loss = 0.0
    for phrases in examples:
        gap[:] = 0
        for slot in range(3):
            scales[slot] = _compose(table, recipes, units, phrases[slot], vectors[slot])
            _add(gap, signs[slot], vectors[slot])
        distance = np.sqrt(_dot(gap, gap) + TINY)
        gradients[:] = 0
        moved[:] = False
        for slot in range(3):
            rival = 3 + slot
            if phrases[rival] < 0:
                continue
            scales[rival] = _compose(table, recipes, units, phrases[rival], vectors[rival])
            sign = table.dtype.type(signs[slot])
            for i in range(len(gap)):
                rival_gap[i] = gap[i] + sign * (vectors[rival, i] - vectors[slot, i])
            rival_distance = np.sqrt(_dot(rival_gap, rival_gap) + TINY)
            if margin + distance > rival_distance:
                loss += margin + distance - rival_distance
                moved[:3] = moved[rival] = True
                for other in range(3):
                    _add(gradients[other], signs[other] / distance, gap)
                    in_rival = rival if other == slot else other
                    _add(gradients[in_rival], -signs[other] / rival_distance, rival_gap)
        for at in range(6):
            if moved[at]:
                step = rate * scales[at]
                _descend(table, recipes, units, phrases[at], vectors[at], gradients[at], step)
    return loss


@vectorised
def smoothing_steps(
    table: Floats, recipes: Recipes, units: int, pairs: Ints, strength: float, rate: float
) -> float:
    """The paper's equations 5 and 6, over a sample of pairs of concepts or of relations."""
    vectors = np.empty((2, table.shape[1]), table.dtype)
    gradients, scales = np.empty_like(vectors), np.empty(2)
    loss = 0.0
    for pair in pairs:
        for at in range(2):
            scales[at] = _compose(table, recipes, units, pair[at], vectors[at])
        for i in range(table.shape[1]):
            gradients[0, i] = vectors[0, i] - vectors[1, i]
            gradients[1, i] = -gradients[0, i]
        loss += strength / 2 * _dot(gradients[0], gradients[0])
        for at in range(2):
            step = rate * strength * scales[at]
            _descend(table, recipes, units, pair[at], vectors[at], gradients[at], step)
    return loss
