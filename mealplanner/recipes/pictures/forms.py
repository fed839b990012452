"""The forms in which a dish is drawn, such as a soup, a sandwich or a glass: `data/forms.toml`."""

import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

from mealplanner.recipes.pictures.looks import DATA


@dataclass(frozen=True)
class Form:
    name: str
    words: str = ""
    endings: str = ""
    leads: bool = False
    instead: Sequence[str] = ()
    base: str = ""
    encloses: bool = False
    blends: Sequence[str] = ()
    colour: str = "#d9a65c"


@cache
def forms() -> dict[str, Form]:
    return {name: Form(name, **facts) for name, facts in table("forms").items()}


@cache
def table(name: str) -> dict[str, Any]:
    return tomllib.loads((DATA / f"{name}.toml").read_text(encoding="utf-8"))
