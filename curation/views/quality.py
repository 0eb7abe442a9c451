"""How many hidden edges each model brings back."""

from functools import partial
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_http_methods

from curation.forms.quality import EvaluationForm
from curation.models import Evaluation, Job
from curation.queries import quality, runs
from curation.services.quality import start_evaluation
from curation.views.chart import precision_recall_chart
from curation.views.jobs import admin_to_post, start_or_cancel
from curation.views.pages import project_page, submitted
from kbcore.completion.quality import RelationQuality
from kbcore.settings import Model

FEWEST_FOR_A_CURVE = 5  # hidden edges that the text links
MODEL_NAMES: dict[str, str] = {
    Model.UNIVERSAL: "Default model",
    Model.COOCCURRENCE: "Co-occurrence",
    Model.GROTH: "The paper’s model",
}


@require_http_methods(["GET", "POST"])
def show(request: HttpRequest, project_id: int) -> HttpResponse:
    member = admin_to_post(request, project_id)
    project = member.project
    # The job comes first: if it has ended, its result is there to be read.
    job = runs.latest_job(project, Job.Kind.EVALUATE)
    form = EvaluationForm(project, submitted(request))
    if start_or_cancel(request, job, form, partial(start_evaluation, project=project)):
        return redirect("quality", project_id)
    evaluation = quality.latest(project)
    return project_page(
        request,
        member,
        "results/quality.html",
        job=job,
        form=form,
        obstacle=quality.obstacle(project),
        **(_report(evaluation) if evaluation else {}),
    )


def _report(evaluation: Evaluation) -> dict[str, Any]:
    record, labels = evaluation.as_record(), evaluation.labels
    return {
        "evaluation": evaluation,
        "stale": quality.is_stale(evaluation),
        "panels": [_panel(found, labels[found.predicate]) for found in record.relations],
        "experiments": [(labels[found.concept], found) for found in record.concepts],
        "skipped": [(labels.get(id, id), why) for id, why in record.skipped.items()],
    }


def _panel(relation: RelationQuality, label: str) -> dict[str, Any]:
    by_name = {model.model: model for model in relation.models}
    models = [by_name[name] for name in MODEL_NAMES]
    at = [{point.depth: point for point in model.depths} for model in models]
    return {
        "label": label,
        "relation": relation,
        "models": [(MODEL_NAMES[model.model], model) for model in models],
        "depths": [(n, [points.get(n) for points in at]) for n in sorted(set().union(*at))],
        "chart": precision_recall_chart(models) if relation.linked >= FEWEST_FOR_A_CURVE else None,
    }
