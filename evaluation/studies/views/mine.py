"""A dieter's pages: what is logged, taking part, withdrawing and answering."""

from dataclasses import replace

from django.conf import settings
from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from evaluation.experiments import participation
from evaluation.experiments.models import Experiment
from evaluation.studies import answering
from evaluation.studies.forms import ReplyForm
from evaluation.studies.models import Questionnaire
from evaluation.studies.status import status_in, statuses
from mealplanner.accounts.requests import UserRequest


@require_safe
def mine(request: UserRequest) -> HttpResponse:
    context = {"statuses": statuses(request.user), "retention_days": settings.LOG_RETENTION_DAYS}
    return render(request, "studies/mine.html", context)


def _known_to(request: UserRequest, pk: int) -> Experiment:
    if study := status_in(request.user, pk):
        return study.experiment
    raise Http404


@require_POST
def take_part(request: UserRequest, pk: int, consent: bool) -> HttpResponse:
    try:
        participation.take_part(_known_to(request, pk), request.user, consent=consent)
    except ValidationError as error:
        messages.error(request, error.messages[0])
        return redirect("studies:mine")
    messages.success(request, "Thank you. You are taking part.")
    return _next_questionnaire(request, "studies:mine")


@require_POST
def withdraw(request: UserRequest, pk: int) -> HttpResponse:
    if participation.withdraw(_known_to(request, pk), request.user).enrolled_at:
        undo = f"undo:{reverse('studies:stay', args=[pk])}"
        messages.success(
            request, "You have withdrawn. Your data has left the study's results.", extra_tags=undo
        )
    else:
        messages.success(request, "You are not taking part.")
    return redirect("studies:mine")


@require_http_methods(["GET", "HEAD", "POST"])
def answer(request: UserRequest, pk: int) -> HttpResponse:
    due = answering.due_one(request.user, pk)
    if due is None:
        get_object_or_404(Questionnaire, pk=pk, experiment__participants__user=request.user)
        messages.info(request, "That questionnaire is answered or closed.")
        return redirect("studies:mine")
    if "skip" in request.POST:
        answering.skip(due)
        messages.success(request, "Skipped.")
        return _next_questionnaire(request, "panel:today")
    form, notice = ReplyForm(due.questionnaire, request.POST if request.method == "POST" else None), ""
    if form.is_bound:
        try:
            answering.check_unchanged(due, form.version_sent())  # before errors against the wrong questions
            if form.is_valid():
                answering.reply(due, form.answers(), due.questionnaire.version)
                messages.success(request, "Thank you for your answers.")
                return _next_questionnaire(request, "panel:today")
        except answering.QuestionsChanged as changed:
            due, notice = replace(due, questionnaire=changed.questionnaire), changed.messages[0]
            form = ReplyForm.reworded(due.questionnaire, request.POST)
    answering.note_shown([due])
    context = {"form": form, "questionnaire": due.questionnaire, "notice": notice}
    return render(request, "studies/answer.html", context)


def _next_questionnaire(request: UserRequest, otherwise: str) -> HttpResponse:
    due = answering.due_for(request.user)
    return redirect("studies:answer", due[0].questionnaire.pk) if due else redirect(otherwise)
