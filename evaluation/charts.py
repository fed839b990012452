"""Charts as plain values. `chart_svg` lays one out, for a page or a file."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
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
    def has_legend(self) -> bool:
        return self.kind != "rows" and len(self.series) > 1

    @property
    def height(self) -> int:
        return max(200, 60 + 34 * len(self.series)) if self.kind == "rows" else 300

    def figure(self) -> dict[str, Any]:
        """The data and the layout for plotly, for a program that draws with it."""
        from evaluation.plotly_figure import figure

        return figure(self)
