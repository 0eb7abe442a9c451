"""The matrix of Groth et al. (2016): a row per pair, a column per usual verb phrase or relation."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain

import numpy as np
import polars as pl
from scipy.sparse import csr_array, vstack

from kbcore.arrays import Flags, Ints
from kbcore.cluster.regroup import Regrouped, count_parts, regroup
from kbcore.cluster.runner import Runner
from kbcore.completion.learning import FOLDS
from kbcore.completion.memo import Memo
from kbcore.completion.sparse import indicator
from kbcore.completion.structure import Structure
from kbcore.completion.text import MinedText
from kbcore.extraction.facts import Facts
from kbcore.settings import RunSettings

# The paper kept phrases with more than 5 pairs and 25 uses, among 475 million triples.
PAPER_PAIRS, PAPER_USES, PAPER_TRIPLES = 5, 25, 475e6


@dataclass(frozen=True)
class PhraseMatrix:
    subject: Ints  # of each row
    object: Ints
    cells: csr_array  # the phrases, then the ontology's relations

    def rows(self, kept: Flags | Ints) -> "PhraseMatrix":
        rows = np.arange(len(self.subject))[kept]
        return PhraseMatrix(self.subject[rows], self.object[rows], self.cells[rows])

    def about(self, concepts: Flags) -> "PhraseMatrix":
        return self.rows(concepts[self.subject] | concepts[self.object])

    def stacked_on(self, other: "PhraseMatrix") -> "PhraseMatrix":
        return PhraseMatrix(
            np.append(self.subject, other.subject),
            np.append(self.object, other.object),
            vstack([self.cells, other.cells], format="csr"),
        )


class PhraseRows:
    """The whole matrix on disk, in parts by subject."""

    def __init__(self, text: MinedText, settings: RunSettings, runner: Runner, memo: Memo) -> None:
        self.structure, self.namesakes = text.structure, text.namesakes
        self.phrases = usual_phrases(text.facts, settings, runner, memo)
        worded, folder = partial(_worded_pairs, text), memo.path("worded pairs")
        self._worded = regroup(
            runner, text.facts, worded, pl.col("subject"), count_parts(text.facts), folder
        )
        self.parts = self._worded.parts

    def matrix(self, part: int, *conditions: pl.Expr) -> PhraseMatrix:
        """A pair that only the ontology links says nothing about any phrase, and has no row."""
        facts = self._worded.scan(part).filter(True, *conditions).collect()
        return build_matrix(facts, self.phrases, self.structure)

    def of_subject(self, subject: int) -> PhraseMatrix:
        """As in the paper's experiment, which counts pairs that only the ontology links too."""
        structure = self.structure
        facts = self._worded.scan(subject % len(self.parts)).filter("is_reverb", subject=subject)
        edges = (structure.edges(predicate)[[subject]] for predicate in structure.predicates)
        linked = [(subject, object_) for row in edges for object_ in row.indices]
        return build_matrix(facts.collect(), self.phrases, structure, linked)


def build_matrix(
    facts: pl.DataFrame,
    phrases: Sequence[str],
    structure: Structure,
    more_rows: Sequence[tuple[int, int]] = (),
) -> PhraseMatrix:
    """`facts` has a subject, a phrase and an object."""
    column = pl.col("phrase").cast(pl.Enum(phrases), strict=False).to_physical()
    facts = facts.select("subject", "object", column).drop_nulls()
    pairs = np.vstack([facts.select("subject", "object").to_numpy(), *more_rows])
    ends, row = np.unique(pairs, axis=0, return_inverse=True)
    subject, object_ = ends.T
    rows, columns = [row[: len(facts)]], [facts["phrase"].to_numpy()]
    for number, predicate in enumerate(structure.predicates, len(phrases)):
        rows.append(np.flatnonzero(structure.lists(predicate, subject, object_)))
        columns.append(np.full(len(rows[-1]), number))
    shape = (len(subject), len(phrases) + len(structure.predicates))
    cells = indicator(np.concatenate(rows), np.concatenate(columns), shape)
    return PhraseMatrix(subject, object_, cells)


def cell_fold(rows: Ints, columns: Ints) -> Ints:
    """Every cell has a fold, the empty ones too, and a row's cells are spread over them."""
    mixed = (rows.astype(np.uint64) * 2654435761 + columns.astype(np.uint64) * 2246822519) >> 7
    return (mixed % FOLDS).astype(np.int64)


def usual_phrases(facts: Facts, settings: RunSettings, runner: Runner, memo: Memo) -> list[str]:
    """The lexical constraint. By default its two counts grow as the fourth root of the corpus."""
    scale = (facts.counts()["triples"] / PAPER_TRIPLES) ** 0.25
    pairs = int(PAPER_PAIRS * scale) if settings.phrase_pairs is None else settings.phrase_pairs
    uses = int(PAPER_USES * scale) if settings.phrase_uses is None else settings.phrase_uses
    count, folder = partial(_count_phrases, pairs + 1), memo.path("phrase counts")
    counted = regroup(runner, facts, count, pl.col("phrase").hash(), count_parts(facts), folder)
    usual = runner.map(partial(_usual_in_part, counted, pairs, uses), counted.parts)
    return sorted(chain.from_iterable(usual))


def _count_phrases(enough_pairs: int, batch: Facts) -> pl.DataFrame:
    arguments = (
        pl.struct(pl.col("subject", "object").str.to_lowercase()).hash().reinterpret(signed=True)
    )
    return (
        batch.scan("triples")
        .select("phrase", pairs=arguments)
        .group_by("phrase")
        .agg(pl.col("pairs").unique().head(enough_pairs), uses=pl.len().cast(pl.Int64))
        .collect()
    )


def _usual_in_part(counted: Regrouped, pairs: int, uses: int, part: int) -> list[str]:
    by_phrase = counted.scan(part).group_by("phrase")
    totals = by_phrase.agg(pl.col("pairs").explode().n_unique(), pl.sum("uses"))
    usual = totals.filter(pl.col("uses") > uses, pl.col("pairs") > pairs)
    return usual.collect()["phrase"].to_list()


def _worded_pairs(text: MinedText, batch: Facts) -> pl.DataFrame:
    turned = pl.col("phrase_reversed")
    facts = text.within(batch).facts_where(pl.col("phrase").is_not_null(), ~pl.col("negated"))
    directed = facts.select(
        "phrase",
        "is_reverb",
        subject=pl.when(turned).then("second").otherwise("first"),
        object=pl.when(turned).then("first").otherwise("second"),
    )
    return directed.filter(pl.col("subject") != pl.col("object")).unique(maintain_order=True)
