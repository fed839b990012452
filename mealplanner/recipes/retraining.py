"""Asking for the recommender to be retrained, as a job."""

from mealplanner.accounts.models import User
from mealplanner.jobs.models import Job
from mealplanner.jobs.queue import enqueue


def request_retrain(owner: User | None = None, *, only_if_stale: bool = False) -> Job:
    return enqueue("retrain", {"only_if_stale": only_if_stale}, owner=owner, unique=True)
