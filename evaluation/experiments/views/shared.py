"""What the pages of one experiment have in common, here and in user studies."""

from typing import Any

from django.core.exceptions import PermissionDenied
from django.shortcuts import get_object_or_404

from evaluation.experiments import lifecycle, pipelines
from evaluation.experiments.models import SETTLING, Experiment
from mealplanner.accounts.models import User
from mealplanner.accounts.permissions import role_required
from mealplanner.diets.wording import listed

researcher_only = role_required("researcher")


def readable(pk: int) -> Experiment:
    return get_object_or_404(Experiment.objects.select_related("owner"), pk=pk, deleted_at=None)


def own(experiment: Experiment, user: User) -> Experiment:
    if not experiment.may_be_changed_by(user):
        raise PermissionDenied("Only the researcher who made this experiment, or an admin, can change it.")
    return experiment


def frame(experiment: Experiment, user: User, tab: str) -> dict[str, Any]:
    """For experiments/frame.html."""
    return {
        "experiment": experiment,
        "may_change": experiment.may_be_changed_by(user),
        "tab": tab,
        "reopenable_until": lifecycle.can_reopen(experiment)
        and experiment.ended_at
        and experiment.ended_at + SETTLING,
    }


def deleted_lately(user: User) -> list[Experiment]:
    """For experiments/parts/deleted.html."""
    return [experiment for experiment in lifecycle.restorable() if experiment.may_be_changed_by(user)]


def confounding(experiment: Experiment) -> str:
    """A sentence for arms that differ in more than the scorer."""
    aspects = pipelines.differences(experiment.arm_list)
    if not set(aspects) - {"the scorer"}:
        return ""
    sentences = [f"The arms differ in {listed(aspects)}."]
    if len(aspects) > 1:
        sentences.append(
            "Two arms that differ in several ways cannot tell which of them made the difference."
        )
    if "the length of the list" in aspects:
        sentences.append("Length alone moves the rates: a longer list raises CTR, and lowers item CTR.")
    return " ".join(sentences)
