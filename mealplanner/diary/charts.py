"""Where the summary's marks go, in percentages: a chart fits any width, and its text keeps its size."""

import datetime as dt
import math
from dataclasses import dataclass
from itertools import groupby

from mealplanner.diary.intake import Intake
from mealplanner.diary.trend import WeighIn
from mealplanner.web.templatetags.ui import number

_BAR_SHARE = 0.68
_WIDEST_BAR = 9
_MOST_DATES = 4
_SMALLEST_WEIGHT_SPAN = 2  # or a few hundred grams would look like a cliff


@dataclass(frozen=True)
class Box:
    kind: str
    x: str
    y: str
    width: str
    height: str


@dataclass(frozen=True)
class Spot:
    x: str = ""
    y: str = ""
    text: str = ""


@dataclass(frozen=True)
class Chart:
    levels: list[Spot]
    dates: list[Spot]
    boxes: tuple[Box, ...] = ()
    limits: tuple[Box, ...] = ()
    dots: tuple[Spot, ...] = ()
    notes: tuple[Spot, ...] = ()
    line: str = ""  # in a box of 100 by 100


class _Frame:
    """A slot across for each date, and round numbers up the side."""

    def __init__(self, dates: list[dt.date], low: float, high: float) -> None:
        self.dates, self.slot = dates, 100 / len(dates)
        rough = (high - low or 1) / 5
        power: float = 10 ** math.floor(math.log10(max(rough, 0.01)))
        self.step = next(size * power for size in (1, 2, 5, 10) if size * power >= rough)
        self.bottom = math.floor(low / self.step) * self.step
        self.top = max(math.ceil(high / self.step) * self.step, self.bottom + self.step)

    def x(self, index: int) -> float:
        return (index + 0.5) * self.slot

    def y(self, value: float) -> float:
        return 100 * (self.top - value) / (self.top - self.bottom)

    def box(self, kind: str, x: float, width: float, low: float, high: float) -> Box:
        return Box(kind, *map(_percent, (x, self.y(high), width, self.y(low) - self.y(high))))

    def spot(self, index: int, value: float, text: str = "") -> Spot:
        return Spot(_percent(self.x(index)), _percent(self.y(value)), text)

    def axes(self) -> tuple[list[Spot], list[Spot]]:
        count = round((self.top - self.bottom) / self.step)
        values = [self.bottom + index * self.step for index in range(count + 1)]
        every = math.ceil(len(self.dates) / _MOST_DATES)
        shown = range((every - 1) // 2, len(self.dates), every)
        return (
            [self.spot(0, value, number(value, 2)) for value in values],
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


def _percent(value: float) -> str:
    return f"{value:.2f}%"
