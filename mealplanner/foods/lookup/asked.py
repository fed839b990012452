"""What someone typed to add to a meal, as a name and an amount: "2 slices of toast". Plain Python."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace

from mealplanner.foods.food import Food, Portion
from mealplanner.foods.language.typed_numbers import read_amount
from mealplanner.foods.language.units import (
    CONTAINERS,
    GRAMS,
    INFORMAL_MILLILITRES,
    MILLILITRES,
    PIECES,
    is_exact,
)
from mealplanner.foods.language.words import spelt_words
from mealplanner.foods.lookup.helpings import UK_PINT_ML, helpings_of, is_poured
from mealplanner.foods.reading.amounts import Quantity, read_quantity
from mealplanner.foods.reading.weights import weigh
from mealplanner.foods.sources.ready import COUNTED, READY_PREFIX
from mealplanner.measures import KJ_PER_KCAL

_ENERGY = re.compile(r"(?<![\w.,])([-−]?\d[\d.,]*) ?(k?cals?|(?:kilo)?calories?|kj)\b", re.IGNORECASE)
_AROUND_A_TITLE = re.compile(r"^[\s,:;()~–-]+|(?:[\s,:;()~–-]|\b(?:about|around|roughly|approx)\b\.?)+$")
_NEGATIVE = re.compile(r"(?:^|\s)[-−]\.?\d")
_TIMES = re.compile(r"\s[x×] ?(\d+)$", re.IGNORECASE)
_ARTICLE = re.compile(r"(?:an?|the) ", re.IGNORECASE)
_LEAD_IN = re.compile(r"\W*(?:(?:about|around|roughly|approx\w*|x)\W*)?", re.IGNORECASE)
_PLAIN_SIZES = ("small", "medium", "large")
# Recipes have no use for these sizes and vessels, so the reader of their lines leaves them in the name.
_VESSEL = re.compile(
    r"[\s,.:;()-]*(?:[x×]\s+)?(?P<all>"
    r"(?:(?P<size>extra large|small|medium|regular|large|big|tall|grande|venti|mini|whole|single|double)\s+)?"
    r"(?:(?P<unit>plate|plateful|helping|order|side|finger|flute|roll|pot|tub)s?\s+(?=\w))?"
    r")(?:of\b)?",
    re.IGNORECASE,
)
_SIZE_AFTER = re.compile(r"[\s,(]+(small|medium|regular|large)\)?$", re.IGNORECASE)
_SIZES = {"regular": "medium", "grande": "large", "tall": "medium", "venti": "huge", "big": "large"}
_SIZES |= {"extra large": "huge", "extra-large": "huge"}
_SIZE_FACTORS = {"huge": 1.6, "large": 1.35, "small": 0.7, "mini": 0.35, "double": 2.0}
_ALSO_FOODS = ("rib", "cube", "strip", "stick", "leaf", "head", "lb", "drop", "package", "square", "loaf")
_A_HELPING = ("serving", "portion", "plate", "plateful", "helping", "order", "bowl")
_CUTS = ("piece", "slice", "square")
_MEASURE_ALONE = re.compile(r"(?:,| \().*")  # USDA's labels go on: "slice (1/8 of a pie)"
PRINTED_VOLUMES = ("ml", "cl", "dl", "l", "fl oz")
_ALIKE = (
    ("bag", "pack", "packet", "package"),
    ("can", "tin"),
    ("pot", "tub", "carton"),
    ("slice", "rasher"),
    ("tablespoon", "tbsp"),
    ("teaspoon", "tsp"),
    ("pat", "knob"),
)


@dataclass(frozen=True)
class Asked:
    text: str
    name: str
    amount: str = ""  # as it was typed
    quantity: Quantity | None = None
    count: float = 1
    unit: str = ""  # as it was written, in the singular
    size: str = ""
    kcal: float | None = None
    problem: str = ""  # why the amount is none at all

    @property
    def exact_unit(self) -> str | None:
        """Of weight or volume."""
        unit = self.quantity.unit if self.quantity else None
        return unit if is_exact(unit) else None

    @property
    def servings(self) -> float | None:
        """Of a recipe. None where the amount is in something else."""
        if self.unit not in ("", *_A_HELPING) or (self.quantity and self.quantity.restated):
            return None
        return self.count * round(_SIZE_FACTORS.get(self.size, 1) * 4) / 4

    def grams_of(self, food: Food, *, us: bool = False) -> float | None:
        """None where this food has no such measure."""
        quantity, helpings = self.quantity, helpings_of(food, us=us)
        if quantity and (self.exact_unit in GRAMS or quantity.restated or quantity.added):
            return _weighed(quantity, food)
        if self.exact_unit == "pint" and food.grams_per_ml and is_poured(food):
            return self.count * (MILLILITRES["pint"] if us else UK_PINT_ML) * food.grams_per_ml
        if each := self._one_unit(food, helpings) if self.unit else self._one_piece(food, helpings):
            return self.count * each
        return _weighed(quantity, food, self.size) if quantity and self._is_as_in_a_recipe(food) else None

    def _one_unit(self, food: Food, helpings: list[Portion]) -> float | None:
        grams_in = {_MEASURE_ALONE.sub("", label): grams for label, grams in reversed(helpings)}
        factor, usual = _SIZE_FACTORS.get(self.size, 1), helpings[0].grams if helpings else None
        sized_usual = usual and grams_in.get(self.size, usual * factor)
        groups = (*_ALIKE, _CUTS) if _is_ready(food) or self.unit == "piece" else _ALIKE
        for unit in (self.unit, *(unit for units in groups if self.unit in units for unit in units)):
            if sized := grams_in.get(f"{self.size} {unit}"):
                return sized
            if each := grams_in.get(unit):
                return sized_usual if each == usual else each * factor
        if self.unit in ("cup", "mug", "glass") and self.size and is_poured(food):
            return sized_usual
        if self.unit == "side":
            return grams_in.get("small", usual)
        if self.unit == "inch":  # the number is its size
            return grams_in.get(f"{self.count:g} inch", 0) / self.count
        is_by_volume = self.unit == "bowl" and food.grams_per_ml and not _is_ready(food)
        return sized_usual if self.unit in _A_HELPING and not is_by_volume else None

    def _one_piece(self, food: Food, helpings: list[Portion]) -> float | None:
        grams_in, usual = dict(helpings), helpings[0].grams if helpings else None
        sized = (grams for label, grams in helpings if label.split()[0] == self.size)
        if self.size and (each := next(sized, None) or food.unit_grams.get(self.size)):
            return each
        whole = next((grams_in[label] for label in COUNTED if label in grams_in), None)
        whole = whole or (usual if is_poured(food) else food.piece_grams)
        # "Large nuggets" are a helping, but "6 large nuggets" are pieces.
        one = (whole or usual) if self.quantity or self.size == "whole" else (usual or whole)
        return one and one * _SIZE_FACTORS.get(self.size, 1)

    def _is_as_in_a_recipe(self, food: Food) -> bool:
        """A recipe's reader has a usual can, jar and sprig of any food, which is no use for a meal."""
        unit = self.quantity.unit if self.quantity else None
        if unit in MILLILITRES or (unit in INFORMAL_MILLILITRES and food.grams_per_ml):
            return True
        if unit in CONTAINERS:
            return unit in food.unit_grams and not (self.unit == "jar" and food.aisle == "Drinks")
        return unit in PIECES and not _is_ready(food)


