"""An experiment's results: its logs are digested now and then, and reports are made from the digest."""

from collections.abc import Callable
from dataclasses import replace
from datetime import timedelta
from typing import Any

import numpy as np
from django.db import transaction
from django.db.models import Count, Max, QuerySet
from django.utils import timezone

from evaluation.experiments import design, planning
from evaluation.experiments.models import SETTLING, Experiment, StoredReport, Summary
from evaluation.experiments.raw_logs import RawLogs
from evaluation.online.digest import Digest
from evaluation.online.report import Options, report
from evaluation.online.windows import DEFAULT_WINDOW, parse_window
from mealplanner import __version__
from mealplanner.jobs.models import Job
from mealplanner.jobs.queue import enqueue
from recommender.models import Event, Impression

JOB_KIND = "summarise_experiment"
DEFAULT_LEAVE_OUT = "robots"
# A small experiment is digested while its page loads, whenever there is news. A large one is left to a job.
SMALL_PEOPLE, SMALL_ROWS = 50, 3000
SMALL_KEEPS_FOR, LARGE_KEEPS_FOR = timedelta(minutes=1), timedelta(minutes=10)
_REPORTS_KEPT = 20

Progress = Callable[[int, int | None, str], None]


def summarise(experiment: Experiment, progress: Progress = lambda done, total, message: None) -> Summary:
    """Digest the logs as they are now, unless the results are final."""
    if final := _stored(experiment).filter(final=True).first():
        return final
    stamp, as_of, schedule = _stamp(experiment), experiment.horizon(), experiment.schedule()
    places = experiment.participants.recoverable().filter(user__origin=experiment.origin)
    raw = RawLogs(experiment, places.select_related("user").order_by("pk"), as_of)
    progress(0, None, "Reading the logs")
    logs = raw.as_arrays()
    outcomes = planning.outcomes(
        raw.participants,
        schedule,
        logs.events,
        lambda done, total: progress(done, total, "Reading the plans"),
    )
    digest = replace(
        Digest.of(logs),
        people=np.array([place.pk for place in raw.participants], dtype=np.int64),
        first_arms=np.array([place.first_arm for place in raw.participants], dtype=np.int64),
        outcomes=outcomes,
    )
    settled = bool(experiment.ended_at and as_of == experiment.ended_at + SETTLING)
    values = {"digest": digest.to_bytes(), "as_of": as_of, "stamp": stamp, "final": settled}
    with transaction.atomic():
        summary, _ = Summary.objects.update_or_create(experiment=experiment, defaults=values)
        summary.reports.all().delete()
    return summary


def current_summary(experiment: Experiment) -> Summary | None:
    """Never slow. None until a job has made a large experiment's first."""
    summary = _stored(experiment).first()
    if summary and summary.final:
        return summary
    age = timezone.now() - summary.as_of if summary else timedelta.max
    if summary and age < SMALL_KEEPS_FOR and summary.stamp == _stamp(experiment):
        return summary
    if _is_small(experiment):
        return summarise(experiment)
    if age >= LARGE_KEEPS_FOR and not _failed_lately(experiment):
        request_summary(experiment)
    return _stored(experiment).first()


def request_summary(experiment: Experiment) -> Job:
    job = latest_job(experiment)
    return job if job and not job.is_finished else enqueue(JOB_KIND, {"id": experiment.pk}, unique=True)


def latest_job(experiment: Experiment) -> Job | None:
    return Job.objects.filter(kind=JOB_KIND, parameters__id=experiment.pk).order_by("-pk").first()


def counted_digest(experiment: Experiment, summary: Summary) -> Digest:
    """Without whoever has withdrawn or deleted their account since it was made."""
    digest = Digest.from_bytes(bytes(summary.digest))
    return digest.only(
        np.isin(digest.people, list(experiment.participants.counted().values_list("pk", flat=True)))
    )


def report_of(
    experiment: Experiment, summary: Summary, window: str = DEFAULT_WINDOW, leave_out: str = DEFAULT_LEAVE_OUT
) -> dict[str, Any]:
    """Stored, so that a page view reads one row. Raises `OnlineError`."""
    state = (summary.as_of.timestamp(), experiment.membership_changes, experiment.status, __version__)
    key = ":".join(map(str, (*state, parse_window(window), leave_out[:40])))
    if stored := summary.reports.filter(key=key).first():
        return dict(stored.document)
    document = fresh_report(experiment, summary, window=window, leave_out=leave_out)
    StoredReport.objects.bulk_create(
        [StoredReport(summary=summary, key=key, document=document)], ignore_conflicts=True
    )
    summary.reports.filter(
        pk__in=list(summary.reports.order_by("-pk").values_list("pk", flat=True)[_REPORTS_KEPT:])
    ).delete()
    return document


def fresh_report(experiment: Experiment, summary: Summary, **changes: Any) -> dict[str, Any]:
    """`changes` are fields of `Options`."""
    options = Options(
        now=summary.as_of,
        weights={arm.name: arm.weight for arm in experiment.arm_list},
        leave_out=DEFAULT_LEAVE_OUT,
        metric=experiment.metric,
        lift=experiment.assumptions["lift"],
        without_panel=[arm.name for arm in experiment.arm_list if not arm.algorithm],
        ended=experiment.status == Experiment.Status.ENDED,
    )
    options = replace(options, **changes)
    document = report(
        counted_digest(experiment, summary), replace(options, now=min(options.now, summary.as_of))
    )
    places = experiment.participants.exclude(enrolled_at=None)
    left = dict(places.exclude(withdrawn_at=None).values_list("first_arm").annotate(count=Count("pk")))
    for at, (result, arm) in enumerate(zip(document["arms"], experiment.arm_list, strict=True)):
        result |= {"algorithm": arm.algorithm, "weight": arm.weight, "withdrawn": left.get(at, 0)}
    about = {"experiment": experiment.name, "status": experiment.status, "simulated": experiment.simulated}
    timing = {"as_of": summary.as_of.isoformat(), "final": summary.final}
    return about | document | timing | {"people_needed": design.needed(experiment).people}


def _stored(experiment: Experiment) -> QuerySet[Summary]:
    return Summary.objects.filter(experiment=experiment).defer("digest")


def _stamp(experiment: Experiment) -> str:
    """From the ends of indexes, so it costs the same however long the logs are."""
    last_rows = [model.objects.aggregate(last=Max("pk"))["last"] for model in (Impression, Event)]
    last_place = experiment.participants.aggregate(last=Max("pk"))["last"]
    return str([*last_rows, last_place, experiment.membership_changes, experiment.status])


def _is_small(experiment: Experiment) -> bool:
    span = (experiment.started_at or timezone.now(), experiment.horizon())
    return not experiment.participants.all()[SMALL_PEOPLE:].exists() and not any(
        model.objects.filter(time__range=span)[SMALL_ROWS:].exists() for model in (Impression, Event)
    )


def _failed_lately(experiment: Experiment) -> bool:
    job = latest_job(experiment)
    stopped = job is not None and job.is_finished and job.status != Job.Status.DONE
    return bool(job and stopped and timezone.now() - job.created_at < LARGE_KEEPS_FOR)
