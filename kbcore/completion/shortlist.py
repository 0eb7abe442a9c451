"""A relation's best candidates before any decision: all that a re-rank needs of the corpus."""

from functools import cache, partial, reduce
from typing import NamedTuple

import numpy as np
import polars as pl
import pyarrow as pa

from kbcore.arrays import Floats, Ints
from kbcore.completion.best import Best, most_of_a_part
from kbcore.completion.evidence import (
    choose_passages,
    quote_passages,
    without_stray_denials,
)
from kbcore.completion.gate import Gate
from kbcore.completion.memo import Memo
from kbcore.completion.parts import Parts
from kbcore.completion.reasons import explain, known_cases, tally
from kbcore.completion.results import CurvePoint, Evidence, Suggestion
from kbcore.completion.scores import Scorer, Scores
from kbcore.completion.target import Target
from kbcore.completion.threshold import trace_curve


class Shortlist(NamedTuple):
    """Best first."""

    suggestions: list[Suggestion]
    subject: Ints
    object: Ints
    score: Floats
    wording: Ints  # the columns of the matrix that each has, end to end
    wordings: Ints  # how many each has
    curve: list[CurvePoint]  # on the sample's held-out edges


def draw_up(parts: Parts, name: str, scorer: Scorer, gate: Gate, most: int) -> Shortlist:
    """`name` tells the scorer from others."""
    aim, lasting = parts.aim, parts.settled.memo
    sample_scores = cache(lambda: scorer(parts.sample))
    curve = lasting.remember(
        f"curve of {name}", list[CurvePoint], lambda: _curve(parts.sample, sample_scores())
    )
    cases = lasting.remember("known cases", pl.DataFrame, lambda: known_cases(parts.sample))
    parts.release_sample()

    best_of = partial(_best_of_part, gate, cases, most_of_a_part(most, parts.count), parts.memo)
    found = parts.map(partial(best_of, (lambda _: sample_scores()) if parts.is_whole else scorer))
    pairs, passages = reduce(partial(Best.merged, most=most), found)

    quoted = quote_passages(aim.text.facts, passages, parts.runner)
    evidence, ids = [_distinct(quoted[pair]) for pair in pairs["pair"]], aim.structure.ids
    reasons = explain(aim, pairs, [first for first, *_ in evidence])
    rows = pairs.select("subject", "object", "score", "documents").iter_rows()
    return Shortlist(
        [
            Suggestion(ids[s], aim.predicate, ids[o], round(score, 5), reason, documents, shown)
            for (s, o, score, documents), reason, shown in zip(rows, reasons, evidence, strict=True)
        ],
        subject=pairs["subject"].to_numpy(),
        object=pairs["object"].to_numpy(),
        score=pairs["score"].to_numpy(),
        wording=pairs["wording"].to_arrow().flatten().to_numpy(),
        wordings=pairs["wording"].list.len().to_numpy().astype(np.int64),
        curve=curve,
    )


def passage_odds(memo: Memo, part: int) -> Floats:
    """As the last shortlist's model had them."""
    return memo.recall(f"odds in {part}", np.ndarray)


def _curve(sample: Target, scores: Scores) -> list[CurvePoint]:
    known, listed = sample.examples.weight > 0, sample.examples.positive
    return trace_curve(scores.held_out[known], listed[known]) if sample.can_learn else []


def _best_of_part(
    gate: Gate,
    cases: pl.DataFrame,
    most: int,
    memo: Memo,
    scorer: Scorer,
    part: int,
    target: Target,
) -> Best:
    candidates, scores = target.candidates, scorer(target)
    memo.keep(f"odds in {part}", scores.passages)
    # A pair that the text only ever denies isn't suggested.
    affirmed = np.bincount(candidates.pair, ~candidates.passages["negated"].to_numpy()) > 0
    # Only a recent document may have shown that one name stands for both.
    apart = candidates.at(target.text.namesakes) == 0
    open_ = gate.allows(candidates.subject, candidates.object) & apart
    rows = np.flatnonzero(open_ & affirmed & (scores.missing > 0))
    rows = np.sort(rows[np.argsort(-scores.missing[rows], kind="stable")][:most])
    chosen = choose_passages(candidates, scores.passages, rows)
    chosen = without_stray_denials(chosen, target.predicate)
    wording = target.wording[rows]
    pairs = tally(target, chosen, cases).with_columns(
        score=scores.missing[rows].astype(np.float64),
        wording=pl.Series(pa.LargeListArray.from_arrays(wording.indptr, wording.indices)),
    )
    return Best.of_part(part, pairs, chosen)


def _distinct(passages: tuple[Evidence, ...]) -> tuple[Evidence, ...]:
    """Pages of one site often repeat a sentence, and reading it once is enough."""
    first = {passage.text: passage for passage in reversed(passages)}
    return tuple(passage for passage in passages if first[passage.text] is passage)
