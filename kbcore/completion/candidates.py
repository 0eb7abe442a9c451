"""The rows of the matrix: pairs of concepts that the text links, and the passages that do."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl
from scipy.sparse import csr_array

from kbcore.arrays import Flags, Ints
from kbcore.completion.kinds import Kinds
from kbcore.completion.sparse import cells
from kbcore.completion.text import MinedText
from kbcore.extraction.facts import Facts, Link

BY_ROLE = ("", "_strength", "_stand_in", "_modifier", "_start", "_end")
PAIR_KEY = pl.col("subject").cast(pl.Int64) * 2**32 + pl.col("object")
SAME_SENTENCE = ("subject", "object", "document", "passage_end")
STANDING = ("in_heading", "mentions", "first", "last", "share", "rivals")


@dataclass(frozen=True)
class Candidates:
    subject: Ints
    object: Ints
    # A row per fact and direction, in order of `pair`; `forward` if the subject comes first.
    passages: pl.DataFrame

    @classmethod
    def of(cls, passages: pl.DataFrame) -> "Candidates":
        return cls.in_order(passages.sort(PAIR_KEY, "document", maintain_order=True))

    @classmethod
    def in_order(cls, passages: pl.DataFrame) -> "Candidates":
        passages = passages.with_columns(pair=PAIR_KEY.rle_id().cast(pl.Int32))
        pairs = passages.select("subject", "object").filter(passages["pair"].diff().ne_missing(0))
        return cls(pairs["subject"].to_numpy(), pairs["object"].to_numpy(), passages)

    def __len__(self) -> int:
        return len(self.subject)

    @cached_property
    def pair(self) -> Ints:
        """The pair of each passage."""
        return self.passages["pair"].to_numpy()

    @property
    def starts_document(self) -> Flags:
        """Whether each passage is the first that its document has of its pair."""
        document = self.passages["document"].to_numpy()
        return (np.diff(self.pair, prepend=-1) != 0) | (np.diff(document, prepend=-1) != 0)

    def at(self, matrix: csr_array) -> np.ndarray:
        return cells(matrix, self.subject, self.object)


def find_passages(text: MinedText, kinds: Kinds, batch: Facts) -> pl.DataFrame:
    """The facts that join concepts of these kinds, with each end's standing in the document."""
    text = text.within(batch)

    def directed(subject: str, object_: str) -> pl.DataFrame:
        facts = text.facts_where(
            is_member(kinds.subjects, subject), is_member(kinds.objects, object_)
        )
        roles = {subject: "subject", object_: "object"}
        facts = facts.rename({old + s: new + s for old, new in roles.items() for s in BY_ROLE})
        subjects, objects = facts["subject"].to_numpy(), facts["object"].to_numpy()
        kept = kinds.allow(subjects, objects) & (cells(text.namesakes, subjects, objects) == 0)
        return facts.filter(kept).with_columns(forward=subject == "first")

    passages = pl.concat([directed("first", "second"), directed("second", "first")], how="diagonal")
    link, negated = pl.col("link"), pl.col("negated")
    # A sentence that denies the link may join the two again, through its document's title.
    denied = (negated & (link == Link.SENTENCE)).any().over(SAME_SENTENCE)
    passages = passages.with_columns(negated | (denied & (link != Link.SENTENCE))).filter(
        (link != Link.NAME) | ~(pl.col("subject_stand_in") | pl.col("object_stand_in"))
    )
    position = pl.col("start") / (pl.col("start").max().over("document") + 1)
    mentions = text.mentions().with_columns(position=position)
    for role, members in (("subject", kinds.subjects), ("object", kinds.objects)):
        standing = _standing(mentions.filter(is_member(members, "concept")))
        names = {name: f"{role}_{name}" for name in STANDING}
        passages = passages.join(
            standing.rename(names | {"concept": role}),
            on=["document", role],
            how="left",
            maintain_order="left",
        )
        # A concept that is only ever named inside another has no standing of its own.
        passages = passages.with_columns(pl.col(*names.values()).fill_null(0))
    return passages


def _standing(mentions: pl.DataFrame) -> pl.DataFrame:
    """Of each concept in each document, among the concepts of its kind."""
    count = pl.col("mentions")
    return (
        mentions.group_by("document", "concept")
        .agg(
            pl.col("in_heading").any(),
            mentions=pl.len(),
            first=pl.col("position").min(),
            last=pl.col("position").max(),
        )
        .with_columns(
            count.log(),
            share=count / count.max().over("document"),
            rivals=pl.len().over("document").log(),
        )
        .cast(dict.fromkeys(STANDING, pl.Float32))
    )


def is_member(members: Flags, column: str) -> pl.Expr:
    return pl.lit(pl.Series(members)).gather(pl.col(column))
