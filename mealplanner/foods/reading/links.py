"""A recipe inside a recipe: how a line names it, and how much of it the line takes."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from mealplanner.foods.findings import Findings
from mealplanner.foods.language.units import GRAMS, INFORMAL_MILLILITRES, MILLILITRES
from mealplanner.foods.nutrition import Nutrition
from mealplanner.foods.reading.amounts import Quantity

LINK = re.compile(r"\[recipe:\s*([^\[\]]*)\]", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Part:
    """One whole batch of a linked recipe."""

    nutrition: Nutrition
    complete: bool
    findings: Findings
    servings: float | None = None
    grams: float | None = None
    features: tuple[str, ...] = ()


def link_to(title: str) -> str:
    """What a line or a step writes in place of a food."""
    return f"[recipe:{_plain(title)}]"


def link_key(title: str) -> str:
    """The same for every way of typing one title."""
    return _plain(title).casefold()


def linked_keys(texts: Iterable[str]) -> list[str]:
    """Of each recipe that these lines or steps link to, in order."""
    return list(dict.fromkeys(link_key(title) for text in texts for title in LINK.findall(text)))


def loose_links(lines: Iterable[str], steps: Iterable[str]) -> dict[str, str]:
    """By link key, the titles of the recipes that a step names and no line takes."""
    titles = {link_key(title): title.strip() for step in steps for title in LINK.findall(step)}
    in_lines = linked_keys(lines) if titles else ()
    return {key: title for key, title in titles.items() if key not in in_lines}


def without_markup(text: str, titles: Mapping[str, str] | None = None) -> str:
    """Each link as its recipe's title. `titles` has the current ones, by link key."""
    return LINK.sub(lambda link: (titles or {}).get(link_key(link[1]), link[1].strip()), text)


def batches_of(part: Part, quantity: Quantity) -> float | None:
    """A bare number counts whole batches. A made dish is taken to be as dense as water."""
    main = quantity.main
    if main is None:
        return 1.0
    amount = next((each for each in (main, *quantity.restated) if each.unit in GRAMS), main)
    if amount.unit is None and quantity.item is None:
        return main.value
    if quantity.unit in ("serving", "piece", "slice") and amount is main:
        return main.value / part.servings if part.servings else None
    grams = {**GRAMS, **MILLILITRES, **INFORMAL_MILLILITRES}.get(amount.unit or "")
    times = main.value if amount is not main and quantity.per_item else 1
    return times * amount.value * grams / part.grams if grams and part.grams else None


def _plain(title: str) -> str:
    return " ".join(title.replace("[", "(").replace("]", ")").split())
