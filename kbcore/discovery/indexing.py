"""Copying the mined corpus, a shard at a time, into the SQLite file that pages read.

When documents have only been added, an earlier corpus's file is copied and extended.
"""

import shutil
import sqlite3
import zlib
from collections.abc import Iterator
from contextlib import closing, suppress
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple

import msgspec
import polars as pl

from kbcore.discovery.corpus import index_path, open_index
from kbcore.extraction.facts import DOCUMENTS_PER_SHARD, Facts, Table
from kbcore.files.durable import whole_file
from kbcore.files.seal import checksum
from kbcore.files.sqlite import insert_rows
from kbcore.text.tokens import BREAK

SEAL_FILE = "corpus.seal"
SETTINGS = "PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; PRAGMA cache_size = -64000;"
# A passage is a sentence. Its start counts into the text; the offsets of the rest, into it.
SCHEMA = """
    CREATE TABLE documents (document INTEGER PRIMARY KEY, id, title, url, year, retracted, body);
    CREATE TABLE passages (passage INTEGER PRIMARY KEY, document, start, text);
    CREATE TABLE mentions (concept, passage, first, last, tier);
    CREATE TABLE triples (
        passage, subject, relation, object, phrase, subject_concept, object_concept, confidence,
        negated, hedged, subject_start, subject_end, object_start, object_end, link_start, link_end
    );
    CREATE TABLE discussed (concept PRIMARY KEY, passages);
    CREATE VIRTUAL TABLE words USING fts5(
        text, content = passages, content_rowid = passage,
        tokenize = 'porter unicode61 remove_diacritics 2'
    );
"""
INDEXES = """
    CREATE INDEX by_id ON documents (id);
    CREATE INDEX by_document ON passages (document, start);
    CREATE INDEX by_passage ON mentions (passage);
    CREATE INDEX by_concept ON mentions (concept, tier, passage);
    CREATE INDEX most_first ON discussed (passages DESC, concept);
    CREATE INDEX by_subject ON triples (subject_concept) WHERE subject_concept IS NOT NULL;
    CREATE INDEX by_object ON triples (object_concept) WHERE object_concept IS NOT NULL;
"""
# These take in, or take out, all the rows from the start of some shard.
COUNT = """
    INSERT INTO discussed
        SELECT concept, {sign}count(DISTINCT passage) FROM mentions NOT INDEXED
        WHERE rowid >= :mention GROUP BY concept
        ON CONFLICT (concept) DO UPDATE SET passages = passages + excluded.passages
"""
TAKE_IN = [
    COUNT.format(sign="+"),
    "INSERT INTO words (rowid, text) SELECT passage, text FROM passages WHERE passage >= :number",
]
TAKE_OUT = [
    COUNT.format(sign="-"),
    "DELETE FROM discussed WHERE passages = 0",
    """INSERT INTO words (words, rowid, text)
        SELECT 'delete', passage, text FROM passages WHERE passage >= :number""",
    "DELETE FROM documents WHERE document >= :number",
    "DELETE FROM passages WHERE passage >= :number",
    "DELETE FROM mentions WHERE rowid >= :mention",
    "DELETE FROM triples WHERE rowid >= :triple",
]
DOCUMENT = ("id", "title", "url", "year", "retracted", "text")


class _Start(NamedTuple):
    """Where a shard's rows begin."""

    number: int  # of its first document and its first passage
    mention: int
    triple: int


class _Seal(NamedTuple):
    shards: tuple[str, ...]
    starts: list[_Start]  # one for each shard, and one for the next
    checksum: int  # of those and of the file


def index_corpus(facts: Facts) -> None:
    """Does nothing if these shards have their index already, and it is undamaged."""
    path = index_path(facts)
    if (seal := _seal_of(path)) and _is_whole(path, seal):
        return
    with whole_file(path) as draft:
        starts = _copy_earlier(facts, draft)
        with closing(sqlite3.connect(draft)) as database:
            database.executescript(SETTINGS)
            if starts:
                _run(database, TAKE_OUT, starts[-1])
                starts = _extend(database, facts, starts)
            else:
                database.executescript(SCHEMA)
                starts = _extend(database, facts, [_Start(0, 1, 1)])
                database.executescript(INDEXES)
            database.commit()
        seal = _sealed(draft, facts.shards, starts)
    with whole_file(path.with_name(SEAL_FILE)) as draft:
        draft.write_bytes(msgspec.json.encode(seal))


def _extend(database: sqlite3.Connection, facts: Facts, kept: list[_Start]) -> list[_Start]:
    starts = list(kept)
    for shard in facts.shards[len(kept) - 1 :]:
        number, mention, triple = starts[-1]
        tables = _tables(Facts(facts.folder, (shard,)), number)
        for table, rows in tables.items():
            values = rows.cast({pl.Boolean: pl.Int8}).iter_rows()  # sqlite3 adapts bools slowly
            insert_rows(database, table, values)
        mention, triple = mention + len(tables["mentions"]), triple + len(tables["triples"])
        starts.append(_Start(number + DOCUMENTS_PER_SHARD, mention, triple))
    _run(database, TAKE_IN, kept[-1])
    return starts


