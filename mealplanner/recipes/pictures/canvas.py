"""An SVG of 180 units square, with the origin in its middle."""

import math
import random
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from typing import TypeVar

from mealplanner.recipes.pictures.colours import darker, lighter
from mealplanner.recipes.pictures.looks import DATA, Look
from mealplanner.recipes.pictures.picture import Part

Choice = TypeVar("Choice")

_GOLDEN_ANGLE = math.pi * (3 - math.sqrt(5))
_AREA_OF_A_PIECE = 290
_BULK = {"fried-egg": 5, "half-egg": 2, "rasher": 2, "slice": 3, "disc": 2}  # fewer of these are drawn
_LAYERS = (
    "leaf",
    "grain",
    "pasta",
    "bread",
    "pulse",
    "vegetable",
    "fruit",
    "main",
    "cheese",
    "cream",
    "garnish",
)


@cache
def pieces() -> dict[str, str]:
    lines = (DATA / "pieces.txt").read_text(encoding="utf-8").splitlines()
    return dict(line.split(": ", 1) for line in lines if not line.startswith("#"))


class Canvas:
    def __init__(self, seed: int) -> None:
        # Only `random()` is promised to give the same numbers in every version of Python.
        self._random = random.Random(seed).random
        self._defined: dict[tuple[Look, str], int] = {}
        self._drawn: list[str] = []

    def between(self, low: float, high: float) -> float:
        return low + (high - low) * self._random()

    def one_of(self, choices: Sequence[Choice]) -> Choice:
        return choices[int(self._random() * len(choices))]

    def path(self, outline: str, fill: str, edge: str = "") -> None:
        self._drawn.append(f'<path d="{outline}" fill="{fill}" stroke="{edge or darker(fill)}"/>')

    def veil(self, outline: str, colour: str, opacity: float) -> None:
        """What lets the page's own colour through suits both a light and a dark one."""
        self._drawn.append(f'<path d="{outline}" fill="{colour}" opacity="{opacity}"/>')

    def line(self, outline: str, colour: str, width: float) -> None:
        self._drawn.append(f'<path d="{outline}" fill="none" stroke="{colour}" stroke-width="{width}"/>')

    @contextmanager
    def moved(self, x: float, y: float, angle: float = 0, scale: float = 1) -> Iterator[None]:
        self._drawn.append(f'<g transform="{_transform(x, y, angle, scale)}">')
        yield
        self._drawn.append("</g>")

    def piece(
        self, look: Look, x: float, y: float, scale: float = 1, angle: float | None = None, shape: str = ""
    ) -> None:
        number = self._defined.setdefault((look, shape or look.piece), len(self._defined))
        angle = self.between(0, 360) if angle is None else angle
        self._drawn.append(f'<use href="#p{number}" transform="{_transform(x, y, angle, scale)}"/>')

    def strew(
        self,
        parts: Sequence[Part],
        x: float,
        y: float,
        across: float,
        down: float = 0,
        *,
        cover: float = 1,
        scale: float = 1,
        square: bool = False,
    ) -> None:
        """Pieces by their shares, evenly over an ellipse with these radii or the rectangle around it."""
        down = down or across
        count = max(round(cover * math.pi * across * down / (_AREA_OF_A_PIECE * scale**2)), len(parts))
        placed, turn = [], self.between(0, 7)
        for index, look in enumerate(self._dealt(parts, count) if parts else ()):
            radius, angle = math.sqrt((index + 0.4) / count), turn + index * _GOLDEN_ANGLE
            if square:
                radius /= max(abs(math.cos(angle)), abs(math.sin(angle)))
            placed.append((look, x + across * radius * math.cos(angle), y + down * radius * math.sin(angle)))
        for look, left, top in sorted(placed, key=lambda each: _LAYERS.index(each[0].role)):
            self.piece(look, left, top, scale * self.between(0.92, 1.1))

    def row(
        self, parts: Sequence[Part], left: float, right: float, y: float, count: int, scale: float = 1
    ) -> None:
        for index in range(count if parts else 0):
            x = left + (right - left) * (index + 0.5) / count
            look = parts[index % len(parts)].look
            self.piece(look, x, y + self.between(-1.5, 1.5), scale, self.between(-25, 25))

    def _dealt(self, parts: Sequence[Part], count: int) -> list[Look]:
        """Every part at least once."""
        total = sum(share for _, share in parts)
        turns = [
            ((index + (self._random() if index else 0)) * total / share * _BULK.get(look.piece, 1), look)
            for look, share in parts
            for index in range(count)
        ]
        dealt = [look for _, look in sorted(turns, key=lambda turn: turn[0])[:count]]
        return sorted(dealt, key=lambda _: self._random())

    def svg(self) -> str:
        definitions = (_definition(number, *piece) for piece, number in self._defined.items())
        return (
            '<svg xmlns="http://www.w3.org/2000/svg" viewBox="-90 -90 180 180" stroke-width=".8"'
            f' stroke-linecap="round" stroke-linejoin="round"><defs>{"".join(definitions)}</defs>'
            f"{''.join(self._drawn)}</svg>"
        )


def oval(x: float, y: float, across: float, down: float = 0) -> str:
    arc = f"a{across:g} {down or across:g} 0 1 0"
    return f"M{x - across:g} {y:g}{arc} {2 * across:g} 0{arc} {-2 * across:g} 0z"


def box(x: float, y: float, across: float, down: float, corner: float) -> str:
    """About its middle, like `oval`."""
    wide, high, r = 2 * (across - corner), 2 * (down - corner), corner
    return (
        f"M{x - across + r:g} {y - down:g}h{wide:g}q{r:g} 0 {r:g} {r:g}v{high:g}q0 {r:g} {-r:g} {r:g}"
        f"h{-wide:g}q{-r:g} 0 {-r:g} {-r:g}v{-high:g}q0 {-r:g} {r:g} {-r:g}z"
    )


def scalloped(x: float, y: float, across: float, down: float, bumps: int) -> str:
    """An oval with a bumpy edge: a heap, or a crimped crust."""
    angles = [2 * math.pi * index / bumps for index in range(bumps + 1)]
    points = [f"{x + across * math.cos(angle):.1f} {y + down * math.sin(angle):.1f}" for angle in angles]
    radius = 2.2 * (across + down) / bumps
    return (
        f"M{points[0]}" + "".join(f"A{radius:.1f} {radius:.1f} 0 0 1 {point}" for point in points[1:]) + "z"
    )


def around(count: int, radius: float, turn: float = 0) -> list[tuple[float, float]]:
    angles = [math.radians(turn + 360 * index / count) for index in range(count)]
    return [(round(radius * math.cos(angle), 1), round(radius * math.sin(angle), 1)) for angle in angles]


def _transform(x: float, y: float, angle: float, scale: float) -> str:
    return f"translate({x:.0f} {y:.0f})rotate({angle:.0f})scale({scale:.2f})"


def _definition(number: int, look: Look, shape: str) -> str:
    edge = darker(look.colour)
    body = pieces()[shape].format(a=look.colour, b=look.detail, d=edge, l=lighter(look.colour))
    return f'<g id="p{number}" fill="{look.colour}" stroke="{edge}">{body}</g>'
