"""The ranker from inside: what each of its parts adds, and what it learns from a curator."""

import json
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from benchmarks.harness import TASKS, score
from kbcore.cluster.runner import IN_TURN
from kbcore.completion.completer import Completer
from kbcore.completion.factors import one_blas_thread
from kbcore.completion.parts import Parts
from kbcore.completion.review import learn_from_review
from kbcore.completion.shortlist import Shortlist, draw_up
from kbcore.completion.universal import Signal, UniversalModel
from kbcore.corpus.read import read_corpus
from kbcore.ontology.model import Edge
from kbcore.ontology.read import read_ontology
from kbcore.pipeline import complete, mine
from kbcore.settings import Backends, Model, RunSettings

DECISIONS, BETWEEN_RERANKS = 500, 50


class Task(NamedTuple):
    folder: Path
    completer: Completer
    parts: Parts


@contextmanager
def opened(shared: Path, name: str) -> Iterator[Task]:
    folder = shared / "data" / "tasks" / name
    ontology, settings = read_ontology(folder / "ontology.obo.gz"), RunSettings((TASKS[name],))
    with TemporaryDirectory() as scratch, one_blas_thread():
        documents = read_corpus(folder / "corpus.jsonl.gz")
        facts = mine(
            ontology, documents, folder=Path(scratch), settings=settings, backends=Backends()
        )
        completer = Completer(facts, ontology, settings, IN_TURN)
        yield Task(folder, completer, completer.parts(TASKS[name]))


def measure_ablation(shared: Path) -> dict[str, dict[str, int]]:
    results = {}
    for name in TASKS:
        with opened(shared, name) as task:
            _, completer, parts = task
            variants = {model.value: completer.shortlist(parts, model) for model in Model}
            for signal in Signal:
                model = UniversalModel(parts, completer.settings, [signal])
                gate = completer.gate(parts.aim, {})
                variants[f"without {signal}"] = draw_up(parts, signal, model, gate, 1000)
            results[name] = {what: _exact(shared, task, s) for what, s in variants.items()}
    return results


def measure_review(shared: Path) -> dict[str, dict[str, Any]]:
    """A simulated curator accepts what follows from the full ontology, and rejects the rest."""
    results = {}
    for name in TASKS:
        with opened(shared, name) as task:
            completer, is_right = task.completer, _judge(shared, task.folder)
            shortlist = completer.shortlist(task.parts, Model.UNIVERSAL)
            fixed = _review(task, shortlist, is_right, learn=False)
            learning = _review(task, shortlist, is_right, learn=True)
            inputs = (completer.text.facts, completer.structure.ontology)
            complete(*inputs, settings=completer.settings)
            started = time.process_time()
            complete(*inputs, settings=completer.settings, verdicts=learning)
            results[name] = {
                "fixed order": sum(fixed.values()),
                "re-ranked": sum(learning.values()),
                "re-rank cpu_seconds": round(time.process_time() - started, 1),
            }
    return results


def _review(
    task: Task, shortlist: Shortlist, is_right: Callable[[Edge], bool], *, learn: bool
) -> dict[Edge, bool]:
    """Both orders skip what earlier accepts imply, so that no hit is counted twice."""
    verdicts: dict[Edge, bool] = {}
    for _ in range(DECISIONS // BETWEEN_RERANKS):
        gate = task.completer.gate(task.parts.aim, verdicts)
        order = learn_from_review(gate, shortlist).scores if learn else shortlist.score
        for row in gate.best_first(shortlist.subject, shortlist.object, order, BETWEEN_RERANKS):
            found = shortlist.suggestions[row]
            edge = Edge(found.subject, found.predicate, found.object)
            verdicts[edge] = is_right(edge)
    return verdicts


def _judge(shared: Path, folder: Path) -> Callable[[Edge], bool]:
    sys.path.insert(0, str(shared / "tools"))
    from taskfiles import Graph, read_edges, read_text

    hidden = {
        tuple(row.split("\t")) for row in read_text(folder / "hidden.tsv.gz").splitlines()[1:]
    }
    return Graph(read_edges(read_text(folder / "ontology.obo.gz")) | hidden).entails


def _exact(shared: Path, task: Task, found: Shortlist) -> int:
    gate = task.completer.gate(task.parts.aim, {})
    with TemporaryDirectory() as scratch, Path(scratch, "queue.jsonl").open("w") as out:
        for row in gate.best_first(found.subject, found.object, found.score, 500):
            print(json.dumps(asdict(found.suggestions[row])), file=out, flush=True)
        return score(shared, "suggestions", task.folder, Path(out.name))["exact@500"]
