"""Estimates on the page "Offline against online", and a page for outside files."""

from typing import Any

from django import forms
from django.conf import settings
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_http_methods, require_POST

from evaluation.experiments.api import uploaded_source
from evaluation.experiments.views.shared import researcher_only
from evaluation.off_policy import site_estimates
from evaluation.off_policy.errors import OffPolicyError
from evaluation.off_policy.files import report_on_files
from evaluation.off_policy.text import basis_text, figures
from mealplanner.accounts.models import User
from mealplanner.accounts.requests import UserRequest
from mealplanner.tabular import TableError
from recommender.algorithms import registry
from recommender.algorithms.pipeline import Pipeline
from recommender.live_algorithm import live_spec

_TONES = {"better": "good", "worse": "danger", "unclear": "", None: "warning"}


class FilesForm(forms.Form):
    log = forms.FileField(
        help_text="Columns: item_id, position, click, propensity, and user_id if you have it."
    )
    target = forms.FileField(
        help_text="Columns: item_id, position, probability. A pair that it leaves out has probability 0."
    )


def section(user: User) -> dict[str, Any]:
    """For off_policy/section.html."""
    estimates = [
        {"stored": one, "may_stop": one.job and (user.is_admin or one.job.owner_id == user.pk)}
        | (_shown(one.report) if one.report else {})
        for one in site_estimates.stored()
    ]
    return {
        "estimates": estimates,
        "has_lists": site_estimates.has_sampled_lists(),
        "sampling": _is_sampling(),
        "simulated": settings.DEMO,
        "algorithms": registry.available(),
    }


@require_POST
@researcher_only
def estimate(request: UserRequest) -> HttpResponse:
    try:
        site_estimates.request_estimate(request.POST.get("algorithm", ""), request.user)
    except OffPolicyError as error:
        messages.error(request, str(error))
    return redirect(reverse("experiments:selection") + "#off-policy")


@require_http_methods(["GET", "HEAD", "POST"])
@researcher_only
def on_files(request: UserRequest) -> HttpResponse:
    form = FilesForm(request.POST, request.FILES) if request.method == "POST" else FilesForm()
    found = None
    if form.is_valid():
        log, target = form.cleaned_data["log"], form.cleaned_data["target"]
        try:
            report = report_on_files(uploaded_source(log), uploaded_source(target))
        except TableError as error:
            form.add_error(None, str(error))
        else:
            found = _shown(report) | {"title": f"{target.name} on {log.name}"}
    return render(request, "off_policy/files.html", {"form": form, "found": found})


def _shown(report: dict[str, Any]) -> dict[str, Any]:
    """For off_policy/figures.html."""
    tone = _TONES[report["verdict"]["outcome"]]
    return {"report": report, "tone": tone, "figures": figures(report), "basis": basis_text(report)}


def _is_sampling() -> bool:
    try:
        return Pipeline.parse(live_spec()).samples
    except ValueError:  # a researcher's own algorithm is gone, so the default serves
        return False
