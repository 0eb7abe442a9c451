"""The three things asked of Spark: to run a function, to shuffle rows, and to factorise."""

import logging
import os
import sys
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import ExitStack
from functools import cached_property, partial
from importlib.metadata import version
from itertools import islice
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import TYPE_CHECKING, Any, TypeVar

from kbcore.cluster.master import driver_settings, require_pyspark
from kbcore.errors import OntograftError, ServiceError
from kbcore.settings import AlsSettings

if TYPE_CHECKING:
    from pyspark.sql import SparkSession

Item = TypeVar("Item")
Result = TypeVar("Result")

# Spark itself would wait for ever.
SECONDS_WITHOUT_EXECUTORS = 120
# Two jobs at once, so that no core waits for the slowest task of one.
JOBS_AT_ONCE = 2
TASKS_PER_CORE = 2
# Rows are hashed in one process and matched in another, so these must be the same everywhere.
PACKAGES = ("ontograft", "polars")

logger = logging.getLogger(__name__)


class Spark:
    """Starts a session when first asked for work. The session lasts as long as the process."""

    def __init__(self, master: str, shared: Path | None) -> None:
        self._master, self._shared = master, shared

    def map(self, work: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
        context, items = self._session.sparkContext, iter(items)
        sent = context.broadcast(work)
        task = partial(_attempt, sent)

        def job(wave: list[Item]) -> list[Result | OntograftError]:
            return context.parallelize(wave, len(wave)).map(task).collect()

        running: deque[Future[list[Result | OntograftError]]] = deque()
        with ThreadPoolExecutor(JOBS_AT_ONCE) as threads:
            while True:
                size = TASKS_PER_CORE * context.defaultParallelism
                while len(running) < JOBS_AT_ONCE and (wave := list(islice(items, size))):
                    running.append(threads.submit(job, wave))
                if not running:
                    break
                for result in self._await(running.popleft(), self._session):
                    if isinstance(result, OntograftError):
                        raise result
                    yield result
        sent.destroy()

    def shuffle(self, source: Path, target: Path) -> None:
        """From Parquet files to a folder named part=N for each value of their column `part`."""
        session = self._session

        def job() -> None:
            rows = session.read.parquet(_address(source)).repartition("part")
            rows.write.partitionBy("part").parquet(_address(target), mode="overwrite")

        self._run(job, session)

    def factorise(
        self, folder: Path, without_fold: int, settings: AlsSettings, seed: int
    ) -> list[tuple[int, Sequence[float]]]:
        """Each column that has cells, with its factors. See `completion.factors.Cells`."""
        from pyspark.ml.recommendation import ALS
        from pyspark.sql import functions

        session = self._session

        def job() -> list[tuple[int, Sequence[float]]]:
            cells = session.read.parquet(_address(folder))
            cells = cells.filter(cells["fold"] != without_fold).withColumn("seen", functions.lit(1))
            count, rows = cells.select(
                functions.count("row"), functions.count_distinct("row")
            ).collect()[0]
            if not count:
                return []
            blocks = session.sparkContext.defaultParallelism
            model = ALS(
                implicitPrefs=True,
                rank=settings.factors,
                maxIter=settings.iterations,
                # Spark adds 1 to the confidence, and multiplies the penalty by a row's cells.
                alpha=max(settings.alpha - 1, 0),
                regParam=settings.regularization * rows / count,
                seed=seed,
                userCol="row",
                itemCol="column",
                ratingCol="seen",
                numUserBlocks=blocks,
                numItemBlocks=blocks,
            ).fit(cells)
            return [(column.id, column.features) for column in model.itemFactors.collect()]

        # Without checkpoints, the lineage of many iterations overflows Java's stack.
        session.sparkContext.setCheckpointDir(_address(folder.with_name(f"{folder.name} steps")))
        return self._run(job, session)

    @cached_property
    def _session(self) -> "SparkSession":
        require_pyspark()
        addresses = driver_settings(self._master)
        from pyspark.sql import SparkSession

        os.environ.setdefault("PYSPARK_PYTHON", sys.executable)
        builder = SparkSession.builder.master(self._master).appName("Ontograft")
        try:
            session = builder.config(
                map={
                    "spark.ui.enabled": "false",  # it has no sign-in, and shows paths and plans
                    "spark.ui.showConsoleProgress": "false",
                    "spark.log.level": "ERROR",
                    **addresses,
                }
            ).getOrCreate()
        except Exception as error:
            raise _failure("Spark didn't start", error) from error
        self._check_executors(session)
        return session

    def _check_executors(self, session: "SparkSession") -> None:
        with ExitStack() as cleanup:
            probe = ""
            if self._shared:
                probe = cleanup.enter_context(NamedTemporaryFile(dir=self._shared)).name

            def inspect(_: int) -> tuple[list[str], bool]:  # sent whole, as it needs no package
                return [version(name) for name in PACKAGES], Path(probe).exists()

            cores = session.sparkContext.defaultParallelism
            tasks = session.sparkContext.parallelize(range(cores), cores).map(inspect)
            answers = self._run(tasks.collect, session)
        ours = [version(name) for name in PACKAGES]
        for versions, sees_folder in answers:
            if versions != ours:
                raise ServiceError(
                    f"Spark's executors have {' and '.join(PACKAGES)} at {versions}, and this "
                    f"machine at {ours}. Install the same versions everywhere."
                )
            if not sees_folder:
                raise ServiceError(
                    f"Spark's executors can't see {self._shared}. Put the data folder, or a "
                    "command's --cache or TMPDIR, on storage that every machine mounts at the "
                    "same path."
                )

    def _run(self, job: Callable[[], Result], session: "SparkSession") -> Result:
        with ThreadPoolExecutor(1) as threads:
            return self._await(threads.submit(job), session)

    def _await(self, job: Future[Result], session: "SparkSession") -> Result:
        context: Any = session.sparkContext
        staffed_at = time.monotonic()
        try:
            while not wait([job], timeout=1).done:
                # The driver counts as one.
                if (
                    self._master.startswith("local")
                    or context._jsc.sc().getExecutorMemoryStatus().size() > 1
                ):
                    staffed_at = time.monotonic()
                elif time.monotonic() - staffed_at > SECONDS_WITHOUT_EXECUTORS:
                    context.cancelAllJobs()
                    raise ServiceError(
                        f"Spark has had no executor for {SECONDS_WITHOUT_EXECUTORS} seconds. "
                        "Start workers, or free their cores and memory, then try again."
                    )
            return job.result()
        except OntograftError:
            raise
        except Exception as error:
            raise _failure("Spark couldn't finish the work", error) from error


def _attempt(work: Any, item: Any) -> Any:
    """A failure that a user can mend comes back as it is, and not inside Java's."""
    try:
        return work.value(item)
    except OntograftError as error:
        return error


def _address(path: Path) -> str:
    """Without the scheme, Spark would look in the cluster's default file system."""
    return f"file://{path.absolute()}"


def _failure(what: str, error: Exception) -> ServiceError:
    text = str(error)
    logger.error("%s: %s", what, text[:4000])
    causes = [
        line.strip() for line in text.splitlines() if "Error: " in line or "Exception: " in line
    ]
    cause = causes[-1] if causes else text.partition("\n")[0]
    return ServiceError(f"{what}: {cause[:300].rstrip('.')}. Mend that, then try again.")
