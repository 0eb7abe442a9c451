"""Starting, cancelling and following the job of a page that has one of its own."""

from collections.abc import Callable

from django.forms import BaseForm
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_safe

from curation import jobs
from curation.access import authorise
from curation.models import Job, Membership, Role
from curation.views.pages import errors_as_messages


def admin_to_post(request: HttpRequest, project_id: int) -> Membership:
    role = Role.ADMIN if request.method == "POST" else Role.VIEWER
    return authorise(request.user, project_id, role)


def start_or_cancel(
    request: HttpRequest, job: Job | None, form: BaseForm, start: Callable[..., object]
) -> bool:
    """`start` takes the form's fields. False if nothing was asked, or the form has errors."""
    is_cancel = "cancel" in request.POST
    if not (is_cancel or form.is_valid()):
        return False
    with errors_as_messages(request):
        if not is_cancel:
            start(**form.cleaned_data)
        elif job:
            jobs.cancel(job)
    return True


@require_safe
def stage(request: HttpRequest, project_id: int, job_id: int) -> HttpResponse:
    project = authorise(request.user, project_id, Role.VIEWER).project
    job = get_object_or_404(project.jobs, pk=job_id)
    if not job.is_active:
        return HttpResponse(headers={"HX-Refresh": "true"})
    return render(request, "components/job_stage.html", {"job": job})
