"""Cutting a corpus into shards."""

from collections.abc import Iterable, Iterator
from hashlib import blake2b

from kbcore.corpus.model import Document

SHARD_CHARACTERS = 1_000_000  # on average
SHORTEST, LONGEST = 0.75, 1.5  # times that

Shard = list[Document]


def split(documents: Iterable[Document]) -> Iterator[Shard]:
    """Ids decide where shards end, so those after a changed document soon end as they did."""
    shard: Shard = []
    filled = 0.0
    for document in documents:
        shard.append(document)
        share = (len(document.title) + len(document.text)) / SHARD_CHARACTERS
        filled += share
        if filled >= LONGEST or (filled >= SHORTEST and _lot(document) < share / (1 - SHORTEST)):
            yield shard
            shard, filled = [], 0.0
    if shard:
        yield shard


def _lot(document: Document) -> float:
    return int.from_bytes(blake2b(document.id.encode(), digest_size=4).digest()) / 2**32
