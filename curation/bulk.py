"""Large writes in short transactions, so that a curator's decision never waits long."""

import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import chain, islice
from operator import itemgetter
from typing import Any, TypeVar

from django.db import connection, models, transaction
from django.utils import timezone

from curation.models import Hold
from kbcore.files.sqlite import insert_rows

# How long a turn should hold SQLite's lock while a curator has a card open, and otherwise.
SECONDS_IN_COMPANY, SECONDS_ALONE = 0.003, 0.1
FEWEST_ROWS, MOST_ROWS = 50, 10_000  # in a turn
ROWS_AT_ONCE = 500
ROWS_TO_ANALYSE = 2000
LONGEST_GAP_SECONDS = 0.05

Item = TypeVar("Item")


def batches(items: Iterable[Item], size: int = ROWS_AT_ONCE) -> Iterator[list[Item]]:
    rest = iter(items)
    while batch := list(islice(rest, size)):
        yield batch


def insert(
    model: type[models.Model], rows: Iterable[dict[str, Any]], progress: Callable[[int], None]
) -> None:
    """Rows name the same columns, and hold text, numbers or JSON. `progress` gets batch sizes.

    Unlike `bulk_create`, this prepares the values before it takes the write lock.
    """
    rows = iter(rows)
    if (first := next(rows, None)) is None:
        return
    columns, count = list(first), 0
    values = _values(model, columns, chain([first], rows))
    with _taking_turns() as turns:
        while batch := list(islice(values, turns.rows)):
            with turns.take():
                write(model, columns, batch)
            count += len(batch)
            progress(len(batch))
    if count >= ROWS_TO_ANALYSE:
        analyse(model)


def _values(
    model: type[models.Model], columns: list[str], rows: Iterable[dict[str, Any]]
) -> Iterator[Sequence[Any]]:
    as_json = [c for c in columns if isinstance(model._meta.get_field(c), models.JSONField)]
    pick, adapt = itemgetter(*columns), connection.ops.adapt_json_value
    if not as_json:
        return map(pick, rows)
    return (pick(row | {name: adapt(row[name], None) for name in as_json}) for row in rows)


def write(model: type[models.Model], columns: list[str], rows: Sequence[Sequence[Any]]) -> None:
    """The database's quickest way, for values that are ready for its driver."""
    quote = connection.ops.quote_name
    table = f"{quote(model._meta.db_table)} ({', '.join(map(quote, columns))})"
    with connection.cursor() as cursor, connection.wrap_database_errors:
        if connection.vendor == "postgresql":
            with cursor.copy(f"COPY {table} FROM STDIN") as copy:
                for row in rows:
                    copy.write_row(row)
        else:
            insert_rows(connection.connection, table, rows)


def analyse(model: type[models.Model]) -> None:
    """Until it has looked, PostgreSQL plans its queries as if the new rows weren't there."""
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute(f"ANALYZE {connection.ops.quote_name(model._meta.db_table)}")


def delete(rows: models.QuerySet[Any]) -> None:
    """Up to `ROWS_AT_ONCE` go in one step, so that none goes which has just ceased to match."""
    listed = rows.order_by().values_list("pk", flat=True)
    with _taking_turns() as turns:
        # In the order of writing, in which a batch lies on the fewest pages.
        while len(ids := sorted(listed.iterator())) > ROWS_AT_ONCE:
            rest = iter(ids)
            while batch := list(islice(rest, turns.rows)):
                with turns.take():
                    rows.model.objects.filter(pk__in=batch).delete()
        if ids:
            with turns.take():
                rows.delete()


def empty_log() -> None:
    """SQLite's log still holds deleted text. A backup that is reading it empties it afterwards."""
    if connection.vendor == "sqlite" and not connection.in_atomic_block:
        with connection.cursor() as cursor:
            (patience,) = cursor.execute("PRAGMA busy_timeout").fetchone()
            cursor.execute("PRAGMA busy_timeout = 1000")  # decisions wait as long as this does
            try:
                cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)")
            finally:
                cursor.execute(f"PRAGMA busy_timeout = {patience}")


class _Turns:
    """Leaves the lock free between writes, since SQLite's writers poll, and don't queue."""

    def __init__(self) -> None:
        self._free_until = 0.0
        self.rows = FEWEST_ROWS  # to write in the next turn

    @contextmanager
    def take(self) -> Iterator[None]:
        time.sleep(max(0, self._free_until - time.monotonic()))
        with transaction.atomic():
            started = time.monotonic()
            yield
        ended, is_sqlite = time.monotonic(), connection.vendor == "sqlite"
        held = ended - started
        in_company = is_sqlite and Hold.objects.filter(until__gt=timezone.now()).exists()
        fitting = self.rows * (SECONDS_IN_COMPANY if in_company else SECONDS_ALONE) / held
        self.rows = max(FEWEST_ROWS, min(int(fitting), 2 * self.rows, MOST_ROWS))
        if is_sqlite:
            self._free_until = ended + min(held * (1 if in_company else 1 / 4), LONGEST_GAP_SECONDS)


@contextmanager
def _taking_turns() -> Iterator[_Turns]:
    if connection.vendor != "sqlite" or connection.in_atomic_block:
        yield _Turns()
        return
    with connection.cursor() as cursor:
        cursor.execute("PRAGMA cache_size = -128000")  # the default 2 MB can't hold a large index
        # No turn waits for the disk. The log is kept in order, so the first ordinary transaction
        # afterwards, such as the one that puts the rows on show, makes them all durable.
        (usual,) = cursor.execute("PRAGMA synchronous").fetchone()
        cursor.execute("PRAGMA synchronous = NORMAL")
        try:
            yield _Turns()
        finally:
            cursor.execute(f"PRAGMA synchronous = {usual}")
