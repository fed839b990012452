"""The daily run that follows the live models over time."""

from datetime import timedelta

import numpy as np
from django.db.models import QuerySet
from django.utils import timezone

from evaluation.offline import Data, EvaluationError
from evaluation.offline.settings import Settings, iso, seconds
from evaluation.offline.top_k import TopKProtocol, default_start
from evaluation.runs import data_sets
from evaluation.runs.live import live_data
from evaluation.runs.models import DataSet, Run
from evaluation.runs.runner import start_run
from mealplanner.jobs.models import Job
from recommender.live_algorithm import specs_in_use

JOB_KIND = "track_live_models"
EVERY = timedelta(days=1)
FEWEST_INTERACTIONS = 50
MOST_REPLAYED = 5000
KEPT_SNAPSHOTS = 30


def tracked_runs() -> QuerySet[Run]:
    return Run.objects.filter(tracking=True, deleted_at=None).defer("report")


def is_due() -> bool:
    return not Job.objects.filter(kind=JOB_KIND, created_at__gt=timezone.now() - EVERY).exists()


def track() -> Run:
    """Replay the latest feedback through every algorithm in use. EvaluationError says why not."""
    # Scorers only: one spec with stages would have every list scored as served, and break the series.
    data, specs = live_data(), specs_in_use()
    if len(data.log) < FEWEST_INTERACTIONS:
        raise EvaluationError(
            f"Tracking starts at {FEWEST_INTERACTIONS} interactions; there are {len(data.log)}."
        )
    last = tracked_runs().exclude(finished_at=None).first()
    if last and last.data_set.summary["hash"] == data.hash and last.algorithms == specs:
        raise EvaluationError("Neither the feedback nor the live models have changed since the last run.")
    start = _start(data)
    TopKProtocol(data, Settings.of("replay", start=start))  # raises where there is nothing to predict
    data_set = DataSet.objects.create(kind=DataSet.Kind.LIVE, name=data_sets.snapshot_name(), tracking=True)
    data_sets.freeze(data_set, data)
    for old in DataSet.objects.filter(tracking=True).exclude(file="")[KEPT_SNAPSHOTS:]:
        if not old.runs.filter(tracking=False).exists():
            data_sets.remove_files(old)
    return start_run(data_set, "replay", specs, {"start": start}, name=f"Tracking, {timezone.localdate()}")


def _start(data: Data) -> str:
    """The last fifth of the feedback is replayed, or less where that would take long."""
    start, times = default_start(data, None), data.log.times
    if times is None or len(times) <= MOST_REPLAYED:
        return start
    return iso(max(seconds(start), np.sort(times)[-MOST_REPLAYED]))
