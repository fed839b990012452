"""Starting, pausing, ending and deleting experiments. A step that cannot be taken raises ValidationError."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

from django.core.exceptions import ValidationError
from django.db import IntegrityError, transaction
from django.db.models import QuerySet
from django.utils import timezone

from evaluation.experiments import design, offline, pipelines
from evaluation.experiments.models import SETTLING, UNDO_PERIOD, Experiment
from evaluation.offline import EvaluationError
from mealplanner.recipes.retraining import request_retrain
from recommender.live_algorithm import live_spec, set_live_spec

Status = Experiment.Status


@contextmanager
def _changing(experiment: Experiment, verb: str, *statuses: str) -> Iterator[None]:
    try:
        with transaction.atomic():
            experiment.refresh_from_db(from_queryset=Experiment.objects.select_for_update())
            if experiment.status not in statuses:
                state = "a draft" if experiment.status == Status.DRAFT else experiment.status
                raise ValidationError(f"{experiment} is {state}, so it cannot be {verb}.")
            yield
            experiment.holds_panel = experiment.status in (Status.RUNNING, Status.PAUSED) or None
            experiment.save()
    except IntegrityError:
        experiment.refresh_from_db()
        other = Experiment.objects.filter(holds_panel=True).first() or "Another experiment"
        raise ValidationError(
            f"{other} has the suggestions panel. End it first: one runs at a time."
        ) from None


def start(experiment: Experiment) -> None:
    with _changing(experiment, "started", Status.DRAFT):
        design.checked_arms(experiment.arms)  # an algorithm may have left the settings since
        experiment.status, experiment.started_at = Status.RUNNING, timezone.now()
    request_retrain(experiment.owner, only_if_stale=True)
    with suppress(EvaluationError):  # the page of offline results says what is missing
        offline.evaluate_arms(experiment, experiment.owner)


def pause(experiment: Experiment) -> None:
    with _changing(experiment, "paused", Status.RUNNING):
        experiment.status = Status.PAUSED
        experiment.pauses.append([timezone.now().isoformat(), None])


def resume(experiment: Experiment) -> None:
    """Also undoes an ending, which then counts as a pause."""
    with _changing(experiment, "resumed", Status.PAUSED, Status.ENDED):
        if experiment.ended_at:
            if not can_reopen(experiment):
                raise ValidationError(
                    "An ending can be undone for a day, and until another experiment starts."
                )
            experiment.pauses.append([experiment.ended_at.isoformat(), None])
        experiment.pauses[-1][1] = timezone.now().isoformat()
        experiment.status, experiment.ended_at = Status.RUNNING, None
    request_retrain(experiment.owner, only_if_stale=True)


def can_reopen(experiment: Experiment) -> bool:
    ended_at = experiment.ended_at
    if not ended_at or timezone.now() >= ended_at + SETTLING:
        return False
    return not Experiment.objects.filter(started_at__gte=ended_at).exclude(pk=experiment.pk).exists()


def end(experiment: Experiment) -> None:
    with _changing(experiment, "ended", Status.RUNNING, Status.PAUSED):
        experiment.ended_at = timezone.now()
        if experiment.status == Status.PAUSED:
            experiment.pauses[-1][1] = experiment.ended_at.isoformat()
        experiment.status = Status.ENDED


@transaction.atomic
def promote(experiment: Experiment, arm_name: str) -> str:
    """Ends the experiment, and serves the arm's scorer and reranker to everyone. Gives the new default."""
    tested = next((arm.algorithm for arm in experiment.arm_list if arm.name == arm_name), None)
    if not tested:
        raise ValidationError(f"{experiment} has no arm with an algorithm called {arm_name[:50]!r}.")
    if experiment.status in (Status.RUNNING, Status.PAUSED):
        end(experiment)
    with _changing(experiment, "decided", Status.ENDED):
        if not pipelines.is_default(tested):
            experiment.replaced_algorithm = live_spec()
            _serve(experiment, tested)
    return live_spec()


def undo_promotion(experiment: Experiment) -> None:
    with _changing(experiment, "undone", Status.ENDED, Status.RUNNING, Status.PAUSED):
        if experiment.replaced_algorithm:
            _serve(experiment, experiment.replaced_algorithm)
            experiment.replaced_algorithm = ""


def _serve(experiment: Experiment, algorithm: str) -> None:
    try:
        set_live_spec(pipelines.promoted(algorithm))
    except ValueError as error:
        raise ValidationError(str(error)) from None
    request_retrain(experiment.owner, only_if_stale=True)


def delete(experiment: Experiment) -> None:
    """Hides it. `daily_cleanup` removes it a week later."""
    with _changing(experiment, "deleted before it has ended", Status.DRAFT, Status.ENDED):
        experiment.deleted_at = timezone.now()


def restorable() -> QuerySet[Experiment]:
    return Experiment.objects.filter(deleted_at__gte=timezone.now() - UNDO_PERIOD).order_by("-deleted_at")


def restore(experiment: Experiment) -> None:
    with _changing(experiment, "restored", Status.DRAFT, Status.ENDED):
        if (
            Experiment.objects.filter(name=experiment.name, deleted_at=None)
            .exclude(pk=experiment.pk)
            .exists()
        ):
            experiment.name = f"{experiment.name[:100]} ({experiment.pk})"
        experiment.deleted_at = None
