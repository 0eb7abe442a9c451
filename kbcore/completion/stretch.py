"""A relation's candidates in one stretch of the corpus, on disk in parts."""

from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np
import polars as pl

from kbcore.arrays import Ints
from kbcore.cluster.regroup import Regrouped, regroup
from kbcore.cluster.runner import Runner
from kbcore.completion.candidates import find_passages
from kbcore.completion.learning import FOLDS
from kbcore.completion.memo import Memo
from kbcore.completion.target import Aim


class Census(NamedTuple):
    passages: Ints  # of each subject
    pairs: list[int]  # of each part
    examples: int  # known edges that the text links


@dataclass(frozen=True)
class Stretch:
    aim: Aim
    memo: Memo
    passages: Regrouped
    census: Census


def gather(aim: Aim, parts: int, runner: Runner, memo: Memo) -> Stretch:
    """The candidates in the aim's text. A part has all the pairs of its subjects."""
    rows = partial(find_passages, aim.text, aim.kinds)
    part = pl.lit(pl.Series(_deal(aim.concept_fold, parts))).gather(pl.col("subject"))
    passages = regroup(runner, aim.text.facts, rows, part, parts, memo.path("passages"))
    census = memo.remember("census", Census, partial(_count, aim, passages, runner))
    return Stretch(aim, memo, passages, census)


def _deal(fold: Ints, parts: int) -> Ints:
    """Each fold in a part needs the ontology worked out anew, so a part has as few as it can."""
    turn = np.arange(len(fold)) % parts
    return (fold * parts + turn) // FOLDS


def _count(aim: Aim, passages: Regrouped, runner: Runner) -> Census:
    counts, pairs, examples = np.zeros(aim.structure.size, dtype=np.int64), [], 0
    for part in runner.map(partial(_count_part, aim, passages), passages.parts):
        counts += part.passages
        pairs += part.pairs
        examples += part.examples
    return Census(counts, pairs, examples)


def _count_part(aim: Aim, passages: Regrouped, part: int) -> Census:
    pairs = passages.scan(part).group_by("subject", "object").len().collect()
    subjects, objects, counts = (column.to_numpy() for column in pairs)
    return Census(
        np.bincount(subjects, counts, aim.structure.size).astype(np.int64),
        [len(pairs)],
        int(aim.structure.lists(aim.predicate, subjects, objects).sum()),
    )
