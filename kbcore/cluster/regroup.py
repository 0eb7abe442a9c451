"""Rows from all over the corpus, brought together by a key into parts that each fit in memory."""

import shutil
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import polars as pl

from kbcore.cluster.runner import Runner
from kbcore.extraction.facts import Facts
from kbcore.files.durable import whole_file

FACTS_PER_PART = 1_000_000
ROWS_PER_GROUP = 20_000  # a part skips the groups of a file that have none of its rows


@dataclass(frozen=True)
class Regrouped:
    folder: Path
    parts: range

    def scan(self, part: int) -> pl.LazyFrame:
        """In the order of the corpus."""
        batches = sorted((self.folder / "batches").glob("*.parquet"))
        if not (self.folder / "shuffled").exists():
            rows = pl.scan_parquet(batches, glob=False).filter(part=part)
            return rows.drop("part", "place")
        empty = pl.scan_parquet(batches[0], glob=False).drop("part").clear()
        files = (self.folder / "shuffled" / f"part={part}").glob("*.parquet")
        # Spark has no unsigned numbers, and keeps no order.
        found = (pl.scan_parquet(f, glob=False).cast(empty.collect_schema()) for f in files)
        return pl.concat([empty, *found]).sort("place").drop("place")


def count_parts(facts: Facts) -> int:
    """It depends on the corpus alone, so that a result never depends on the cluster."""
    counts = facts.counts()
    return max(counts["facts"], counts["triples"]) // FACTS_PER_PART + 1


def regroup(
    runner: Runner,
    facts: Facts,
    rows: Callable[[Facts], pl.DataFrame],
    key: pl.Expr,
    parts: int,
    folder: Path,
) -> Regrouped:
    """`rows` reads a batch of shards. A row's part is its key, a number, modulo the parts."""
    done = folder / "done"
    if not done.exists():
        shutil.rmtree(folder, ignore_errors=True)
        (folder / "batches").mkdir(parents=True)
        write = partial(_write_batch, rows, (key % parts).cast(pl.Int32), folder / "batches")
        list(runner.map(write, facts.batches()))
        if runner.spark and parts > 1:
            runner.spark.shuffle(folder / "batches", folder / "shuffled")
        done.touch()
    return Regrouped(folder, range(parts))


def _write_batch(
    rows: Callable[[Facts], pl.DataFrame], part: pl.Expr, folder: Path, batch: Facts
) -> None:
    first = batch.numbers[0]
    table = rows(batch).with_columns(part=part, place=pl.int_range(pl.len()) + (first << 32))
    with whole_file(folder / f"{first:09}.parquet") as draft:
        table.sort("part", "place").write_parquet(
            draft, compression="lz4", row_group_size=ROWS_PER_GROUP
        )
