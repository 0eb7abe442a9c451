"""Training the phrase model, and asking it about any triple or phrase."""

from functools import partial
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_http_methods, require_safe

from curation.access import authorise
from curation.forms.phrase_model import BLANK, SLOTS, SimilarForm, TrainingForm, TripleForm
from curation.models import Job, Project, Role, Training
from curation.queries import phrase_model, runs
from curation.services.training import start_training
from curation.views.jobs import admin_to_post, start_or_cancel
from curation.views.pages import errors_as_messages, project_page, submitted
from curation.views.phrase_map import draw_map


@require_http_methods(["GET", "POST"])
def ask(request: HttpRequest, project_id: int) -> HttpResponse:
    member = admin_to_post(request, project_id)
    project = member.project
    # The job comes first: if it has ended, its result is there to be read.
    job, training = runs.latest_job(project, Job.Kind.EMBED), phrase_model.latest(project)
    choices = TrainingForm(submitted(request), initial=training.options if training else None)
    if start_or_cancel(request, job, choices, partial(start_training, project=project)):
        return redirect("phrase-model", project_id)
    form, found = TripleForm(request.GET if request.GET.keys() & set(SLOTS) else None), {}
    if training and form.is_valid():
        with errors_as_messages(request):
            found = _answer(project, form.cleaned_data)
    return project_page(
        request,
        member,
        "phrase_model/ask.html",
        job=job,
        choices=choices,
        form=form,
        **_state(project, training),
        **found,
    )


@require_safe
def similar(request: HttpRequest, project_id: int) -> HttpResponse:
    member = authorise(request.user, project_id, Role.VIEWER)
    project = member.project
    training, found = phrase_model.latest(project), {}
    form = SimilarForm(request.GET if "phrase" in request.GET else None)
    if training and form.is_valid():
        phrase, is_relation = form.cleaned_data["phrase"], form.cleaned_data["kind"] == "relation"
        with errors_as_messages(request):
            near = phrase_model.similar(project, phrase, is_relation=is_relation)
            found = {
                "phrase": phrase,
                "kind": "relation" if is_relation else "concept",
                "map": draw_map(phrase, near.neighbours),
                **near._asdict(),
            }
    return project_page(
        request, member, "phrase_model/similar.html", form=form, training=training, **found
    )


def _state(project: Project, training: Training | None) -> dict[str, Any]:
    return {
        "training": training,
        "stale": training and phrase_model.is_stale(training),
        "obstacle": phrase_model.obstacle(project),
        "queue": phrase_model.queue(project),
    }


def _answer(project: Project, typed: dict[str, Any]) -> dict[str, Any]:
    triple = {slot: typed[slot] for slot in SLOTS}
    if not (blank := next((slot for slot in SLOTS if triple[slot] == BLANK), None)):
        judgement, closest = phrase_model.score(project, **triple)
        return {
            "triple": triple,
            "judgement": judgement,
            "closest": closest,
            "unknown": judgement.unknown,
        }
    answers, unknown = phrase_model.fill(project, **triple, new=typed["new"])
    completed = [(answer, triple | {blank: answer.phrase}) for answer in answers]
    return {"triple": triple, "blank": blank, "answers": completed, "unknown": unknown}
