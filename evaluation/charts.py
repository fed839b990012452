"""Charts as plain values. `static/js/charts.js` draws one with plotly, and `chart_svg` as a file."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from html import escape
from typing import Any, Literal

# Each stands out at 3:1 or more on both the light and the dark surface. Lines differ by marker as well.
COLOURS = ("#2f8a5d", "#cf5f28", "#3f82c4", "#a464b4", "#ab8410", "#cf4f73", "#1f9199", "#7577d9")
BASELINE_COLOURS = ("#776e62", "#8795a1", "#a48f78", "#66767f")
MARKERS = ("circle", "square", "diamond", "triangle-up")

Interval = tuple[float, float]


@dataclass(frozen=True)
class Series:
    """One value for each x of its chart; None leaves a gap. `style` picks its colour and marker."""

    name: str
    values: Sequence[float | None]
    intervals: Sequence[Interval | None] = ()
    style: int = 0
    baseline: bool = False

    @property
    def colour(self) -> str:
        palette = BASELINE_COLOURS if self.baseline else COLOURS
        return palette[self.style % len(palette)]

    @property
    def marker(self) -> str:
        return MARKERS[(self.style + self.style // len(COLOURS)) % len(MARKERS)]

    def interval(self, index: int) -> Interval | None:
        return self.intervals[index] if self.intervals and self.values[index] is not None else None


@dataclass(frozen=True)
class Chart:
    """`rows` gives each series one horizontal bar. Numbers and times on `x` are drawn to scale."""

    key: str
    title: str
    kind: Literal["rows", "bars", "lines"]
    x: Sequence[str] | Sequence[float] | Sequence[datetime]
    series: Sequence[Series]
    x_title: str = ""
    y_title: str = ""
    note: str = ""
    show_zero: bool = False

    @property
    def from_zero(self) -> bool:
        """A bar's length is its value, so bars start at zero."""
        return self.show_zero or self.kind != "lines"

    @property
    def height(self) -> int:
        return max(200, 60 + 34 * len(self.series)) if self.kind == "rows" else 300

    def figure(self) -> dict[str, Any]:
        """The data and the layout for plotly.js."""
        value_axis = {
            "title": {"text": _text(self.y_title)},
            "rangemode": "tozero" if self.from_zero else "normal",
        }
        layout: dict[str, Any]
        if self.kind == "rows":
            names = {
                "tickvals": list(range(len(self.series))),
                "ticktext": [_text(s.name) for s in self.series],
            }
            layout = {
                "xaxis": value_axis,
                "yaxis": {"autorange": "reversed", "showgrid": False, "zeroline": False, **names},
                "barmode": "overlay",
            }
        else:
            layout = {
                "xaxis": {
                    "title": {"text": _text(self.x_title)},
                    "showgrid": False,
                    "zeroline": False,
                    **self._scale(),
                },
                "yaxis": value_axis,
            }
        layout |= {"showlegend": False, "height": self.height}  # the page has a legend that wraps
        return {
            "data": [self._trace(series, row) for row, series in enumerate(self.series)],
            "layout": layout,
        }

    def _scale(self) -> dict[str, Any]:
        """Left alone, plotly spreads a single day over a millisecond, and ticks a few days in hours."""
        times, day = [x for x in self.x if isinstance(x, datetime)], timedelta(days=1)
        if not times:
            return {"type": "category"} if all(isinstance(x, str) for x in self.x) else {}
        if max(times) - min(times) >= 7 * day:
            return {"type": "date"}
        ends = [min(times) - day, max(times) + day]
        return {"type": "date", "range": ends, "dtick": 1000 * day.total_seconds(), "tickformat": "%-d %b"}

    def _trace(self, series: Series, row: int) -> dict[str, Any]:
        bounds = [(series.interval(at), value) for at, value in enumerate(series.values)]
        errors = {
            "array": [None if ends is None or value is None else ends[1] - value for ends, value in bounds],
            "arrayminus": [
                None if ends is None or value is None else value - ends[0] for ends, value in bounds
            ],
            "thickness": 1.2,
            "width": 3,
        }
        axis = "x" if self.kind == "rows" else "y"
        trace: dict[str, Any] = {
            "name": _text(series.name),
            axis: list(series.values),
            f"error_{axis}": errors if any(series.intervals) else {"visible": False},
            "hovertemplate": f"%{{{axis}:,.4~r}}<extra>%{{fullData.name}}</extra>",
            "marker": {"color": series.colour},
        }
        if self.kind == "rows":
            return trace | {"type": "bar", "orientation": "h", "y": [row], "width": 0.62}
        trace["x"] = [_text(x) if isinstance(x, str) else x for x in self.x]
        if self.kind == "bars":
            return trace | {"type": "bar"}
        errors["color"] = series.colour
        trace["marker"] |= {"symbol": series.marker, "size": 7}
        line = {"color": series.colour, "width": 2, "dash": "dot" if series.baseline else "solid"}
        return trace | {
            "type": "scatter",
            "mode": "lines+markers" if len(self.x) <= 40 else "lines",
            "line": line,
        }


def _text(text: str) -> str:
    """Plotly reads a little HTML in its texts."""
    return escape(text, quote=False)
