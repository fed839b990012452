"""A recipe's picture, from its title, its steps and the foods of its lines. No other food gets into one."""

import re
import zlib
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence, Set
from itertools import pairwise

from mealplanner.foods.food import Food
from mealplanner.recipes.dishes import KIND_OF, stems
from mealplanner.recipes.inference import title_phrases
from mealplanner.recipes.pictures.colours import mixed
from mealplanner.recipes.pictures.forms import Form, form_named_by, form_shown_by, forms, respelt
from mealplanner.recipes.pictures.looks import Look, look_named, look_of
from mealplanner.recipes.pictures.picture import MOST_PARTS, Part, Picture

_GARNISHES = 2
# For lines with no amount. Of what only colours a dish, a cook takes enough to colour it.
_USUAL_GRAMS = {"main": 400, "pulse": 350, "grain": 250, "pasta": 300, "garnish": 15, "cheese": 90}
_OTHER_GRAMS = 160
_SAVOURY_ROLES = ("main", "pulse", "vegetable", "leaf", "pasta")
_WET_ROLES = ("milk", "fruit", "vegetable", "cheese")
_CREAMY_ROLES = ("milk", "cream")
_SAUCES = ("tomato-sauce", "red-sauce", "stock", "milk", "red-wine")
# These are drawn only where the dish holds enough of them, or names them.
_SMALLEST_SHARE = 0.015
_BRACKETS = re.compile(r"\(([^()]*)\)")
_ON_TOAST = re.compile(r"\bon (?:\w+ )?(?:toast|rye|sourdough)\b", re.IGNORECASE)
_VESSEL = re.compile(r"\b(?:in|on) an? (bowl|stick)\b", re.IGNORECASE)
_FORM_OF_VESSEL = {"bowl": "bowl", "stick": "skewers"}
# With flour in its lines the bread is made, and not filled or topped: "bagels", "garlic bread".
_BAKED_AS = {"burger": "buns", "sandwich": "buns", "toast": "loaf"}
_STAY_WHEN_STUFFED = ("pasta", "toast", "loaf", "bake", "burger", "sandwich", "tacos", "pizza")
# "Pork and gravy" is no jar of gravy, "chicken in milk" no mug, and "halibut florentine" no biscuit.
_NEVER_A_MEAL = ("jar", "mug", "glass", "spices", "side", "pot", "cookies")

Weights = Mapping[Look, float]


def picture_of(
    title: str,
    course: str,
    foods: Iterable[tuple[Food, float | None]],
    implied: Iterable[str] = (),
    steps: Sequence[str] = (),
) -> Picture:
    """`foods` have their grams, where a line gives them. `implied` are roles that it has without a line."""
    phrases = title_phrases(title)
    words = {word for phrase in phrases for word in (*phrase, *map("-".join, pairwise(phrase)))}
    grams: dict[Look, float] = defaultdict(float)
    named: set[Look] = set()
    beside: set[Look] = set()  # the carrot of "hummus with carrot sticks" does not colour the hummus
    for food, weight in foods:
        if look := look_of(food, words):
            grams[look] += _usual_grams(look) if weight is None else weight
            if _is_named(look, food, words):
                named.add(look)
                if look.role in ("vegetable", "pulse") and not _is_named(look, food, set(phrases[0])):
                    beside.add(look)
    # Cream that the title does not name is mostly stirred in.
    visible = {
        look: weight
        for look, weight in grams.items()
        if look.piece and weight > 0 and (look.role != "cream" or look in named)
    }
    name = _form_name(_naming_words(title), course, grams, visible, steps)
    if name == "pasta" and (made := _made_by_the_cook(words, grams)):
        grams[made] = visible[made] = sum(grams.values()) / 2
    if name not in ("soup", "salad") and _ON_TOAST.search(title):
        name = "toast"
    if (vessel := _VESSEL.search(title)) and name not in ("soup", "salad", "stew", "ice"):
        name = _FORM_OF_VESSEL[vessel[1].lower()]
    if name in _BAKED_AS and _flour_in(grams) > sum(grams.values()) / 3:
        name = _BAKED_AS[name]
    held = {*implied, *(look.role for look in grams if look.piece or look.role == "flour")}
    form = _settled(forms()[name], course, held, visible)
    seed = zlib.crc32(title.encode(errors="replace")) % 10_000
    blended = {look: weight for look, weight in grams.items() if look not in beside}
    return Picture(form.name, _colour(form, blended, named), seed, _parts(visible, named))


