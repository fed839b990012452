"""How long a cooked dish keeps and whether it freezes, judged cautiously from its words. Plain Python.

Only the kind of dish can earn more than the usual time, or the freezer. Everything else can only take away.
"""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from mealplanner.foods.language.wordlists import word_set
from mealplanner.recipes.dishes import stem, stems
from mealplanner.recipes.outline import Ingredient, Outline
from mealplanner.recipes.words import words_in

MAX_KEEPS_DAYS = 365


class Keeping(NamedTuple):
    days: int  # after the day of cooking; 0 is to be eaten at once
    freezes: bool


_AT_ONCE, _A_DAY, _USUAL = Keeping(0, False), Keeping(1, False), Keeping(2, False)
_FRIDGE_ONLY, _BATCH = Keeping(3, False), Keeping(3, True)

# Kinds of dish, by the last word of the name
_STEWS = stems(
    "soup stew chilli chili curry dal dhal dahl casserole ragu ragout bolognese goulash tagine cassoulet "
    "hotpot minestrone borscht ratatouille gumbo korma masala vindaloo madras jalfrezi rendang rajma sambar "
    "bourguignon cacciatore stock broth marinara sauce compote meatball"
)
_OVEN_DISHES = stems("lasagne lasagna moussaka cannelloni enchilada meatloaf")
_BAKED_GOODS = stems(
    "muffin loaf bread cake cupcake cookie biscuit brownie blondie flapjack scone shortbread bar"
)
_DRY = stems("granola muesli cracker oatcake")

# Anywhere in the title
_EATEN_AT_ONCE = stems(
    "scramble scrambled omelette omelet benedict shakshuka shakshouka menemen huevos eggy carbonara souffle "
    "sushi sashimi nigiri maki ceviche tartare tartar carpaccio poke crudo tataki tiradito aguachile "
    "smoothie shake milkshake lassi latte cocktail juice sorbet gelato sundae affogato granita lolly "
    "popsicle toast toastie bruschetta crostini panini melt quesadilla nachos tempura fries chips rarebit "
    "croque fondue bagel crispbread tartine popcorn seared warm chaat"
)
_DRINKS = stems("tea coffee cocoa milk chai lemonade")
_ASSEMBLED = stems(
    "sandwich wrap burger taco tostada burrito fajita pitta pita roll sub baguette pizza bowl salad slaw "
    "coleslaw salsa noodle ramen pho laksa fry stirfry porridge oatmeal oat polenta parfait panzanella "
    "fattoush"
)
_COOKED_EGGS = re.compile(
    r"\b(?:fried|poached|baked|coddled|soft[ -]boiled|runny|jammy|sunny[ -]side)\b[ a-z-]{0,4}\beggs?\b"
)

# In the steps
_HEAT = word_set(
    "bake baked baking roast roasted roasting oven grill grilled griddle broil broiled fry fried frying "
    "saute sauteed sear seared simmer simmered simmering boil boiled boiling poach poached steam steamed "
    "cook cooked cooking heat microwave barbecue braise braised stew soup curry chowder pie casserole brown"
)
_NAMES_OF_HOT_DISHES = word_set("soup curry chowder pie casserole")
_SERVED_COLD = stems("chilled cold iced raw gazpacho")
_OVEN = word_set("bake baked baking oven roast")
_COOKED_THROUGH = _OVEN | word_set("roasted simmer simmered simmering braise braised stew")
_MADE_AHEAD = word_set(
    "overnight chill refrigerate fridge dip hummus spread pesto dressing sauce balls bites slaw"
)
_FRYING = word_set("fry fried griddle steam steamed microwave")
_MIXING = word_set(
    "beat beaten whisk whisked mix mixed mixture combine blend batter dough bind dip fold knead mash"
)
_UNCOOKED = word_set("raw cure cured")
_SENTENCE_END = re.compile(r"[.\n]\s")
_RARE = re.compile(r"\b(?:rare|(?:still|for|slightly) pink|pink (?:in the|inside))\b")
_SOFT_EGG = re.compile(
    r"\b(?:(?:fry|cook|poach|scramble|soft[ -]boil) (?:(?:the|an|each|your|other|two|\d+) ){0,3}eggs?"
    r"|(?:fried|poached|scrambled|soft[ -]boiled|raw) eggs?|runny|jammy"
    r"|whites? (?:is|are|has|have)? ?(?:just )?set"
    r"|(?:crack|break) [^.]{0,30}\beggs?\b[^.]{0,20}\b(?:each|wells?|hollows?|dips?|gaps?|on top|onto))\b"
)
_HARD_EGG = re.compile(r"hard[ -](?:boil|cook)|\bboil (?:the |\d+ )?eggs?\b[^.]{0,25}\b(?:[89]|1\d) min")
_SAME_DAY = re.compile(
    r"\b(?:same day|day (?:it is|its|they are|theyre) made|(?:does not|doesnt|wont|will not) keep)\b"
)
_SERVED_AT_ONCE = re.compile(
    r"\b(?:serve|eat)[a-z ,]{0,12} (?:immediately|at once|straight ?away|right away)"
)
_NOT_FROZEN = re.compile(r"\b(?:not|dont|doesnt|never|cannot|cant|unsuitable)\b[^.]{0,25}\bfreez")

