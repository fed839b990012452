"""The amounts in which a recipe can be made. Plain Python."""

import re
from collections.abc import Iterable

from mealplanner.foods.language.wordlists import word_set
from mealplanner.foods.reading.amounts import read_quantity
from mealplanner.foods.reading.bullets import split_bullet
from mealplanner.foods.reading.lines import LineReading
from mealplanner.recipes.dishes import stems
from mealplanner.recipes.outline import Outline

QUICK_MINUTES = 15
_SMALLEST_STEP = 0.5  # servings

_BAKES = stems(
    "cake cheesecake cupcake muffin loaf loaves bread meatloaf pie potpie tart galette quiche flan lasagne "
    "lasagna moussaka pastitsio cannelloni enchilada parmigiana gratin dauphinoise frittata strata bake "
    "casserole hotpot crumble cobbler clafoutis souffle brownie blondie flapjack bar square cookie biscuit "
    "scone shortbread gingerbread cornbread focaccia brioche strudel spanakopita terrine tiramisu trifle "
    "pavlova torte gateau fudge wellington"
)
_OVEN = word_set("bake baked baking oven")
_RAISED = stems("flour yeast pastry dough filo phyllo")
_SET_IN = re.compile(
    r"\b(?:(?:loaf|cake|muffin|tart|flan|pie|bundt|square|round|baking|oven|ovenproof|oven-proof|casserole|gratin"
    r"|lined|greased|buttered|oiled|prepared|inch|cm|\d+ ?[x×] ?\d+\W{0,2})[ -](?:tin|dish|pan|plate)"
    r"|(?:into|in|line|grease|butter) (?:a|an|the) (?:(?!roasting)[\w-]+ ){0,3}(?:tin|dish)"
    r"|springform|ramekin|mou?ld|(?:muffin|paper|cupcake) (?:case|cup|liner|tray)|pudding basin)(?:e?s)?\b"
)
_VESSELS = word_set(
    "tin tins dish dishes pan pans plate springform ramekin ramekins mould moulds mold molds muffin paper "
    "cupcake basin"
)
_SETS = _OVEN | word_set("set sets chill refrigerate fridge freeze firm steam")
_WHOLE_BIRD = re.compile(
    r"\s*(?:1|one|a)\b[^,]{0,25}\bwhole (?:chicken|duck|turkey|goose)\b(?! (?:leg|breast|thigh|wing))",
    re.IGNORECASE,
)


def batch_servings_of(
    dish: Outline, serves: float, minutes: int | None, batches_of_parts: Iterable[float] = ()
) -> float:
    """It can be made in multiples of this many servings; 0 for any amount.

    `batches_of_parts` says how many of its smallest batches the dish takes of each linked recipe with eggs.
    """
    if _is_made_whole(dish):
        return serves
    eggs = [_eggs_on(each.reading) for each in dish.ingredients if each.is_egg]
    undivided = [count for count in (*eggs, *batches_of_parts) if count]
    if not minutes or minutes > QUICK_MINUTES:
        sizes = [serves / 2]
    elif undivided:
        sizes = [step * _SMALLEST_STEP for step in range(1, int(serves / _SMALLEST_STEP) + 1)]
    else:
        return 0.0
    return next(
        (size for size in sizes if all(_is_whole(count * size / serves) for count in undivided)), serves
    )


def _is_made_whole(dish: Outline) -> bool:
    is_baked = dish.says(_OVEN)
    # "Rice cakes with peanut butter" takes its cakes from a packet.
    if dish.name_words & (_BAKES if is_baked or not dish.method else _BAKES - dish.words):
        return True
    if "tortilla" in dish.name_words and "tortilla" not in dish.words:  # the Spanish kind
        return True
    if is_baked and dish.words & _RAISED:
        return True
    if dish.says(_SETS) and dish.says(_VESSELS) and _SET_IN.search(dish.method):
        return True
    return any(each.family == "poultry" and _WHOLE_BIRD.match(each.reading.text) for each in dish.ingredients)


def _eggs_on(line: LineReading) -> float:
    """0 where the line does not say, as for a glaze."""
    main = read_quantity(split_bullet(line.text)[1]).main
    if main and main.unit is None:
        return main.low
    each = line.food.piece_grams if line.food else None
    return line.grams / each if main and line.grams and each else 0


def _is_whole(count: float) -> bool:
    return round(count) > 0 and abs(count - round(count)) < 1e-6
