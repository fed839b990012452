"""What the pages of runs and of data sets have in common."""

import re
from typing import Any

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.views.decorators.http import require_POST

from evaluation.offline import EvaluationError
from evaluation.runs import runner
from evaluation.runs.models import DataSet, Run, Work
from mealplanner.accounts.permissions import role_required
from mealplanner.accounts.requests import UserRequest
from mealplanner.jobs.access import jobs_of

researcher_only = role_required("researcher")


def ids_in(request: UserRequest, name: str) -> list[int]:
    return [int(text) for text in request.GET.getlist(name) if re.fullmatch(r"[0-9]{1,15}", text)]


def work_context(request: UserRequest, work: Work) -> dict[str, Any]:
    return {
        "work": work,
        "may_change": work.may_be_changed_by(request.user),
        "own_job": None if work.finished_at else jobs_of(request.user).filter(pk=work.job_id or 0).first(),
    }


@require_POST
@researcher_only
def delete(request: UserRequest, pk: int, model: type[Run | DataSet]) -> HttpResponse:
    work = _own(request, model, pk)
    try:
        runner.delete(work)
    except EvaluationError as error:
        messages.error(request, str(error))
        return redirect(work)
    undo = reverse("runs:restore_run" if model is Run else "runs:restore_data_set", args=[pk])
    messages.success(request, f"Deleted {work.name}.", extra_tags=f"undo:{undo}")
    return redirect("runs:home" if model is Run else "runs:data_sets")


@require_POST
@researcher_only
def restore(request: UserRequest, pk: int, model: type[Run | DataSet]) -> HttpResponse:
    work = _own(request, model, pk)
    runner.restore(work)
    return redirect(work)


def _own(request: UserRequest, model: type[Run | DataSet], pk: int) -> Run | DataSet:
    work: Run | DataSet = get_object_or_404(Run, pk=pk) if model is Run else get_object_or_404(DataSet, pk=pk)
    if not work.may_be_changed_by(request.user):
        raise PermissionDenied("Only the researcher who made this, or an admin, can delete or restore it.")
    return work
