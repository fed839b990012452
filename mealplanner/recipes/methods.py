"""As much of a recipe, and of the recipes inside it, as it takes to shop for it and cook it."""

from collections.abc import Iterator, Mapping
from dataclasses import asdict, dataclass, field, replace
from graphlib import TopologicalSorter
from typing import Any

from mealplanner.foods.findings import UNKNOWN
from mealplanner.foods.nutrition import Nutrition
from mealplanner.foods.reading.lines import Correction, LineReading, read_line
from mealplanner.foods.reading.links import Part, loose_links
from mealplanner.foods.shop.needs import MOST_BATCHES
from mealplanner.foods.table import FoodTable
from mealplanner.recipes.linking import linked_recipes
from mealplanner.recipes.models import Recipe

_DISH = "dish"


@dataclass(frozen=True)
class Method:
    serves: float
    lines: list[str]
    corrections: dict[str, dict[str, Any]]
    steps: list[str]
    title: str = ""
    # What one batch comes to, where that is known
    servings: float | None = None
    grams: float | None = None
    links: dict[str, str] = field(default_factory=dict)  # link key -> its key in the dish's `parts`
    link_problems: dict[str, str] = field(default_factory=dict)
    # Only on the dish: every recipe inside it, at any depth, once
    parts: dict[str, "Method"] = field(default_factory=dict)

    @classmethod
    def of(cls, recipe: Recipe) -> "Method":
        methods: dict[int, Method] = {}
        waiting = [recipe]
        while waiting:
            each = waiting.pop()
            if each.pk in methods:
                continue
            linked = linked_recipes(each)
            waiting += linked.values()
            methods[each.pk] = cls(
                each.serves,
                each.lines,
                each.corrections,
                each.steps,
                each.title,
                each.servings,
                each.grams,
                {key: str(part.pk) for key, part in linked.items()},
                each.link_problems,
            )
        dish = methods.pop(recipe.pk)
        return replace(dish, parts={str(pk): method for pk, method in methods.items()})

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> "Method":
        parts = {key: cls(**part) for key, part in stored.get("parts", {}).items()}
        return cls(**{**stored, "parts": parts})

    def as_json(self) -> dict[str, Any]:
        return asdict(self)

    def batches_for(self, servings: float, table: FoodTable) -> Iterator["Batch"]:
        """The dish, then each recipe of which it takes a known amount. One that is taken twice comes once."""
        methods = {_DISH: self, **self.parts}
        order = TopologicalSorter({key: method.links.values() for key, method in methods.items()})
        counts, needed = {_DISH: servings / self.serves}, {_DISH}
        for key in reversed(list(order.static_order())):
            if key not in counts:
                continue
            method, opened = methods[key], set()
            readings = self._read(method, table)
            for line in readings:
                part = method.links.get(line.links[0]) if line.links and not line.ignored else None
                taken = counts[key] * (line.batches or 0)
                if part and methods[part].lines and 0 < taken <= MOST_BATCHES:
                    counts[part] = counts.get(part, 0) + taken
                    opened.add(line.text)
                    if key in needed and not line.optional:
                        needed.add(part)
            yield Batch(method, counts[key], readings, opened, key not in needed)

    def _read(self, method: "Method", table: FoodTable) -> list[LineReading]:
        sizes = {
            link: Part(Nutrition.unknown(), False, UNKNOWN, self.parts[key].servings, self.parts[key].grams)
            for link, key in method.links.items()
        }
        corrections = {line: Correction(**fix) for line, fix in method.corrections.items()}
        return [read_line(line, table, corrections.get(line), sizes) for line in method.lines]


@dataclass(frozen=True)
class Batch:
    """How many times one recipe is made for a cooking."""

    method: Method
    count: float
    readings: list[LineReading]
    opened: set[str]  # the lines whose first link has a batch of its own
    optional: bool  # only optional lines take it

    @property
    def loose_links(self) -> dict[str, str]:
        """By link key, the titles of the recipes that a step names and no line takes."""
        return loose_links(self.method.lines, self.method.steps)
