"""A researcher's pages: writing questionnaires and reading the answers."""

from typing import Any

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.core.paginator import Paginator
from django.db.models import Count, Q
from django.http import HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from evaluation.experiments.figures import reading
from evaluation.experiments.models import Experiment
from evaluation.experiments.views.shared import deleted_lately, frame, own, readable, researcher_only
from evaluation.online.metrics import Metric
from evaluation.online.sequential import Effect
from evaluation.studies import findings, writing
from evaluation.studies.forms import QuestionnaireForm
from evaluation.studies.models import LIKERT, Questionnaire, Reply
from mealplanner.accounts.requests import UserRequest

_AGREEMENT = Metric("agreement", "Agreement", "From 1 to 5", unit="", is_rate=False)


@require_safe
@researcher_only
def index(request: UserRequest) -> HttpResponse:
    experiments = Experiment.objects.filter(deleted_at=None)
    page = Paginator(experiments, 30).get_page(request.GET.get("page"))
    counted = Count("replies", filter=Q(replies__participant__withdrawn_at=None))
    asked = Questionnaire.objects.filter(deleted_at=None).annotate(reply_count=counted).order_by("pk")
    studies = [(experiment, asked.filter(experiment=experiment)) for experiment in page]
    return render(
        request,
        "studies/list.html",
        {"page": page, "studies": studies, "deleted": deleted_lately(request.user)},
    )


@require_safe
@researcher_only
def results(request: UserRequest, pk: int) -> HttpResponse:
    experiment = readable(pk)
    context = {
        "found": [_with_readings(findings.findings(one)) for one in findings.in_order(experiment)],
        "agreed": experiment.participants.counted().exclude(consented_at=None).count(),
        "deleted": writing.restorable(experiment),
        "phases": Questionnaire.Phase.values,
        "likert": LIKERT,
    }
    return render(
        request, "studies/results.html", frame(experiment, request.user, "questionnaires") | context
    )


def _with_readings(found: dict[str, Any]) -> dict[str, Any]:
    for arm in (arm for question in found["questions"] for arm in question["arms"] if "mean" in arm):
        arm["reading"] = reading(
            _AGREEMENT, arm["mean"], arm["people"], arm["effect"] and Effect(**arm["effect"])
        )
        arm["shares"] = list(zip(LIKERT, arm["counts"], strict=True))
    return found


@require_safe
@researcher_only
def export(request: UserRequest, pk: int) -> HttpResponseBase:
    return findings.export(readable(pk))


@require_http_methods(["GET", "HEAD", "POST"])
@researcher_only
def new(request: UserRequest, pk: int) -> HttpResponse:
    phase = request.GET.get("phase", "")
    phase = phase if phase in Questionnaire.Phase.values else Questionnaire.Phase.DURING
    return _edit(request, writing.example(own(readable(pk), request.user), phase))


@require_http_methods(["GET", "HEAD", "POST"])
@researcher_only
def edit(request: UserRequest, pk: int) -> HttpResponse:
    return _edit(request, _own(request, pk, deleted_at=None))


def _edit(request: UserRequest, questionnaire: Questionnaire) -> HttpResponse:
    data = request.POST if request.method == "POST" else None
    form = QuestionnaireForm(data, initial=QuestionnaireForm.values_of(questionnaire))
    if form.is_valid():
        try:
            return redirect(writing.save(questionnaire, **form.questionnaire_fields()))
        except ValidationError as error:
            form.add_error(None, error)
    replies = Reply.objects.filter(questionnaire_id=questionnaire.pk or 0)
    frozen = replies.filter(participant__withdrawn_at=None).exists()
    context = {"form": form, "questionnaire": questionnaire, "withdrawn": 0 if frozen else replies.count()}
    return render(request, "studies/edit.html", context)


@require_POST
@researcher_only
def set_deleted(request: UserRequest, pk: int, deleted: bool) -> HttpResponse:
    questionnaire = _own(request, pk)
    if deleted:
        writing.delete(questionnaire)
        undo = f"undo:{reverse('studies:restore', args=[pk])}"
        messages.success(request, f"Deleted {questionnaire}.", extra_tags=undo)
    else:
        try:
            writing.restore(questionnaire)
        except ValidationError as error:
            messages.error(request, error.messages[0])
    return redirect("studies:results", questionnaire.experiment_id)


def _own(request: UserRequest, pk: int, **conditions: Any) -> Questionnaire:
    questionnaire = get_object_or_404(Questionnaire, pk=pk, experiment__deleted_at=None, **conditions)
    own(questionnaire.experiment, request.user)
    return questionnaire
