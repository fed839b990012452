"""An experiment's data as CSV. People go by a random pseudonym that holds for this experiment alone."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np
from django.core.exceptions import ValidationError
from django.http import Http404, StreamingHttpResponse

from evaluation.experiments import results
from evaluation.experiments.models import Experiment, Participant
from evaluation.experiments.raw_logs import RawLogs
from evaluation.online import breakdowns, robots
from evaluation.online.digest import Digest
from evaluation.online.files import EVENT_COLUMNS, IMPRESSION_COLUMNS
from evaluation.online.logs import microseconds
from evaluation.online.metrics import METRICS
from evaluation.online.report import sums_by_metric
from evaluation.online.windows import DEFAULT_WINDOW, parse_window
from mealplanner.tabular import csv_lines
from recommender.clients import Client

FILES = ("impressions", "events", "serving", "people")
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
        return IMPRESSION_COLUMNS, (
            (one.list_id, names[one.person], one.arm, one.time, "|".join(map(str, one.items)))
            for one in raw.lists()
        )
    return _SERVING_COLUMNS, (
        (one.list_id, one.algorithm, one.model_version, int(one.fallback), Client(one.client).name.lower())
        for one in raw.lists()
    )


def _people(
    digest: Digest, places: Sequence[Participant], window: int, now: int
) -> tuple[Sequence[str], Rows]:
    """A row for each person and arm, with the numerator and the denominator of every metric."""
    sums = sums_by_metric(digest, breakdowns.list_counts(digest.matched, window, now))
    person_of = {pk: person for person, pk in enumerate(digest.people.tolist())}

    def rows() -> Iterator[list[object]]:
        for place in places:
            person = person_of[place.pk]
            flags = "|".join(str(flag.name).lower() for flag in robots.Flag(int(digest.flags[person])))
            for arm, name in enumerate(digest.arms):
                counts = [side[person] for sides in sums.values() for side in (sides[arm].x, sides[arm].n)]
                if arm == place.first_arm or np.any(counts):
                    who = [
                        place.pseudonym,
                        name,
                        digest.arms[place.first_arm],
                        int(bool(place.consented_at)),
                        flags,
                    ]
                    yield [*who, *(f"{count:.10g}" for count in counts)]

    parts = [f"{key}_{side}" for key in METRICS if key in sums for side in ("x", "n")]
    return ["user_id", "arm", "first_arm", "consented", "flags", *parts], rows()
