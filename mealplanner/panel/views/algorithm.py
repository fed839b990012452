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
_CANNOT_RANK = ("mean", "user_mean")  # baselines that give every recipe the same score
_SUMMARIES = {
    "blend": "Weighs a person’s taste, what goes together and what is in season or trending.",
    "ease": "Learns which recipes are cooked by the same people. Needs a crowd.",
    "cb": "Scores a recipe by how the person rated others with its ingredients.",
    "cf": "Follows the people whose ratings are most alike. Needs a crowd.",
    "hybrid_recipe": "Fills in ratings from people who rate recipes alike, then scores by ingredient.",
    "hybrid_ingr": "The same, with neighbours chosen by their taste in ingredients.",
    "trending": "What most people have cooked lately. The same for everyone.",
    "popular": "What most people have ever cooked. The same for everyone.",
    "random": "Any recipe that fits. A control for experiments.",
}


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
        "algorithms": [
            _described(cls) for cls in registry.available().values() if cls.name not in _CANNOT_RANK
        ],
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
    own_words = inspect.cleandoc(cls.__doc__ or "").partition("\n\n")[0]
    return {
        "name": cls.name,
        "label": cls.label or cls.name,
        "summary": _SUMMARIES.get(cls.name, own_words),
        "parameters": [f"{field.name}={field.default}" for field in dataclasses.fields(cls.Parameters)],
    }
