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
from mealplanner.panel.algorithm_form import AlgorithmForm
from mealplanner.recipes.retraining import request_retrain
from recommender.algorithms import registry, rerankers, specs
from recommender.algorithms.stage import Stage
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
    "tfidf": "Finds recipes whose ingredients and title are like those that the person liked.",
    "item_knn": "Finds recipes liked by the people who liked the person’s own. Needs a crowd.",
    "als": "Places people and recipes by a few hidden tastes. Needs a crowd.",
    "trending": "What most people have cooked lately. The same for everyone.",
    "popular": "What most people have ever cooked. The same for everyone.",
    "random": "Any recipe that fits. A control for experiments.",
    "plain": "The algorithm’s best recipes, in its own order.",
}


@role_required("admin")
@require_http_methods(["GET", "HEAD", "POST"])
def recommender_page(request: UserRequest) -> HttpResponse:
    live = live_spec()
    form = AlgorithmForm.of(live)
    if request.method == "POST":
        form = AlgorithmForm(request.POST if "algorithm" in request.POST else request.GET)
        if form.is_valid():
            try:
                set_live_spec(form.spec())
            except ValueError as refusal:
                form.add_error(None, str(refusal))
            else:
                request_retrain(request.user, only_if_stale=True)
                undo = f"undo:{request.path}?{urlencode({'algorithm': live})}"  # Undo posts to an address
                messages.success(request, f"{form.spec()} is now the live algorithm.", extra_tags=undo)
                return redirect("panel:recommender")
    job = Job.objects.filter(kind="retrain").order_by("-pk").first()
    context = {
        "live": specs.scorer_of(live),
        "later_stages": " + ".join(specs.split(live)[1:]),
        "serving": ready_version(live),
        "algorithms": [
            _described(cls) for cls in registry.available().values() if cls.name not in _CANNOT_RANK
        ],
        "default": registry.DEFAULT,
        "rerankers": [_described(cls) for cls in rerankers.available().values()],
        "form": form,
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


def _described(cls: type[Stage]) -> dict[str, Any]:
    own_words = inspect.cleandoc(cls.__doc__ or "").partition("\n\n")[0]
    return {
        "name": cls.name,
        "label": cls.label or cls.name,
        "summary": _SUMMARIES.get(cls.name, own_words),
        "parameters": [f"{field.name}={field.default}" for field in dataclasses.fields(cls.Parameters)],
    }