# Among the ingredients
_SET_WITH_EGG = stems(
    "frittata quiche tortilla meatball meatloaf burger patty fishcake fritter pancake waffle crepe kofta "
    "cake muffin loaf bread cookie brownie pie lasagne lasagna moussaka schnitzel"
)
_LOOSE_EGG = stems("mousse tiramisu lava lavacake molten fondant meringue eggnog aioli hollandaise")
_CONDIMENTS = stems("sauce paste stock broth bouillon dashi dressing essence worcestershire flake seasoning")
_READY_TO_EAT = stems("canned tinned can tin smoked cooked pickled anchovy sardine surimi gravlax crab")
_RAW_FISH = re.compile(r"sushi|sashimi", re.IGNORECASE)
_NO_NAME = stems("fresh raw and or of the with in large small")
_TOUGHENS = stems("oyster mussel clam cockle scallop")
_HOLDS_FISH = _STEWS | stems("pie chowder bake fishcake cake")
_SERVED_PINK = stems("steak sirloin fillet")
_RICE = re.compile(
    r"(?<!cauliflower )(?<!cauli )(?<!puffed )(?<!crispy )\brice\b(?![ -](?:vinegar|wine|flour|paper|cake"
    r"|wrapper|cracker|noodle|stick|vermicelli|milk|syrup|malt|bran|cereal|krispie))"
    r"|\b(?:basmati|arborio|carnaroli|risotto|paella|biryani|pilau|congee|kedgeree|jambalaya)\b"
)
_ALREADY_LEFT_OVER = re.compile(r"\b(?:left-? ?overs?|day-old)\b", re.IGNORECASE)
_MEATS = frozenset({"beef", "pork", "lamb", "poultry", "game"})
_RAW_MEAT = stems("raw ground mince minced")
_WILTS = stems("lettuce rocket arugula watercress romaine iceberg mesclun salad avocado guacamole beansprout")
_WILTS_UNCOOKED = stems("spinach banana apple pear")
_SPOILS_FROZEN = stems(
    "cream creme yogurt yoghurt mayonnaise mayo mascarpone custard cucumber radish gelatine gelatin potato"
)


def infer_keeping(dish: Outline, parts: Iterable[Keeping] = ()) -> Keeping:
    """`parts` are of the recipes that it links to."""
    limits = [_of_kind(dish), *_of_wording(dish), *parts]
    limits += [limit for each in dish.ingredients for limit in _of_ingredient(each, dish)]
    days = min(limit.days for limit in limits)
    return Keeping(days, days > 0 and all(limit.freezes for limit in limits))


def _of_kind(dish: Outline) -> Keeping:
    if (
        not (dish.ingredients or dish.method)
        or dish.title_words & _EATEN_AT_ONCE
        or "ice cream" in dish.title
    ):
        return _AT_ONCE
    if dish.head in _DRINKS:
        return _AT_ONCE
    if dish.name_words & _ASSEMBLED and dish.head not in _STEWS | _BAKED_GOODS:
        wilts = dish.words & _WILTS or (dish.words & _WILTS_UNCOOKED and not dish.says(_MADE_AHEAD))
        return _AT_ONCE if wilts else _A_DAY
    if dish.head in _OVEN_DISHES or (dish.head in _STEWS and _is_heated(dish)):
        return _BATCH
    if dish.head in _BAKED_GOODS and dish.says(_OVEN):
        return _BATCH
    if dish.head in _DRY and dish.says(_OVEN):
        return _FRIDGE_ONLY
    if dish.says(_COOKED_THROUGH):
        return _USUAL
    if dish.says(_HEAT) or dish.says(_MADE_AHEAD) or not dish.method:
        return _AT_ONCE if dish.words & _WILTS else _A_DAY
    return _AT_ONCE  # only put together


def _is_heated(dish: Outline) -> bool:
    """A soup may be raw, so its name counts only where there are no steps."""
    if not dish.method:
        return dish.says(_HEAT) and dish.title_words.isdisjoint(_SERVED_COLD)
    return not (_HEAT - _NAMES_OF_HOT_DISHES).isdisjoint(words_in(dish.method))


