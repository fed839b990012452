"""What the pages of one experiment have in common, here and in user studies."""

from typing import Any

from django.core.exceptions import PermissionDenied
from django.shortcuts import get_object_or_404

from evaluation.experiments.models import Experiment
from mealplanner.accounts.models import User
from mealplanner.accounts.permissions import role_required

researcher_only = role_required("researcher")


def readable(pk: int) -> Experiment:
    return get_object_or_404(Experiment.objects.select_related("owner"), pk=pk, deleted_at=None)


def own(experiment: Experiment, user: User) -> Experiment:
    if not experiment.may_be_changed_by(user):
        raise PermissionDenied("Only the researcher who made this experiment, or an admin, can change it.")
    return experiment


def frame(experiment: Experiment, user: User, tab: str) -> dict[str, Any]:
    """For experiments/frame.html."""
    return {"experiment": experiment, "may_change": experiment.may_be_changed_by(user), "tab": tab}
