"""A relation's candidates in parts of bounded size, each with all the pairs of its subjects.

Models are fitted to one sample of the subjects in the settled documents, and then score a part
at a time, with the recent documents too.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property, partial, reduce
from typing import TypeVar

import numpy as np
import polars as pl

from kbcore.arrays import Flags, Ints
from kbcore.cluster.regroup import Regrouped
from kbcore.cluster.runner import Runner
from kbcore.completion.candidates import Candidates, is_member
from kbcore.completion.grown import GrownTarget
from kbcore.completion.matrix import Vocabulary, shared_wordings
from kbcore.completion.memo import Memo
from kbcore.completion.sparse import cells, indicator
from kbcore.completion.stretch import Stretch
from kbcore.completion.target import Aim, Target
from kbcore.errors import InputError
from kbcore.extraction.facts import DOCUMENTS_PER_SHARD

FEWEST_EXAMPLES = 5
SAMPLE_PASSAGES = 400_000
# Recent documents with more than this share of a relation's passages have much to teach.
MOST_RECENT = 0.25

Result = TypeVar("Result")


@dataclass(frozen=True)
class Parts:
    aim: Aim  # at the whole corpus
    memo: Memo  # likewise
    settled: Stretch
    recent: Stretch | None
    runner: Runner
    seed: int

    @property
    def count(self) -> int:
        return len(self.settled.passages.parts)

    @cached_property
    def numbers(self) -> list[int]:
        """Of the parts that have candidates."""
        pairs = np.sum([stretch.census.pairs for stretch in self._stretches], axis=0)
        return np.flatnonzero(pairs).tolist()

    @property
    def is_whole(self) -> bool:
        """The sample is the only part and is to be worked on here, so it needn't be built twice."""
        return self._sample_is_a_part and not self.recent and not self.runner.spark

    @property
    def can_learn(self) -> bool:
        return self.settled.census.examples >= FEWEST_EXAMPLES

    @property
    def has_outgrown_settled(self) -> bool:
        if not self.recent:
            return False
        settled, recent = (stretch.census.passages.sum() for stretch in self._stretches)
        may_learn_now = not self.can_learn and self.recent.census.examples > 0
        return may_learn_now or recent > MOST_RECENT * (settled + recent)

    def require_evidence(self, *, is_defined: bool) -> None:
        if not self.numbers:
            raise InputError(
                f"No passage names two concepts of the kinds that “{self.aim.label}” joins. "
                "Add documents about them."
            )
        if not is_defined and not self.can_learn:
            raise InputError(
                f"The documents mention too few of the known “{self.aim.label}” edges to learn "
                f"from: {self.settled.census.examples}, where {FEWEST_EXAMPLES} are needed. Add "
                "documents, or define it by its two kinds of concept and a few example phrases."
            )

    def map(self, work: Callable[[int, Target], Result]) -> Iterator[Result]:
        """`work` is given each part that has candidates, and its number."""
        if self.is_whole:
            return iter([work(self.numbers[0], self.sample)])
        target = self._targets(self.aim)
        return self.runner.map(partial(_on_part, self._passages, target, work), self.numbers)

    def map_settled(self, work: Callable[[int, Target], Result]) -> Iterator[Result]:
        """The same, without the recent documents."""
        if self._sample_is_a_part and not self.runner.spark:
            return iter([work(0, self.sample)])
        numbers = np.flatnonzero(self.settled.census.pairs).tolist()
        target = self._targets(self.settled.aim)
        return self.runner.map(partial(_on_part, [self.settled.passages], target, work), numbers)

    def links(self, subjects: Ints, objects: Ints) -> Flags:
        """Whether any passage links each of these pairs."""
        work = partial(_links, self._passages, self.aim.structure.size, subjects, objects)
        return reduce(np.logical_or, self.runner.map(work, self.numbers))

    @cached_property
    def sample(self) -> Target:
        aim, candidates = self.settled.aim, self._sampled_candidates
        if self._sample_is_a_part:
            return self._targets(aim)(0, candidates)
        return aim.at(candidates, self.vocabulary, self.can_learn)

    @cached_property
    def vocabulary(self) -> Vocabulary:
        return self.settled.memo.remember(
            "vocabulary", Vocabulary, lambda: shared_wordings(self._sampled_candidates)
        )

    def release_sample(self) -> None:
        """It takes as much memory as a part, and a run has one for each relation."""
        if not self.is_whole:
            for held in ("sample", "_sampled_candidates"):
                vars(self).pop(held, None)

    def sampling_weights(self) -> np.ndarray:
        """For each concept in the sample, how many subjects it stands for."""
        stratum = self.aim.has_edges(np.arange(self.aim.structure.size)).astype(int)
        is_subject = self.settled.census.passages > 0
        everyone, drawn = (
            np.bincount(stratum, s, 2) for s in (is_subject, is_subject & self._sampled)
        )
        return (everyone / np.maximum(drawn, 1))[stratum].astype(np.float32)

    @property
    def _stretches(self) -> list[Stretch]:
        return [self.settled, self.recent] if self.recent else [self.settled]

    @property
    def _passages(self) -> list[Regrouped]:
        return [stretch.passages for stretch in self._stretches]

    def _targets(self, aim: Aim) -> Callable[[int, Candidates], Target]:
        lasting = self.settled.memo if self.recent else None
        first_recent = len(self.settled.aim.text.facts.shards) * DOCUMENTS_PER_SHARD
        return partial(_target, aim, self.vocabulary, self.can_learn, first_recent, lasting)

    @property
    def _sample_is_a_part(self) -> bool:
        return self.count == 1 and bool(self._sampled.all())

    @cached_property
    def _sampled(self) -> Flags:
        """Subjects with edges may be few, and teach the most, so they get half of the room."""
        passages = self.settled.census.passages
        order = np.random.default_rng(self.seed).permutation(len(passages))
        has_edges = self.aim.has_edges(order)
        sampled = passages == 0
        for members in (order[has_edges], order[~has_edges]):
            others = passages.sum() - passages[members].sum()
            room = max(SAMPLE_PASSAGES // 2, SAMPLE_PASSAGES - others)
            # Filled until it is full, so that even one huge subject makes a sample.
            sampled[members[np.cumsum(passages[members]) - passages[members] < room]] = True
        return sampled

    @cached_property
    def _sampled_candidates(self) -> Candidates:
        passages = self.settled.passages
        read = partial(_of_subjects, passages, self._sampled)
        return Candidates.of(pl.concat(self.runner.map(read, passages.parts)))


def _of_subjects(passages: Regrouped, subjects: Flags, part: int) -> pl.DataFrame:
    return passages.scan(part).filter(is_member(subjects, "subject")).collect()


def _links(passages: list[Regrouped], size: int, s: Ints, o: Ints, part: int) -> Flags:
    ends = _scan(passages, part).select("subject", "object").collect()
    return (
        cells(indicator(ends["subject"].to_numpy(), ends["object"].to_numpy(), (size, size)), s, o)
        > 0
    )


def _scan(passages: list[Regrouped], part: int) -> pl.LazyFrame:
    return pl.concat(stretch.scan(part) for stretch in passages)


def _target(
    aim: Aim,
    vocabulary: Vocabulary,
    can_learn: bool,
    first_recent: int,
    lasting: Memo | None,
    part: int,
    candidates: Candidates,
) -> Target:
    target = aim.at(candidates, vocabulary, can_learn)
    if not lasting:
        return target
    return GrownTarget(**vars(target), first_recent=first_recent, memo=lasting.of(f"part {part}"))


def _on_part(
    passages: list[Regrouped],
    target: Callable[[int, Candidates], Target],
    work: Callable[[int, Target], Result],
    part: int,
) -> Result:
    return work(part, target(part, Candidates.of(_scan(passages, part).collect())))
