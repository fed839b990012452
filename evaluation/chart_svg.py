"""Lays out a research chart, the same on a page as in a stand-alone SVG file."""

import math
import textwrap
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from itertools import accumulate, groupby

from evaluation.charts import Chart, Series
from mealplanner.web import plot
from mealplanner.web.plot import LINE_HEIGHT, Area, Spot

_FILE_WIDTH, _MARGIN, _PLOT_HEIGHT, _BAR, _CHARACTER = 720, 20, 230, 14, 6.6
_PHONE_WIDTH = 270  # a page's labels must fit its narrowest card
_INK, _MUTED = "#2a251f", "#675e52"
_MOST_MARKERS = 40
_MOST_WRAPPED_LABELS = 6

Scale = Callable[[float], float]


@dataclass(frozen=True)
class _Layout:
    """In pixels: the room around the plotting area, and its height."""

    left: float
    above: float
    right: float
    below: float
    height: float
    draw: Callable[[Area], Iterator[str]]


def on_page(chart: Chart) -> str:
    """Without the title and the legend, which the page can wrap."""
    layout = _layout(chart, _PHONE_WIDTH)
    room = " ".join(f"{side:.0f}px" for side in (layout.above, layout.right, layout.below, layout.left))
    drawing = plot.element("svg", "".join(layout.draw(Area())), width="100%", height=layout.height)
    return plot.element("div", drawing, style=f"padding: {room}")


def svg(charts: Sequence[Chart], caption: str = "") -> str:
    """One file with the charts one below the other. The caption stands under each, so that it is not lost."""
    parts, top, width = [], 0.0, _FILE_WIDTH - 2 * _MARGIN
    for chart in charts:
        layout = _layout(chart, width)
        inner = width - layout.left - layout.right
        area = Area(_MARGIN + layout.left, 44 + layout.above, inner, layout.height, unit="")
        shapes = [_line_of_text(30, chart.title, font_size=16, fill=_INK), *layout.draw(area)]
        y = area.top + area.height + layout.below
        if chart.has_legend:
            y = _draw_legend(chart, shapes, y + 16)
        for line in (*textwrap.wrap(chart.note, 118), *textwrap.wrap(caption, 118)):
            y += 15
            shapes.append(_line_of_text(y, line, font_size=11))
        parts.append(plot.element("g", "".join(shapes), transform=f"translate(0 {top:.0f})"))
        top += y + _MARGIN
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{_FILE_WIDTH}" height="{top:.0f}" '
        f'viewBox="0 0 {_FILE_WIDTH} {top:.0f}" font-family="Inter, Helvetica, Arial, sans-serif" '
        f'font-size="12" color="{_MUTED}" role="img">{plot.tip("; ".join(chart.title for chart in charts))}'
        f'<rect width="100%" height="100%" fill="#fff"/>{"".join(parts)}</svg>\n'
    )


def _layout(chart: Chart, width: float) -> _Layout:
    return _rows(chart, width) if chart.kind == "rows" else _columns(chart, width)


def _rows(chart: Chart, width: float) -> _Layout:
    """Each name stands over its bar, which leaves a phone room for both."""
    names = [textwrap.fill(series.name, int(width / _CHARACTER) - 8) for series in chart.series]
    ends = list(accumulate(LINE_HEIGHT * (name.count("\n") + 1) + _BAR + 12 for name in names))
    height = max(ends, default=1)
    ticks = _value_ticks(chart, steps=4)
    across, down = _scale(ticks[0], ticks[-1], 0, 100), _scale(0, height, 0, 100)

    def draw(area: Area) -> Iterator[str]:
        for tick in ticks:
            foot = area.spot(across(tick), 100, _number(tick))
            yield plot.grid_line(area.spot(across(tick), 0), foot) + plot.label(foot, dy=16)
        yield plot.label(area.spot(50, 100, chart.y_title), dy=34)
        for name, series, start, end in zip(names, chart.series, [0, *ends], ends, strict=False):
            value, middle = series.values[0], end - 8 - _BAR / 2
            yield plot.label(area.spot(0, down(start), name), "start", 12, dx=4, class_="chart-name")
            yield plot.label(area.spot(100, down(start), _reading(value)), "end", 12, dx=-4)
            if value is not None:
                sides = down(middle - _BAR / 2), down(middle + _BAR / 2)
                bar = area.box("bar", (across(0), across(value)), sides)
                yield plot.rectangle(bar, _described(series, 0), fill=series.colour)
            bounds = [area.spot(across(bound), down(middle)) for bound in series.interval(0) or ()]
            yield _whisker(bounds, "upright cap")

    return _Layout(_CHARACTER * len(_number(ticks[0])) / 2 + 2, 0, 16, 40, height, draw)


def _columns(chart: Chart, width: float) -> _Layout:
    ticks = _value_ticks(chart, steps=5)
    down = _scale(ticks[0], ticks[-1], 100, 0)
    left = 10 + _CHARACTER * max(len(_number(tick)) for tick in ticks)
    places, labels = _x_axis(chart, width - left)
    below = 8 + LINE_HEIGHT * max((text.count("\n") + 1 for _, text in labels), default=1)

    def draw(area: Area) -> Iterator[str]:
        levels = (area.spot(0, down(tick), _number(tick)) for tick in ticks)
        yield plot.axes(area, levels, (area.spot(place, 100, text) for place, text in labels))
        yield plot.label(area.spot(50, 100, chart.x_title), dy=below + 14)
        yield plot.label(area.spot(0, 0, chart.y_title), "start", -14, dx=-round(left))
        slot = 80 / max(len(places) * len(chart.series), 1)
        for position, series in enumerate(chart.series):
            if chart.kind == "bars":
                shift = slot * (position - (len(chart.series) - 1) / 2)
                yield from _bars(area, series, [place + shift for place in places], down, 0.9 * slot)
            else:
                yield from _line(area, series, places, down)

    return _Layout(left, 28 if chart.y_title else 8, 8, below + 20 * bool(chart.x_title), _PLOT_HEIGHT, draw)