def _made_by_the_cook(title: Set[str], grams: Weights) -> Look | None:
    """The pasta of a pasta dish that lists flour instead. Gnocchi need little of it."""
    if any(look.role == "pasta" for look in grams) or not _flour_in(grams):
        return None
    if "gnocchi" in title:
        return look_named("gnocchi")
    return look_named("pasta") if _flour_in(grams) > sum(grams.values()) / 4 else None


def _usual_grams(look: Look) -> float:
    if look.piece:
        return _USUAL_GRAMS.get(look.role, _OTHER_GRAMS)
    return _OTHER_GRAMS / max(look.strength / 2, 1)


def _is_named(look: Look, food: Food, title: Set[str]) -> bool:
    heads = (name.replace("-", " ").split()[-1] for name in (look.name, food.key))
    return not title.isdisjoint(stems(" ".join(heads)))


def _parts(visible: Weights, named: Set[Look]) -> tuple[Part, ...]:
    total = sum(visible.values())
    prominence = {
        look: weight**0.5 * (2 if look in named else 1) * (1.3 if look.role == "main" else 1)
        for look, weight in visible.items()
        if look in named or look.role == "garnish" or weight > _SMALLEST_SHARE * total
    }
    ranked = sorted(prominence, key=lambda look: -prominence[look])
    body = [look for look in ranked if look.role != "garnish"][: MOST_PARTS - _GARNISHES]
    # A lemon that is only squeezed must not push out what is strewn on top.
    garnishes = [
        look for look in ranked if look.role == "garnish" and (look.piece != "citrus" or look in named)
    ]
    most = max(prominence.values(), default=1)
    return tuple(
        Part(look, max(round(9 * prominence[look] / most), 1)) for look in body + garnishes[:_GARNISHES]
    )


def _colour(form: Form, grams: Weights, named: Set[Look]) -> str:
    """Squared weights let the strongest colour lead: an even mixture of many is always brown."""
    weights = [
        (look.colour, (weight * look.strength * (0.4 if _only_floats(look, named) else 1)) ** 2)
        for look, weight in grams.items()
        if look.role in ("colour", "flour", *form.blends)
    ]
    return mixed([*weights, (form.colour, 1 + sum(weight for _, weight in weights) / 5)])


def _only_floats(look: Look, named: Set[Look]) -> bool:
    return look.role in _SAVOURY_ROLES and look not in named and look.strength < 3


def _naming_words(title: str) -> list[str]:
    """The name may follow a colon, and brackets often translate it: "Lohikeitto (salmon soup)"."""
    texts = (*_BRACKETS.sub(" ", title).split(":"), *_BRACKETS.findall(title))
    names = [title_phrases(text)[0] for text in texts]
    names.sort(key=lambda words: words[-1:] in (["cup"], ["pot"]))  # A vessel says less than a dish.
    if named := next(filter(form_named_by, names), None):
        return named
    mended = respelt(names[0])
    return mended if form_named_by(mended) else names[0]


