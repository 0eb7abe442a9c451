"""One function, run over many items. The function is the same wherever it runs."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, Future, ProcessPoolExecutor, ThreadPoolExecutor
from itertools import chain, islice
from multiprocessing import get_context
from pathlib import Path
from typing import Any, TypeVar

from kbcore.cluster.spark import Spark
from kbcore.settings import Backends

# Starting workers takes about as long as mining this many shards.
FEWEST_FOR_POOL = 8
# Each holds a part in memory, and more would mostly wait for Python's lock.
MOST_THREADS = 4

Item = TypeVar("Item")
Result = TypeVar("Result")

_work: Callable[[Any], Any]


class Runner:
    """Results come in order, and only a few items or results are in memory at once."""

    def __init__(self, backends: Backends, shared: Path | None = None) -> None:
        """`shared` is the folder that the work reads and writes, if it does."""
        self._workers = backends.workers or os.cpu_count() or 1
        self.spark = Spark(backends.spark_master, shared) if backends.spark_master else None

    def map(self, work: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
        """For work on tables, which mostly leaves Python's lock free."""
        if self.spark:
            return self.spark.map(work, items)
        return _in_threads(work, items, min(self._workers, MOST_THREADS))

    def call(self, work: Callable[[Item], Result], item: Item) -> Result:
        (result,) = self.spark.map(work, [item]) if self.spark else [work(item)]
        return result

    def map_text(
        self, work: Callable[[Item], Result], shards: Iterable[Item], fewest: int = FEWEST_FOR_POOL
    ) -> Iterator[Result]:
        """For work that needs a process per core, if there are at least so many shards."""
        if self.spark:
            return self.spark.map(work, shards)
        return _in_pool(work, iter(shards), self._workers, fewest)


IN_TURN = Runner(Backends(workers=1))


def _in_threads(
    work: Callable[[Item], Result], items: Iterable[Item], threads: int
) -> Iterator[Result]:
    if threads == 1:
        yield from map(work, items)
        return
    with ThreadPoolExecutor(threads) as pool:
        yield from _in_order(pool, work, items, threads)


def _in_pool(
    work: Callable[[Item], Result], items: Iterator[Item], workers: int, fewest: int
) -> Iterator[Result]:
    first = list(islice(items, fewest))
    if workers == 1 or len(first) < fewest:
        yield from map(work, chain(first, items))
        return
    # Forking would copy the locks of Polars' and the caller's threads.
    with ProcessPoolExecutor(workers, get_context("spawn"), _remember, (work,)) as pool:
        yield from _in_order(pool, _run, chain(first, items), 2 * workers)


def _in_order(
    pool: Executor, work: Callable[[Item], Result], items: Iterable[Item], ahead: int
) -> Iterator[Result]:
    running: deque[Future[Result]] = deque()
    for item in items:
        running.append(pool.submit(work, item))
        if len(running) > ahead:
            yield running.popleft().result()
    while running:
        yield running.popleft().result()


def _remember(work: Callable[[Any], Any]) -> None:
    global _work
    _work = work


def _run(item: Any) -> Any:
    return _work(item)