def read_asked(text: str, is_name: Callable[[str], bool]) -> Asked:
    """`is_name` tells where what looks like an amount is none: "quarter pounder", "whole milk"."""
    text = " ".join(text.split())
    if energy := _ENERGY.search(text):
        return _with_energy(text, energy)
    first = text.partition(" ")[0].lower()
    if (
        is_name(text)
        and not _ARTICLE.match(text)
        and first not in _PLAIN_SIZES
        and " of " not in text.lower()
    ):
        return Asked(text, text)
    times = _TIMES.search(text)
    counted = text[: times.start()] if times else text
    quantity = _quantity(counted, is_name)
    main = quantity.main
    name, size, vessel = _without_vessel(quantity.description, is_name, is_measured=bool(quantity.unit))
    if not (main or times or size or vessel):
        return Asked(text, text)
    if main and times:
        quantity.times = main._replace(low=int(times[1]), high=int(times[1]))
    size = (main.size.strip() if main else "") or size
    before, found, after = text.rpartition(name) if name else (text, " ", "")
    amount = re.sub(r"\s+of$", "", f"{before} {after}".strip(" ,:;()")) if found else text
    asked = Asked(
        text,
        name,
        " ".join(amount.split()),
        quantity if main else None,
        (main.value if main else 1) * (int(times[1]) if times else 1),
        _written_unit(counted, quantity) or vessel,
        _SIZES.get(size, size),
    )
    return replace(asked, problem=_problem(asked))


