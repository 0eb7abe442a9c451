"""A real `ontograft serve` with default settings, driven through its API."""

import json
import random
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from itertools import islice
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any

import httpx

from benchmarks.faults_project import ADMIN, PASSWORD
from benchmarks.harness import TASKS, Memory, score
from tests.browser.server import Server

SCORED = 1000  # the scorer looks no deeper
POLL_SECONDS = 0.2
SYLLABLES = [a + b for a in "bdfgklmnprstvz" for b in "aeiou"]
NAMED_EDGES, TIMED = 2000, 20


class Site:
    """One project on a new server, and the seconds that each stage of the work took."""

    def __init__(self, server: Server) -> None:
        self.memory, self.seconds = Memory(server.process.pid), defaultdict[str, float](float)
        self.api = httpx.Client(base_url=f"{server.address}api/", timeout=600, trust_env=False)
        self.api.headers["Authorization"] = f"Bearer {_first_token(server)}"
        project = self.ask("POST", "projects/", json={"name": "Benchmark"})
        self.api.base_url = self.api.base_url.join(f"projects/{project['id']}/")

    def ask(self, method: str, address: str, **options: Any) -> Any:
        response = self.api.request(method, address, **options)
        if response.is_error:
            raise RuntimeError(f"{address}: {response.status_code} {response.text}")
        return response.json()

    def rows(self, address: str, **filters: str) -> Iterator[Any]:
        page = self.ask("GET", address, params=filters)
        yield from page["results"]
        while page["next"]:
            page = self.ask("GET", page["next"])
            yield from page["results"]

    @contextmanager
    def timing(self, stage: str) -> Iterator[None]:
        started = time.perf_counter()
        yield
        self.seconds[stage] += time.perf_counter() - started

    def first_card(self, ontology: Path, corpus: Path) -> dict[str, Any]:
        for kind, path in (("ontology", ontology), ("documents", corpus)):
            with self.timing("Uploading"), path.open("rb") as file:
                self.ask("POST", "sources/", data={"kind": kind}, files={"file": file})
        with self.timing("Reading files"):
            while any(job["is_active"] for job in self.rows("jobs/")):
                time.sleep(POLL_SECONDS)
        self.run()
        with self.timing("First card"):
            card = self.ask("GET", "suggestions/next/")["card"]
        return {
            "first card": card and card["statement"],
            "seconds to the first card": round(sum(self.seconds.values()), 1),
            "seconds by stage": {stage: round(s, 2) for stage, s in self.seconds.items()},
            "peak_mb": self.memory.peak_mb,
        }

    def run(self, rerank: bool = False) -> None:
        job = self.ask("POST", "runs/", json={"rerank": rerank})
        while job["is_active"]:
            with self.timing(job["stage"] or "Starting the run"):
                time.sleep(POLL_SECONDS)
                job = self.ask("GET", f"jobs/{job['id']}/")
        if job["status"] != "done":
            raise RuntimeError(job["error"])

    def milliseconds(self, address: str, queries: list[dict[str, str]]) -> dict[str, float]:
        times = []
        for query in queries:
            started = time.perf_counter()
            self.ask("GET", address, params=query)
            times.append(1000 * (time.perf_counter() - started))
        return {"median": round(median(times), 1), "slowest": round(max(times), 1)}


@contextmanager
def _site(folder: Path) -> Iterator[Site]:
    with Server(folder, settings={"ONTOGRAFT_WORKERS": ""}) as server:
        yield Site(server)


def _first_token(server: Server) -> str:
    """The first account can be made only on the page that `serve` links to."""
    with httpx.Client(trust_env=False, timeout=60) as browser:

        def post(address: str, **options: Any) -> httpx.Response:
            headers = {"X-CSRFToken": browser.cookies["csrftoken"]}
            return browser.post(address, headers=headers, **options)

        browser.get(server.link)
        post(server.link, data={"username": ADMIN, "password1": PASSWORD, "password2": PASSWORD})
        made = post(f"{server.address}api/account/tokens/", json={"name": "benchmark"})
        return made.raise_for_status().json()["token"]


def measure_queues(shared: Path) -> dict[str, Any]:
    return {task: _queue(shared, task, relation) for task, relation in TASKS.items()}


