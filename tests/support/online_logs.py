"""Log files as lists of rows, and the metrics' definitions written out plainly."""

import csv
import io
from datetime import UTC, datetime, timedelta

from evaluation.online.files import EVENT_COLUMNS, IMPRESSION_COLUMNS
from evaluation.online.report import Options, report_on_files
from mealplanner.tabular import Source

START = datetime(2025, 3, 1, tzinfo=UTC)


def at(**offset):
    return START + timedelta(**offset)


def as_csv(header, rows):
    def cell(value):
        if isinstance(value, list):
            return "|".join(map(str, value))
        return value.isoformat() if isinstance(value, datetime) else value

    text = io.StringIO()
    csv.writer(text).writerows([header, *([cell(value) for value in row] for row in rows)])
    return text.getvalue()


def report_on_text(impressions, events, **options):
    files = Source.of_bytes("a.csv", impressions.encode()), Source.of_bytes("b.csv", events.encode())
    return report_on_files(*files, Options(**options))


def report_on_rows(impressions, events, **options):
    return report_on_text(as_csv(IMPRESSION_COLUMNS, impressions), as_csv(EVENT_COLUMNS, events), **options)


def two_arms(people, clicks, lists=10):
    """Everyone in an arm sees `lists` lists, and clicks in as many as its function of their number says."""
    impressions, events = [], []
    for arm, count in people.items():
        for person in range(count):
            for number in range(lists):
                name, time = f"{arm}{person}-{number}", at(days=number)
                impressions.append((name, f"{arm}{person}", arm, time, [1, 2]))
                if number < clicks[arm](person):
                    events.append((f"{arm}{person}", 1, time, "add", name, ""))
    return impressions, events


def reference(impressions, events, arm, window, now):
    lists = clicked = shown = accepted = closed = credited = 0
    for list_id, user, own_arm, time, items in impressions:
        if own_arm != arm:
            continue
        theirs = [event for event in events if event[0] == user and event[1] in items]
        taken = {
            item for _, item, _, kind, through, _ in theirs if through == list_id and kind in ("view", "add")
        }
        lists, clicked = lists + 1, clicked + bool(taken)
        shown, accepted = shown + len(items), accepted + len(taken)
        if time + window <= now:
            closed += 1
            credited += any(
                time <= when <= time + window
                and (kind in ("view", "print", "add", "eat") or (kind == "rate" and value >= 4))
                for _, _, when, kind, _, value in theirs
            )
    return {
        "impressions": lists,
        "ctr": clicked / lists,
        "item_ctr": accepted / shown if shown else None,
        "ictr": credited / closed if closed else None,
        "open_windows": lists - closed,
    }
