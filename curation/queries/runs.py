"""What a run would read, and how the last one went."""

from dataclasses import replace
from typing import TYPE_CHECKING, Any, NamedTuple

import msgspec

from curation import storage
from curation.models import Job, Project, Source
from curation.queries.ontology import relation_choices
from curation.queries.sources import ready
from kbcore.progress import Stage
from kbcore.settings import RelationDefinition, RunSettings

if TYPE_CHECKING:
    from kbcore.extraction.facts import Facts

LOADING = "Loading the ontology"
SAVING = "Saving suggestions"
CLEARING = "Clearing up, with the new queue on show"
STAGES = [LOADING, *Stage, SAVING, CLEARING]


class Step(NamedTuple):
    name: str
    state: str  # "done", "current" or "to-do"


def run_settings(project: Project) -> RunSettings:
    chosen = [choice for choice in relation_choices(project) if choice.selected]
    defined = [choice.definition for choice in chosen if choice.definition]
    return replace(
        msgspec.convert(project.options, RunSettings),
        relations=tuple(choice.id for choice in chosen),
        definitions=tuple(
            RelationDefinition(d.predicate, d.subject_root, d.object_root, tuple(d.phrases))
            for d in defined
        ),
    )


def inputs(project: Project) -> Any:
    """All but decisions that a run's result depends on, as it comes back from the database."""
    sources = project.sources.filter(status=Source.Status.READY).values_list("pk", "is_reference")
    described = {"sources": list(sources), "settings": run_settings(project)}
    return msgspec.json.decode(msgspec.json.encode(described))


def is_outdated(project: Project) -> bool:
    return project.run is not None and project.run.inputs != inputs(project)


def obstacle(project: Project) -> str:
    """Why no run can start, and what to do about it; empty if one can."""
    ontologies = ready(project, Source.Kind.ONTOLOGY)
    if not ontologies.exists():
        return "Add an ontology first."
    if not ontologies.filter(is_reference=False).exists():
        return "Every ontology is a reference, so none can get suggestions. Mark one as edited."
    if not ready(project, Source.Kind.DOCUMENTS).exists():
        return "Add documents first."
    if not any(choice.selected for choice in relation_choices(project)):
        return (
            "No relation is chosen, or none has enough edges to learn from. In the settings, "
            "choose one, or describe one with a few example phrases."
        )
    return ""


def latest_jobs(project: Project) -> tuple[Job | None, Job | None]:
    """The job that reads files, and the run's job."""
    return latest_job(project, Job.Kind.READ), latest_job(project, *Job.RUNS)


def latest_job(project: Project, *kinds: Job.Kind) -> Job | None:
    """The one at work, or else the newest."""
    jobs = project.jobs.filter(kind__in=kinds).order_by("pk")
    return jobs.filter(status__in=Job.ACTIVE).first() or jobs.last()


def facts(project: Project) -> "Facts":
    """Those of the run on show."""
    from kbcore.extraction.facts import Facts  # loads polars, which few pages need

    return Facts(storage.shard_folder(project), tuple(project.run.shards if project.run else ()))


def steps(job: Job) -> list[Step]:
    mining = (Stage.DICTIONARY, Stage.FACTS)
    reuses_facts = job.kind == Job.Kind.RERANK and job.stage not in mining
    names = [name for name in STAGES if not (reuses_facts and name in mining)]
    at = names.index(job.stage) if job.stage in names else 0
    return [
        Step(name, "done" if index < at else "current" if index == at else "to-do")
        for index, name in enumerate(names)
    ]
