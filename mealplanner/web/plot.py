"""Draws every chart's axes and marks as SVG, for a page or for a file. Plain Python.

On a page, places are percentages, so a chart fits any width and its text keeps its size. Axes take the
colour of the text around them.
"""

import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from html import escape
from itertools import pairwise

LINE_HEIGHT = 14

_NOT_XML = re.compile("[\x00-\x1f\ud800-\udfff\ufffe\uffff]")
_MARKERS = {
    "circle": "M-3.5 0a3.5 3.5 0 1 0 7 0a3.5 3.5 0 1 0 -7 0",
    "square": "M-3 -3h6v6h-6z",
    "diamond": "M0 -4.5l4.5 4.5l-4.5 4.5l-4.5 -4.5z",
    "triangle-up": "M0 -4.5l4.5 8h-9z",
    "cap": "M-3 -0.6h6v1.2h-6z",
    "upright cap": "M-0.6 -3h1.2v6h-1.2z",
}


@dataclass(frozen=True)
class Spot:
    x: str = ""
    y: str = ""
    text: str = ""


@dataclass(frozen=True)
class Box:
    kind: str
    x: str
    y: str
    width: str
    height: str


@dataclass(frozen=True)
class Area:
    """Turns percentages from its top left into SVG lengths. A file's are pixels, which every editor reads."""

    left: float = 0
    top: float = 0
    width: float = 100
    height: float = 100
    unit: str = "%"

    def spot(self, across: float, down: float, text: str = "") -> Spot:
        x, y = self.left + self.width * across / 100, self.top + self.height * down / 100
        return Spot(self._length(x), self._length(y), text)

    def box(self, kind: str, across: Sequence[float], down: Sequence[float]) -> Box:
        corner = self.spot(min(across), min(down))
        width, height = (max(across) - min(across)) * self.width, (max(down) - min(down)) * self.height
        return Box(kind, corner.x, corner.y, self._length(width / 100), self._length(height / 100))

    def _length(self, value: float) -> str:
        return f"{value:.2f}{self.unit}"


def round_ticks(low: float, high: float, steps: int = 5) -> list[float]:
    """Round numbers that span the range in about that many steps."""
    if high - low < 1e-9:
        high = low + max(abs(low) / 10, 0.1)
    rough = (high - low) / steps
    power = 10.0 ** math.floor(math.log10(rough))
    step = next(size * power for size in (1, 2, 5, 10, 20) if size * power >= rough)
    return [round(at * step, 12) for at in range(math.floor(low / step), math.ceil(high / step) + 1)]


def element(name: str, content: str = "", **attributes: object) -> str:
    """`content` is markup. An attribute's `_` is written as `-`, and a last one is dropped."""
    pairs = (
        f' {key.rstrip("_").replace("_", "-")}="{_text(str(value))}"' for key, value in attributes.items()
    )
    return f"<{name}{''.join(pairs)}>{content}</{name}>"


def tip(text: str) -> str:
    return element("title", _text(text)) if text else ""


def label(spot: Spot, anchor: str = "middle", dy: float = 0, **look: object) -> str:
    """Each line of its text goes under the one before."""
    look = {"x": spot.x, "y": spot.y, "text_anchor": anchor, "fill": "currentColor", **look}
    lines = enumerate(spot.text.split("\n"))
    return "".join(element("text", _text(line), dy=dy + LINE_HEIGHT * at, **look) for at, line in lines)


def rectangle(box: Box, text: str = "", **look: object) -> str:
    size = {"x": box.x, "y": box.y, "width": box.width, "height": box.height}
    return element("rect", tip(text), class_=f"chart-{box.kind}", **(size | look))


def stroke(spots: Iterable[Spot], **look: object) -> str:
    """In pieces, since a path cannot be placed in percentages."""
    pieces = (element("line", x1=one.x, y1=one.y, x2=other.x, y2=other.y) for one, other in pairwise(spots))
    return element("g", "".join(pieces), stroke_linecap="round", **look)


def marker(spot: Spot, shape: str, **look: object) -> str:
    path = element("path", tip(spot.text), d=_MARKERS[shape], **look)
    if spot.x.endswith("%"):
        return element("svg", path, x=spot.x, y=spot.y, overflow="visible")
    return element("g", path, transform=f"translate({spot.x} {spot.y})")


def grid_line(start: Spot, end: Spot) -> str:
    return stroke([start, end], stroke="currentColor", stroke_opacity=0.2)


def axes(area: Area, levels: Iterable[Spot], along: Iterable[Spot], gap: float = 18) -> str:
    """A line and a number for each level, and labels `gap` pixels under the area."""
    end = area.spot(100, 100)
    return "".join(
        [grid_line(level, Spot(end.x, level.y)) + label(level, "end", 4, dx=-6) for level in levels]
        + [label(Spot(spot.x, end.y, spot.text), dy=gap) for spot in along]
    )


def _text(text: str) -> str:
    return escape(_NOT_XML.sub(" ", text))
