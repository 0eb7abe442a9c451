"""The mined corpus, numbered for one ontology. Retracted papers are left out."""

from dataclasses import dataclass
from functools import cached_property, partial, reduce
from typing import NamedTuple

import numpy as np
import polars as pl
from scipy.sparse import csr_array

from kbcore.arrays import Ints
from kbcore.cluster.runner import Runner
from kbcore.completion.sparse import indicator
from kbcore.completion.structure import Structure
from kbcore.extraction.facts import Facts


class Survey(NamedTuple):
    """What one batch of shards can't tell by itself."""

    retracted: Ints  # documents
    spread: Ints  # of each concept: the documents that mention it
    namesakes: Ints  # two columns of concepts


@dataclass(frozen=True)
class MinedText:
    facts: Facts
    structure: Structure
    survey: Survey

    @property
    def is_sound(self) -> pl.Expr:
        return _is_sound(self.survey.retracted)

    def mentions(self) -> pl.DataFrame:
        return _mentions(self.facts, self.structure, self.survey.retracted)

    def facts_where(self, *conditions: pl.Expr) -> pl.DataFrame:
        numbered = self.facts.scan("facts").with_columns(
            map(self.structure.numbers, ("first", "second"))
        )
        known = pl.col("first").is_not_null() & pl.col("second").is_not_null()
        return numbered.filter(self.is_sound, known, *conditions).collect(engine="streaming")

    def within(self, facts: Facts) -> "MinedText":
        """The same, of some of its shards."""
        return MinedText(facts, self.structure, self.survey)

    @cached_property
    def namesakes(self) -> csr_array:
        """Concepts that one span names together, like a disease and its phenotype, or itself."""
        size = self.structure.size
        return indicator(self.survey.namesakes[:, 0], self.survey.namesakes[:, 1], (size, size))


def survey(facts: Facts, structure: Structure, runner: Runner) -> Survey:
    return reduce(joined, runner.map(partial(_survey_batch, structure), facts.batches()))


def joined(one: Survey, other: Survey) -> Survey:
    return Survey(
        np.append(one.retracted, other.retracted),
        one.spread + other.spread,
        pl.DataFrame(np.vstack([one.namesakes, other.namesakes]))
        .unique(maintain_order=True)
        .to_numpy(),
    )


def _survey_batch(structure: Structure, facts: Facts) -> Survey:
    documents = facts.scan("documents").filter("retracted").select("document").collect()
    retracted = documents["document"].to_numpy()
    place = ["document", "start", "end"]
    mentions = _mentions(facts, structure, retracted).select(*place, "concept")
    pairs = mentions.join(mentions, on=place).select("concept", "concept_right").unique()
    concepts = mentions.unique(["document", "concept"])["concept"].to_numpy()
    return Survey(retracted, np.bincount(concepts, minlength=structure.size), pairs.to_numpy())


def _mentions(facts: Facts, structure: Structure, retracted: Ints) -> pl.DataFrame:
    sound = facts.scan("mentions").filter(_is_sound(retracted))
    return sound.with_columns(structure.numbers("concept")).drop_nulls("concept").collect()


def _is_sound(retracted: Ints) -> pl.Expr:
    return ~pl.col("document").is_in(pl.Series(retracted, dtype=pl.Int64).implode())
