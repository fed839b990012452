"""What can be asked of a recipe to tell its form. Each text is read only if a rule asks about it."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property

from mealplanner.recipes.courses import names_in_label
from mealplanner.recipes.dishes import kind_of_food, stem
from mealplanner.recipes.inference import title_phrases
from mealplanner.recipes.pictures.forms import table
from mealplanner.recipes.pictures.looks import Look
from mealplanner.recipes.words import words_in

SAVOURY_ROLES = ("main", "pulse", "vegetable", "leaf", "pasta")

Weights = Mapping[Look, float]


@dataclass(frozen=True)
class Wording:
    title: str
    steps: Sequence[str] = ()
    labels: Sequence[str] = ()  # its categories and tags
    unread: Sequence[str] = ()  # its lines that name no known food

    def has(self, place: str, phrases: Iterable[str]) -> bool:
        """`phrases` are made by `as_phrase`. A label must match whole: "side dishes" are no dishes."""
        found_in = getattr(self, f"_{place}")
        return any(phrase in found_in for phrase in phrases)

    @cached_property
    def title_phrases(self) -> list[list[str]]:
        return title_phrases(self.title)

    @cached_property
    def _title(self) -> str:
        return as_phrase(self.title)

    @cached_property
    def _steps(self) -> str:
        return as_phrase(" ".join(self.steps))

    @cached_property
    def _labels(self) -> set[str]:
        return {as_phrase(name) for label in self.labels for name in names_in_label(label)}


@dataclass(frozen=True)
class Evidence:
    wording: Wording
    course: str
    grams: Weights
    visible: Weights

    def says(self, sign: str) -> bool:
        return any(self.wording.has(place, phrases) for place, phrases in _signs()[sign].items())

    def holds(self, food: str) -> bool:
        """`food` is a look, a role or a group of them."""
        return food in self._by_name

    def share(self, food: str) -> float:
        """What is unseen, such as water and sugar, is left out of the share of any other food."""
        weight = self._by_name.get(food, 0)
        total = self.total + (weight if food in self._unseen else 0)
        return weight / total if total else 0

    def is_(self, quality: str) -> bool:
        return QUALITIES[quality](self) if quality in QUALITIES else self.course == quality

    @cached_property
    def is_sweet(self) -> bool:
        savoury = sum(map(self.share, SAVOURY_ROLES))
        is_seasoned = self.holds("seasoning") or self.holds("cheese")
        if self.course == "dessert":
            is_a_meal = self.share("main") > 0.3 or (self.holds("seasoning") and savoury > 0.3)
            return self.share("sugar") > 0.15 or not is_a_meal
        if self.course in ("breakfast", "snack") and savoury <= 1.5 * self.share("fruit"):
            is_sweetened = self.holds("fruit") or self.share("sugar") > 0.05
            return is_sweetened or (not is_seasoned and (self.holds("sweetening") or self.holds("creamy")))
        return not (savoury or is_seasoned) and min(map(self.share, ("flour", "sugar"))) > 0.15

    @cached_property
    def kinds_in_title(self) -> list[str]:
        return list(filter(None, map(kind_of_food, self.wording.title_phrases[0])))

    @cached_property
    def _by_name(self) -> dict[str, float]:
        weights: dict[str, float] = defaultdict(float)
        for look, weight in self.grams.items():
            for name in _names_of(look):
                weights[name] += weight
        return dict(weights)

    @cached_property
    def _unseen(self) -> set[str]:
        return {name for look in self.grams if look.role == "unseen" for name in _names_of(look)}

    @cached_property
    def total(self) -> float:
        return sum(weight for look, weight in self.grams.items() if look.role != "unseen")


QUALITIES: dict[str, Callable[[Evidence], bool]] = {
    "known": lambda dish: dish.total > 0,
    "partly-unread": lambda dish: bool(dish.wording.unread),
    "seen": lambda dish: bool(dish.visible),
    "meal": lambda dish: dish.course in ("dinner", "lunch"),
    "savoury": lambda dish: any(look.role in SAVOURY_ROLES for look in dish.visible),
    "sweet": lambda dish: dish.is_sweet,
    # A cake's batter holds about its flour's weight in egg, milk and fruit; a cookie's dough far less.
    "stiff": lambda dish: dish.share("wet") < 0.6 * dish.share("flour"),
    "named-for-flesh": lambda dish: dish.kinds_in_title[-1:] == ["flesh"],
    "named-for-plant": lambda dish: set(dish.kinds_in_title) == {"plant"},
}


def as_phrase(text: str) -> str:
    return f" {' '.join(map(stem, words_in(text)))} "


@cache
def _names_of(look: Look) -> frozenset[str]:
    """Apple juice is no fruit, nor chicken powder a joint."""
    if look.role not in ("flour", "milk", "colour", "unseen") and not look.piece:
        return frozenset()
    names = {look.name, look.role, *(["joint"] if look.whole else [])}
    groups = (name for name, members in table("signs")["groups"].items() if names & {*members.split()})
    return frozenset((*names, *groups))


@cache
def _signs() -> dict[str, dict[str, list[str]]]:
    return {
        sign: {place: [as_phrase(phrase) for phrase in phrases.split()] for place, phrases in places.items()}
        for sign, places in table("signs")["says"].items()
    }