def _form_name(words: list[str], course: str, grams: Weights, visible: Weights, steps: Sequence[str]) -> str:
    form = form_named_by(words)
    if form is None and course not in ("drink", "basic"):
        form = form_shown_by(steps, _is_sweet(course, visible))
    pasta = sum(weight for look, weight in visible.items() if look.role == "pasta")
    if form == "stew" and pasta > sum(visible.values()) / 5:
        return "pasta"
    if form == "flatbreads" and _has_a_joint(grams):
        form = None  # "poulet rôti"
    if "stewed" in words and _has_a_joint(grams):
        return "stew"
    is_filled = "filled" in words and KIND_OF.get(tuple(words[-1:])) == "plant"
    if (is_filled or "stuffed" in words) and form not in _STAY_WHEN_STUFFED:
        return "stuffed"
    if course == "basic" and _has_a_joint(grams):
        course = "dinner"
    is_dressed = form in _NEVER_A_MEAL and course in ("dinner", "lunch")
    is_dressed &= form != "jar" or any(look.role in ("main", "pulse", "pasta") for look in visible)
    is_baked_in = form == "jar" and course == "dessert" and _flour_in(grams) > sum(grams.values()) / 4
    if form and not (is_baked_in or (is_dressed and _has_savoury(visible))):
        return form
    return _by_ingredients(course, grams, visible)


def _has_a_joint(grams: Weights) -> bool:
    return sum(weight for look, weight in grams.items() if look.whole) > sum(grams.values()) / 2


def _by_ingredients(course: str, grams: Weights, visible: Weights) -> str:
    roles, total = {look.role for look in visible}, sum(grams.values())
    if course == "drink":
        return "glass"
    if not total:
        return "covered"
    if course == "basic":
        return "loaf" if _flour_in(grams) > total / 3 else "jar"
    if _is_sweet(course, visible):
        if _flour_in(grams):
            return "cookies" if _is_stiff_dough(grams) else "cake"
        if "grain" in roles and course == "breakfast":
            return "porridge"
        if "fruit" in roles:
            return "fruit"
        return "side" if sum(visible.values()) > total / 2 and not roles & {"cream", "cheese"} else "pot"
    if _flour_in(grams) > total / 2:
        return "loaf"
    if not visible:
        is_creamy = sum(weight for look, weight in grams.items() if look.role in _CREAMY_ROLES) > total / 2
        return "dip" if is_creamy else "covered"
    if "pasta" in roles:
        return "pasta"
    sauce = sum(weight for look, weight in grams.items() if look.name in _SAUCES) / total
    if course in ("side", "snack") and not any(look.whole for look in visible):
        return "grains" if max(visible, key=visible.__getitem__).role == "grain" else "side"
    if any(look.whole for look in visible):
        return "plate"
    return "stew" if sauce > 0.2 else "plate" if roles & {"grain", "bread"} else "pan"


def _is_stiff_dough(grams: Weights) -> bool:
    """A cake's batter holds about its flour's weight in egg, milk and fruit; a cookie's dough far less."""
    wet = sum(weight for look, weight in grams.items() if look.role in _WET_ROLES or look.name == "egg")
    return wet < 0.6 * _flour_in(grams)


def _flour_in(grams: Weights) -> float:
    return sum(weight for look, weight in grams.items() if look.role == "flour")


def _has_savoury(visible: Weights) -> bool:
    return any(look.role in _SAVOURY_ROLES for look in visible)


def _is_sweet(course: str, visible: Weights) -> bool:
    savoury = sum(weight for look, weight in visible.items() if look.role in _SAVOURY_ROLES)
    fruit = sum(weight for look, weight in visible.items() if look.role == "fruit")
    return course == "dessert" or (course in ("breakfast", "snack") and savoury <= 1.5 * fruit)


def _settled(form: Form, course: str, held: Set[str], visible: Weights) -> Form:
    """A form shows food too: a burger has a bun only if the lines do."""
    if form.needs and held.isdisjoint(form.needs):
        other = form.otherwise_sweet if course == "dessert" and "fruit" not in held else ""
        return _settled(forms()[other or form.otherwise], course, held, visible)
    if _is_sweet(course, visible):
        other = form.sweet if course == "dessert" or "fruit" in held else ""
    else:
        other = form.savoury if _has_savoury(visible) else ""
    if form.name in ("plate", "side", "pan", "salad", "bowl", "grains", "tray", "fruit") and not visible:
        return forms()["covered"]
    return forms()[other] if other else form
