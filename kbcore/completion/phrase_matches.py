"""How well each passage matches a relation's example phrases."""

import re
from collections.abc import Sequence
from functools import lru_cache

import numpy as np
import polars as pl

from kbcore.arrays import Floats
from kbcore.corpus.model import Document
from kbcore.errors import InputError
from kbcore.extraction.facts import Link
from kbcore.extraction.wording import Wording
from kbcore.text.parse import parse
from kbcore.text.tokens import tokenise

WHOLE, PART, ACROSS_A_MENTION, WRONG_WAY = 1.0, 0.6, 0.25, 0.6
LONGEST = 300  # characters of a typed phrase that are read
OPENERS = r"^(?:(?:be|have|which|that|who|-|,|\() )*"
LIGHT_WORDS = {"be", "have", "of", "in", "to", "with", "for", "and", "or", "on", "by", ","}


def match_phrases(passages: pl.DataFrame, phrases: Sequence[str], *, one_kind: bool) -> Floats:
    """In 0..1. Between two kinds of concept, the kinds tell the direction if a phrase doesn't."""
    between = (
        pl.when((pl.col("link") == Link.TOPIC) & (pl.col("between") == ""))
        .then("before")  # an item of a list, which its lead introduces
        .otherwise("between")
    )
    readings = [
        (between, pl.col("forward")),
        (pl.col("phrase").fill_null(""), pl.col("forward") != pl.col("phrase_reversed")),
    ]
    wrong_way = 0.0 if one_kind else WRONG_WAY
    matches = [
        _match(pl.col("text"), wording)
        * pl.when(pl.col("along") == active).then(1.0).otherwise(wrong_way)
        for phrase in phrases
        for wording, active in _voices(phrase)
    ]
    best = np.zeros(len(passages))
    for text, along in readings if matches else ():
        read = passages.select(text=text, along=along.fill_null(False))
        distinct = read.unique().with_columns(match=pl.max_horizontal(matches))
        found = read.join(distinct, on=read.columns, how="left", maintain_order="left")
        best = np.maximum(best, found["match"].to_numpy())
    return best


@lru_cache
def _voices(phrase: str) -> list[tuple[str, bool]]:
    """Its lemmas, and those of its other voice, which reads from object to subject."""
    # "X causes Y" and "X-induced Y" are natural ways to type a phrase.
    bare = re.sub(r"^\s*(?:[A-Z]\b|_+)?[\s-]*|\s*(?:\b[A-Z]|_+)?\s*$", "", phrase[:LONGEST])
    parsed = parse(tokenise([Document("", "", f"Smoking {bare} cancer")]))
    ends = np.array([0, len(parsed.tag) - 1])
    wording = Wording(parsed, ends, ends + 1).first_words(ends[:1] + 1, ends[1:], len(phrase))
    lemmas = re.sub(OPENERS, "", wording[0].as_py())
    if not lemmas:
        raise InputError(
            f"The phrase “{phrase}” has no linking word. "
            "Give what stands between the two concepts, such as “causes” or “is part of”."
        )
    other = lemmas.removesuffix(" by") if lemmas.endswith(" by") else f"{lemmas} by"
    return [(lemmas, True), (other, False)]


def _match(text: pl.Expr, wording: str) -> pl.Expr:
    # Triples keep the participle of a passive: "be caused by".
    stem = " ".join(rf"{re.escape(word)}(?:e?d)?" for word in wording.split())
    whole = pl.when(text.str.contains(rf"{OPENERS}{stem}(?: :)?$")).then(WHOLE)
    if LIGHT_WORDS.issuperset(wording.split()):
        return whole.otherwise(0.0)
    return (
        whole.when(text.str.contains(rf"\b{stem} by\b") | ~text.str.contains(rf"\b{stem}\b"))
        .then(0.0)
        .when(text.str.contains(r"\b_\b"))
        .then(ACROSS_A_MENTION)
        .otherwise(PART)
    )
