"""A shard's triples or mentions as JSON Lines, so that workers share the encoding too."""

import io
from typing import NamedTuple

import polars as pl

from kbcore.annotation.annotator import Annotator
from kbcore.extraction.located import locate_mentions
from kbcore.extraction.mining import mine_triples
from kbcore.extraction.shards import Shard


class Lines(NamedTuple):
    encoded: bytes
    rows: int
    failed_sentences: int = 0


def triple_lines(annotator: Annotator | None, documents: Shard) -> Lines:
    table, failed_sentences = mine_triples(annotator, documents)
    return Lines(_encoded(table), len(table), failed_sentences)


def mention_lines(annotator: Annotator, documents: Shard, *, nested: bool) -> Lines:
    table = locate_mentions(annotator, documents, nested=nested)
    return Lines(_encoded(table), len(table))


def _encoded(table: pl.DataFrame) -> bytes:
    table.write_ndjson(written := io.BytesIO())
    return written.getvalue()
