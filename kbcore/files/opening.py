"""A user's file as bytes or as text, whether or not it is gzipped, and in any usual encoding."""

import gzip
import io
import os
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any, BinaryIO, TextIO

import chardet

from kbcore.errors import InputError
from kbcore.files import limits

GZIP = b"\x1f\x8b"
BLOCK = 1 << 16
SAMPLE = 4 * limits.MB
# Left to choose among more code pages, a detector reads one "ï" as Baltic, Cyrillic or Mac text.
ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("cp1252", "cp932", "cp949", "gb18030"),
)


def name_of(path: Path) -> str:
    """As text that can be stored, whatever bytes the file system has."""
    return os.fsencode(path.name).decode(errors="replace")


def damaged(name: str) -> InputError:
    return InputError(f"{name} is cut short or damaged. Download or save it again.")


def empty(name: str) -> InputError:
    return InputError(f"{name} is empty. Check that it was saved or downloaded in full.")


class _Gunzipped(io.RawIOBase):
    """Raises the user's error in the read itself, so that any parser above passes it on."""

    def __init__(self, packed: BinaryIO, name: str) -> None:
        self._packed = packed
        self._name = name
        self._stream = gzip.GzipFile(fileobj=packed)

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        return self._stream.seek(offset, whence)

    def tell(self) -> int:
        return self._stream.tell()

    def readinto(self, buffer: Any) -> int:
        try:
            size = self._stream.readinto(buffer)
        except (EOFError, gzip.BadGzipFile, zlib.error) as error:
            raise damaged(self._name) from error
        limits.check_unpacked(self.tell(), self._packed.tell(), self._name)
        return size


@contextmanager
def open_binary(path: Path | str, name: str = "") -> Iterator[io.BufferedReader]:
    """The file's bytes, unpacked if it is gzipped. Messages call the file `name`."""
    name = name or Path(path).name
    try:
        file = Path(path).open("rb", buffering=BLOCK)  # noqa: SIM115
    except OSError as error:
        raise InputError(f"{name} can't be opened ({error.strerror}). Check its path.") from error
    with file:
        stream: Any = file
        # Browsers and servers between them sometimes gzip a .gz file again.
        for _ in range(2):
            if stream.peek(2).startswith(GZIP):
                stream = io.BufferedReader(_Gunzipped(stream, name), BLOCK)
        if not stream.peek(1):
            raise empty(name)
        yield stream


@contextmanager
def open_text(path: Path | str, name: str = "") -> Iterator[TextIO]:
    """The file's text, with no byte-order mark and with every line end as "\\n"."""
    name = name or Path(path).name
    with open_binary(path, name) as stream:
        sample = stream.read(SAMPLE)
        encoding = chardet.detect(sample, max_bytes=SAMPLE, include_encodings=ENCODINGS)["encoding"]
        if encoding is None:
            raise InputError(
                f"{name} is not text, nor in a format that can be read here. "
                "Check that it is the right file, or export it as text."
            )
        stream.seek(0)
        text = io.TextIOWrapper(
            stream, "utf-8" if encoding == "ascii" else encoding, errors="replace"
        )
        start = text.read(BLOCK)
        if len(start) < BLOCK and not start.strip():
            raise empty(name)
        text.seek(0)
        yield text


def numbered_lines(text: TextIO, name: str) -> Iterator[tuple[int, str]]:
    """Each line with its end, numbered from 1. An endless line is refused before it is held."""
    most = limits.LINE.most
    for number, line in enumerate(iter(partial(text.readline, most + 1), ""), 1):
        if len(line) > most:
            limits.LINE.check(len(line), f"{name}, line {number},")
        yield number, line
