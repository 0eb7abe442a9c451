"""Telling whether a folder's files are still as they were written."""

import zlib
from functools import partial
from pathlib import Path

import msgspec

from kbcore.files.durable import whole_file

SEAL_FILE = "seal"


def seal(folder: Path) -> None:
    files = sorted(path for path in folder.rglob("*") if path.is_file() and path.name != SEAL_FILE)
    sums = {str(path.relative_to(folder)): checksum(path) for path in files}
    with whole_file(folder / SEAL_FILE) as draft:
        draft.write_bytes(msgspec.json.encode(sums))


def is_whole(folder: Path) -> bool:
    """False if it has no seal, or if a file that was sealed is missing, cut short or changed."""
    try:
        sums = msgspec.json.decode((folder / SEAL_FILE).read_bytes(), type=dict[str, int])
        return all(checksum(folder / name) == expected for name, expected in sums.items())
    except (FileNotFoundError, ValueError):
        return False


def checksum(path: Path, start: int = 0) -> int:
    with path.open("rb") as file:
        for block in iter(partial(file.read, 1 << 20), b""):
            start = zlib.crc32(block, start)
    return start
