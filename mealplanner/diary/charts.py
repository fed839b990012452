"""Where the summary's marks go, in percentages."""

import datetime as dt
import math
from dataclasses import dataclass
from itertools import groupby

from django.utils.safestring import SafeString, mark_safe

from mealplanner.diary.intake import Intake
from mealplanner.diary.trend import WeighIn
from mealplanner.web import plot
from mealplanner.web.plot import Area, Box, Spot
from mealplanner.web.templatetags.ui import number

_AREA = Area()
_BAR_SHARE = 0.68
_WIDEST_BAR = 9
_MOST_DATES = 4
_SMALLEST_WEIGHT_SPAN = 2  # or a few hundred grams would look like a cliff


@dataclass(frozen=True)
class Chart:
    levels: list[Spot]
    dates: list[Spot]
    boxes: tuple[Box, ...] = ()
    limits: tuple[Box, ...] = ()
    dots: tuple[Spot, ...] = ()
    notes: tuple[Spot, ...] = ()
    line: str = ""  # in a box of 100 by 100

    def svg(self) -> SafeString:
        """diary.css gives each kind of mark its look."""
        trend = [_AREA.spot(float(x), float(y)) for x, y in (point.split(",") for point in self.line.split())]
        dot = "chart-weigh-in" if trend else "chart-not_logged"
        shapes = [
            plot.axes(_AREA, self.levels, self.dates, gap=24),
            *map(plot.rectangle, self.boxes),
            *(plot.rectangle(limit, height=1) for limit in self.limits),
            plot.stroke(trend, class_="chart-trend"),
            *(plot.marker(spot, "circle", class_=dot) for spot in self.dots),
            *(plot.label(note, dy=-4, class_="chart-note") for note in self.notes),
        ]
        return mark_safe("".join(shapes))


class _Frame:
    """A slot across for each date, and round numbers up the side."""

    def __init__(self, dates: list[dt.date], low: float, high: float) -> None:
        self.dates, self.slot = dates, 100 / len(dates)
        self.ticks = plot.round_ticks(low, high if high > low else low + 1)
        self.bottom, self.top = self.ticks[0], self.ticks[-1]

    def x(self, index: int) -> float:
        return (index + 0.5) * self.slot

    def y(self, value: float) -> float:
        return 100 * (self.top - value) / (self.top - self.bottom)

    def box(self, kind: str, x: float, width: float, low: float, high: float) -> Box:
        return _AREA.box(kind, (x, x + width), (self.y(low), self.y(high)))

    def spot(self, index: int, value: float, text: str = "") -> Spot:
        return _AREA.spot(self.x(index), self.y(value), text)

    def axes(self) -> tuple[list[Spot], list[Spot]]:
        every = math.ceil(len(self.dates) / _MOST_DATES)
        shown = range((every - 1) // 2, len(self.dates), every)
        return (
            [_AREA.spot(0, self.y(value), number(value, 2)) for value in self.ticks],
            [self.spot(index, 0, f"{self.dates[index].day} {self.dates[index]:%b}") for index in shown],
        )


def intake_chart(intakes: list[Intake], factor: float) -> Chart:
    """A bar for each day or week, before its range. One that is not logged has a dot instead."""
    heights = (max((each.at_least or 0) + each.unmarked, each.min or 0, each.max or 0) for each in intakes)
    frame = _Frame([intake.day for intake in intakes], 0, max(heights) * factor * 1.05)
    boxes, limits = _ranges(intakes, frame, factor)
    width = min(frame.slot * _BAR_SHARE, _WIDEST_BAR)
    dots, notes = [], []
    for index, intake in enumerate(intakes):
        left, eaten = frame.x(index) - width / 2, (intake.at_least or 0) * factor
        if intake.unmarked:
            boxes.append(frame.box("unmarked", left, width, eaten, eaten + intake.unmarked * factor))
        if intake.at_least is not None:
            boxes.append(frame.box(intake.state, left, width, 0, eaten))
        if intake.state == "not_logged":
            dots.append(frame.spot(index, 0))
        elif not intake.is_whole and intake.state != "partly_logged":
            notes.append(frame.spot(index, eaten, "?"))
    return Chart(*frame.axes(), tuple(boxes), tuple(limits), tuple(dots), tuple(notes))


def weight_chart(weigh_ins: list[WeighIn], dates: list[dt.date], factor: float) -> Chart:
    values = [value * factor for each in weigh_ins for value in (each.kilograms, each.trend)]
    margin = max((_SMALLEST_WEIGHT_SPAN * factor - (max(values) - min(values))) / 2, 0.1)
    frame = _Frame(dates, min(values) - margin, max(values) + margin)
    placed = [((each.day - dates[0]).days, each) for each in weigh_ins]
    return Chart(
        *frame.axes(),
        dots=tuple(frame.spot(index, each.kilograms * factor) for index, each in placed),
        line=" ".join(f"{frame.x(index):.2f},{frame.y(each.trend * factor):.2f}" for index, each in placed),
    )


def _ranges(intakes: list[Intake], frame: _Frame, factor: float) -> tuple[list[Box], list[Box]]:
    """A band, and the lines of its bounds, for each run of days with the same range."""
    bands, limits, left = [], [], 0.0
    for (low, high), run in groupby(intakes, lambda intake: (intake.min, intake.max)):
        width = len(list(run)) * frame.slot
        if (low, high) != (None, None):
            top = frame.top if high is None else high * factor
            bands.append(frame.box("band", left, width, min((low or 0) * factor, top), top))
            limits += [frame.box("limit", left, width, at * factor, at * factor) for at in (low, high) if at]
        left += width
    return bands, limits
