"""The list of experiments, and the pages that make and change one."""

from dataclasses import asdict
from urllib.parse import urlencode

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.core.paginator import Paginator
from django.db import transaction
from django.db.models import Count, Q
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.template.defaultfilters import pluralize
from django.urls import reverse
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from evaluation.experiments import design, lifecycle, pipelines, promotion
from evaluation.experiments.forms import DesignForm
from evaluation.experiments.models import Experiment
from evaluation.experiments.traffic import RECENT, traffic
from evaluation.experiments.views.shared import (
    confounding,
    deleted_lately,
    frame,
    own,
    readable,
    researcher_only,
)
from evaluation.online.durations import WEEKS, durations
from evaluation.online.metrics import LIST_METRICS
from evaluation.online.sample_size import Assumptions
from evaluation.studies.writing import copy_questionnaires
from mealplanner.accounts.requests import UserRequest
from mealplanner.panel.suggestions import USUAL_LENGTH
from recommender.algorithms import rerankers, specs
from recommender.algorithms.samplers import SAMPLERS
from recommender.algorithms.stage import name_in
from recommender.live_algorithm import live_spec

_STEPS = {  # what each does, what is then said, and the step that undoes it
    "start": (lifecycle.start, "Started. Its arms are now frozen.", ""),
    "pause": (lifecycle.pause, "Paused. Everyone gets the default suggestions.", "resume"),
    "resume": (lifecycle.resume, "Running again, with everyone in the arm that they had.", ""),
    "end": (lifecycle.end, "Ended. Everyone gets the default suggestions.", "resume"),
    "delete": (lifecycle.delete, "Deleted.", "restore"),
    "restore": (lifecycle.restore, "Restored.", ""),
}
STEP_NAMES = tuple(_STEPS)


@require_safe
@researcher_only
def index(request: UserRequest) -> HttpResponse:
    counted = Q(participants__enrolled_at__isnull=False, participants__withdrawn_at=None)
    experiments = Experiment.objects.filter(deleted_at=None).annotate(
        people=Count("participants", filter=counted)
    )
    page = Paginator(experiments.order_by("-pk"), 30).get_page(request.GET.get("page"))
    return render(
        request,
        "experiments/list.html",
        {"page": page, "live": live_spec(), "deleted": deleted_lately(request.user)},
    )


@require_http_methods(["GET", "HEAD", "POST"])
@researcher_only
def edit(request: UserRequest, pk: int | None = None, copy_of: int | None = None) -> HttpResponse:
    experiment = design.draft(request.user) if pk is None else own(readable(pk), request.user)
    if experiment.status != Experiment.Status.DRAFT:
        messages.error(request, "An experiment is frozen once it has started. Copy it to try another design.")
        return redirect(experiment)
    measured = design.measured_assumptions() if pk is None and copy_of is None else None
    original = None if copy_of is None else readable(copy_of)
    if original:
        initial = DesignForm.values_of(original) | {"name": f"{original.name[:110]} (copy)"}
    elif pk is None:
        site = "+".join(stage for stage in specs.split(live_spec()) if name_in(stage) not in SAMPLERS)
        arms = [{"name": name, "algorithm": spec, "weight": 1} for name, spec in (("a", site), ("b", "cb"))]
        initial = DesignForm.values_of(Experiment(arms=arms, assumptions=asdict(measured or Assumptions())))
    else:
        initial = DesignForm.values_of(experiment)
    form = DesignForm(request.POST if request.method == "POST" else None, initial=initial)
    if form.is_valid():
        try:
            with transaction.atomic():
                design.save_design(experiment, **form.design())
                copies = copy_questionnaires(original, experiment) if original else []
        except ValidationError as error:
            form.add_error(None, error)
        else:
            if copies:
                messages.success(
                    request, f"Copied, with {len(copies)} questionnaire{pluralize(copies)} and no replies."
                )
            return redirect(experiment)
    context = {"form": form, "is_new": pk is None, "measured": measured, "original": original}
    return render(request, "experiments/edit.html", context | {"rerankers": rerankers.available()})


