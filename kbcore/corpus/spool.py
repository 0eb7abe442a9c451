"""Documents parked on disk, for when a later record can change an earlier one."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO

import msgspec

from kbcore.corpus.model import Document

LENGTH_BYTES = 8


class Spool:
    """Put everything first, and then get."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file

    def put(self, document: Document) -> int:
        position, packed = self._file.tell(), msgspec.msgpack.encode(document)
        self._file.write(len(packed).to_bytes(LENGTH_BYTES) + packed)
        return position

    def get(self, position: int) -> Document:
        self._file.seek(position)
        length = int.from_bytes(self._file.read(LENGTH_BYTES))
        return msgspec.msgpack.decode(self._file.read(length), type=Document)


@contextmanager
def open_spool() -> Iterator[Spool]:
    with tempfile.TemporaryFile(buffering=1 << 16) as file:
        yield Spool(file)