def _of_wording(dish: Outline) -> Iterator[Keeping]:
    if _COOKED_EGGS.search(dish.title) or _SAME_DAY.search(dish.method) or _RARE.search(dish.method):
        yield _AT_ONCE
    if _SERVED_AT_ONCE.search(dish.method) or not dish.ingredients:
        yield _A_DAY
    if _RICE.search(dish.title):
        yield _A_DAY
    if "freez" in dish.method and _NOT_FROZEN.search(dish.method):
        yield _FRIDGE_ONLY
    if any(each.is_egg for each in dish.ingredients):
        yield _of_eggs(dish)


def _of_eggs(dish: Outline) -> Keeping:
    """Eggs keep only where something shows that they are cooked through."""
    if _SOFT_EGG.search(dish.method) or any(
        _COOKED_EGGS.search(each.reading.text.lower()) for each in dish.ingredients
    ):
        return _AT_ONCE
    if dish.title_words & _LOOSE_EGG:
        return _AT_ONCE
    is_mixed_in = dish.says(_MIXING) or not dish.method or any(map(_is_flour, dish.ingredients))
    if is_mixed_in and dish.head in _BAKED_GOODS | _OVEN_DISHES and (dish.says(_OVEN) or not dish.method):
        return _BATCH
    if is_mixed_in and dish.head == "meatball":
        return _BATCH
    lines = " ".join(each.reading.text.lower() for each in dish.ingredients if each.is_egg)
    if _HARD_EGG.search(f"{dish.title} {dish.method} {lines}"):
        return _USUAL
    # The tortilla that wraps scrambled eggs is among the ingredients. The Spanish one is not.
    is_set = (dish.name_words - dish.words) & _SET_WITH_EGG or (
        "bake" in dish.said and "egg" not in dish.title_words
    )
    is_never_cooked = dish.head in _BAKED_GOODS and not dish.says(_OVEN | _FRYING)
    return _USUAL if is_set and is_mixed_in and not is_never_cooked else _AT_ONCE


def _is_flour(each: Ingredient) -> bool:
    return "flour" in each.words and "tortilla" not in each.words


def _is_served_raw(fish: Ingredient, dish: Outline) -> bool:
    """Unless something is heated once the steps have come to it."""
    if dish.title_words & _UNCOOKED:
        return True
    if not dish.method:
        return not dish.says(_HEAT)
    sentences = [set(words_in(sentence)) for sentence in _SENTENCE_END.split(dish.method)]
    names = fish.words - _NO_NAME | {"fish"}
    named = [at for at, words in enumerate(sentences) if not names.isdisjoint(map(stem, words))]
    if any(sentences[at] & _UNCOOKED and not sentences[at] & _HEAT for at in named):
        return True
    return dish.head not in _HOLDS_FISH and not any(
        words & _HEAT for words in sentences[named[0] if named else 0 :]
    )


def _of_ingredient(each: Ingredient, dish: Outline) -> Iterator[Keeping]:
    reading, words = each.reading, each.words
    if reading.food is None and not reading.ignored:
        yield _A_DAY  # it could be anything
    if days := _days_of_seafood(each):
        is_raw = words.isdisjoint(_READY_TO_EAT) and _is_served_raw(each, dish)
        if is_raw or words & _TOUGHENS or _RAW_FISH.search(reading.text):
            yield _AT_ONCE
        # A fillet on its own is poor by the second day.
        yield Keeping(days if words & _READY_TO_EAT or dish.head in _HOLDS_FISH else 1, False)
    if each.family in _MEATS and words & _SERVED_PINK and not dish.says(_COOKED_THROUGH):
        yield _AT_ONCE if dish.name_words & _SERVED_PINK else _A_DAY
    if each.family in _MEATS and words & _RAW_MEAT and dish.method and not _is_heated(dish):
        yield _AT_ONCE
    is_rice = bool(
        _RICE.search(f"{reading.text.lower()}, {reading.food.stable_name if reading.food else ''}")
    )
    if is_rice:
        yield _A_DAY
    # What was cooked before has used some of its days, and is not to be heated a third time.
    if (each.family in _MEATS and "cooked" in words) or _ALREADY_LEFT_OVER.search(reading.text):
        yield _AT_ONCE if is_rice else _A_DAY
    if words & _WILTS and "oil" not in words:
        yield _A_DAY
    if (words & _SPOILS_FROZEN or each.family == "pasta") and dish.head not in _BAKED_GOODS | _OVEN_DISHES:
        yield _FRIDGE_ONLY


def _days_of_seafood(each: Ingredient) -> int | None:
    """None for other foods, and for a dash of fish sauce."""
    seen = each.reading.findings.contained if each.words.isdisjoint(_CONDIMENTS) else frozenset()
    if each.family == "shellfish" or not seen.isdisjoint(("crustacean", "mollusc")):
        return 1
    return 2 if each.family == "fish" or "fish" in seen else None
