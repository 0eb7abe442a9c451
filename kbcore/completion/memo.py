"""Keeping what a run worked out, so that the next has only what is new left to do."""

import hashlib
import io
import shutil
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

import msgspec
import numpy as np
import polars as pl
from scipy.sparse import csr_array, load_npz, save_npz

from kbcore.files.durable import whole_file
from kbcore.files.seal import is_whole

Value = TypeVar("Value")


@dataclass(frozen=True)
class Memo:
    """A folder that is good for one corpus, ontology and set of settings."""

    folder: Path

    @classmethod
    def opened(cls, home: Path, inputs: str) -> "Memo":
        """What `home` holds for other inputs goes. So does all of this one, unless it is whole."""
        folder = home / f"model-{inputs}"
        for old in list(home.glob("model-*")):
            if old != folder or not is_whole(old):
                shutil.rmtree(old)
        return cls(folder)

    def path(self, name: str) -> Path:
        return self.folder / hashlib.sha256(name.encode()).hexdigest()[:32]

    def of(self, topic: str) -> "Memo":
        return Memo(self.path(topic))

    def remember(self, name: str, type_: type[Value], work: Callable[[], Value]) -> Value:
        if self.path(name).exists():
            return self.recall(name, type_)
        value = work()
        self.keep(name, value)
        return value

    def keep(self, name: str, value: object) -> None:
        with whole_file(self.path(name)) as draft:
            draft.write_bytes(msgspec.msgpack.encode(value, enc_hook=_as_bytes))

    def recall(self, name: str, type_: type[Value]) -> Value:
        return msgspec.msgpack.decode(self.path(name).read_bytes(), type=type_, dec_hook=_read)


def _as_bytes(value: np.ndarray | csr_array | pl.DataFrame) -> memoryview:
    saved = io.BytesIO()
    if isinstance(value, np.ndarray):
        np.save(saved, value)
    elif isinstance(value, pl.DataFrame):
        value.write_ipc(saved)
    else:
        save_npz(saved, value, compressed=False)
    return saved.getbuffer()


def _read(type_: type, saved: bytes) -> np.ndarray | csr_array | pl.DataFrame:
    readers: dict[type, Callable] = {pl.DataFrame: pl.read_ipc, csr_array: load_npz}
    return readers.get(type_, np.load)(io.BytesIO(saved))
