"""The daily round: results become final, withdrawn people are erased, and old logs are rolled up."""

from datetime import datetime, timedelta

import numpy as np
from django.conf import settings
from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from evaluation.experiments import results
from evaluation.experiments.models import SETTLING, UNDO_PERIOD, Experiment, Summary
from evaluation.online.digest import UNASSIGNED, Digest
from recommender.retention import forget_unused_pools, roll_up


def tidy(progress: results.Progress = lambda done, total, message: None) -> int:
    """Says how many rows of the logs were rolled up."""
    now = timezone.now()
    Experiment.objects.filter(deleted_at__lt=now - UNDO_PERIOD).delete()
    for experiment in Experiment.objects.filter(ended_at__lte=now - SETTLING):
        results.summarise(experiment, progress)
    for experiment in Experiment.objects.exclude(started_at=None):
        _erase_those_who_left(experiment)
    rolled_up = _roll_up_old_logs(now, progress) if settings.LOG_RETENTION_DAYS else 0
    forget_unused_pools(now)
    return rolled_up


def _roll_up_old_logs(now: datetime, progress: results.Progress) -> int:
    before = now - timedelta(days=settings.LOG_RETENTION_DAYS)
    # An experiment keeps all its logs until the last of them is due.
    needed = Experiment.objects.filter(
        Q(ended_at=None) | Q(ended_at__gt=before - SETTLING), logs_pruned=False, started_at__isnull=False
    )
    # Until its results are final, it also needs the weeks before its start.
    firsts = [
        one.started_at if one.ended_at and one.ended_at <= now - SETTLING else one.history_from
        for one in needed
    ]
    before = min([before, *filter(None, firsts)])
    Experiment.objects.filter(started_at__lt=before).update(logs_pruned=True)
    return roll_up(before, lambda done: progress(done, None, "Rolling up old logs"))


def _erase_those_who_left(experiment: Experiment) -> None:
    """Reports have left them out since they went. This takes them out of what is stored."""
    summary = Summary.objects.filter(experiment=experiment).first()
    if summary is None:
        return
    digest = Digest.from_bytes(bytes(summary.digest))
    stay = np.isin(digest.people, list(experiment.participants.recoverable().values_list("pk", flat=True)))
    if (digest.people[~stay] != UNASSIGNED).any():
        content = digest.only(stay).to_bytes()
        with transaction.atomic():
            Summary.objects.filter(pk=summary.pk, as_of=summary.as_of).update(digest=content)
            summary.reports.all().delete()
