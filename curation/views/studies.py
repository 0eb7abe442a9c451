"""Rating studies: starting one, rating its triples blind, and its results."""

from functools import partial
from io import BytesIO
from typing import Any

from django.http import FileResponse, HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_http_methods, require_safe

from curation.access import authorise
from curation.forms.phrase_model import RatingForm, StudyForm
from curation.models import Job, Membership, Role, Study
from curation.queries import phrase_model, runs, studies
from curation.services.studies import close, rate, start_study
from curation.views.jobs import admin_to_post, start_or_cancel
from curation.views.pages import errors_as_messages, number, project_page, submitted
from kbcore.embedding.ratings import Origin, Quality


@require_http_methods(["GET", "POST"])
def index(request: HttpRequest, project_id: int) -> HttpResponse:
    member = admin_to_post(request, project_id)
    project = member.project
    job, form = runs.latest_job(project, Job.Kind.SAMPLE), StudyForm(submitted(request))
    if start_or_cancel(request, job, form, partial(start_study, project=project)):
        return redirect("studies", project_id)
    return project_page(
        request,
        member,
        "phrase_model/studies.html",
        job=job,
        form=form,
        training=phrase_model.latest(project),
        studies=studies.studies(project),
    )


@require_http_methods(["GET", "POST"])
def show(request: HttpRequest, project_id: int, study_id: int) -> HttpResponse:
    member = admin_to_post(request, project_id)
    study = _study(member, study_id)
    if request.method == "POST":
        close(study=study)
        return redirect("study", project_id, study_id)
    return project_page(
        request,
        member,
        "phrase_model/study.html",
        study=study,
        raters=studies.raters(study),
        unrated=studies.next_item(study, member.user),
        **(_results(study) if study.closed_at else {}),
    )


@require_http_methods(["GET", "POST"])
def rating(request: HttpRequest, project_id: int, study_id: int) -> HttpResponse:
    """The next triple or, with `item`, one to rate again."""
    member = authorise(request.user, project_id, Role.CURATOR)
    study, chosen = _study(member, study_id), number(request.GET, "item")
    own = studies.own_ratings(study, member.user)
    item = get_object_or_404(study.items, pk=chosen) if chosen else None
    given = own.filter(item=item).values(*Quality).first()
    form = RatingForm(submitted(request) if item else None, initial=given)
    if item and form.is_valid():
        with errors_as_messages(request):
            rate(item=item, user=member.user, values=form.cleaned_data)
        return redirect("rate", project_id, study_id)
    item = item or studies.next_item(study, member.user)
    return project_page(
        request,
        member,
        "phrase_model/rate.html",
        study=study,
        item=item,
        form=form,
        rated=own.count(),
        previous=(own.filter(item__lt=item) if item else own).last(),
    )


@require_safe
def export(request: HttpRequest, project_id: int, study_id: int) -> HttpResponseBase:
    study = _study(authorise(request.user, project_id, Role.VIEWER), study_id)
    with errors_as_messages(request):
        name = f"ratings-{study.created_at:%Y-%m-%d}.csv"
        return FileResponse(BytesIO(studies.export(study)), as_attachment=True, filename=name)
    return redirect("study", project_id, study_id)


def _study(member: Membership, study_id: int) -> Study:
    return get_object_or_404(studies.studies(member.project), pk=study_id)


def _results(study: Study) -> dict[str, Any]:
    summary = studies.summary(study)
    pairs = zip(*summary.agreements.values(), strict=True)
    return {
        "qualities": list(Quality),
        "means": [(origin, [summary.means[origin, q] for q in Quality]) for origin in Origin],
        "kappas": list(summary.kappa.values()),
        "pairs": list(pairs),
    }
