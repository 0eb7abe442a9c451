"""Kills the worker or the whole server during runs, while curators decide.

A run learns from decisions about edges, so some are made first, and one undisturbed run gives the
result to compare with. From then on curators decide only cards that the ranker doesn't learn from.
Each later run begins with no shards, and must end with just that result.

It uses PostgreSQL and Redis if they are set as in `make test-postgres`.
"""

import gzip
import random
import shutil
import statistics
import subprocess
import sys
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import psutil

from benchmarks.faults_curators import IDENTITY, ON_SHOW, PROJECT, Curator, Person
from benchmarks.faults_project import ADMIN, CURATORS
from benchmarks.harness import ROOT
from tests.browser.server import Server, environment, own_database, wait_for

KILLS = 30
KILLS_PER_RUN = 5  # past the cap on attempts, where the admin has to ask for another try
ATTEMPTS = 3
MORE_DOCUMENTS = 300  # enough for several shards
SEED = 0


def measure(shared: Path) -> dict[str, Any]:
    with TemporaryDirectory() as scratch:
        documents = Path(scratch, "more.jsonl")
        with gzip.open(shared / "data/tasks/phenotypes/corpus.jsonl.gz") as corpus:
            documents.write_bytes(b"".join(islice(corpus, MORE_DOCUMENTS)))
        return trial(Path(scratch), KILLS, [documents])


def trial(folder: Path, kills: int, documents: list[Path]) -> dict[str, Any]:
    with own_database() as settings, _Trial(folder, settings, documents) as site:
        site.begin()
        curators = [
            Curator(site.server.address, name, site.query, slice(n, None, len(CURATORS)), SEED + n)
            for n, name in enumerate(CURATORS)
        ]
        stop = threading.Event()
        with ThreadPoolExecutor() as pool:
            working = [pool.submit(curator.work_until, stop) for curator in curators]
            try:
                while len(site.kills) < kills:
                    site.disturbed_run(min(KILLS_PER_RUN, kills - len(site.kills)))
            finally:
                stop.set()
        for curator in working:
            curator.result()
        return site.report() | _account_for(curators, site)


