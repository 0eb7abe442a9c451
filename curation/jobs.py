"""The life of a job. A project's jobs run one at a time, oldest first.

Every change of state is a conditional UPDATE, so a repeated message, a second worker or a
worker that was presumed dead can do no harm.
"""

import logging
import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from django.db import IntegrityError, InterfaceError, OperationalError, connection, transaction
from django.db.models import Exists, F, OuterRef, Q, QuerySet
from django.utils import timezone

from curation import broker, disk, scratch
from curation.models import Job, Project
from kbcore.errors import OntograftError

LEASE = timedelta(seconds=30)
MAX_ATTEMPTS = 3
REPORT_SECONDS = 0.5
GAVE_UP = (
    f"The work was cut short {MAX_ATTEMPTS} times, by crashes or for lack of memory. Try "
    "again; if it comes back, free some memory or set ONTOGRAFT_WORKERS=1."
)
NO_DATABASE = "The database kept failing during the work. See the server's log, and try again."
DISK_FULL = (
    f"{disk.FULL} The queue and every decision are as they were. Free some space and try again: "
    "documents that were read already won't be read again."
)

logger = logging.getLogger(__name__)


class LeaseLostError(Exception):
    """The job was cancelled or given to another worker: stop, and publish nothing."""


@transaction.atomic
def enqueue(project: Project, kind: Job.Kind, options: dict[str, Any] | None = None) -> Job:
    """Add a job, unless one that will do the same work is there already."""
    jobs = project.locked().jobs
    if kind in Job.RUNS:
        same = jobs.filter(kind__in=Job.RUNS, status__in=Job.ACTIVE)
    else:
        same = jobs.filter(kind=kind, options=options or {}, status=Job.Status.QUEUED)
    if existing := same.first():
        return existing
    job = jobs.create(kind=kind, options=options or {})
    transaction.on_commit(lambda: broker.announce(job.pk), robust=True)
    return job


@transaction.atomic
def cancel(job: Job) -> None:
    """One whose results are on show had only clearing up left to do, and counts as done."""
    this = Job.objects.filter(pk=job.pk)
    # Asked only afterwards, since this waits for a job that is publishing.
    if this.filter(status__in=Job.ACTIVE).update(
        status=Job.Status.CANCELLED, lease=None, finished_at=timezone.now()
    ):
        this.filter(runs__published_at__isnull=False).update(status=Job.Status.DONE)


def due() -> QuerySet[Job]:
    """Queued jobs that have nothing ahead of them in their project."""
    ahead = Job.objects.filter(
        Q(status=Job.Status.RUNNING) | Q(status=Job.Status.QUEUED, pk__lt=OuterRef("pk")),
        project=OuterRef("project"),
    )
    return Job.objects.filter(~Exists(ahead), status=Job.Status.QUEUED).order_by("pk")


def claim(job_id: int, token: uuid.UUID | None = None) -> "Lease | None":
    token, now = token or uuid.uuid4(), timezone.now()
    wanted = due().filter(pk=job_id)
    try:
        claimed = wanted.update(
            status=Job.Status.RUNNING,
            lease=token,
            lease_expires_at=now + LEASE,
            attempts=F("attempts") + 1,
            started_at=now,
        )
    except IntegrityError:  # on PostgreSQL, another of the project's jobs got in first
        return None
    return Lease(job_id, token) if claimed else None


def sweep() -> None:
    """Take back the jobs of dead workers, and announce all that can start."""
    dead = scratch.dead_owners()
    lapsed = Q(lease_expires_at__lt=timezone.now()) | Q(lease__in=dead)
    orphans = Job.objects.filter(lapsed, status=Job.Status.RUNNING)
    # Read first, since even an UPDATE of nothing takes SQLite's write lock.
    if tokens := list(orphans.values_list("lease", flat=True)):
        _take_back(orphans)
    for token in filter(None, {*dead, *tokens}):
        scratch.remove(token)
    for job_id in due().values_list("pk", flat=True):
        broker.announce(job_id)


def requeue(jobs: QuerySet[Job]) -> None:
    """These were stopped through no fault of their own, so it doesn't count as an attempt."""
    jobs.filter(status=Job.Status.RUNNING).update(
        status=Job.Status.QUEUED, lease=None, stage="", attempts=F("attempts") - 1
    )


def _take_back(jobs: QuerySet[Job], last_words: str = GAVE_UP) -> None:
    jobs.filter(attempts__gte=MAX_ATTEMPTS).update(
        status=Job.Status.FAILED, lease=None, error=last_words, finished_at=timezone.now()
    )
    jobs.update(status=Job.Status.QUEUED, lease=None, stage="")


@dataclass
class Lease:
    """One attempt's hold on a job."""

    job_id: int
    token: uuid.UUID
    _stage: str = ""
    _reported_at: float = 0.0

    def renew(self) -> bool:
        return bool(self._held().update(lease_expires_at=timezone.now() + LEASE))

    def progress(self, stage: str, done: int = 0, total: int | None = None) -> None:
        now = time.monotonic()
        if stage != self._stage or now - self._reported_at > REPORT_SECONDS:
            self._stage, self._reported_at = stage, now
            if not self._held().update(stage=stage, done=done, total=total):
                raise LeaseLostError

    def counter(self, stage: str, total: int) -> Callable[[int], None]:
        """A function that advances the stage by so many units."""
        done = 0

        def advance(units: int) -> None:
            nonlocal done
            done += units
            self.progress(stage, done, total)

        return advance

    @contextmanager
    def publishing(self) -> Iterator[None]:
        """A transaction that is entered only by the job's holder, and that a cancel waits for."""
        with transaction.atomic():
            if not self.renew():
                raise LeaseLostError
            yield
            self.renew()  # the heartbeat had to wait for this transaction

    def finish(self, error: str = "") -> None:
        self._held().update(
            status=Job.Status.FAILED if error else Job.Status.DONE,
            error=error,
            lease=None,
            finished_at=timezone.now(),
        )

    def fail(self, error: Exception) -> None:
        """End the job with a message that its admin can act on, or try again after an outage."""
        if disk.is_cause_of(error):
            logger.error("Job %s failed. %s", self.job_id, disk.FULL)
            disk.make_room()
            self.finish(DISK_FULL)
        elif isinstance(error, OperationalError | InterfaceError):
            logger.error("Job %s lost the database", self.job_id, exc_info=error)
            if connection.connection and not connection.is_usable():
                connection.close()
            _take_back(self._held(), NO_DATABASE)
        elif isinstance(error, OntograftError):
            self.finish(str(error))
        else:
            logger.error("Job %s failed", self.job_id, exc_info=error)
            self.finish(
                f"A file couldn't be read or written: {error.strerror}. Check the server's disk."
                if isinstance(error, OSError) and error.strerror
                else f"An unexpected {type(error).__name__} stopped the work. "
                "Try again; if it comes back, the server's log has the details."
            )

    def abandon(self) -> None:
        """The attempt died. The job is tried again, up to the cap."""
        _take_back(self._held())

    def release(self) -> None:
        """The server is stopping."""
        requeue(self._held())

    def _held(self) -> QuerySet[Job]:
        return Job.objects.filter(pk=self.job_id, status=Job.Status.RUNNING, lease=self.token)
