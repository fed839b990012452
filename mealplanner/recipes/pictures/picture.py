"""What a drawing shows, and the short code that stands for it in the database and in its address."""

import re
from dataclasses import dataclass
from typing import NamedTuple

from mealplanner.recipes.pictures.forms import forms
from mealplanner.recipes.pictures.looks import Look, look_named

MOST_PARTS = 8
COVERED = "covered_d9a65c_0"  # for a dish of which nothing is known
_CODE = re.compile(rf"([a-z]+)_([0-9a-f]{{6}})_([0-9]{{1,4}})((?:_[a-z-]+[1-9]){{0,{MOST_PARTS}}})")


class Part(NamedTuple):
    look: Look
    share: int  # from 1 to 9


@dataclass(frozen=True)
class Picture:
    form: str
    colour: str  # of its liquid or crumb
    seed: int
    parts: tuple[Part, ...]  # the most prominent first

    @classmethod
    def from_code(cls, code: str) -> "Picture | None":
        """A look that has left the table since the code was stored is left out."""
        match = _CODE.fullmatch(code)
        if not match or match[1] not in forms():
            return None
        named = [(look_named(part[:-1]), int(part[-1])) for part in match[4].split("_")[1:]]
        parts = tuple(Part(look, share) for look, share in named if look and look.piece)
        return cls(match[1], f"#{match[2]}", int(match[3]), parts)

    @property
    def code(self) -> str:
        parts = (f"{look.name}{share}" for look, share in self.parts)
        return "_".join([self.form, self.colour[1:], str(self.seed), *parts])

    def of(self, *roles: str) -> list[Part]:
        return [part for part in self.parts if part.look.role in roles]

    def first(self, *roles: str) -> Look | None:
        return next((part.look for part in self.of(*roles)), None)

    def besides(self, *drawn: Look | str | None) -> list[Part]:
        """All but the garnishes, and these looks or roles."""
        left_out = {"garnish", *drawn}
        return [part for part in self.parts if part.look not in left_out and part.look.role not in left_out]

    @property
    def toppings(self) -> list[Part]:
        return self.of("fruit", "garnish")[:3]

    @property
    def joint(self) -> Look | None:
        """The main food that can be drawn whole."""
        return next((look for look, _ in self.of("main") if look.whole), None)