def _quantity(text: str, is_name: Callable[[str], bool]) -> Quantity:
    quantity = read_quantity(text)
    main = quantity.main
    if main is None:
        return quantity
    # A later number may be part of the name too: "a can of 7 up", "2 quarter pounders".
    rest = re.sub(r"^\s*of ", "", text[main.match.end() :]).strip()
    lead = text[: main.match.end()]
    if not main.match.start() and rest and is_name(rest) and not rest.lower().startswith(_PLAIN_SIZES):
        if (
            main.match["unit"]
            and main.match["low"]
            and is_name(with_unit := text[main.match.start("unit") :])
        ):
            lead, rest = text[: main.match.start("unit")], with_unit  # "2 glass noodles"
        return replace(read_quantity(lead), description=rest)
    is_led = _LEAD_IN.fullmatch(text[: main.match.start()])
    if not main.unit and rest and not is_led:
        return Quantity(text)  # "tea with 2 sugars" is one tea
    is_bare = not main.match["low"] and (not rest or main.unit in _ALSO_FOODS)
    return Quantity(text) if is_bare and " of " not in text.lower() else quantity


def _without_vessel(rest: str, is_name: Callable[[str], bool], *, is_measured: bool) -> tuple[str, str, str]:
    """The name, its size and what it is served in."""
    vessel = _VESSEL.match(rest)
    assert vessel
    name, size = rest[vessel.end() :].strip(" ,.:;()-"), (vessel["size"] or "").lower()
    unsplit = rest[vessel.start("all") :].strip(" ,.:;()-")
    if vessel["all"] and size not in _PLAIN_SIZES and (is_measured or is_name(unsplit)):
        return unsplit, "", ""
    if not size and (after := _SIZE_AFTER.search(name)):
        name, size = name[: after.start()], after[1].lower()
    return name, size, (vessel["unit"] or "").lower()


def _written_unit(text: str, quantity: Quantity) -> str:
    """A recipe's reader weighs a bottle as a jar, and a bag as a box."""
    if quantity.main is None or not quantity.container or is_exact(quantity.unit):
        return quantity.unit or ""
    written = quantity.main.match["unit"] or text[slice(*quantity.item_span or (0, 0))]
    return "can" if quantity.container == "can" else next((word for _, word in spelt_words(written)), "")


def _problem(asked: Asked) -> str:
    quantity = asked.quantity
    if asked.count <= 0 or (quantity and _NEGATIVE.search(asked.text)):
        return f"“{asked.amount}” is no amount to add. It must be more than 0."
    if quantity is None:
        return ""
    related = 1 + len(quantity.restated) + len(quantity.added) + bool(quantity.times)
    if len(quantity.amounts) > related or re.search(r"\de\d", asked.text):
        return f"“{asked.text}” holds more than one amount. Add one thing at a time."
    return ""


def _with_energy(text: str, energy: re.Match[str]) -> Asked:
    parts = (_AROUND_A_TITLE.sub("", part) for part in (text[: energy.start()], text[energy.end() :]))
    name = re.sub(r"^(?:of|for) ", "", " ".join(parts).strip())
    try:
        kcal = read_amount(energy[1], {}, often_thousands=True)
    except ValueError:
        kcal = 0
    problem = "" if kcal > 0 else f"“{energy[0]}” is no amount to add. It must be more than 0."
    kcal /= KJ_PER_KCAL if energy[2].lower() == "kj" else 1
    return Asked(text, name, energy[0], kcal=kcal, problem=problem)


def _is_ready(food: Food) -> bool:
    return food.key.startswith(READY_PREFIX)


def _weighed(quantity: Quantity, food: Food, size: str = "") -> float | None:
    """A pack's millilitres stand for grams where nothing better is known, as they do on its label."""
    by_volume = any(each.unit in PRINTED_VOLUMES for each in quantity.amounts)
    if by_volume and not food.grams_per_ml and food.key.startswith(("personal-", "fdc-")):
        food = replace(food, grams_per_ml=1.0)
    grams = weigh(quantity, food, [size])
    return grams and grams * (quantity.times.value if quantity.times else 1)
