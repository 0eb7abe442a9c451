"""One function, run over many items. The function is the same wherever it runs."""

from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice
from pathlib import Path
from typing import TypeVar

from joblib import cpu_count

from kbcore.cluster.pools import in_processes, in_threads
from kbcore.cluster.spark import Spark
from kbcore.settings import Backends

# Starting workers takes about as long as mining this many shards.
FEWEST_FOR_POOL = 8
# Each holds a part in memory, and more would mostly wait for Python's lock.
MOST_THREADS = 4

Item = TypeVar("Item")
Result = TypeVar("Result")


class Runner:
    """Results come in order, and only a few items or results are in memory at once."""

    def __init__(self, backends: Backends, shared: Path | None = None) -> None:
        """`shared` is the folder that the work reads and writes, if it does."""
        self._workers = backends.workers or cpu_count()  # heeds a container's share
        self.spark = Spark(backends.spark_master, shared) if backends.spark_master else None

    def call(self, work: Callable[[Item], Result], item: Item) -> Result:
        (result,) = self.spark.map(work, [item]) if self.spark else [work(item)]
        return result

    def map(self, work: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
        """For work on tables, which mostly leaves Python's lock free."""
        if self.spark:
            return self.spark.map(work, items)
        if self._workers == 1:
            return map(work, items)
        return in_threads(work, items, min(self._workers, MOST_THREADS))

    def map_text(
        self, work: Callable[[Item], Result], shards: Iterable[Item], fewest: int = FEWEST_FOR_POOL
    ) -> Iterator[Result]:
        """For work that needs a process per core, if there are at least so many shards."""
        if self.spark:
            return self.spark.map(work, shards)
        rest = iter(shards)
        first = list(islice(rest, fewest))
        if self._workers == 1 or len(first) < fewest:
            return map(work, chain(first, rest))
        return in_processes(work, chain(first, rest), self._workers)


IN_TURN = Runner(Backends(workers=1))