@require_POST
@researcher_only
def estimate(request: UserRequest) -> HttpResponse:
    """The sample size of a design that is still being typed."""
    form = DesignForm({**request.POST.dict(), "name": "unsaved"})
    try:
        if not form.is_valid():
            name, errors = next(iter(form.errors.items()))
            raise ValidationError(f"{form[name].label}: {errors[0]}")
        experiment = design.apply_design(Experiment(), **form.design())
    except ValidationError as error:
        return render(request, "experiments/parts/estimate.html", {"missing": error.messages[0]})
    return render(request, "experiments/parts/estimate.html", _estimate(experiment) | {"is_typed": True})


@require_safe
@researcher_only
def overview(request: UserRequest, pk: int) -> HttpResponse:
    experiment = readable(pk)
    context = frame(experiment, request.user, "design") | _estimate(experiment)
    return render(request, "experiments/design.html", context | {"pauses": experiment.schedule().pauses})


def _estimate(experiment: Experiment) -> dict[str, object]:
    size = design.needed(experiment)
    arms = list(zip(experiment.arm_list, size.per_arm, strict=True))
    assumed = Assumptions(**experiment.assumptions)
    context = {"experiment": experiment, "size": size, "arms": arms, "assumed": assumed}
    context["confounding"] = confounding(experiment)
    return context if experiment.started_at else context | _kinds(experiment, assumed)


def _kinds(experiment: Experiment, assumed: Assumptions) -> dict[str, object]:
    """Which kinds of test could answer this design's question here, and how soon."""
    site, arms, is_of_lists = traffic(), experiment.arm_list, experiment.deciding_metric in LIST_METRICS
    per_week = assumed.per_person * 7 / RECENT.days
    if site.lists_a_week and is_of_lists:
        per_week = site.lists_a_week * (USUAL_LENGTH if experiment.metric == "item_ctr" else 1)
    *separate, interleaving = durations(assumed, site.expected_units, per_week, [arm.weight for arm in arms])
    can_interleave = is_of_lists and len(arms) == 2 and set(pipelines.differences(arms)) <= {"the scorer"}
    return {
        "site": site,
        "per_week": per_week,
        "is_pace_measured": bool(site.lists_a_week and is_of_lists),
        "durations": [*separate, interleaving] if can_interleave else separate,
        "can_interleave": can_interleave,
        "longest": WEEKS[-1],
    }


@require_POST
@researcher_only
def step(request: UserRequest, pk: int, name: str) -> HttpResponse:
    experiment = own(
        get_object_or_404(Experiment, pk=pk) if name == "restore" else readable(pk), request.user
    )
    take, said, undo = _STEPS[name]
    try:
        take(experiment)
    except ValidationError as error:
        messages.error(request, error.messages[0])
    else:
        messages.success(
            request, said, extra_tags=undo and f"undo:{reverse(f'experiments:{undo}', args=[pk])}"
        )
    return redirect("experiments:list" if experiment.deleted_at else experiment)


@require_POST
@researcher_only
def promote(request: UserRequest, pk: int) -> HttpResponse:
    experiment = own(readable(pk), request.user)
    query = urlencode({"resume": 1} if experiment.status == Experiment.Status.RUNNING else {})
    try:
        warnings = promotion.promote(experiment, request.POST.get("arm", ""))
    except ValidationError as error:
        messages.error(request, error.messages[0])
    else:
        undo = f"undo:{reverse('experiments:undo_promotion', args=[pk])}?{query}"
        said = " ".join([f"{live_spec()} is now the default for everyone.", *warnings])
        messages.add_message(request, messages.WARNING if warnings else messages.SUCCESS, said, undo)
    return redirect(experiment)


@require_POST
@researcher_only
def undo_promotion(request: UserRequest, pk: int) -> HttpResponse:
    experiment = own(readable(pk), request.user)
    try:
        lifecycle.undo_promotion(experiment)
        if request.GET.get("resume"):
            lifecycle.resume(experiment)
    except ValidationError as error:
        messages.error(request, error.messages[0])
    messages.success(request, f"The default is {live_spec()}.")
    return redirect(experiment)
