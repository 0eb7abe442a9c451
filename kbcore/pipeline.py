"""The way from an ontology and documents to ranked suggestions."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from types import MappingProxyType
from typing import TypeVar

from kbcore.annotation.annotator import Annotator
from kbcore.cluster.runner import Runner
from kbcore.completion.completer import Completer
from kbcore.completion.evaluation import evaluate_relation
from kbcore.completion.factors import one_blas_thread
from kbcore.completion.one_concept import busiest_subject, run_one_concept
from kbcore.completion.plan import plan_run
from kbcore.completion.quality import Evaluation
from kbcore.completion.results import Completion
from kbcore.corpus.model import Document
from kbcore.discovery.discover import discover
from kbcore.discovery.indexing import index_corpus
from kbcore.errors import InputError
from kbcore.extraction.facts import Facts
from kbcore.extraction.shards import split
from kbcore.extraction.store import NamedShard, name_shard, store_shard
from kbcore.files.seal import is_whole
from kbcore.ontology.model import Edge, Ontology
from kbcore.progress import Progress, Stage, silent
from kbcore.settings import ONE_MACHINE, Backends, RunSettings

Item = TypeVar("Item")


def mine(
    ontology: Ontology,
    documents: Iterable[Document],
    *,
    folder: Path,
    settings: RunSettings,
    backends: Backends,
    progress: Progress = silent,
    in_solr: Callable[[str], object] | None = None,  # told the fingerprint of the names it loads
) -> Facts:
    """Read the corpus into shards of facts under `folder`, reusing those that are there."""
    if ontology.concepts:  # with none, only the open triples are wanted
        plan_run(ontology, settings)  # a mistake in the settings shouldn't wait for the corpus
    progress(Stage.DICTIONARY, 0, 1)
    annotator = Annotator(
        ontology, stop_names=settings.stop_names, solr_url=backends.solr_url, in_solr=in_solr
    )
    progress(Stage.DICTIONARY, 1, 1)
    folder.mkdir(parents=True, exist_ok=True)
    names, done = [], 0

    def count(documents: int) -> None:
        nonlocal done
        done += documents
        progress(Stage.FACTS, done, None)

    def unmined() -> Iterator[NamedShard]:
        for shard in map(partial(name_shard, annotator), split(documents)):
            names.append(shard.name)
            if is_whole(folder / shard.name):
                count(len(shard.documents))
            else:
                yield shard

    count(0)
    store = partial(store_shard, annotator, folder)
    for stored in Runner(backends, folder).map_text(store, unmined()):
        count(stored)
    if not names:
        raise InputError("There are no documents to read. Add some, then run again.")
    return Facts(folder, tuple(names))


@one_blas_thread()
def complete(
    facts: Facts,
    ontology: Ontology,
    *,
    settings: RunSettings,
    backends: Backends = ONE_MACHINE,
    verdicts: Mapping[Edge, bool] = MappingProxyType({}),
    progress: Progress = silent,
) -> Completion:
    """Rank what the ontology lacks. Called again with more verdicts, it is a re-rank."""
    ontology, predicates = plan_run(ontology, settings)
    completer = Completer(facts, ontology, settings, Runner(backends, facts.folder))
    relations = []
    skipped: dict[str, str] = {}
    for predicate in _reporting(predicates, Stage.MATRIX, progress):
        with _noting(skipped, predicate):
            relations.append(completer.parts(predicate))
    if not relations:
        raise InputError(" ".join(skipped.values()))
    shortlists = [
        (parts, completer.shortlist(parts, settings.model))
        for parts in _reporting(relations, Stage.FACTORS, progress)
    ]
    phrases = completer.phrases() if settings.predict_phrases else []
    queues = [
        completer.queue(parts, shortlist, verdicts)
        for parts, shortlist in _reporting(shortlists, Stage.RANKING, progress)
    ]
    discovery = discover(completer, relations, verdicts) if settings.kinds else None
    completer.seal_memos()
    if settings.index_corpus:
        index_corpus(facts)
    return Completion(queues, phrases, skipped, facts.counts(), discovery)


@one_blas_thread()
def evaluate(
    facts: Facts,
    ontology: Ontology,
    *,
    settings: RunSettings,
    backends: Backends = ONE_MACHINE,
    progress: Progress = silent,
) -> Evaluation:
    """Measure each model on hidden edges, and run the paper's experiment on the focus concepts."""
    ontology, predicates = plan_run(ontology, settings)
    runner, evaluation = Runner(backends, facts.folder), Evaluation([], [])
    with TemporaryDirectory(dir=facts.folder) as scratch:
        completer = Completer(facts, ontology, settings, runner, Path(scratch))
        for predicate in _reporting(predicates, Stage.FACTORS, progress):
            with _noting(evaluation.skipped, predicate):
                evaluation.relations.append(evaluate_relation(completer, predicate))
        rows = completer.phrase_rows
        for concept in settings.focus or [busiest_subject(rows, runner)]:
            with _noting(evaluation.skipped, concept):
                evaluation.concepts.append(run_one_concept(rows, concept, settings))
    if not evaluation.relations and not evaluation.concepts:
        raise InputError(" ".join(evaluation.skipped.values()))
    return evaluation


@contextmanager
def _noting(skipped: dict[str, str], name: str) -> Iterator[None]:
    """One relation with too little to go on doesn't stop the others."""
    try:
        yield
    except InputError as error:
        skipped[name] = str(error)


def _reporting(items: Sequence[Item], stage: Stage, progress: Progress) -> Iterator[Item]:
    for done, item in enumerate(items):
        progress(stage, done, len(items))
        yield item
    progress(stage, len(items), len(items))
