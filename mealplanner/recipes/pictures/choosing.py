"""A recipe's picture: its form, its colour and the foods that show. No food gets in that the dish lacks."""

import zlib
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence, Set
from itertools import pairwise

from mealplanner.foods.food import Food
from mealplanner.recipes.dishes import stems
from mealplanner.recipes.pictures.colours import mixed
from mealplanner.recipes.pictures.evidence import SAVOURY_ROLES, Evidence, Weights, Wording, as_phrase
from mealplanner.recipes.pictures.forms import Form
from mealplanner.recipes.pictures.looks import Look, look_named, look_of
from mealplanner.recipes.pictures.picture import MOST_PARTS, Part, Picture
from mealplanner.recipes.pictures.rules import form_of
from mealplanner.recipes.pictures.translations import looks_in_translation

_GARNISHES = 2
# For lines with no amount. Of what only colours a dish, a cook takes enough to colour it.
_USUAL_GRAMS = {"main": 400, "pulse": 350, "grain": 250, "pasta": 300, "garnish": 15, "cheese": 90}
_OTHER_GRAMS = 160
# These are drawn only where the dish holds enough of them, or names them.
_SMALLEST_SHARE = 0.015
_STANDING_IN = stems("mock faux fake vegan vegetarian veggie meatless imitation no not")


def picture_of(
    wording: Wording,
    course: str,
    foods: Sequence[tuple[Food, float | None]],
    unlisted: Iterable[Food] = (),
    has_dough: bool = False,
) -> Picture:
    """`foods` have their grams, where a line gives them. The `unlisted` ones and the dough have no line."""
    phrases = wording.title_phrases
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
    for look in looks_in_translation(wording.unread, len(foods)):
        grams[look] += _usual_grams(look)
    for look in _left_out_of_the_lines(unlisted, wording, words, {look.role for look in grams if look.piece}):
        grams[look] = _usual_grams(look)
    if has_dough and (flour := look_named("flour")):
        grams.setdefault(flour, 0)
    # Cream that the title does not name is mostly stirred in.
    visible = {
        look: weight
        for look, weight in grams.items()
        if look.piece and weight > 0 and (look.role != "cream" or look in named)
    }
    form = form_of(Evidence(wording, course, grams, visible))
    visible |= _base(form, words, visible)
    seed = zlib.crc32(wording.title.encode(errors="replace")) % 10_000
    blended = {look: weight for look, weight in grams.items() if look not in beside}
    return Picture(form.name, _colour(form, blended, named), seed, _parts(visible, named))


def _left_out_of_the_lines(
    unlisted: Iterable[Food], wording: Wording, title: Set[str], roles: Set[str]
) -> Iterator[Look]:
    """What an unread line must be, if the title names a main food and the steps or labels do too."""
    if not wording.unread or not title.isdisjoint(_STANDING_IN):
        return
    for food in unlisted:
        look = look_of(food, title)
        # Game lends its name too freely: Welsh rabbit.
        if look and look.piece and look.role in {"main", "pasta"} - roles and food.family != "game":
            names = [as_phrase(name) for name in (food.stable_name, food.base, *food.aliases) if name]
            if wording.has("title", names) and (wording.has("steps", names) or wording.has("labels", names)):
                yield look


def _base(form: Form, title: Set[str], visible: Weights) -> Weights:
    """What the form is made of, where the cook makes it or the steps bring it."""
    look = look_named("gnocchi" if form.base == "pasta" and "gnocchi" in title else form.base)
    if look is None or any(each.role == look.role for each in visible):
        return {}
    return {look: max(visible.values(), default=1)}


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
    roles = form.blends if form.encloses else ("colour", "flour", *form.blends)
    weights = [
        (look.colour, (weight * look.strength * (0.4 if _only_floats(look, named) else 1)) ** 2)
        for look, weight in grams.items()
        if look.role in roles or (look.melts and not form.encloses)
    ]
    return mixed([*weights, (form.colour, 1 + sum(weight for _, weight in weights) / 5)])


def _only_floats(look: Look, named: Set[Look]) -> bool:
    return look.role in SAVOURY_ROLES and look not in named and look.strength < 3
