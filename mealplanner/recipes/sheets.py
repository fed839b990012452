"""A dish and the recipes inside it, written out in the amounts for one cooking."""

from dataclasses import dataclass
from typing import NamedTuple

from mealplanner.foods.reading.links import without_markup
from mealplanner.foods.table import FoodTable
from mealplanner.recipes.display import is_heading, scaled_line
from mealplanner.recipes.methods import Method


class Line(NamedTuple):
    text: str
    heading: bool


@dataclass(frozen=True)
class Sheet:
    method: Method
    count: float  # times the recipe as it is written
    titles: dict[str, str]  # of the recipes that it links to, by link key
    is_measured: bool = True  # otherwise the dish does not say how much of it it takes

    @property
    def lines(self) -> list[Line]:
        scaled = (line if is_heading(line) else scaled_line(line, self.count) for line in self.method.lines)
        return [Line(without_markup(line, self.titles), is_heading(line)) for line in scaled]

    @property
    def steps(self) -> list[str]:
        return [without_markup(step, self.titles) for step in self.method.steps]

    @property
    def share(self) -> str:
        """Of a linked recipe, in a sentence."""
        if not self.is_measured:
            return "The dish does not say how much it takes. This is the whole recipe."
        if self.count < 0.995:
            return f"{max(self.count, 0.01):.0%} of its recipe goes into this dish, in these amounts."
        times = "All of" if self.count < 1.005 else f"{round(self.count, 2):g} times"
        return f"{times} its recipe goes into this dish, in these amounts."


def sheets_of(dish: Method, servings: float, table: FoodTable) -> list[Sheet]:
    """The dish first. A recipe that it takes twice comes once."""

    def titles(method: Method) -> dict[str, str]:
        return {link: dish.parts[key].title for link, key in method.links.items()}

    measured = [
        Sheet(each.method, each.count, titles(each.method)) for each in dish.batches_for(servings, table)
    ]
    seen = {id(sheet.method) for sheet in measured}
    others = (part for part in dish.parts.values() if id(part) not in seen and (part.lines or part.steps))
    return measured + [Sheet(part, 1, titles(part), is_measured=False) for part in others]
