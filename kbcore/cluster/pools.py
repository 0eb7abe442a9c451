"""Threads and processes on this machine. Results come in order, and few are in memory at once."""

import atexit
import gc
import pickle
import signal
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import (
    BrokenExecutor,
    Executor,
    Future,
    ProcessPoolExecutor,
    ThreadPoolExecutor,
)
from functools import partial
from multiprocessing import get_context
from pathlib import Path
from tempfile import NamedTemporaryFile, TemporaryDirectory
from typing import Any, TypeVar

from kbcore.errors import ServiceError

Item = TypeVar("Item")
Result = TypeVar("Result")

_work: Callable[[Any], Any]


def in_threads(
    work: Callable[[Item], Result], items: Iterable[Item], threads: int
) -> Iterator[Result]:
    with ThreadPoolExecutor(threads) as pool:
        yield from _in_order(pool, work, items, threads)


def in_processes(
    work: Callable[[Item], Result], items: Iterable[Item], processes: int
) -> Iterator[Result]:
    # Forking would copy the locks of Polars' and the caller's threads. Given as bytes, the work
    # is pickled once, and no process waits to start while another imports what it needs.
    start = (get_context("spawn"), _start, (pickle.dumps(work), gc.get_threshold()))
    with TemporaryDirectory() as private, ProcessPoolExecutor(processes, *start) as pool:
        try:
            for path in _in_order(pool, partial(_run, private), items, 2 * processes):
                result = pickle.loads(path.read_bytes())
                path.unlink()
                yield result
        except BrokenExecutor as error:
            raise ServiceError(
                "A process that was reading documents was stopped, most likely for want of memory. "
                "Try again with fewer: set ONTOGRAFT_WORKERS, or a command's --workers."
            ) from error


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


def _start(work: bytes, thresholds: tuple[int, int, int]) -> None:
    global _work
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the caller to deal with
    gc.set_threshold(*thresholds)
    atexit.register(gc.freeze)  # spares a last look through all its objects
    _work = pickle.loads(work)


def _run(folder: str, item: Any) -> Path:
    """Through a pipe, a large result would hold the process up until it had all been read."""
    with NamedTemporaryFile(dir=folder, delete=False) as file:
        pickle.dump(_work(item), file)
    return Path(file.name)
