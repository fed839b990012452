"""A report as the dashboard's charts and tables."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from evaluation.charts import Chart, Series
from evaluation.online.breakdowns import FUNNEL
from evaluation.online.metrics import LIST_METRICS, METRICS, Metric
from evaluation.online.sequential import Effect
from evaluation.online.text import p_text

Report = dict[str, Any]


@dataclass(frozen=True)
class Reading:
    """One arm's value and, unless it is the control, its difference from the control."""

    value: str
    people: int
    difference: str = ""
    interval: str = ""
    p: str = ""
    direction: str = ""  # "higher" or "lower", once the interval leaves out zero
    adjustment: str = ""  # what CUPED did to the difference


def reading(metric: Metric, value: float | None, people: int, effect: Effect | None = None) -> Reading:
    if effect is None or effect.difference is None:
        return Reading(metric.text(value), people)
    difference = metric.text(effect.difference, signed=True) + " points" * (metric.unit == "%")
    if effect.interval is None or effect.p is None:
        return Reading(metric.text(value), people, difference)
    low, high = effect.interval
    return Reading(
        metric.text(value),
        people,
        difference
        + (f" ({effect.relative:+z.0%})".replace("-", "−") if metric.is_rate and effect.relative else ""),
        f"{metric.text(low, signed=True)} to {metric.text(high, signed=True)}",
        p_text(effect.p),
        "higher" if low > 0 else "lower" if high < 0 else "",
        "" if effect.unadjusted is None else f"CUPED: {effect.variance_removed:.0%} less variance",
    )


def metric_rows(report: Report, metrics: Iterable[Metric]) -> list[tuple[Metric, list[Reading]]]:
    effects = {
        (given["arm"], given["metric"]): Effect(**{name: given[name] for name in vars(Effect())})
        for given in report["comparisons"]
    }
    return [
        (
            metric,
            [
                reading(
                    metric,
                    arm[metric.key],
                    arm["users_by_metric"][metric.key],
                    effects.get((arm["arm"], metric.key)),
                )
                for arm in report["arms"]
            ],
        )
        for metric in metrics
    ]


def funnel_rows(report: Report) -> list[tuple[str, list[tuple[int, float | None]]]]:
    funnels = [arm["funnel"] for arm in report["arms"]]
    return [
        (
            step,
            [
                (funnel[step], funnel[step] / funnel["shown"] if funnel["shown"] else None)
                for funnel in funnels
            ],
        )
        for step in ("shown", "ignored", *FUNNEL)
    ]


def charts(report: Report) -> list[Chart]:
    """Those that have something to show."""
    arms, followed = report["arms"], METRICS[report["metric"]]
    followed = followed if followed in LIST_METRICS else METRICS["ctr"]

    def by_arm(
        points: str, x: str, y: str, scale: float = 100, shown: Callable[[Any], Any] = str
    ) -> tuple[Any, Any]:
        values = [{point[x]: point[y] for point in arm[points]} for arm in arms]
        places = list(dict.fromkeys(place for own in values for place in own))
        series = [
            Series(arm["arm"], [_scaled(own.get(place), scale) for place in places], style=style)
            for style, (arm, own) in enumerate(zip(arms, values, strict=True))
            if arm["algorithm"] or points == "retention_by_week"
        ]
        return list(map(shown, places)), series

    day = datetime.fromisoformat
    drawn = [
        *([_preference_chart(report["interleaving"])] if report["interleaving"] else []),
        *([_effect_chart(report, followed)] if report["looks"] else []),
        Chart(
            "daily",
            f"{followed.label} by day",
            "lines",
            *by_arm("daily", "date", followed.key, shown=day),
            y_title="%",
            note="Days are in UTC.",
        ),
        Chart(
            "ictr",
            "iCTR by window",
            "lines",
            *by_arm("ictr_curve", "window", "ictr"),
            "Window d",
            "%",
            "Each point leaves out the lists whose window is still open.",
        ),
        Chart(
            "position",
            "CTR by position",
            "bars",
            *by_arm("by_position", "position", "ctr"),
            "Place in the list",
            "% opened or added",
        ),
        Chart(
            "retention",
            "Retention by week",
            "lines",
            *by_arm("retention_by_week", "week", "active"),
            "Week since joining",
            "% active",
            "Active: opened, planned, ate or rated something.",
        ),
        Chart(
            "lists",
            "Lists shown by day",
            "lines",
            *by_arm("daily", "date", "impressions", 1, day),
            y_title="Lists",
        ),
    ]
    return [
        chart for chart in drawn if any(value is not None for one in chart.series for value in one.values)
    ]


def _effect_chart(report: Report, metric: Metric) -> Chart:
    series = [
        Series(
            looks["arm"],
            [_scaled(look["difference"], 100) for look in looks["days"]],
            [
                look["interval"] and (look["interval"][0] * 100, look["interval"][1] * 100)
                for look in looks["days"]
            ],
            [arm["arm"] for arm in report["arms"]].index(looks["arm"]),
        )
        for looks in report["looks"]
    ]
    days: Sequence[datetime] = [datetime.fromisoformat(look["date"]) for look in report["looks"][0]["days"]]
    title = f"{metric.label} against {report['looks'][0]['against']}, so far"
    return Chart(
        "effect",
        title,
        "lines",
        days,
        series,
        "",
        "Percentage points",
        "Whiskers are always-valid 95% intervals.",
    )


def _preference_chart(match: dict[str, Any]) -> Chart:
    control, rival = (one["ranker"] for one in match["rankers"])
    looks = match["looks"]
    intervals = [
        look["interval"] and (look["interval"][0] * 100, look["interval"][1] * 100) for look in looks
    ]
    series = [
        Series(rival, [_scaled(look["preference"], 100) for look in looks], intervals, 1),
        Series("No preference", [50] * len(looks), baseline=True),
    ]
    days = [datetime.fromisoformat(look["date"]) for look in looks]
    title = f"Preference for {rival} over {control}, so far"
    return Chart(
        "preference", title, "lines", days, series, "", "%", "Whiskers are always-valid 95% intervals."
    )


def _scaled(value: float | None, scale: float) -> float | None:
    return None if value is None else value * scale


def value_rows(chart: Chart) -> list[tuple[str, list[float | None]]]:
    """The chart as a table, for those who cannot see it."""
    return [
        (
            f"{x:%Y-%m-%d}" if isinstance(x, datetime) else str(x),
            [series.values[at] for series in chart.series],
        )
        for at, x in enumerate(chart.x)
    ]
