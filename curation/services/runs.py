"""Starting a run, and the job that carries it out."""

from itertools import chain
from typing import TYPE_CHECKING

from django.conf import settings as server

from curation import jobs, storage
from curation.models import Job, Project, Source
from curation.queries import decisions, runs
from curation.queries.ontology import relations
from curation.queries.sources import ready
from curation.services import publishing, snapshots, solr_names
from kbcore.errors import InputError
from kbcore.ontology.model import Ontology
from kbcore.settings import RunSettings

if TYPE_CHECKING:
    from kbcore.extraction.facts import Facts


def start_run(*, project: Project, rerank: bool = False) -> Job:
    """A re-rank reuses the last run's facts. If a run is under way, that one is returned."""
    _require_inputs(project)
    return jobs.enqueue(project, Job.Kind.RERANK if rerank else Job.Kind.RUN)


def retry(*, job: Job) -> Job:
    return jobs.enqueue(job.project, Job.Kind(job.kind), job.options)


def perform_run(*, job: Job, lease: jobs.Lease) -> None:
    lease.progress(runs.LOADING)
    # Imported here, since they take seconds to load and web processes have no use for them.
    from kbcore import pipeline
    from kbcore.completion.plan import plan_run

    project = job.project
    ontology = load_ontology(project, lease)
    settings, inputs = runs.run_settings(project), runs.inputs(project)
    plan_run(ontology, settings)  # refuses unusable settings before the documents are read
    if job.kind == Job.Kind.RERANK and project.run and project.run.inputs == inputs:
        facts = runs.facts(project)
    else:
        facts = _mine(project, ontology, settings, lease)
    last_decision = decisions.last_id(project)
    completion = pipeline.complete(
        facts,
        ontology,
        settings=settings,
        backends=server.BACKENDS,
        verdicts=decisions.verdicts(project),
        progress=lease.progress,
    )
    run = project.runs.create(
        job=job, inputs=inputs, shards=list(facts.shards), last_decision=last_decision
    )
    publishing.publish(run=run, completion=completion, ontology=ontology, lease=lease)
    facts.prune()


def load_ontology(project: Project, lease: jobs.Lease) -> Ontology:
    snapshots.refresh(project=project, lease=lease, already_read={})
    _require_inputs(project)
    ontology = snapshots.load(project)
    ontology.relations = relations(project) | ontology.relations
    return ontology


def _mine(
    project: Project, ontology: Ontology, settings: RunSettings, lease: jobs.Lease
) -> "Facts":
    from kbcore import pipeline
    from kbcore.corpus.read import distinct

    sources = list(ready(project, Source.Kind.DOCUMENTS))
    # The engine streams the documents, so it can't know how many there are.
    documents = sum(dict(source.counts)["document"] for source in sources)
    return pipeline.mine(
        ontology,
        distinct(chain.from_iterable(map(storage.load_documents, sources))),
        folder=storage.shard_folder(project),
        settings=settings,
        backends=server.BACKENDS,
        in_solr=lambda fingerprint: solr_names.keep(project=project, fingerprint=fingerprint),
        progress=lambda stage, done, total: lease.progress(stage, done, total or documents),
    )


def _require_inputs(project: Project) -> None:
    if obstacle := runs.obstacle(project):
        raise InputError(obstacle)