def _bars(area: Area, series: Series, places: list[float], down: Scale, width: float) -> Iterator[str]:
    for at, (place, value) in enumerate(zip(places, series.values, strict=True)):
        if value is not None:
            bar = area.box("bar", (place - width / 2, place + width / 2), (down(0), down(value)))
            yield plot.rectangle(bar, _described(series, at), fill=series.colour)
            yield _whisker([area.spot(place, down(bound)) for bound in series.interval(at) or ()], "cap")


def _line(area: Area, series: Series, places: list[float], down: Scale) -> Iterator[str]:
    spots = [
        None if value is None else area.spot(place, down(value), _described(series, at))
        for at, (place, value) in enumerate(zip(places, series.values, strict=True))
    ]
    for at, place in enumerate(places):
        bounds = [area.spot(place, down(bound)) for bound in series.interval(at) or ()]
        yield _whisker(bounds, "cap", series.colour)
    dashes = "1 4" if series.baseline else "none"
    for _, run in groupby(spots, bool):
        joined = [spot for spot in run if spot]
        yield plot.stroke(joined, stroke=series.colour, stroke_width=2, stroke_dasharray=dashes)
        if len(places) <= _MOST_MARKERS or len(joined) == 1:
            yield from (plot.marker(spot, series.marker, fill=series.colour) for spot in joined)


def _whisker(bounds: list[Spot], cap: str, colour: str = "currentColor") -> str:
    if not bounds:
        return ""
    caps = "".join(plot.marker(bound, cap, fill=colour) for bound in bounds)
    return plot.element(
        "g", plot.stroke(bounds, stroke=colour, stroke_width=1.2) + caps, class_="chart-whisker"
    )


def _draw_legend(chart: Chart, shapes: list[str], y: float) -> float:
    x = float(_MARGIN)
    for series in chart.series:
        name = textwrap.fill(series.name, 100)
        width = 30 + _CHARACTER * len(name)
        if x > _MARGIN and x + width > _FILE_WIDTH:
            x, y = _MARGIN, y + 18
        shapes.append(plot.marker(Spot(f"{x + 5:.1f}", f"{y - 4:.1f}"), series.marker, fill=series.colour))
        shapes.append(plot.label(Spot(f"{x + 15:.1f}", f"{y:.1f}", name), "start", fill=_INK))
        x, y = x + width, y + LINE_HEIGHT * name.count("\n")
    return y + 8


def _line_of_text(y: float, text: str, **look: float | str) -> str:
    return plot.label(Spot(str(_MARGIN), f"{y:.0f}", text.replace("\n", " ")), "start", 0, **look)


def _x_axis(chart: Chart, width: float) -> tuple[list[float], list[tuple[float, str]]]:
    """Where each x lies, and as many labels as `width` pixels have room for."""
    numbers = [x.timestamp() if isinstance(x, datetime) else x for x in chart.x if not isinstance(x, str)]
    if not numbers:
        places, names = (
            [100 * (at + 0.5) / len(chart.x) for at in range(len(chart.x))],
            list(map(str, chart.x)),
        )
        if len(names) <= _MOST_WRAPPED_LABELS:
            room = max(int(width / max(len(names), 1) / _CHARACTER), 1)
            names = [textwrap.fill(name, room, break_long_words=False) for name in names]
            return places, list(zip(places, names, strict=True))
        return places, _thinned(list(zip(places, names, strict=True)), width)
    low, high = min(numbers), max(numbers)
    across = _scale(low, high, 5, 95)
    if isinstance(chart.x[0], datetime):
        labels = [(across(moment.timestamp()), text) for moment, text in _days(low, high)]
    else:
        labels = [
            (across(tick), _number(tick)) for tick in plot.round_ticks(low, high) if low <= tick <= high
        ]
    return [across(number) for number in numbers], _thinned(labels or [(across(low), _number(low))], width)


def _days(low: float, high: float) -> list[tuple[datetime, str]]:
    """The first moment, and the same time of each later day, so that no date stands twice."""
    first, last = (datetime.fromtimestamp(moment, UTC) for moment in (low, high))
    days = [first + timedelta(days=day) for day in range((last - first).days + 1)]
    return [(day, f"{day.day} {day:%b}" + (f" {day:%Y}" if first.year != last.year else "")) for day in days]


def _thinned(labels: list[tuple[float, str]], width: float) -> list[tuple[float, str]]:
    needed = len(labels) * (8 + _CHARACTER * max(len(text) for _, text in labels))
    return labels[:: math.ceil(needed / width)]


def _value_ticks(chart: Chart, steps: int) -> list[float]:
    values = [value for series in chart.series for value in series.values if value is not None]
    values += [end for series in chart.series for ends in series.intervals for end in ends or ()]
    if chart.from_zero or not values:
        values.append(0)
    return plot.round_ticks(min(values), max(values), steps)


def _scale(low: float, high: float, start: float, end: float) -> Scale:
    return lambda value: start + (end - start) * ((value - low) / (high - low) if high > low else 0.5)


def _described(series: Series, at: int) -> str:
    ends = series.interval(at)
    return f"{series.name}: {_reading(series.values[at])}" + (
        f" ({_reading(ends[0])} to {_reading(ends[1])})" if ends else ""
    )


def _reading(value: float | None) -> str:
    return "–" if value is None else _number(float(f"{value:.4g}"))


def _number(value: float) -> str:
    return f"{value:z,.10g}"
