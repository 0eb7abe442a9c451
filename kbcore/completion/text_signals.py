"""How often, how closely and how prominently the text brings each pair together."""

import numpy as np
import polars as pl

from kbcore.arrays import Ints
from kbcore.completion.candidates import Candidates
from kbcore.completion.learning import Signals
from kbcore.extraction.facts import Link


def count_signals(candidates: Candidates, spread: Ints) -> Signals:
    """`spread` is the number of documents that mention each concept."""
    link, affirmed = pl.col("link"), ~pl.col("negated")
    in_sentence = link <= Link.NEIGHBOURS
    counts = {
        **{f"as_{kind.name.lower()}": (link == kind) & affirmed for kind in Link},
        "as_title_subject": (link == Link.TOPIC) & pl.col("forward"),
        "as_triple": pl.col("phrase").is_not_null() & affirmed,
        "plain": affirmed & ~pl.col("hedged"),
        "denied": ~affirmed & in_sentence,
    }
    by_pair = (
        candidates.passages.lazy()
        .with_columns(
            **counts,
            gap=pl.when(link == Link.SENTENCE).then("distance").otherwise(60),
            documents=pl.Series(candidates.starts_document),
            shares=pl.col("subject_share") * pl.col("object_share"),
        )
        .group_by("pair")
        .agg(
            pl.col(counts).sum().log1p(),
            pl.col("^(subject|object)_(strength|share|mentions|in_heading|last)$").max(),
            pl.col("^(subject|object)_(rivals|first)$").min(),
            pl.col("gap").min().log1p(),
            pl.col("documents").sum().log1p(),
            pl.col("negated").mean(),
            pl.col("shares").max(),
        )
        .sort("pair")
        .drop("pair")
        .cast(pl.Float32)
        .collect()
    )
    signals = {name: by_pair[name].to_numpy() for name in by_pair.columns}
    # A concept that is only ever named inside another has no mention of its own.
    subject, object_ = (
        np.maximum(spread[end], 1) for end in (candidates.subject, candidates.object)
    )
    return signals | {
        "subject_spread": np.log(subject),
        "object_spread": np.log(object_),
        "dice": np.minimum(2 * np.expm1(signals["documents"]) / (subject + object_), 1),
    }
