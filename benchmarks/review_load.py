"""From a decision to the next card, with 20 curators on SQLite while a run is writing.

usage: python -m benchmarks.review_load FOLDER SUGGESTIONS [SECONDS]; a filled FOLDER is reused.

The server is `ontograft serve`. Each curator thinks for 1 to 5 seconds and then accepts (six times
in ten), rejects or skips. At either size, the run behind them is saving millions of suggestions.
"""

import html
import json
import multiprocessing
import os
import random
import re
import statistics
import subprocess
import sys
import time
import uuid
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from datetime import timedelta
from http.client import HTTPConnection, HTTPException
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import django
import msgspec
import psutil  # type: ignore[import-untyped]

from benchmarks.harness import ROOT
from kbcore.completion import results
from kbcore.ontology.model import Concept, Ontology, Relation

SECONDS = 90  # about 600 decisions, which a thousand suggestions just allow
MILLIONS_SAVED = 4  # so that the run outlasts the curators
THINKING = (1, 5)
ANSWERS = ["accept"] * 6 + ["reject"] * 3 + ["skip"]
TOKEN = "t" * 32  # against forgery: any will do, if the cookie and the header agree
SENTENCE = "The first concept is found with the second in most of the cases that were looked at. "
MARKS = (results.Highlight(4, 17, "subject"), results.Highlight(36, 42, "object"))
EVIDENCE = tuple(
    results.Evidence(f"doc-{n}", "A title", "https://example.org", SENTENCE * 2, 0, MARKS)
    for n in range(3)
)


class Answer(NamedTuple):
    milliseconds: float
    is_saved: bool


def measure(_: Path) -> dict[str, Any]:
    small, large = (_in_own_process(size) for size in (1000, 1_000_000))
    ratios = {f"{name}_ratio": round(large[name] / small[name], 2) for name in ("p50_ms", "p95_ms")}
    return {"thousand": small, "million": large, **ratios}


def _in_own_process(size: int) -> dict[str, float]:
    with TemporaryDirectory() as folder:
        command = [sys.executable, "-m", __name__, folder, str(size)]
        return json.loads(subprocess.check_output(command, cwd=ROOT))


def _measure_one(size: int, seconds: float) -> dict[str, float]:
    from curation.models import Project, Suggestion

    sessions = _prepare(size)
    with _server() as (port, server), _run_writing() as run_id, ThreadPoolExecutor(20) as pool:
        written = Suggestion.objects.filter(queue__run=run_id)
        rows, cpu, until = written.count(), sum(server.cpu_times()[:2]), time.monotonic() + seconds
        work = [pool.submit(_curate, port, key, n, until) for n, key in enumerate(sessions)]
        answers = [answer for curator in work for answer in curator.result()]
        cpu, rows = sum(server.cpu_times()[:2]) - cpu, written.count() - rows
        assert Project.objects.get().run_id != run_id, "The run ended before the curators did."
    cuts = statistics.quantiles([answer.milliseconds for answer in answers], n=100)
    return {
        "decisions": len(answers),
        "errors": sum(not answer.is_saved for answer in answers),
        "p50_ms": round(cuts[49], 1),
        "p95_ms": round(cuts[94], 1),
        "server_cpu_ms": round(1000 * cpu / len(answers), 1),
        "rows_written_meanwhile": rows,
        "load_average": round(os.getloadavg()[0], 1),
    }


def _prepare(size: int) -> list[str]:
    """The project, with every suggestion above its threshold, and a session for each curator."""
    from django.test import Client

    from benchmarks.made_up_project import ensure_project
    from curation.models import Suggestion
    from curation.services import queues

    project = ensure_project(size).project
    project.holds.all().delete()
    for queue in project.run.queues.all() if project.run else ():
        queues.move_threshold(queue=queue, threshold=0)
        best = queue.suggestions.filter(status="open", inferred__in=[False]).order_by("-score")
        shown = Suggestion.objects.filter(pk__in=best.values("pk")[:1000])
        shown.update(evidence=msgspec.to_builtins(EVIDENCE))
    sessions = []
    for member in project.memberships.all():
        client = Client()
        client.force_login(member.user)
        sessions.append(client.cookies["sessionid"].value)
    return sessions


