"""The best pairs of each part, brought together before any of their passages is quoted."""

from typing import NamedTuple

import polars as pl

from kbcore.completion.evidence import shown_passages

# Subjects are dealt to parts at random, so a part seldom has more than this many times its share.
SHARES_OF_A_PART = 4
FEWEST_OF_A_PART = 2000


class Best(NamedTuple):
    pairs: pl.DataFrame  # with a `pair`, `subject`, `object` and `score`; best first
    passages: pl.DataFrame  # those to show, by `pair`

    @classmethod
    def of_part(cls, part: int, pairs: pl.DataFrame, chosen: pl.DataFrame) -> "Best":
        everywhere = pl.col("pair").cast(pl.Int64) + (part << 32)
        return cls(
            _best_first(pairs.with_columns(everywhere)),
            shown_passages(chosen).with_columns(everywhere),
        )

    def merged(self, other: "Best", most: int) -> "Best":
        pairs = _best_first(pl.concat([self.pairs, other.pairs], how="vertical_relaxed")).head(most)
        passages = pl.concat([self.passages, other.passages])
        return Best(pairs, passages.filter(pl.col("pair").is_in(pairs["pair"].implode())))


def most_of_a_part(most: int, parts: int) -> int:
    return min(max(SHARES_OF_A_PART * most // parts, FEWEST_OF_A_PART), most)


def _best_first(pairs: pl.DataFrame) -> pl.DataFrame:
    return pairs.sort(-pl.col("score"), "subject", "object")
