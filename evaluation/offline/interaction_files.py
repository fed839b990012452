"""A file of what people did: ratings, plain interactions, or events that ζ folds into values."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import islice

from evaluation.offline.bad_rows import BadRows
from evaluation.offline.data import PLAIN
from evaluation.offline.errors import EvaluationError
from evaluation.online.logs import KINDS
from mealplanner.tabular import Column, DateOrder, Source, Table, TableError, clean_id, open_table
from mealplanner.tabular.errors import AmbiguousTableError, quoted
from mealplanner.tabular.header import header_key
from mealplanner.tabular.ratings import COLUMNS, check_ids, ratings_in
from recommender.fold import Values, zeta

_KIND = Column("kind", ("event", "event_type", "action", "type"), required=False)
_NAMES = [column.name for column in COLUMNS]
_ROWS_TO_TELL = 50

# Line, user, recipe, value (0 for an event without stars), time and kind. Plain tuples are much the quickest.
_Row = tuple[int, str, str, float, float | None, str]


@dataclass
class Rows:
    """Parallel columns. `layout` is "ratings", "plain" or "events"."""

    layout: str
    users: list[str] = field(default_factory=list)
    items: list[str] = field(default_factory=list)
    values: list[float] = field(default_factory=list)
    times: list[float] = field(default_factory=list)  # empty without dates
    notes: list[str] = field(default_factory=list)


def read_interactions(
    source: Source, bad: BadRows, date_order: DateOrder | None, implicit: bool, worth: Values
) -> Rows:
    table, layout = _open(source, implicit)
    rows, given = Rows(layout), _rated if layout == "ratings" else _unrated
    read: Iterable[_Row] = _all_dated_or_none(given(table, bad, date_order, rows), table, bad)
    if layout == "plain":
        rows.notes.append(
            f"{source.name} is read as plain interactions: every row is relevant, with no stars."
        )
    elif layout == "events":
        events = list(read)
        read = _folded(events, worth)
        rows.notes.append(f"The {len(events):,} events of {source.name} are folded by ζ with {worth}.")
    ids: dict[str, str] = {}  # one string for each id, however many rows hold it
    for _, user, recipe, value, time, _ in read:
        rows.users.append(ids.setdefault(user, user))
        rows.items.append(ids.setdefault(recipe, recipe))
        rows.values.append(value)
        if time is not None:
            rows.times.append(time)
    bad.check()
    if not rows.values:
        raise EvaluationError("\n".join([f"{source.name}: there are no ratings in it.", *bad.shown]))
    return rows


def _open(source: Source, implicit: bool) -> tuple[Table, str]:
    try:
        table = open_table(source, [*COLUMNS, _KIND], headerless=_NAMES)
    except TableError:
        unrated = [
            replace(column, required=False) if column.name == "rating" else column for column in COLUMNS
        ]
        table = open_table(source, [*unrated, _KIND], headerless=_NAMES)
    if implicit:
        return table, "plain"
    if table.has("kind"):
        kinds = [kind.lower() in KINDS for kind in islice(table.values("kind"), _ROWS_TO_TELL)]
        if 2 * sum(kinds) > len(kinds) or not table.has("rating"):
            return table, "events"
    if table.has("rating"):
        return table, "ratings"
    # Stars under a name that is not known here must not all turn into likes.
    others = (name for at, name in enumerate(table.header) if at not in table.positions.values())
    if other := next((name for name in others if header_key(name) not in ("", "index", "unnamed0")), None):
        raise table.error(
            f"no column is named rating. If {quoted(other)} holds the stars, rename it; if these are plain "
            "interactions, say so with --implicit."
        )
    return table, "plain"


def _rated(table: Table, bad: BadRows, date_order: DateOrder | None, rows: Rows) -> Iterator[_Row]:
    starless = 0
    for line, user, recipe, value, time in ratings_in(table, bad.add, date_order):
        if value is None:
            starless += 1
        else:
            yield line, user, recipe, value, time.timestamp() if time else None, ""
    if starless:
        rows.notes.append(f"Reviews without stars (a rating of 0) left out: {starless:,}.")


def _unrated(table: Table, bad: BadRows, date_order: DateOrder | None, rows: Rows) -> Iterator[_Row]:
    """Rows that need no rating. Of events, only `rate` has a value."""
    number, moment = table.number_reader("rating"), table.time_reader("date", date_order)
    events = rows.layout == "events"
    for line, (user, recipe, stars, date, given) in table.rows(bad.add):
        kind, value = (given.lower(), 0.0) if events else ("", PLAIN)
        try:
            check_ids(table, line, user, recipe)
            if events and kind not in KINDS:
                raise table.error(f"kind {quoted(given)} is not one of {', '.join(KINDS)}.", line)
            if kind == "rate" and not 0 < (value := number(stars, line) or 0) <= 5:
                raise table.error(f"a rate event needs a value from 1 to 5, not {quoted(stars)}.", line)
            time = moment(date, line) if date else None
        except AmbiguousTableError:
            raise
        except TableError as error:
            bad.add(error)
        else:
            yield line, clean_id(user), clean_id(recipe), value, time.timestamp() if time else None, kind


def _all_dated_or_none(rows: Iterable[_Row], table: Table, bad: BadRows) -> Iterator[_Row]:
    if not table.has("date"):
        yield from rows
        return
    undated, any_dated = [], False
    for row in rows:
        if row[4] is None:
            undated.append(row)
        else:
            any_dated = True
            yield row
    if not any_dated:
        yield from undated
        return
    for line, *_ in undated:
        bad.add(table.error("the date is missing, though other rows have one.", line))


def _folded(events: Iterable[_Row], worth: Values) -> Iterator[_Row]:
    """A row for each thing that a person did with a recipe, with ζ of all that they had done by then."""
    by_pair = defaultdict(list)
    for event in sorted(events, key=lambda event: event[4] or 0):
        by_pair[event[1:3]].append(event)
    for own in by_pair.values():
        stars, planned, done = None, 0, set()
        rows: list[_Row] = []
        for line, user, recipe, given, time, kind in own:
            stars = given or stars
            planned = max(planned + (kind == "add") - (kind == "remove"), 0)
            done.add(kind)
            value = zeta(
                stars,
                dismissed="dismiss" in done,
                eaten="eat" in done,
                planned=planned > 0,
                printed="print" in done,
                values=worth,
            )
            if value is None:
                rows.clear()  # as on the site, where what is withdrawn leaves no feedback
            elif kind not in ("view", "remove") or value != rows[-1][3]:
                rows.append((line, user, recipe, value, time, kind))
        yield from rows
