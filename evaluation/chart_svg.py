"""Charts as stand-alone SVG. Plotly needs a browser to write a file, and a server has none."""

import math
import re
import textwrap
from collections.abc import Callable, Iterator, Sequence
from datetime import UTC, datetime
from html import escape

from evaluation.charts import Chart, Interval, Series

_WIDTH, _MARGIN, _PLOT_HEIGHT, _ROW, _CHARACTER = 720, 20, 260, 26, 6.6
_INK, _MUTED, _GRID = "#2a251f", "#675e52", "#e7dfd1"
_NOT_XML = re.compile("[\x00-\x1f\ud800-\udfff\ufffe\uffff]")
_MARKERS = {
    "circle": "m-3.5 0a3.5 3.5 0 1 0 7 0a3.5 3.5 0 1 0 -7 0",
    "square": "m-3 -3h6v6h-6z",
    "diamond": "m0 -4.5l4.5 4.5l-4.5 4.5l-4.5 -4.5z",
    "triangle-up": "m0 -4.5l4.5 8h-9z",
}

Scale = Callable[[float], float]


def svg(charts: Sequence[Chart], caption: str = "") -> str:
    """One file with the charts one below the other. The caption stands under each, so that it is not lost."""
    parts, top = [], 0.0
    for chart in charts:
        shapes = [_label(_MARGIN, 30, chart.title, size=16, colour=_INK)]
        y = _draw_rows(chart, shapes) if chart.kind == "rows" else _draw_plot(chart, shapes)
        for line in (*textwrap.wrap(chart.note, 118), *textwrap.wrap(caption, 118)):
            y += 15
            shapes.append(_label(_MARGIN, y, line, size=11))
        parts.append(f'<g transform="translate(0 {top:.0f})">{"".join(shapes)}</g>')
        top += y + _MARGIN
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{_WIDTH}" height="{top:.0f}" '
        f'viewBox="0 0 {_WIDTH} {top:.0f}" font-family="Inter, Helvetica, Arial, sans-serif" role="img">'
        f"<title>{_text('; '.join(chart.title for chart in charts))}</title>"
        f'<rect width="100%" height="100%" fill="#fff"/>{"".join(parts)}</svg>\n'
    )


def _draw_rows(chart: Chart, shapes: list[str]) -> float:
    names = [_shortened(series.name) for series in chart.series]
    left = _MARGIN + 10 + _CHARACTER * max(map(len, names), default=0)
    top, bottom = 48, 48 + _ROW * len(names)
    ticks = _value_ticks(chart)
    x = _scale(ticks[0], ticks[-1], left, _WIDTH - 2 * _MARGIN)
    for tick in ticks:
        shapes += [
            _path(f"M{x(tick):.1f} {top}V{bottom}", _GRID),
            _label(x(tick), bottom + 16, _number(tick), "middle"),
        ]
    for row, (name, series) in enumerate(zip(names, chart.series, strict=True)):
        y = top + _ROW * (row + 0.5)
        shapes.append(_label(left - 8, y + 4, name, "end", colour=_INK))
        if (value := series.values[0]) is not None:
            shapes.append(_path(f"M{x(0):.1f} {y}H{x(value):.1f}", series.colour, width=16))
        if ends := series.interval(0):
            low, high = x(ends[0]), x(ends[1])
            shapes.append(_path(f"M{low:.1f} {y - 3}v6v-3H{high:.1f}v-3v6", _INK))
    shapes.append(_label((left + _WIDTH) / 2 - _MARGIN, bottom + 34, chart.y_title, "middle"))
    return bottom + 42


def _draw_plot(chart: Chart, shapes: list[str]) -> float:
    left, right, top, bottom = 80, _WIDTH - 2 * _MARGIN, 52, 52 + _PLOT_HEIGHT
    ticks = _value_ticks(chart)
    y = _scale(ticks[0], ticks[-1], bottom, top)
    for tick in ticks:
        shapes += [
            _path(f"M{left} {y(tick):.1f}H{right}", _GRID),
            _label(left - 8, y(tick) + 4, _number(tick), "end"),
        ]
    places, labels = _x_axis(chart, left, right)
    shapes += [_label(place, bottom + 18, text, "middle") for place, text in labels]
    shapes.append(_label((left + right) / 2, bottom + 36, chart.x_title, "middle"))
    shapes.append(
        f'<g transform="rotate(-90)">{_label(-(top + bottom) / 2, 26, chart.y_title, "middle")}</g>'
    )
    slot = 0.8 * (right - left) / max(len(places) * len(chart.series), 1)
    for position, series in enumerate(chart.series):
        if chart.kind == "bars":
            shift = slot * (position - (len(chart.series) - 1) / 2)
            shapes += _bars(series, [place + shift for place in places], y, 0.9 * slot)
        else:
            shapes += _line(series, places, y)
    return _draw_legend(chart, shapes, bottom + 60) if len(chart.series) > 1 else bottom + 44


