"""The passages shown with a suggestion, most convincing first."""

import re
from collections import defaultdict
from itertools import chain

import numpy as np
import polars as pl

from kbcore.arrays import Floats, Ints
from kbcore.cluster.runner import IN_TURN, Runner
from kbcore.completion.candidates import Candidates
from kbcore.completion.highlights import Mark, within
from kbcore.completion.results import Evidence, Highlight
from kbcore.extraction.facts import DOCUMENTS_PER_SHARD, SHARDS_PER_BATCH, Facts, Link
from kbcore.ontology.model import IS_A
from kbcore.text.tokens import BREAK

MOST_SUPPORTING, MOST_CONTRARY = 5, 2
SHORTEST_PASSAGE = 30
FARTHEST_DENIAL = 12  # words between the two
LONGEST_LINK = 60  # characters; marking more would mark nothing
WORDS = re.compile(r"\w(?:.*\w)?", re.DOTALL)  # without the punctuation at either end
PLACES = [
    f"{part}_{end}"
    for part in ("passage", "subject", "object", "between")
    for end in ("start", "end")
]


def choose_passages(candidates: Candidates, odds: Floats, pairs: Ints) -> pl.DataFrame:
    """The best of each document, by pair. One that denies the claim comes after the others."""
    length = pl.col("passage_end") - pl.col("passage_start")
    # The model knows what goes with the relation; a reader also wants it said in one place.
    clarity = (
        1.5 * (pl.col("link") == Link.SENTENCE)
        + 0.7 * pl.col("phrase").is_not_null()
        + pl.col("subject_strength")
        + pl.col("object_strength")
        - 0.7 * pl.col("hedged")
        - 4 * (length < SHORTEST_PASSAGE)
        - 4 * ((pl.col("link") == Link.NAME) & (pl.col("passage_start") == 0))  # a bare title
        - length / 400
    )
    return (
        candidates.passages.with_columns(merit=clarity + pl.Series(odds))
        .filter(np.isin(candidates.pair, pairs))
        .sort("pair", "negated", -pl.col("merit"), maintain_order=True)
        .unique(["pair", "negated", "document"], keep="first", maintain_order=True)
    )


def without_stray_denials(chosen: pl.DataFrame, predicate: str) -> pl.DataFrame:
    """ "If no cancer cells are found", on a page about melanoma, denies nothing of the two."""
    link = pl.col("link")
    close = (link == Link.SENTENCE) & (pl.col("distance") <= FARTHEST_DENIAL)
    of_the_topic = link.is_in([Link.TOPIC, Link.LIST]) & (predicate != IS_A)
    doubtful = pl.any_horizontal("hedged", "subject_modifier", "object_modifier")
    return chosen.filter(~pl.col("negated") | ((close | of_the_topic) & ~doubtful))


def shown_passages(chosen: pl.DataFrame) -> pl.DataFrame:
    most = pl.when("negated").then(MOST_CONTRARY).otherwise(MOST_SUPPORTING)
    shown = chosen.filter(pl.int_range(pl.len()).over("pair", "negated") < most)
    return shown.select("pair", "document", "negated", "hedged", *PLACES)


def quote_passages(
    facts: Facts, passages: pl.DataFrame, runner: Runner = IN_TURN
) -> dict[int, tuple[Evidence, ...]]:
    """Only the shards that hold the passages are read, and a few at a time."""
    shown = shown_passages(passages).with_row_index("row")
    index = {number: index for index, number in enumerate(facts.numbers)}
    shard = pl.col("document") // DOCUMENTS_PER_SHARD
    batches = (
        (facts.only([index[n] for n in rows.select(shard.unique()).to_series()]), rows)
        for _, rows in shown.group_by((shard // SHARDS_PER_BATCH).alias("batch"))
    )
    quotes = dict(chain.from_iterable(runner.map(_quote_batch, batches)))
    evidence = defaultdict(list)
    for row, pair in enumerate(shown["pair"].to_list()):
        evidence[pair].append(quotes[row])
    return {pair: tuple(quoted) for pair, quoted in evidence.items()}


def _quote_batch(batch: tuple[Facts, pl.DataFrame]) -> list[tuple[int, Evidence]]:
    facts, shown = batch
    documents = facts.scan("documents").filter(
        pl.col("document").is_in(shown["document"].implode())
    )
    sources = {
        number: (id_, title, url, title + BREAK + text)
        for number, id_, title, url, text in documents.select(
            "document", "id", "title", "url", "text"
        )
        .collect()
        .iter_rows()
    }
    quotes = []
    for row, _, document, negated, hedged, start, end, *marks in shown.iter_rows():
        id_, title, url, whole = sources[document]
        body = len(title) + len(BREAK)
        marked: list[Mark] = [(marks[0], marks[1], "subject"), (marks[2], marks[3], "object")]
        if marks[5] - marks[4] <= LONGEST_LINK and (words := WORDS.search(whole, *marks[4:6])):
            marked.append((words.start(), words.end(), "link"))
        evidence = Evidence(
            document=id_,
            title=title,
            url=url,
            text=whole[start:end],
            start=start - body if start >= body else None,
            highlights=_trimmed(within(marked, start, end), whole[start:end]),
            title_highlights=within(marked[:2], 0, len(title)) if start >= body else (),
            negated=negated,
            hedged=hedged,
        )
        quotes.append((row, evidence))
    return quotes


def _trimmed(marks: tuple[Highlight, ...], text: str) -> tuple[Highlight, ...]:
    """What is left of a name around another starts or ends with a space."""
    if not any(text[a] == " " or text[b - 1] == " " for a, b, _ in marks):
        return marks
    cut = (Highlight(a + (text[a] == " "), b - (text[b - 1] == " "), role) for a, b, role in marks)
    return tuple(mark for mark in cut if mark.start < mark.end)
