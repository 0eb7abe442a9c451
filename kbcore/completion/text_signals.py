"""How often, how closely and how prominently the text brings each pair together."""

import numpy as np
import polars as pl

from kbcore.arrays import Ints
from kbcore.completion.candidates import STANDING, Candidates
from kbcore.completion.learning import Signals
from kbcore.extraction.facts import Link


def count_signals(candidates: Candidates, spread: Ints) -> Signals:
    """`spread` is the number of documents that mention each concept."""
    link, affirmed = pl.col("link"), ~pl.col("negated")
    in_sentence = link <= Link.NEIGHBOURS
    by_document = (
        candidates.passages.lazy()
        .with_columns(
            **{f"as_{kind.name.lower()}": (link == kind) & affirmed for kind in Link},
            as_title_subject=(link == Link.TOPIC) & pl.col("forward"),
            as_triple=pl.col("phrase").is_not_null() & affirmed,
            plain=affirmed & ~pl.col("hedged"),
            denied=~affirmed & in_sentence,
            gap=pl.when(link == Link.SENTENCE).then("distance").otherwise(60),
        )
        .group_by("pair", "document", maintain_order=True)
        .agg(
            pl.col("^as_.*$", "plain", "denied", "negated").sum(),
            pl.col("subject_strength", "object_strength").max(),
            pl.col(f"{role}_{name}" for role in ("subject", "object") for name in STANDING).first(),
            pl.col("gap").min(),
            passages=pl.len(),
        )
    )
    by_pair = (
        by_document.group_by("pair")
        .agg(
            pl.col("^as_.*$", "plain", "denied").sum().log1p(),
            pl.col("^(subject|object)_(strength|share|mentions|in_heading|last)$").max(),
            pl.col("^(subject|object)_(rivals|first)$").min(),
            pl.col("gap").min().log1p(),
            documents=pl.len().log1p(),
            negated=pl.col("negated").sum() / pl.col("passages").sum(),
            shares=(pl.col("subject_share") * pl.col("object_share")).max(),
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
