"""How each food is drawn: the table in `data/looks.txt`. Under its [role], a row is

    name | piece/whole colour second-colour xSTRENGTH melts | foods | title words

A food is a key, a base or an @family. The first row that matches is used, and one with title words only where
the title has one. The piece "-" only colours.
"""

from collections import defaultdict
from collections.abc import Set
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from mealplanner.foods.food import Food
from mealplanner.recipes.dishes import stem, stems

DATA = Path(__file__).with_name("data")

# In such a form a food only colours the dish: apple juice shows no apple.
_SHAPELESS = stems(
    "juice zest powder paste sauce applesauce flour puree butter oil bran filling marzipan frangipane wash "
    "yolk concentrate"
)
_NO_PIECE_OF_MEAT = _SHAPELESS | stems(
    "bones shells carcass foot feet giblets fat lardo skin pate rillettes ink roe"
)
_AISLES_OF_WHOLE_FOODS = ("Meat and fish", "Dairy and eggs")


@dataclass(frozen=True)
class Look:
    name: str
    role: str
    piece: str  # empty for what only colours a dish
    whole: str  # its shape as the centre of a plate, if it has one
    colour: str
    detail: str
    strength: float  # how much a gram of it colours a liquid
    melts: bool  # it colours a dish whatever its role

    @property
    def shapeless(self) -> "Look":
        return replace(self, piece="", whole="")


def look_named(name: str) -> Look | None:
    return _table()[0].get(name)


def look_of(food: Food, title: Set[str]) -> Look | None:
    """`title` is the stems of the dish's title, which tell fried eggs from boiled ones."""
    family = f"@{food.family}" if food.aisle in _AISLES_OF_WHOLE_FOODS else ""
    base = food.base.replace(" ", "-").replace("'", "")
    is_ground = family and not {"ground", "mince"}.isdisjoint(food.key.split("-"))
    for name in (food.key, f"@ground-{food.family}" if is_ground else "", base, family):
        for look, only_in in _table()[1].get(name, ()):
            if not only_in or only_in & title:
                is_named = name == food.key and food.aisle != "Herbs and spices"
                return look if is_named or _has_shape(food) else look.shapeless
    return None


def _has_shape(food: Food) -> bool:
    """The last word says what it is: a flour tortilla is no flour."""
    words = food.key.split("-")
    if food.aisle == "Meat and fish":
        return stem(words[-1]) not in _NO_PIECE_OF_MEAT
    is_shapeless = stem(words[-1]) in _SHAPELESS or not {"ground", "powdered"}.isdisjoint(words)
    return food.aisle not in ("Herbs and spices", "Drinks") and not is_shapeless


@cache
def _table() -> tuple[dict[str, Look], dict[str, list[tuple[Look, frozenset[str]]]]]:
    by_name, by_food, role = {}, defaultdict(list), ""
    for line in (DATA / "looks.txt").read_text(encoding="utf-8").splitlines()[1:]:
        if line.startswith("["):
            role = line.strip("[]")
            continue
        name, style, foods, *title = line.split(" | ")
        shapes, *facts = style.split()
        piece, _, whole = shapes.strip("-").partition("/")
        colours = [fact for fact in facts if fact.startswith("#")]
        strength = next((float(fact[1:]) for fact in facts if fact.startswith("x")), 1.0)
        by_name[name] = Look(name, role, piece, whole, colours[0], colours[-1], strength, "melts" in facts)
        for food in foods.split():
            by_food[food].append((by_name[name], stems("".join(title))))
    return by_name, dict(by_food)