def _queue(shared: Path, task: str, relation: str) -> dict[str, Any]:
    folder, edges = shared / "data" / "tasks" / task, {"kind": "edge", "relation": relation}
    with TemporaryDirectory() as scratch, _site(Path(scratch)) as site:
        result = site.first_card(folder / "ontology.obo.gz", folder / "corpus.jsonl.gz")
        for name, status in (("whole queue", "open"), ("above threshold", "waiting")):
            rows = site.rows("suggestions/", **edges, view="passages", status=status)
            out = Path(scratch, "queue.jsonl")
            out.write_text("".join(json.dumps(row) + "\n" for row in islice(rows, SCORED)))
            result[name] = score(shared, "suggestions", folder, out)
        _rerank(site, edges)  # only from the second on is there an old run to delete
        return result | _rerank(site, edges)


def _rerank(site: Site, edges: dict[str, str]) -> dict[str, float]:
    """After a decision, so that there is something to learn, and with the next card open."""
    if card := site.ask("GET", "suggestions/next/", params=edges)["card"]:
        site.ask("POST", f"suggestions/{card['id']}/decision/", json={"verdict": "rejected"})
        site.ask("GET", "suggestions/next/", params=edges)
    site.seconds.clear()
    asked_at = datetime.now(UTC)
    site.run(rerank=True)
    shown_at = datetime.fromisoformat(site.ask("GET", "overview/")["run"]["published_at"])
    return {
        "re-rank seconds": round((shown_at - asked_at).total_seconds(), 1),
        "re-rank seconds, with clearing up": round(sum(site.seconds.values()), 1),
    }


def measure_million(shared: Path, concepts: int = 10**6) -> dict[str, Any]:
    """Each concept has three synonyms, a parent, and two `part_of` edges."""
    chance = random.Random(0)
    with TemporaryDirectory() as scratch:
        ontology, corpus = Path(scratch, "made-up.obo"), Path(scratch, "corpus.jsonl")
        _write_ontology(ontology, concepts)
        _write_corpus(corpus, concepts, chance)
        with _site(Path(scratch)) as site:
            result = site.first_card(ontology, corpus)
            counts = next(site.rows("sources/"))["counts"]
            some = chance.sample(range(concepts), TIMED)
            asked: dict[str, tuple[str, list[dict[str, str]]]] = {
                "search by name": ("concepts/", [{"q": _name(n)} for n in some]),
                "search by three letters": ("concepts/", [{"q": _name(n)[:3]} for n in some]),
                "concept": ("concept/", [{"id": _id(n)} for n in (0, 1, *some)]),
                "concept's passages": ("concept/passages/", [{"id": _id(n)} for n in some]),
                "concept's statements": ("concept/statements/", [{"id": _id(n)} for n in some]),
                "card": ("suggestions/next/", [{}] * TIMED),
            }
            times = {name: site.milliseconds(*ask) for name, ask in asked.items()}
            return result | {"read": counts, "milliseconds": times, "peak_mb": site.memory.peak_mb}


def _id(number: int) -> str:
    return f"EX:{number:07}"


def _name(number: int, form: int = 0) -> str:
    """Two words, from a vocabulary of 4,900. No two concepts or forms share a name."""
    size = len(SYLLABLES)
    code = (4 * number + form) * 1_000_003 % size**4
    a, b, c, d = (SYLLABLES[code // size**place % size] for place in range(4))
    return f"{a}{b}lar {c}{d}mum"


def _wholes(number: int) -> tuple[int, int, int]:
    """The ontology knows the first two, and only the corpus states the third."""
    return number // 3, number // 5, number // 4


def _write_ontology(path: Path, concepts: int) -> None:
    with path.open("w") as file:
        file.write("format-version: 1.4\nontology: made-up\n")
        for number in range(concepts):
            lines = ["\n[Term]", f"id: {_id(number)}", f"name: {_name(number)}"]
            lines += [f'synonym: "{_name(number, form)}" EXACT []' for form in (1, 2, 3)]
            if number:
                lines.append(f"is_a: {_id((number - 1) // 8)}")
                lines += [f"relationship: part_of {_id(whole)}" for whole in _wholes(number)[:2]]
            file.write("\n".join(lines) + "\n")
        file.write("\n[Typedef]\nid: part_of\nname: part of\n")


def _write_corpus(path: Path, concepts: int, chance: random.Random) -> None:
    with path.open("w") as file:
        for number in chance.sample(range(1, concepts), min(NAMED_EDGES, concepts // 2)):
            part, other = _name(number), _name(chance.randrange(concepts))
            said = [f"The {part} is part of the {_name(whole)}." for whole in _wholes(number)[1:]]
            text = " ".join([*said, f"The {part} was compared with the {other}."])
            file.write(json.dumps({"id": f"note-{number}", "title": "", "text": text}) + "\n")
