"""What `Chart.figure` has given programs since 0.1.0. The site itself does not use plotly."""

from datetime import datetime, timedelta
from html import escape
from typing import Any

from evaluation.charts import Chart, Series


def figure(chart: Chart) -> dict[str, Any]:
    value_axis = {
        "title": {"text": _text(chart.y_title)},
        "rangemode": "tozero" if chart.from_zero else "normal",
    }
    layout: dict[str, Any]
    if chart.kind == "rows":
        names = {
            "tickvals": list(range(len(chart.series))),
            "ticktext": [_text(s.name) for s in chart.series],
        }
        layout = {
            "xaxis": value_axis,
            "yaxis": {"autorange": "reversed", "showgrid": False, "zeroline": False, **names},
            "barmode": "overlay",
        }
    else:
        layout = {
            "xaxis": {
                "title": {"text": _text(chart.x_title)},
                "showgrid": False,
                "zeroline": False,
                **_scale(chart),
            },
            "yaxis": value_axis,
        }
    layout |= {"showlegend": False, "height": chart.height}
    return {
        "data": [_trace(chart, series, row) for row, series in enumerate(chart.series)],
        "layout": layout,
    }


def _scale(chart: Chart) -> dict[str, Any]:
    """Left alone, plotly spreads a single day over a millisecond, and ticks a few days in hours."""
    times, day = [x for x in chart.x if isinstance(x, datetime)], timedelta(days=1)
    if not times:
        return {"type": "category"} if all(isinstance(x, str) for x in chart.x) else {}
    if max(times) - min(times) >= 7 * day:
        return {"type": "date"}
    ends = [min(times) - day, max(times) + day]
    return {"type": "date", "range": ends, "dtick": 1000 * day.total_seconds(), "tickformat": "%-d %b"}


def _trace(chart: Chart, series: Series, row: int) -> dict[str, Any]:
    bounds = [(series.interval(at), value) for at, value in enumerate(series.values)]
    errors = {
        "array": [None if ends is None or value is None else ends[1] - value for ends, value in bounds],
        "arrayminus": [None if ends is None or value is None else value - ends[0] for ends, value in bounds],
        "thickness": 1.2,
        "width": 3,
    }
    axis = "x" if chart.kind == "rows" else "y"
    trace: dict[str, Any] = {
        "name": _text(series.name),
        axis: list(series.values),
        f"error_{axis}": errors if any(series.intervals) else {"visible": False},
        "hovertemplate": f"%{{{axis}:,.4~r}}<extra>%{{fullData.name}}</extra>",
        "marker": {"color": series.colour},
    }
    if chart.kind == "rows":
        return trace | {"type": "bar", "orientation": "h", "y": [row], "width": 0.62}
    trace["x"] = [_text(x) if isinstance(x, str) else x for x in chart.x]
    if chart.kind == "bars":
        return trace | {"type": "bar"}
    errors["color"] = series.colour
    trace["marker"] |= {"symbol": series.marker, "size": 7}
    line = {"color": series.colour, "width": 2, "dash": "dot" if series.baseline else "solid"}
    return trace | {
        "type": "scatter",
        "mode": "lines+markers" if len(chart.x) <= 40 else "lines",
        "line": line,
    }


def _text(text: str) -> str:
    """Plotly reads a little HTML in its texts."""
    return escape(text, quote=False)
