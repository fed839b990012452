"""The list of experiments, and the pages that make and change one."""

from dataclasses import asdict
from urllib.parse import urlencode

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.core.paginator import Paginator
from django.db.models import Count, Q
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from evaluation.experiments import design, lifecycle
from evaluation.experiments.forms import DesignForm
from evaluation.experiments.models import Experiment
from evaluation.experiments.views.shared import frame, own, readable, researcher_only
from evaluation.online.sample_size import Assumptions
from mealplanner.accounts.requests import UserRequest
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
    return render(request, "experiments/list.html", {"page": page, "live": live_spec()})


@require_http_methods(["GET", "HEAD", "POST"])
@researcher_only
def edit(request: UserRequest, pk: int | None = None, copy_of: int | None = None) -> HttpResponse:
    experiment = design.draft(request.user) if pk is None else own(readable(pk), request.user)
    if experiment.status != Experiment.Status.DRAFT:
        messages.error(request, "An experiment is frozen once it has started. Copy it to try another design.")
        return redirect(experiment)
    measured = design.measured_assumptions() if pk is None and copy_of is None else None
    if copy_of is not None:
        original = readable(copy_of)
        initial = DesignForm.values_of(original) | {"name": f"{original.name[:110]} (copy)"}
    elif pk is None:
        arms = [
            {"name": name, "algorithm": spec, "weight": 1} for name, spec in (("a", live_spec()), ("b", "cb"))
        ]
        initial = DesignForm.values_of(Experiment(arms=arms, assumptions=asdict(measured or Assumptions())))
    else:
        initial = DesignForm.values_of(experiment)
    form = DesignForm(request.POST if request.method == "POST" else None, initial=initial)
    if form.is_valid():
        try:
            return redirect(design.save_design(experiment, **form.design()))
        except ValidationError as error:
            form.add_error(None, error)
    return render(
        request, "experiments/edit.html", {"form": form, "is_new": pk is None, "measured": measured}
    )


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
    return render(request, "experiments/parts/estimate.html", _estimate(experiment))


@require_safe
@researcher_only
def overview(request: UserRequest, pk: int) -> HttpResponse:
    experiment = readable(pk)
    context = frame(experiment, request.user, "design") | _estimate(experiment)
    return render(request, "experiments/design.html", context | {"pauses": experiment.schedule().pauses})


def _estimate(experiment: Experiment) -> dict[str, object]:
    size = design.needed(experiment)
    arms = list(zip(experiment.arm_list, size.per_arm, strict=True))
    return {
        "experiment": experiment,
        "size": size,
        "arms": arms,
        "assumed": Assumptions(**experiment.assumptions),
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
        algorithm = lifecycle.promote(experiment, request.POST.get("arm", ""))
    except ValidationError as error:
        messages.error(request, error.messages[0])
    else:
        undo = f"undo:{reverse('experiments:undo_promotion', args=[pk])}?{query}"
        messages.success(request, f"{algorithm} is now the default for everyone.", extra_tags=undo)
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