@contextmanager
def _server() -> Iterator[tuple[int, psutil.Process]]:
    command = [sys.executable, "manage.py", "serve", "--port", "0"]
    with subprocess.Popen(command, cwd=ROOT, stdout=subprocess.PIPE, text=True) as process:
        try:
            found = re.search(r":(\d+)/", process.stdout.readline() if process.stdout else "")
            assert found, "The server didn't start."
            yield int(found[1]), psutil.Process(process.pid)
        finally:
            process.terminate()


@contextmanager
def _run_writing() -> Iterator[int]:
    from django.db import connection
    from django.utils import timezone

    from curation.models import Job, Project

    project = Project.objects.get()
    held = {"lease": uuid.uuid4(), "lease_expires_at": timezone.now() + timedelta(days=1)}
    job = project.jobs.create(kind=Job.Kind.RUN, status=Job.Status.RUNNING, **held)
    run = project.runs.create(job=job, inputs={}, shards=[], last_decision=0)
    connection.close()
    writer = multiprocessing.get_context("spawn").Process(target=_write_run, args=[run.pk])
    writer.start()
    try:
        while not run.queues.filter(suggestions__isnull=False).exists():
            assert writer.is_alive(), "The run failed."
            time.sleep(0.5)
        yield run.pk
        assert writer.is_alive(), "The run failed."
    finally:
        writer.kill()
        project.jobs.filter(pk=job.pk).update(status=Job.Status.CANCELLED)


def _write_run(run_id: int) -> None:
    django.setup()
    from curation.jobs import Lease
    from curation.models import Run
    from curation.services import publishing

    concepts = {f"C:{n}": Concept(f"C:{n}", f"concept {n}") for n in range(1000)}
    relations = {f"r{n}": Relation(f"r{n}", f"r{n}") for n in range(MILLIONS_SAVED)}
    queues = []
    for relation in relations:
        found = [
            results.Suggestion(s, relation, o, 1 - n / 10**6, "It was made up.", 3, EVIDENCE)
            for n, (s, o) in enumerate((s, o) for s in concepts for o in concepts)
        ]
        queues.append(results.Queue(relation, found, 0.5, [], 0, ""))
    run = Run.objects.get(pk=run_id)
    assert run.job.lease
    publishing.publish(
        run=run,
        completion=results.Completion(queues, []),
        ontology=Ontology("", concepts=concepts, relations=relations),
        lease=Lease(run.job_id, run.job.lease),
    )


def _curate(port: int, session: str, seed: int, until: float) -> list[Answer]:
    chance, link = random.Random(seed), HTTPConnection("127.0.0.1", port, timeout=45)
    headers = {
        "Cookie": f"sessionid={session}; csrftoken={TOKEN}",
        "X-CSRFToken": TOKEN,
        "HX-Request": "true",
        "Content-Type": "application/x-www-form-urlencoded",
    }
    time.sleep(chance.uniform(0, THINKING[1]))
    link.request("GET", "/projects/1/review/", headers=headers)
    page, answers = link.getresponse().read().decode(), []
    while time.monotonic() < until:
        form = re.search(r'id="answer" method="post" action="([^"]+)"', page)
        assert form, "A curator was given no card."
        time.sleep(chance.uniform(*THINKING))
        started, is_saved = time.perf_counter(), False
        try:
            link.request(
                "POST", html.unescape(form[1]), f"answer={chance.choice(ANSWERS)}", headers
            )
            response = link.getresponse()
            body, is_saved = response.read().decode(), response.status == 200
            page = body if response.status in (200, 409) else page
        except (OSError, HTTPException):
            link.close()
        answers.append(Answer(1000 * (time.perf_counter() - started), is_saved))
    return answers


if __name__ == "__main__":
    os.environ.pop("ONTOGRAFT_DATABASE_URL", None)
    os.environ |= {"ONTOGRAFT_HOME": sys.argv[1], "DJANGO_SETTINGS_MODULE": "curation.settings"}
    django.setup()
    print(
        json.dumps(_measure_one(int(sys.argv[2]), float(sys.argv[3]) if sys.argv[3:] else SECONDS))
    )
