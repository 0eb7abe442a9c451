"""The mined corpus on disk: a folder per shard, with a Parquet file per table."""

import hashlib
import json
import shutil
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import IntEnum
from pathlib import Path
from typing import TYPE_CHECKING, Literal

if TYPE_CHECKING:
    import polars as pl

Table = Literal["documents", "passages", "mentions", "noun phrases", "triples", "facts"]
COUNTS_FILE = "counts.json"
DOCUMENTS_PER_SHARD = 2**32  # at most
SHARDS_PER_BATCH = 8
SETTLING_STEPS = 8  # each time that the corpus doubles


class Link(IntEnum):
    """How a passage brings a fact's two concepts together."""

    SENTENCE = 0
    NEIGHBOURS = 1  # side by side in a list, or in apposition
    TOPIC = 2  # the title names the first
    LIST = 3  # the first introduces a list that holds the second
    NAME = 4  # the second is named inside the first: "apex of the lung"


@dataclass(frozen=True)
class Facts:
    folder: Path
    shards: tuple[str, ...]
    places: tuple[int, ...] = ()  # of these shards in the corpus, if they are only some of it

    @property
    def numbers(self) -> Sequence[int]:
        return self.places or range(len(self.shards))

    def only(self, indices: Sequence[int]) -> "Facts":
        """Some of the shards, whose documents keep their numbers."""
        shards = tuple(self.shards[i] for i in indices)
        return Facts(self.folder, shards, tuple(self.numbers[i] for i in indices))

    def batches(self) -> Iterator["Facts"]:
        every = range(len(self.shards))
        return (self.only(every[i : i + SHARDS_PER_BATCH]) for i in every[::SHARDS_PER_BATCH])

    def sample(self, most: int) -> "Facts":
        """Shards from all over the corpus."""
        count = len(self.shards)
        return self.only([i * count // most for i in range(most)]) if count > most else self

    @property
    def settled(self) -> "Facts":
        """The first shards, about nine in ten or more, which adding a few documents leaves alone.

        They depend on the corpus and not on its history, so equal inputs give equal results.
        """
        full = len(self.shards) - 1  # the last grows
        if full < 2 * SETTLING_STEPS:
            return self
        step = 1 << (full // SETTLING_STEPS).bit_length() - 1
        return Facts(self.folder, self.shards[: full - full % step])

    def after(self, first: "Facts") -> "Facts":
        return self.only(range(len(first.shards), len(self.shards)))

    def scan(self, table: Table) -> "pl.LazyFrame":
        """All shards as one table, in which `document` numbers the documents of the corpus."""
        import polars as pl  # here, so that a web process can find a run's files without it

        return pl.concat(
            pl.scan_parquet(self.folder / shard / f"{table}.parquet", glob=False).with_columns(
                pl.col("document").cast(pl.Int64) + number * DOCUMENTS_PER_SHARD
            )
            for number, shard in zip(self.numbers, self.shards, strict=True)
        )

    def counts(self) -> dict[str, int]:
        total: Counter[str] = Counter()
        for shard in self.shards:
            total.update(json.loads((self.folder / shard / COUNTS_FILE).read_text()))
        return dict(total)

    @property
    def derived(self) -> Path:
        """A folder for what is worked out from these shards and can be worked out again."""
        return (
            self.folder / f"derived-{hashlib.sha256(repr(self.shards).encode()).hexdigest()[:32]}"
        )

    def prune(self) -> None:
        """Delete the shards of other runs, and the text in them."""
        kept = {*self.shards, self.derived.name, self.settled.derived.name}
        for path in self.folder.glob("*/"):
            if path.name not in kept:
                shutil.rmtree(path)
