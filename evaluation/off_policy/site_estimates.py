"""What would this algorithm's item CTR have been, on the site's own logs?"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from django.conf import settings
from django.db import transaction
from django.db.models import F, Max
from django.utils import timezone

from evaluation.off_policy import replaying
from evaluation.off_policy.errors import OffPolicyError
from evaluation.off_policy.models import SiteEstimate
from evaluation.off_policy.report import MOST_UNSUPPORTED, counted, report
from evaluation.off_policy.site_logs import MOST_LISTS, SiteLog, past_of, sampled_lists, withdrawals
from mealplanner.accounts.models import User
from mealplanner.jobs.models import Job
from mealplanner.jobs.queue import enqueue
from recommender.algorithms.samplers import Draw
from recommender.live_algorithm import storable
from recommender.models import TasteCorrection
from recommender.source import current_items

JOB_KIND = "estimate_item_ctr"
_NO_LISTS = (
    "No list has been shown with sampling yet, and lists without it cannot be used. "
    "An admin turns sampling on under Recommender."
)
_LEFT_OUT = {
    "no_probability": "shown without sampling",
    "robots": "shown to robots",
    "withdrawn": "of people who withdrew from an experiment",
    "older": f"before the newest {MOST_LISTS:,}",
}

Progress = Callable[[int, int | None, str], None]


@dataclass(frozen=True)
class Stored:
    algorithm: str
    job: Job | None
    report: dict[str, Any] | None
    as_of: datetime | None
    outdated: bool  # someone has withdrawn since it was made, so it is not given


def request_estimate(spec: str, owner: User | None = None) -> Job:
    """Queues the estimate, unless it is under way. Raises `OffPolicyError`."""
    spec = _checked(spec)
    with transaction.atomic():
        rows = SiteEstimate.objects.select_for_update()
        row, _ = rows.get_or_create(algorithm=spec, simulated=settings.DEMO)
        if row.job is None or row.job.is_finished:
            row.job = enqueue(JOB_KIND, {"algorithm": spec}, owner)
            row.save(update_fields=["job"])
    return row.job


def estimate(spec: str, progress: Progress = lambda done, total, message: None) -> dict[str, Any]:
    """Makes the estimate now, and stores it. Raises `OffPolicyError`."""
    spec, simulated, now = _checked(spec), settings.DEMO, timezone.now()
    progress(0, None, "Reading the logs")
    log, items = SiteLog(simulated, now), current_items().items
    if not len(log):
        raise OffPolicyError(f"No sampled list counts. {_left_out(log)}")
    past = past_of(items, simulated)

    def answered() -> Iterator[tuple[replaying.ShownList, Draw]]:
        for done, answer in enumerate(replaying.answers(spec, past, log.lists(items.ids), log.seconds), 1):
            progress(done, len(log), f"Asking {spec} for each list")
            yield answer

    sample = replaying.sample_of(answered(), len(items))
    document = {
        "algorithm": spec,
        "simulated": simulated,
        **report(sample, log.left_out, list(_warnings(log))),
        "lists": len(log),
        "since": log.since.isoformat(),
        "as_of": now.isoformat(),
    }
    if sample.unsupported > MOST_UNSUPPORTED:
        document["warnings"].append("Try an algorithm closer to the live one, or sample from a larger pool.")
    SiteEstimate.objects.update_or_create(
        algorithm=spec, simulated=simulated, defaults={"report": document, "as_of": now}
    )
    return document


def stored() -> list[Stored]:
    """The newest first."""
    left_at = withdrawals(settings.DEMO).aggregate(last=Max("withdrawn_at"))["last"]
    rows = SiteEstimate.objects.filter(simulated=settings.DEMO).select_related("job")
    found = []
    for row in rows.order_by(F("as_of").desc(nulls_first=True), "-pk"):
        outdated = bool(left_at and row.as_of and left_at > row.as_of)
        overtaken = row.job and row.job.finished_at and row.as_of and row.as_of > row.job.finished_at
        job, document = None if overtaken else row.job, None if outdated else row.report
        if row.job or row.report:
            found.append(Stored(row.algorithm, job, document, row.as_of, outdated))
    return found


def has_sampled_lists() -> bool:
    return sampled_lists(settings.DEMO).exists()


def _checked(spec: str) -> str:
    try:
        pipeline = storable(spec)
    except ValueError as error:
        raise OffPolicyError(str(error)) from None
    if not has_sampled_lists():
        raise OffPolicyError(_NO_LISTS)
    name, colon, parameters = str(pipeline).strip().partition(":")
    return name.lower() + colon + parameters


def _left_out(log: SiteLog) -> str:
    parts = [f"{counted(count, 'list')} {_LEFT_OUT[why]}" for why, count in log.left_out.items() if count]
    return f"Left out: {'; '.join(parts)}." if parts else ""


def _warnings(log: SiteLog) -> Iterator[str]:
    if left_out := _left_out(log):
        yield left_out
    if correctors := log.user_ids.intersection(TasteCorrection.objects.values_list("user_id", flat=True)):
        yield (
            f"{counted(len(correctors), 'person has', 'people have')} corrected their taste profile. "
            "Corrections have no date, so the algorithm was asked without them."
        )
