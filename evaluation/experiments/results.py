"""An experiment's results: its logs are digested now and then, and reports are made from the digest."""

from collections.abc import Callable
from dataclasses import replace
from datetime import timedelta
from typing import Any

import numpy as np
from django.db import transaction
from django.db.models import Count, Max, QuerySet
from django.utils import timezone

from evaluation.experiments import design, history, pipelines, planning, units
from evaluation.experiments.models import INTERLEAVED, SETTLING, Experiment, StoredReport, Summary
from evaluation.experiments.raw_logs import RawLogs
from evaluation.online.digest import MOVED, Digest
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
_REPORT_FORMAT = 2  # raise it when reports gain or change a key, and stored ones are made again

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
    progress(0, None, "Reading the weeks before")
    outcomes |= history.outcomes(experiment, raw.participants)
    moved = units.who_moved(raw.participants, schedule.end)
    outcomes[MOVED] = np.array([(person, 0, 1, 1) for person in moved], dtype=float).reshape(-1, 4)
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
    if not _failed_lately(experiment) and (
        not summary or age >= LARGE_KEEPS_FOR or _cannot_wait(experiment, summary)
    ):
        request_summary(experiment)
    return _stored(experiment).first()


def is_out_of_date(experiment: Experiment, summary: Summary) -> bool:
    return not summary.final and summary.stamp != _stamp(experiment)


def _cannot_wait(experiment: Experiment, summary: Summary) -> bool:
    """Whether the news would change the picture: the experiment has outgrown the digest, or has ended."""
    if not is_out_of_date(experiment, summary):
        return False
    job, places = latest_job(experiment), experiment.participants.counted()
    if job is None or (experiment.ended_at and experiment.ended_at > summary.as_of):
        return True
    return places.filter(enrolled_at__gt=summary.as_of).count() > places.count() / 10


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
    key = ":".join(map(str, (*state, _REPORT_FORMAT, parse_window(window), leave_out[:40])))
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
        same_algorithm=len({pipelines.stages_of(spec).scorer for spec in experiment.algorithms}) == 1,
    )
    options = replace(options, **changes)
    document = report(
        counted_digest(experiment, summary), replace(options, now=min(options.now, summary.as_of))
    )
    places = experiment.participants.exclude(enrolled_at=None)
    left = dict(places.exclude(withdrawn_at=None).values_list("first_arm").annotate(count=Count("pk")))
    arms = {arm.name: arm for arm in experiment.arm_list}
    if experiment.is_interleaved:
        for ranker in document["interleaving"]["rankers"]:
            ranker["algorithm"] = arms[ranker["ranker"]].algorithm
        both = " vs ".join(str(arm.algorithm) for arm in arms.values())
        arms = {INTERLEAVED: replace(experiment.arm_list[0], algorithm=both)}
    for result in document["arms"]:
        arm, at = arms[result["arm"]], experiment.groups.index(result["arm"])
        result |= {"algorithm": arm.algorithm, "weight": arm.weight, "withdrawn": left.get(at, 0)}
        result["interface"] = arm.interface
    document["arms_differ_in"] = pipelines.differences(experiment.arm_list)
    about = {"experiment": experiment.name, "status": experiment.status, "simulated": experiment.simulated}
    timing = {"as_of": summary.as_of.isoformat(), "final": summary.final}
    return about | document | timing | {"people_needed": design.needed(experiment).people}


def _stored(experiment: Experiment) -> QuerySet[Summary]:
    return Summary.objects.filter(experiment=experiment).defer("digest")


def _stamp(experiment: Experiment) -> str:
    """From the ends of indexes, so it costs the same however long the logs are."""
    last_rows = [model.objects.aggregate(last=Max("pk"))["last"] for model in (Impression, Event)]
    last_place = experiment.participants.aggregate(last=Max("pk"))["last"]
    return str([*last_rows, last_place, experiment.membership_changes, str(experiment.status)])


def _is_small(experiment: Experiment) -> bool:
    start = experiment.started_at or timezone.now()
    spans = {(start, experiment.horizon()): SMALL_ROWS, (experiment.history_from, start): 3 * SMALL_ROWS}
    return not experiment.participants.all()[SMALL_PEOPLE:].exists() and not any(
        model.objects.filter(time__range=span)[most:].exists()
        for span, most in spans.items()
        for model in (Impression, Event)
    )


def _failed_lately(experiment: Experiment) -> bool:
    job = latest_job(experiment)
    stopped = job is not None and job.is_finished and job.status != Job.Status.DONE
    return bool(job and stopped and timezone.now() - job.created_at < LARGE_KEEPS_FOR)
