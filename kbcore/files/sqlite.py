"""Writing many rows to SQLite."""

import sqlite3
from collections.abc import Iterable, Sequence
from itertools import chain, islice
from typing import Any

ROWS_TO_A_STATEMENT = 50  # this takes about half the time of a statement for each


def insert_rows(database: sqlite3.Connection, table: str, rows: Iterable[Sequence[Any]]) -> None:
    """`table` is SQL, and may list its columns."""
    rest = iter(rows)
    while some := list(islice(rest, ROWS_TO_A_STATEMENT)):
        marks = ",".join([f"({','.join('?' * len(some[0]))})"] * len(some))
        database.execute(f"INSERT INTO {table} VALUES {marks}", list(chain.from_iterable(some)))
