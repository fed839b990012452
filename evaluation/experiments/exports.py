"""An experiment's data as CSV. People go by a random pseudonym that holds for this experiment alone."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np
from django.core.exceptions import ValidationError
from django.http import Http404, StreamingHttpResponse

from evaluation.experiments import results
from evaluation.experiments.models import Experiment, Participant
from evaluation.experiments.raw_logs import RawLogs
from evaluation.online import breakdowns, robots
from evaluation.online.contests import sums_before, sums_by_metric
from evaluation.online.digest import Digest
from evaluation.online.files import EVENT_COLUMNS, IMPRESSION_COLUMNS
from evaluation.online.logs import microseconds
from evaluation.online.metrics import METRICS
from evaluation.online.teams import Match
from evaluation.online.windows import DEFAULT_WINDOW, parse_window
from mealplanner.tabular import csv_lines
from recommender.clients import Client

FILES = ("impressions", "events", "serving", "people", "items")
_ITEM_COLUMNS = ("impression_id", "user_id", "position", "item_id", "source", "team", "propensity", "click")
_SERVING_COLUMNS = ("impression_id", "algorithm", "model_version", "fallback", "client")

Rows = Iterable[Iterable[object]]


def export(
    experiment: Experiment,
    file: str,
    window: str = DEFAULT_WINDOW,
    leave_out: str = results.DEFAULT_LEAVE_OUT,
) -> StreamingHttpResponse:
    """Holds what the dashboard's results hold, as of the same moment. Raises `OnlineError` too."""
    if file not in FILES or not experiment.started_at:
        raise Http404
    if experiment.logs_pruned and file != "people":
        raise ValidationError(
            "This experiment's raw logs are past their retention. Its results and people remain."
        )
    summary = results.current_summary(experiment) or results.summarise(experiment)
    digest = results.counted_digest(experiment, summary)
    digest = digest.only(~robots.left_out(digest.flags, leave_out))
    included = set(digest.people.tolist())
    places = [
        place for place in experiment.participants.counted().order_by("pseudonym") if place.pk in included
    ]
    if file == "people":
        columns, rows = _people(digest, places, parse_window(window), microseconds(summary.as_of))
    else:
        columns, rows = _logs(file, RawLogs(experiment, places, summary.as_of))
    return csv_download(experiment, file, columns, rows)


def csv_download(
    experiment: Experiment, file: str, columns: Sequence[str], rows: Rows
) -> StreamingHttpResponse:
    name = f"{'simulated-' * experiment.simulated}experiment-{experiment.pk}-{file}.csv"
    response = StreamingHttpResponse(csv_lines(columns, rows), content_type="text/csv; charset=utf-8")
    response["Content-Disposition"] = f'attachment; filename="{name}"'
    return response


def _logs(file: str, raw: RawLogs) -> tuple[Sequence[str], Rows]:
    names = [place.pseudonym for place in raw.participants]
    if file == "events":
        return EVENT_COLUMNS, (
            (names[one.person], one.item_id, one.time, one.kind, one.list_id, one.value)
            for one in raw.events()
        )
    if file == "impressions":
        return _impressions(raw)
    if file == "items":
        return _ITEM_COLUMNS, _items(raw)
    return _SERVING_COLUMNS, (
        (one.list_id, one.algorithm, one.model_version, int(one.fallback), Client(one.client).name.lower())
        for one in raw.lists()
    )


def _households(places: Sequence[Participant]) -> list[str] | None:
    """Each person's household, under the pseudonym of one of its people. None if nobody shares one."""
    names = {place.unit: place.pseudonym for place in reversed(places)}
    return [names[place.unit] for place in places] if len(names) < len(places) else None


def _impressions(raw: RawLogs) -> tuple[Sequence[str], Rows]:
    """With the further columns that `online_report` needs to come to the same figures."""
    homes, rankers = _households(raw.participants), [arm.name for arm in raw.experiment.arm_list]
    is_interleaved = raw.experiment.is_interleaved

    def rows() -> Iterator[list[object]]:
        for one, placed in raw.lists_with_items():
            who = raw.participants[one.person].pseudonym
            row: list[object] = [one.list_id, who, one.arm, one.time, "|".join(map(str, one.items))]
            if homes:
                row.append(homes[one.person])
            if is_interleaved:
                row.append("|".join("" if item.team is None else rankers[item.team] for item in placed))
                row.append("|".join(str(int(item.filled)) for item in placed))
            yield row

    return [
        *IMPRESSION_COLUMNS,
        *["household_id"] * bool(homes),
        *["teams", "fallbacks"] * is_interleaved,
    ], rows()


def _items(raw: RawLogs) -> Rows:
    """A row for each suggestion shown, in the columns that `off_policy` reads."""
    accepted = {(one.list_id, one.item_id) for one in raw.events() if one.kind in ("view", "add")}
    rankers = [arm.name for arm in raw.experiment.arm_list]
    for one, placed in raw.lists_with_items():
        who = raw.participants[one.person].pseudonym
        for position, (item_id, item) in enumerate(zip(one.items, placed, strict=True), 1):
            team = None if item.team is None else rankers[item.team]
            click = int((one.list_id, item_id) in accepted)
            yield one.list_id, who, position, item_id, item.source, team, item.probability, click


def _people(
    digest: Digest, places: Sequence[Participant], window: int, now: int
) -> tuple[Sequence[str], Rows]:
    """A row for each person and arm, with the numerator and the denominator of every metric."""
    sums = sums_by_metric(digest, breakdowns.list_counts(digest.matched, window, now))
    person_of = {pk: person for person, pk in enumerate(digest.people.tolist())}
    homes = _households(places) or [place.pseudonym for place in places]
    own = {
        f"{key}_before_{side}": getattr(earlier, side)
        for key, earlier in sums_before(digest).items()
        for side in ("x", "n")
    }
    if digest.teams:
        own |= dict(
            zip((f"accepted_of_{name}" for name in digest.teams), Match(digest).wins_by_person(), strict=True)
        )

    def rows() -> Iterator[list[object]]:
        for place, home in zip(places, homes, strict=True):
            person = person_of[place.pk]
            flags = "|".join(str(flag.name).lower() for flag in robots.Flag(int(digest.flags[person])))
            who = [digest.arms[place.first_arm], int(bool(place.consented_at)), flags]
            for arm, name in enumerate(digest.arms):
                counts = [side[person] for sides in sums.values() for side in (sides[arm].x, sides[arm].n)]
                if arm == place.first_arm or np.any(counts):
                    theirs = _figures(column[person] for column in own.values())
                    yield [place.pseudonym, name, *who, *_figures(counts), home, *theirs]

    parts = [f"{key}_{side}" for key in METRICS if key in sums for side in ("x", "n")]
    return ["user_id", "arm", "first_arm", "consented", "flags", *parts, "household_id", *own], rows()


def _figures(counts: Iterable[float]) -> list[str]:
    return [f"{count:.10g}" for count in counts]
