"""A short, true reason for each suggestion."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from kbcore.arrays import Ints
from kbcore.completion.results import Evidence
from kbcore.completion.structure_signals import among
from kbcore.completion.target import Aim, Target
from kbcore.extraction.facts import Link

FEWEST_KNOWN_CASES = 8
LOWEST_RATE = 0.15  # under this, the wording is no reason for the suggestion
WORDING = ["link", "forward", "wording"]
TALLIES = ["link", "forward", "documents", "contrary", "alike", "rate"]
_IN_SENTENCE = pl.col("link") <= Link.NEIGHBOURS
WORDS = pl.when(_IN_SENTENCE).then(pl.coalesce("phrase", "between")).fill_null("").alias("wording")


def known_cases(target: Target) -> pl.DataFrame:
    """For each wording, the share of its pairs that are edges, where editors have said."""
    examples, pair = target.examples, target.candidates.pair
    return (
        target.candidates.passages.with_columns(WORDS, listed=examples.positive[pair])
        .filter(~pl.col("negated"), examples.weight[pair] > 0)
        .unique(["pair", *WORDING])
        .group_by(WORDING)
        .agg(cases=pl.len(), rate=pl.col("listed").mean())
        .filter(pl.col("cases") >= FEWEST_KNOWN_CASES, pl.col("rate") >= LOWEST_RATE)
    )


def tally(target: Target, chosen: pl.DataFrame, cases: pl.DataFrame) -> pl.DataFrame:
    """A row per pair. `chosen` has each pair's passages, best first, from `choose_passages`."""
    is_chosen = pl.col("pair").is_in(chosen["pair"].unique().implode())
    affirmed = target.candidates.passages.filter(is_chosen, ~pl.col("negated")).with_columns(WORDS)
    alike = affirmed.group_by("pair", *WORDING).agg(alike=pl.col("document").n_unique())
    return (
        chosen.with_columns(
            WORDS,
            documents=(~pl.col("negated")).sum().over("pair"),
            contrary=pl.col("negated").sum().over("pair"),
        )
        .unique("pair", keep="first", maintain_order=True)
        .join(alike, on=["pair", *WORDING], maintain_order="left")
        .join(cases, on=WORDING, how="left", maintain_order="left")
        .select("pair", "subject", "object", *TALLIES)
    )


def explain(aim: Aim, tallies: pl.DataFrame, first_passages: Sequence[Evidence]) -> list[str]:
    siblings = count_siblings(aim, tallies["subject"].to_numpy(), tallies["object"].to_numpy())
    rows = tallies.select(TALLIES).iter_rows()
    reasons = []
    for row, passage, kin in zip(rows, first_passages, siblings.tolist(), strict=True):
        link, forward, documents, contrary, same, rate = row
        parts = [_how_told(Link(link), forward, same, passage)]
        if rate is not None:
            parts[0] += f", which goes with this relation in {rate:.0%} of known cases"
        if documents > same:
            parts.append(f"{documents} link them in all")
        if kin:
            parts.append(siblings_have_it(kin))
        if contrary:
            parts.append(counted(contrary, "document may deny it", "documents may deny it"))
        reasons.append("; ".join(parts) + ".")
    return reasons


def count_siblings(aim: Aim, subjects: Ints, objects: Ints) -> Ints:
    structure = aim.structure
    edges = structure.edges(aim.predicate)
    return among(structure.parents, edges, subjects, objects)[0].astype(np.int64)


def siblings_have_it(count: int) -> str:
    return counted(count, "sibling concept has it", "sibling concepts have it")


def _how_told(link: Link, forward: bool, documents: int, passage: Evidence) -> str:
    def marked(*roles: str) -> str:
        marks = [mark for mark in passage.highlights if mark.role in roles]
        return " ".join(passage.text[marks[0].start : marks[-1].end].split()) if marks else ""

    if link == Link.NAME:
        outer, inner = marked("subject", "object"), marked("object" if forward else "subject")
        one, several = (
            f"{has} “{outer}”, with “{inner}” in it" for has in ("has the name", "have a name like")
        )
    elif link == Link.TOPIC:
        one, several = "about one mentions the other", "about one mention the other"
    elif link == Link.LIST:
        one, several = "lists one under the other", "list one under the other"
    elif any(letter.isalpha() for letter in marked("link")):
        one, several = (f"{says} “{marked('link')}”" for says in ("says", "have wording like"))
    else:
        one, several = "has both in one sentence", "have both in sentences worded alike"
    return counted(documents, f"document {one}", f"documents {several}")


def counted(count: int, one: str, several: str) -> str:
    return f"1 {one}" if count == 1 else f"{count:,} {several}"
