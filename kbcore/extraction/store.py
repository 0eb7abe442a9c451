"""Writing mined shards, each named for all that went into it so that it is mined only once."""

import hashlib
import json
import shutil
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import msgspec

from kbcore.annotation.annotator import Annotator
from kbcore.extraction.facts import COUNTS_FILE
from kbcore.extraction.mining import mine_tables
from kbcore.extraction.shards import Shard
from kbcore.files.durable import put_in_place
from kbcore.files.seal import is_whole, seal

VERSION = version("ontograft")


class NamedShard(NamedTuple):
    name: str
    documents: Shard


def name_shard(annotator: Annotator, documents: Shard) -> NamedShard:
    inputs = msgspec.msgpack.encode((VERSION, annotator.fingerprint, documents))
    return NamedShard(hashlib.sha256(inputs).hexdigest()[:32], documents)


def store_shard(annotator: Annotator, folder: Path, shard: NamedShard) -> int:
    """Returns the number of its documents."""
    tables, failed_sentences = mine_tables(annotator, shard.documents)
    counts = {table: len(rows) for table, rows in tables.items()}
    with TemporaryDirectory(dir=folder) as scratch:
        draft = Path(scratch, shard.name)
        draft.mkdir()
        for table, rows in tables.items():
            rows.write_parquet(draft / f"{table}.parquet", compression="lz4", statistics=False)
        counts_text = json.dumps(counts | {"unreadable sentences": failed_sentences})
        (draft / COUNTS_FILE).write_text(counts_text)
        seal(draft)
        _keep(draft, folder / shard.name)
    return len(shard.documents)


def _keep(draft: Path, shard: Path) -> None:
    if not is_whole(shard):  # another process may have mined the same documents meanwhile
        shutil.rmtree(shard, ignore_errors=True)
        put_in_place(draft, shard)