class _Trial:
    def __init__(self, folder: Path, settings: dict[str, str], documents: list[Path]) -> None:
        command = [sys.executable, "-m", "benchmarks.faults_project", *documents]
        subprocess.run(command, cwd=ROOT, env=environment(folder / "home", settings), check=True)
        self.folder, self.server = folder, Server(folder, settings=settings)
        self.chance = random.Random(SEED)
        self.shards = self.server.home / "projects/1/shards"
        self.seconds: Counter[str] = Counter()  # that each stage took, undisturbed
        self.kills: list[tuple[str, str]] = []
        self.pauses: list[float] = []
        self.same: list[bool] = []
        self.kept_shards: list[bool] = []

    def __enter__(self) -> "_Trial":
        return self

    def __exit__(self, *_: object) -> None:
        self.server.__exit__()

    def query(self, sql: str) -> list[tuple[Any, ...]]:
        return self.server.query(sql)

    def begin(self) -> None:
        self.admin = Person(self.server.address, ADMIN)
        self._start_run()
        self._finish_run()
        best = f"SELECT id FROM curation_suggestion WHERE {ON_SHOW} AND kind = 'edge' LIMIT 6"
        for number, (id,) in enumerate(self.query(best)):
            self.admin.post(f"{PROJECT}/review/{id}/", answer=("accept", "reject")[number % 2])
        self._start_run()
        while (stage := self._stage()) is not None:
            started = time.monotonic()
            time.sleep(0.02)
            self.seconds[stage] += time.monotonic() - started
        self.expected = self._finish_run()

    def disturbed_run(self, kills: int) -> None:
        self._start_run()
        finished = {}
        for _ in range(kills):
            # Stages are drawn evenly, or the short ones, such as saving, would never be hit.
            stages = list(self.seconds)
            number = self.chance.randrange(len(stages))
            delay = self.chance.uniform(0, self.seconds[stages[number]])
            wait_for(lambda passed=stages[:number]: self._stage() not in passed)
            deadline = time.monotonic() + delay
            while (stage := self._stage()) == stages[number] and time.monotonic() < deadline:
                time.sleep(0.01)
            if stage is None:
                break
            finished |= self._finished_shards()
            self._kill(stage)
        self.same.append(self._finish_run() == self.expected)
        print(f"Run {len(self.same)}: same result: {self.same[-1]}", file=sys.stderr, flush=True)
        self.kept_shards += [self._finished_shards().get(k) == v for k, v in finished.items()]

    def report(self) -> dict[str, Any]:
        return {
            "kills": len(self.kills),
            "kills_of": Counter(victim for victim, _ in self.kills),
            "kills_during": Counter(stage or "Starting" for _, stage in self.kills),
            "runs": len(self.same),
            "runs_with_other_suggestions": self.same.count(False),
            "suggestions": len(self.expected),
            "shards_finished_at_a_kill": len(self.kept_shards),
            "shards_mined_again": self.kept_shards.count(False),
            "median_seconds_to_resume": round(statistics.median(self.pauses), 1),
            "most_seconds_to_resume": round(max(self.pauses), 1),
            "drafts_left": len(list(self.server.home.glob("projects/**/tmp*"))),
        }

    def _job(self) -> tuple[str, str, int, str]:
        newest = "FROM curation_job ORDER BY id DESC LIMIT 1"
        return self.query(f"SELECT status, stage, attempts, error {newest}")[0]

    def _stage(self) -> str | None:
        """None once the job has ended."""
        status, stage, *_ = self._job()
        return stage if status in ("queued", "running") else None

    def _start_run(self) -> None:
        shutil.rmtree(self.shards, ignore_errors=True)
        self.admin.post(f"{PROJECT}/run/")
        wait_for(lambda: self._job()[0] == "running")

    def _finish_run(self) -> list[tuple[Any, ...]]:
        wait_for(lambda: self._stage() is None)
        assert self._job()[0] == "done", (self._job(), self.server.log)
        return self.query(
            f"SELECT {IDENTITY}, score, reason, evidence FROM curation_suggestion "
            f"WHERE {ON_SHOW} ORDER BY {IDENTITY}"
        )

    def _finished_shards(self) -> dict[Path, int]:
        return {seal: seal.stat().st_mtime_ns for seal in self.shards.glob("*/seal")}

    def _kill(self, stage: str) -> None:
        victim = ("worker", "server")[len(self.kills) % 2]
        attempts, started = self._job()[2], time.monotonic()
        if victim == "server":
            self.server.__exit__()  # kills the server with all that it started
            self.server = Server(self.folder, port=self.server.port, settings=self.server.settings)
        else:
            for process in self.server.processes():
                with suppress(psutil.NoSuchProcess):
                    if "worker" in process.cmdline():
                        process.kill()
        wait_for(lambda: self._job()[2] > attempts or self._stage() is None)
        self.kills.append((victim, stage))
        if attempts < ATTEMPTS:
            self.pauses.append(time.monotonic() - started)
        else:
            assert "cut short" in self._job()[3] or self._job()[0] == "done", self._job()
            ((job,),) = self.query("SELECT max(id) FROM curation_job")
            self.admin.post(f"{PROJECT}/jobs/{job}/retry/")
            wait_for(lambda: self._job()[0] == "running")
        print(f"Kill {len(self.kills)}: the {victim}, in “{stage}”", file=sys.stderr, flush=True)


def _account_for(curators: list[Curator], site: _Trial) -> dict[str, int]:
    acknowledged = sum((curator.acknowledged for curator in curators), Counter())
    stored = Counter(
        site.query(
            f"SELECT username, {IDENTITY}, verdict FROM curation_decision "
            "JOIN curation_claim c ON c.id = claim_id JOIN curation_user u ON u.id = user_id "
            f"WHERE username != '{ADMIN}'"
        )
    )
    cards = site.query(f"SELECT {IDENTITY}, status FROM curation_suggestion WHERE {ON_SHOW}")
    shown = {card[:-1]: card[-1].replace("retired", "open") for card in cards}
    return {
        "decisions_acknowledged": acknowledged.total(),
        "decisions_lost": (acknowledged - stored).total(),
        "decisions_doubled": (stored - acknowledged).total(),
        "cards_out_of_step": sum(
            shown.get(card) != status for one in curators for card, status in one.statuses.items()
        ),
        "server_errors": sum(curator.server_errors for curator in curators),
    }
