"""Offline against online, for one experiment and over all that have finished."""

from collections.abc import Mapping
from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST, require_safe

from evaluation.charts import Chart, Series
from evaluation.experiments import offline
from evaluation.experiments.views.shared import frame, own, readable, researcher_only
from evaluation.offline import EvaluationError
from evaluation.online.selection import Cell, selection_recall
from mealplanner.accounts.requests import UserRequest

_CHARTED_K = 10


def _grids(cells: Mapping[Cell, Any]) -> list[dict[str, Any]]:
    """A table of β by K for each protocol."""
    grids = []
    for protocol in offline.PROTOCOLS:
        if own_cells := [cell for cell in cells if cell.protocol == protocol]:
            ks, betas = sorted({cell.k for cell in own_cells}), sorted({cell.beta for cell in own_cells})
            rows = [(beta, [cells.get(Cell(protocol, k, beta)) for k in ks]) for beta in betas]
            grids.append({"protocol": protocol, "ks": ks, "rows": rows})
    return grids


@require_safe
@researcher_only
def for_experiment(request: UserRequest, pk: int) -> HttpResponse:
    experiment = readable(pk)
    found = offline.agreement(experiment, "per_user" in request.GET)
    context = {
        "found": found,
        "grids": _grids(found.picks),
        "right": sum(pick.credit == 1 for pick in found.picks.values()),
        "working": any(run.status in ("queued", "running") for run in found.runs),
        "taken_late": any(
            experiment.started_at and (run.created_at - experiment.started_at).total_seconds() > 3600
            for run in found.runs
        ),
    }
    return render(request, "experiments/offline.html", frame(experiment, request.user, "offline") | context)


@require_POST
@researcher_only
def evaluate(request: UserRequest, pk: int) -> HttpResponse:
    try:
        offline.evaluate_arms(own(readable(pk), request.user), request.user)
    except EvaluationError as error:
        messages.error(request, str(error))
    return redirect("experiments:offline", pk)


@require_safe
@researcher_only
def over_all(request: UserRequest) -> HttpResponse:
    found = offline.finished_agreements("per_user" in request.GET)
    counted = offline.decided(found, clear_only="clear" in request.GET)
    recall = selection_recall(one.picks for one in counted)
    betas = sorted({cell.beta for cell in recall if cell.k == _CHARTED_K})
    series = [
        Series(
            protocol,
            [recall.get(Cell(protocol, _CHARTED_K, beta), (None,))[0] for beta in betas],
            style=style,
        )
        for style, protocol in enumerate(offline.PROTOCOLS)
    ]
    chart = Chart(
        "recall", f"Model selection recall at K = {_CHARTED_K}", "lines", betas, series, "β", "Recall"
    )
    context = {"found": found, "counted": counted, "grids": _grids(recall), "chart": chart}
    return render(request, "experiments/selection.html", context)
