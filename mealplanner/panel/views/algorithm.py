"""The admin's page for the live algorithm and its training."""

import dataclasses
import inspect
from typing import Any
from urllib.parse import urlencode

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods, require_POST

from mealplanner.accounts.permissions import role_required
from mealplanner.accounts.requests import UserRequest
from mealplanner.jobs.models import Job
from mealplanner.recipes.retraining import request_retrain
from recommender.algorithms import registry
from recommender.algorithms.base import Algorithm
from recommender.live_algorithm import live_spec, set_live_spec
from recommender.models import ModelVersion
from recommender.training import ready_version

_VERSIONS_SHOWN = 10


@role_required("admin")
@require_http_methods(["GET", "HEAD", "POST"])
def recommender_page(request: UserRequest) -> HttpResponse:
    live = live_spec()
    name, _, parameters = live.partition(":")
    error = ""
    if request.method == "POST":
        given = request.POST if "algorithm" in request.POST else request.GET  # Undo posts to an address
        undo = f"undo:{request.path}?{urlencode({'algorithm': name, 'parameters': parameters})}"
        name, parameters = given.get("algorithm", ""), given.get("parameters", "").strip()
        spec = f"{name}:{parameters}" if parameters else name
        try:
            set_live_spec(spec)
        except ValueError as refusal:
            error = str(refusal)
        else:
            request_retrain(request.user, only_if_stale=True)
            messages.success(request, f"{spec} is now the live algorithm.", extra_tags=undo)
            return redirect("panel:recommender")
    job = Job.objects.filter(kind="retrain").order_by("-pk").first()
    context = {
        "live": live,
        "serving": ready_version(live),
        "algorithms": [_described(cls) for cls in registry.available().values()],
        "default": registry.DEFAULT,
        "chosen": name,
        "parameters": parameters,
        "error": error,
        "job": job if job and not job.is_finished else None,
        "versions": ModelVersion.objects.order_by("-pk")[:_VERSIONS_SHOWN],
    }
    return render(request, "panel/recommender.html", context)


@role_required("admin")
@require_POST
def retrain(request: UserRequest) -> HttpResponse:
    request_retrain(request.user)
    messages.success(request, "Retraining has started. The current model serves until it is done.")
    return redirect("panel:recommender")


def _described(cls: type[Algorithm]) -> dict[str, Any]:
    return {
        "name": cls.name,
        "label": cls.label or cls.name,
        "summary": inspect.cleandoc(cls.__doc__ or "").partition("\n\n")[0].replace("`", ""),
        "parameters": [f"{field.name}={field.default}" for field in dataclasses.fields(cls.Parameters)],
    }
