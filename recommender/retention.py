"""Rolling old impressions and events up into daily totals."""

import datetime as dt
from collections import Counter
from collections.abc import Callable

from django.db import transaction
from django.db.models import Exists, F, OuterRef

from recommender.models import DailyTotal, Event, Impression, Pool

_ROWS_AT_ONCE = 900
_POOLS_WAIT = dt.timedelta(days=7)  # for their lists to be seen

_Key = tuple[dt.date, str, str, str]


def roll_up(before: dt.datetime, progress: Callable[[int], None] = lambda done: None) -> int:
    """Count and delete the rows from before then, in short transactions. Says how many went."""
    done = 0
    for batch in (_impressions, _events):
        while rows := batch(before):
            done += rows
            progress(done)
    return done


def forget_unused_pools(now: dt.datetime) -> None:
    """Those whose lists were never seen, or have been rolled up."""
    shown = Impression.objects.filter(pool=OuterRef("pk"))
    Pool.objects.filter(~Exists(shown), time__lt=now - _POOLS_WAIT).delete()


@transaction.atomic
def _impressions(before: dt.datetime) -> int:
    rows = list(
        Impression.objects.select_for_update().filter(time__lt=before).order_by("time")[:_ROWS_AT_ONCE]
    )
    firsts = [row for row in rows if row.list_id == row.first_list_id]
    _add(Counter(_key(row, "shown") for row in firsts))
    _add(Counter(_key(row, "fallback") for row in firsts if row.fallback))
    Impression.objects.filter(pk__in=[row.pk for row in rows]).delete()
    return len(rows)


@transaction.atomic
def _events(before: dt.datetime) -> int:
    rows = list(Event.objects.select_for_update().filter(time__lt=before).order_by("time")[:_ROWS_AT_ONCE])
    _add(Counter(_key(row, row.kind) for row in rows))
    Event.objects.filter(pk__in=[row.pk for row in rows]).delete()
    return len(rows)


def _key(row: Impression | Event, kind: str) -> _Key:
    return row.time.astimezone(dt.UTC).date(), row.algorithm, row.arm, kind


def _add(counts: Counter[_Key]) -> None:
    for (day, algorithm, arm, kind), count in counts.items():
        total, _ = DailyTotal.objects.get_or_create(day=day, algorithm=algorithm, arm=arm, kind=kind)
        DailyTotal.objects.filter(pk=total.pk).update(count=F("count") + count)
