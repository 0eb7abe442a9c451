"""An index that was grown from an earlier one is as good as a fresh one."""

import random
import shutil
import sqlite3
from contextlib import closing
from dataclasses import replace

import pytest

from kbcore import pipeline, sample
from kbcore.corpus.model import Document
from kbcore.corpus.read import read_corpus
from kbcore.discovery import indexing
from kbcore.discovery.corpus import MinedCorpus, index_path, is_indexed
from kbcore.extraction import shards
from kbcore.ontology.read import read_ontology
from kbcore.settings import Backends, RunSettings

ONTOLOGY = read_ontology(sample.ONTOLOGY)
DOCUMENTS = list(read_corpus(sample.CORPUS))[:30]
PRIVATE = Document("private", "", "Trachoma causes zyzzyvoid glare.")


@pytest.fixture
def index(tmp_path, monkeypatch):
    """Mines and indexes documents, and says which shards were copied into the index."""
    monkeypatch.setattr(shards, "SHARD_CHARACTERS", sum(len(d.text) for d in DOCUMENTS) // 8)
    tables, copied = indexing._tables, []

    def noting(shard, number):
        copied.extend(shard.shards)
        return tables(shard, number)

    def index(documents):
        facts = pipeline.mine(
            ONTOLOGY,
            documents,
            folder=tmp_path,
            settings=RunSettings(),
            backends=Backends(workers=1),
        )
        copied.clear()
        indexing.index_corpus(facts)
        return facts, tuple(copied)

    monkeypatch.setattr(indexing, "_tables", noting)
    return index


def shown(facts):
    with closing(sqlite3.connect(":memory:")) as copy:
        with closing(sqlite3.connect(index_path(facts))) as database:
            database.backup(copy)
        copy.execute("INSERT INTO words (words, rank) VALUES ('integrity-check', 1)")
        rows = [
            copy.execute(f"SELECT rowid, * FROM {table} ORDER BY rowid").fetchall()
            for table in ("documents", "passages", "mentions", "triples")
        ]
        ranks = copy.execute("SELECT rowid, rank FROM words WHERE words MATCH 'eye'").fetchall()
    with MinedCorpus(facts) as corpus:
        discussed = corpus.most_discussed(1000)
        pages = [(corpus.mentions(concept), corpus.statements(concept)) for concept in discussed]
        found = [corpus.search(words) for words in ("eye", "causes pain", '"of the"')]
        return rows, ranks, list(discussed.items()), pages, found, list(corpus.triples())


def afresh(facts):
    for derived in facts.folder.glob("derived-*"):
        shutil.rmtree(derived)
    indexing.index_corpus(facts)
    return shown(facts)


def test_only_new_shards_are_copied_in_and_pages_show_the_same(index):
    before, _ = index(DOCUMENTS[:15])
    replaced = 0
    for count in (*sorted(random.Random(0).sample(range(16, 30), 5)), 30):
        facts, copied = index(DOCUMENTS[:count])
        assert copied == tuple(shard for shard in facts.shards if shard not in before.shards)
        replaced += before.shards[-1] not in facts.shards
        facts.prune()
        before = facts
    assert replaced
    assert shown(facts) == afresh(facts)
    assert index(DOCUMENTS)[1] == ()


def test_a_document_put_among_the_last_ones_takes_its_place(index):
    index(DOCUMENTS)
    facts, copied = index([*DOCUMENTS[:-6], PRIVATE, *DOCUMENTS[-6:]])
    assert len(copied) < len(facts.shards)
    assert shown(facts) == afresh(facts)


@pytest.mark.parametrize("instead", [[], [replace(PRIVATE, text="Trachoma causes glare.")]])
def test_text_that_has_gone_is_in_no_byte_of_the_index(index, instead):
    before, _ = index([*DOCUMENTS, PRIVATE])
    assert b"zzyvoid" in index_path(before).read_bytes()
    facts, copied = index([*DOCUMENTS, *instead])
    assert copied == facts.shards
    assert b"zzyvoid" not in index_path(facts).read_bytes()


@pytest.mark.parametrize("name", ["corpus.sqlite", indexing.SEAL_FILE])
@pytest.mark.parametrize("count", [20, 22])
def test_a_damaged_index_is_neither_kept_nor_grown(index, name, count):
    damaged = index(DOCUMENTS[:20])[0].derived / name
    damaged.write_bytes(damaged.read_bytes().replace(b"e", b"a"))
    facts, copied = index(DOCUMENTS[:count])
    assert copied == facts.shards
    assert shown(facts) == afresh(facts)


def test_an_index_that_was_cut_short_counts_as_missing(index):
    facts, _ = index(DOCUMENTS[:20])
    assert is_indexed(facts)
    path = index_path(facts)
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    assert not is_indexed(facts)
    path.unlink()
    assert not is_indexed(facts)
    assert not path.exists()