def _bars(series: Series, places: list[float], y: Scale, width: float) -> Iterator[str]:
    for at, (place, value) in enumerate(zip(places, series.values, strict=True)):
        if value is not None:
            yield _path(f"M{place:.1f} {y(0):.1f}V{y(value):.1f}", series.colour, width=width)
            yield _whisker(place, series.interval(at), y, _INK)


def _line(series: Series, places: list[float], y: Scale) -> Iterator[str]:
    route, command = "", "M"
    for at, (place, value) in enumerate(zip(places, series.values, strict=True)):
        if value is not None:
            route += f"{command}{place:.1f} {y(value):.1f}"
            yield _whisker(place, series.interval(at), y, series.colour)
            if len(places) <= 40:
                yield _marker(place, y(value), series)
        command = "M" if value is None else "L"
    yield _path(route, series.colour, width=2, dotted=series.baseline)


def _draw_legend(chart: Chart, shapes: list[str], y: float) -> float:
    x = float(_MARGIN)
    for series in chart.series:
        name = _shortened(series.name)
        width = 30 + _CHARACTER * len(name)
        if x + width > _WIDTH:
            x, y = _MARGIN, y + 18
        shapes += [_marker(x + 5, y - 4, series), _label(x + 15, y, name, colour=_INK)]
        x += width
    return y + 8


def _x_axis(chart: Chart, left: float, right: float) -> tuple[list[float], list[tuple[float, str]]]:
    """Where each x lies, and the labels along the axis."""
    numbers = [x.timestamp() if isinstance(x, datetime) else x for x in chart.x if not isinstance(x, str)]
    if not numbers:
        places = [left + (right - left) * (at + 0.5) / len(chart.x) for at in range(len(chart.x))]
        return places, list(zip(places, map(str, chart.x), strict=True))[:: len(places) // 13 + 1]
    low, high = min(numbers), max(numbers)
    scale = _scale(low, high, left + 15, right - 15)
    if isinstance(chart.x[0], datetime):
        # A date that would stand twice, over a short span, keeps its first place.
        moments = [low + (high - low) * quarter / 4 for quarter in range(4, -1, -1)]
        dates = {f"{datetime.fromtimestamp(at, UTC):%Y-%m-%d}": scale(at) for at in moments}
        labels = sorted((place, date) for date, place in dates.items())
    else:
        labels = [(scale(tick), _number(tick)) for tick in _ticks(low, high) if low <= tick <= high]
    return [scale(number) for number in numbers], labels


def _value_ticks(chart: Chart) -> list[float]:
    values = [value for series in chart.series for value in series.values if value is not None]
    values += [end for series in chart.series for ends in series.intervals for end in ends or ()]
    if chart.from_zero or not values:
        values.append(0)
    return _ticks(min(values), max(values))


def _ticks(low: float, high: float) -> list[float]:
    """About six round numbers that span the range."""
    if high - low < 1e-9:
        high = low + max(abs(low) / 10, 0.1)
    power = 10.0 ** math.floor(math.log10((high - low) / 6))
    step = next(power * factor for factor in (1, 2, 5, 10, 20) if (high - low) / (power * factor) <= 6)
    return [round(at * step, 12) for at in range(math.floor(low / step), math.ceil(high / step) + 1)]


def _scale(low: float, high: float, start: float, end: float) -> Scale:
    return lambda value: start + (end - start) * ((value - low) / (high - low) if high > low else 0.5)


def _whisker(x: float, ends: Interval | None, y: Scale, colour: str) -> str:
    return _path(f"M{x - 3:.1f} {y(ends[0]):.1f}h6h-3V{y(ends[1]):.1f}h-3h6", colour) if ends else ""


def _marker(x: float, y: float, series: Series) -> str:
    return f'<path d="M{x:.1f} {y:.1f}{_MARKERS[series.marker]}" fill="{series.colour}"/>'


def _path(route: str, colour: str, width: float = 1, dotted: bool = False) -> str:
    dashes = ' stroke-dasharray="2 3"' if dotted else ""
    return f'<path d="{route}" fill="none" stroke="{colour}" stroke-width="{width:.1f}"{dashes}/>'


def _label(x: float, y: float, text: str, anchor: str = "start", size: int = 12, colour: str = _MUTED) -> str:
    place = f'x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}"'
    return f'<text {place} font-size="{size}" fill="{colour}">{_text(text)}</text>'


def _number(value: float) -> str:
    return f"{value:z,.10g}"


def _shortened(name: str) -> str:
    return name if len(name) <= 48 else f"{name[:23]}…{name[-24:]}"


def _text(text: str) -> str:
    return escape(_NOT_XML.sub(" ", text))