def _run(database: sqlite3.Connection, statements: list[str], start: _Start) -> None:
    for statement in statements:
        database.execute(statement, start._asdict())


def _copy_earlier(facts: Facts, draft: Path) -> list[_Start]:
    """Of the shards that the copy has in common with these, and of the next. Empty if none fits."""
    for shared, path, seal in sorted(_earlier(facts), reverse=True):
        if _is_whole(path, seal) and _loses_no_document(path, facts, shared):
            shutil.copyfile(path, draft)
            return seal.starts[: shared + 1]
    return []


def _earlier(facts: Facts) -> Iterator[tuple[int, Path, _Seal]]:
    """Indexes that begin with the same shards, and how many those are."""
    for path in facts.folder.glob(f"*/{index_path(facts).name}"):
        if seal := _seal_of(path):
            pairs = zip(seal.shards, facts.shards, strict=False)
            shared = len(list(takewhile(lambda pair: pair[0] == pair[1], pairs)))
            if 2 * shared >= len(seal.shards):  # taking more out is slower than starting afresh
                yield shared, path, seal


def _loses_no_document(path: Path, facts: Facts, shared: int) -> bool:
    """SQLite leaves traces of deleted rows, so all that are taken out must be put back."""
    query = "SELECT id, title, url, year, retracted, body FROM documents WHERE document >= ?"
    with closing(open_index(path)) as database:
        leaving = set(database.execute(query, [shared * DOCUMENTS_PER_SHARD]))
    for shard in facts.shards[shared:]:
        if leaving:
            arriving = Facts(facts.folder, (shard,)).scan("documents").select(DOCUMENT)
            leaving.difference_update(arriving.collect().iter_rows())
    return not leaving


def _seal_of(path: Path) -> _Seal | None:
    with suppress(FileNotFoundError, msgspec.DecodeError, UnicodeDecodeError):
        seal = msgspec.json.decode(path.with_name(SEAL_FILE).read_bytes(), type=_Seal)
        return seal if path.exists() else None
    return None


def _is_whole(path: Path, seal: _Seal) -> bool:
    return seal == _sealed(path, seal.shards, seal.starts)


def _sealed(path: Path, shards: tuple[str, ...], starts: list[_Start]) -> _Seal:
    return _Seal(shards, starts, checksum(path, zlib.crc32(msgspec.json.encode([shards, starts]))))


def _tables(shard: Facts, first_number: int) -> dict[str, pl.DataFrame]:
    def read(table: Table) -> pl.DataFrame:
        return shard.scan(table).with_columns(pl.col("document") + first_number).collect()

    documents = read("documents")
    passages = read("passages").with_columns(passage=pl.int_range(pl.len()) + first_number)
    wholes = dict(
        documents.select("document", pl.col("title") + BREAK + pl.col("text")).iter_rows()
    )
    places = passages.select("document", "start", "end").iter_rows()
    texts = pl.Series(
        [wholes[document][start:end] for document, start, end in places], dtype=pl.String
    )
    bodies = documents.select("document", body=pl.col("title").str.len_chars() + len(BREAK))
    in_text = pl.col("start") - pl.col("body").cast(pl.Int64)

    def placed(rows: pl.DataFrame, start: str) -> pl.DataFrame:
        origins = passages.select("document", "passage", origin="start")
        return rows.sort("document", start, maintain_order=True).join_asof(
            origins, left_on=start, right_on="origin", by="document", check_sortedness=False
        )

    # Each document's first sentence with the concept, those about it first; the rest; titles.
    passage = pl.col("passage")
    titles = passages.join(bodies, on="document").filter(in_text < 0)["passage"]
    in_title = passage.is_in(titles.implode())
    earliest = pl.when(~in_title).then(passage).min().over("document", "concept")
    elsewhere = ~in_title.any().over("document", "concept")
    tier = pl.when(in_title).then(3).when(passage > earliest).then(2).otherwise(elsewhere)
    offsets = [
        f"{part}_{end}" for part in ("subject", "object", "link") for end in ("start", "end")
    ]
    return {
        "documents": documents.select("document", *DOCUMENT),
        "passages": passages.join(bodies, on="document", maintain_order="left").select(
            "passage", "document", pl.when(in_text >= 0).then(in_text), texts
        ),
        "mentions": placed(read("mentions").filter(~pl.col("stand_in")), "start").select(
            "concept", "passage", pl.col("start", "end") - pl.col("origin"), tier
        ),
        "triples": placed(read("triples"), "object_start").select(
            *("passage", "subject", "relation", "object", "phrase"),
            *("subject_concept", "object_concept", "confidence", "negated", "hedged"),
            pl.col(offsets) - pl.col("origin"),
        ),
    }
