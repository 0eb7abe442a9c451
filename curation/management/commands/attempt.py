"""`ontograft attempt`: the process in which a worker runs one job."""

import os
import signal
import uuid
from argparse import ArgumentParser
from typing import Any

from django.core.management import BaseCommand

from curation import jobs, processes, scratch, tasks


class Command(BaseCommand):
    help = "Used by the worker: do a job that it has claimed."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("job", type=int)
        parser.add_argument("lease", type=uuid.UUID)

    def handle(self, *, job: int, lease: uuid.UUID, **options: Any) -> None:
        processes.when_parent_ends(lambda: os.killpg(os.getpid(), signal.SIGKILL))
        scratch.use(lease)
        tasks.attempt(jobs.Lease(job, lease))
