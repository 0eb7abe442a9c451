"""A project's front page: its files, its run, and the next thing to do."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST, require_safe

from curation import jobs
from curation.access import authorise
from curation.models import Job, Project, Release, Role, Source
from curation.models.statements import EDGE
from curation.queries import decisions, ontology, patches, review, runs
from curation.services import runs as run_services
from curation.views.pages import errors_as_messages, project_page
from curation.views.sources import listing, upload_limits


@require_safe
def show(request: HttpRequest, project_id: int) -> HttpResponse:
    member = authorise(request.user, project_id, Role.VIEWER)
    project = member.project
    read_job, run_job = runs.latest_jobs(project)
    # A job that ended since the project was fetched has moved its pointers, and polling stops now.
    project.refresh_from_db()
    running = run_job is not None and run_job.is_active
    reading = read_job is not None and read_job.is_active
    return project_page(
        request,
        member,
        "overview/page.html",
        ontologies=listing(project, Source.Kind.ONTOLOGY),
        documents=listing(project, Source.Kind.DOCUMENTS),
        last_run=project.run if project.run and project.run.inputs else None,
        release=_release_since_run(project),
        limits=upload_limits(),
        read_job=read_job,
        run_job=run_job,
        reading=reading,
        running=running,
        steps=runs.steps(run_job) if run_job and running else [],
        clearing=bool(run_job and run_job.stage == runs.CLEARING),
        obstacle=runs.obstacle(project),
        outdated=runs.is_outdated(project),
        relations=[choice for choice in ontology.relation_choices(project) if choice.selected],
        **_review_summary(project),
    )


@require_POST
def start_run(request: HttpRequest, project_id: int) -> HttpResponse:
    project = authorise(request.user, project_id, Role.ADMIN).project
    with errors_as_messages(request):
        run_services.start_run(project=project, rerank="rerank" in request.POST)
    return redirect(project)


@require_POST
def cancel_job(request: HttpRequest, project_id: int, job_id: int) -> HttpResponse:
    job = _job(request, project_id, job_id)
    jobs.cancel(job)
    return redirect(job.project)


@require_POST
def retry_job(request: HttpRequest, project_id: int, job_id: int) -> HttpResponse:
    job = _job(request, project_id, job_id)
    run_services.retry(job=job)
    return redirect(job.project)


def _job(request: HttpRequest, project_id: int, job_id: int) -> Job:
    return get_object_or_404(
        authorise(request.user, project_id, Role.ADMIN).project.jobs, pk=job_id
    )


def _release_since_run(project: Project) -> Release | None:
    releases = project.releases.defer("moves").filter(effects__isnull=False)
    if project.run and project.run.published_at:
        releases = releases.filter(created_at__gt=project.run.published_at)
    return releases.order_by("pk").last()


def _review_summary(project: Project) -> dict[str, Any]:
    queues = review.all_queues(project)
    return {
        "waiting": sum(queue.waiting for queue in queues),
        "waiting_edges": sum(queue.waiting for queue in queues if queue.kind == EDGE),
        "waiting_others": sum(queue.waiting for queue in queues if queue.kind != EDGE),
        "waiting_inferred": sum(queue.waiting_inferred for queue in queues),
        "tally": decisions.tally(project),
        "to_export": patches.pending(project).exists(),
        "unlearned": decisions.count_since_run(project),
    }
