"""From stated triples to the phrase graph."""

from collections.abc import Iterable
from functools import partial
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import polars as pl
import pyarrow as pa

from kbcore.cluster.regroup import Regrouped, count_parts, regroup
from kbcore.cluster.runner import IN_TURN, Runner
from kbcore.embedding.graph import BLANK, LONGEST_PHRASE, Edges, PhraseGraph, Triple
from kbcore.embedding.groups import Groups
from kbcore.embedding.phrases import Phrases
from kbcore.embedding.words import phrase_key
from kbcore.errors import InputError
from kbcore.extraction.facts import Facts

MOST_EDGES = 5_000_000  # the graph is trained in one process
EXAMPLES = 3  # documents kept for each edge
LEAST_CONFIDENCE = 0.5  # below this, a triple is unconfirmed or its attachment is a guess
LONGEST_CONCEPT = 12  # words; a longer argument is a clause, and no noun phrase
# These stand for something else in each sentence. In capitals they are names, as "US" is.
PRONOUNS = (
    "me you he him she it we us they them there who whom whose which what someone something "
    "somebody anyone anything myself yourself himself herself itself ourselves themselves"
)
PRONOUNS_IF_ALONE = "i her this that these those one"


def graph_of_facts(facts: Facts, runner: Runner = IN_TURN) -> PhraseGraph:
    """Each document that states a triple adds its weight, once, to that edge's count."""
    parts = count_parts(facts)
    with TemporaryDirectory(dir=facts.folder) as scratch:
        rows = regroup(runner, facts, _count, pl.col("edge"), parts, Path(scratch, "edges"))
        add_up = partial(_most_stated, rows, max(MOST_EDGES // parts, 1))
        counted = pl.concat(runner.map(add_up, rows.parts))
    if counted.is_empty():
        raise InputError(
            "No triples were found in the documents. Add some that are in full English sentences."
        )
    return _build(counted)


def _count(facts: Facts) -> pl.DataFrame:
    """A row for each spelling of a triple. The spellings of one edge share its number."""
    stated = stated_triples(facts).select(*Triple._fields, "document", "id", "weight").collect()
    keys = {
        slot: pl.Series(
            [phrase_key(text, is_concept=slot != "relation") for text in stated[slot]],
            dtype=pl.String,
        )
        for slot in Triple._fields
    }
    is_first = (
        pl.DataFrame({"document": stated["document"], **keys}).to_struct().is_first_distinct()
    )
    return (
        stated.with_columns(edge=pl.DataFrame(keys).hash_rows().reinterpret(signed=True))
        .filter(is_first)
        .group_by("edge", *Triple._fields, maintain_order=True)
        .agg(count=pl.sum("weight"), uses=pl.len().cast(pl.Int64), ids=pl.col("id").head(EXAMPLES))
    )


def _most_stated(rows: Regrouped, most: int, part: int) -> pl.DataFrame:
    spellings = (
        rows.scan(part)
        .group_by("edge", *Triple._fields, maintain_order=True)
        .agg(pl.sum("count", "uses"), pl.col("ids").explode().head(EXAMPLES))
        .collect()
    )
    kept = spellings.group_by("edge").agg(pl.sum("count")).top_k(most, by=["count", "edge"])
    return spellings.join(kept, on="edge", how="semi", maintain_order="left").drop("edge")


def stated_triples(facts: Facts) -> pl.LazyFrame:
    """Those that the graph takes, each with its document's `id` and `weight`."""
    documents = facts.scan("documents").filter(~pl.col("retracted"))
    phrases, arguments = pl.col(Triple._fields), pl.col("subject", "object")
    pronoun = f"^(?:(?:{_any_of(PRONOUNS)})(?: |$)|(?:{_any_of(PRONOUNS_IF_ALONE)})$)"
    return (
        facts.scan("triples")
        .filter(~pl.col("negated"), pl.col("confidence") >= LEAST_CONFIDENCE)
        .with_columns(phrases.str.replace_all(r"\s+", " ").str.strip_chars())
        .with_columns(arguments.str.replace(r"^(?i:an?|the) (\w)", "$1"))
        .filter(
            pl.col("subject").str.to_lowercase() != pl.col("object").str.to_lowercase(),
            pl.all_horizontal(
                phrases.str.len_chars().is_between(1, LONGEST_PHRASE) & (phrases != BLANK)
            ),
            pl.all_horizontal(~arguments.str.contains(pronoun)),
            pl.all_horizontal(arguments.str.count_matches(" ") < LONGEST_CONCEPT),
        )
        .join(documents.select("document", "id", "weight"), on="document", maintain_order="left")
    )


def _any_of(words: str) -> str:
    return "|".join([*words.split(), *words.title().split()])


def graph_of_triples(counted: Iterable[tuple[str, str, str, float]]) -> PhraseGraph:
    """From rows of subject, relation, object and count."""
    schema = pl.Schema(dict.fromkeys(Triple._fields, pl.String()) | {"count": pl.Float64()})
    rows = iter(counted)
    batches = iter(lambda: list(islice(rows, 100_000)), [])
    table = pl.concat(pl.DataFrame(batch, schema, orient="row") for batch in batches)
    return _build(table.with_columns(uses=1, ids=pl.lit([], pl.List(pl.String))))


def _build(stated: pl.DataFrame) -> PhraseGraph:
    """Besides its phrases and `count`, a row has its `uses` and the `ids` of some documents."""
    arguments = pl.concat(stated.select("uses", text=slot) for slot in ("subject", "object"))
    concepts, ends = _number(arguments, is_concept=True)
    relations, middles = _number(stated.select("uses", text="relation"), is_concept=False)
    stated = stated.with_columns(
        subject=ends[: len(stated)], relation=middles, object=ends[len(stated) :]
    )
    merged = (
        stated.group_by(Triple._fields)
        .agg(pl.sum("count"), pl.col("ids").explode().drop_nulls().head(EXAMPLES))
        .sort(Triple._fields)
    )
    triples = np.ascontiguousarray(merged.select(Triple._fields).to_numpy(), dtype=np.int32)
    examples = merged["ids"]
    ids = examples.to_arrow().flatten().cast(pa.large_string()).dictionary_encode()
    return PhraseGraph(
        concepts,
        relations,
        Edges.index(triples, merged["count"].to_numpy(), len(concepts), len(relations)),
        Groups.of_sizes(examples.list.len().to_numpy(), ids.indices.to_numpy()),
        ids.dictionary,
    )


def _number(used: pl.DataFrame, *, is_concept: bool) -> tuple[Phrases, pl.Series]:
    spellings = used.group_by("text").sum().sort("uses", "text", descending=True)
    keys = [phrase_key(text, is_concept=is_concept) for text in spellings["text"].to_list()]
    spellings = spellings.with_columns(key=pl.Series(keys))
    distinct = spellings.unique("key", keep="first").sort("key")
    phrases = Phrases.build(
        distinct["key"].to_list(), distinct["text"].to_list(), is_concept=is_concept
    )
    return phrases, used["text"].replace_strict(
        spellings["text"], spellings["key"].rank("dense") - 1
    )
