"""A recipe's course, from its title and ingredients.

An English title names the dish last in its first phrase: "chicken in cream sauce" is chicken, and "chicken
stock" is stock. The ingredients settle what the name leaves open, such as whether a pie is sweet.
"""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from mealplanner.recipes.dishes import KIND_OF, LONGEST_NAME, spans_from_the_end, stem, stems
from mealplanner.recipes.words import fold, words_in

_PHRASE_END = re.compile(
    r"\b(?:with|w|in|on|over|for|from|by|a la|aka|like|without|using|au(?! gratin))\b|[(:]"
)
_WHOLE_NAMES = re.compile(r"\btoad[ -]+in[ -]+the[ -]+hole|\bcoq[ -]au[ -]vin")
_LONGEST_TITLE = 300

_PULSES = stems("lentil chickpea garbanzo cannellini kidney pinto dal")
_STAPLES = stems(
    "pasta spaghetti macaroni noodle penne linguine fettuccine rigatoni rotini fusilli farfalle ziti lasagna "
    "tortellini ravioli gnocchi orzo quinoa couscous bulgur farro tortilla"
)
_SAVOURY = stems(
    "onion garlic scallion shallot leek chive broth stock bouillon soup cheddar parmesan mozzarella feta "
    "gruyere mustard tomato mushroom spinach parsley oregano bacon celery cabbage lettuce worcestershire "
    "pepper soy cumin broccoli dill chili chile jack vinegar"
)
_SWEET = stems(
    "sugar honey syrup molasses treacle chocolate cocoa vanilla marshmallow caramel jam condensed candy "
    "sweetener splenda cake cookie pudding gelatin jello"
)
_DRINKS = stems("vodka gin rum tequila whiskey whisky bourbon liqueur vermouth champagne soda ice tonic")
_SOLIDS = stems("flour egg butter oat oil baking")
# With one of these, "chicken" or "oyster" is only a flavouring.
_FLAVOURINGS = stems(
    "broth stock bouillon soup sauce base seasoning fat dripping juice paste granule celery bun"
)
_MAKES_A_MEAL = stems("stuffed loaded jacket")
_NO_DISH = re.compile(
    r"\b(?:bread machine|crock.pot|instant pot|bar.b.q\w*|melt.in.(?:your|the).mouth|"
    r"^(?:just |tastes? |almost )?like|"
    r"(?:oven|pan) (?:bake|roast)|no[ -]\w+|\w+[ -]free)\b"
)


class _Name(NamedTuple):
    kind: str
    start: int
    end: int


def infer_courses(title: str, features: Sequence[str], hints: Sequence[str] = ()) -> list[str]:
    """`hints` are the source's categories, which are read like a title where that names no dish."""
    phrases = title_phrases(title)
    traits = [trait for feature in features for trait in _traits(feature)]
    in_title = {word for phrase in phrases for word in phrase}
    names = [_names_in(phrase) for phrase in phrases]
    if any(name.kind == "flesh" for found in names for name in found) and not features:
        traits.append("flesh")
    # "Salmon with herbs" is named by its first phrase; "Grandma's best (apple pie)" by a later one.
    for found in (*names, *(_names_in(_stems_in(hint)) for hint in hints)):
        if found:
            courses = _courses(found, traits, in_title)
            if found is not names[0] and courses[0] in ("side", "basic") and _is_hearty(traits):
                continue  # what an unknown dish is served with
            if courses == ["basic"] and found is names[0] and _flavours_a_bake(found[0], phrases[0], traits):
                return ["dessert"]
            at_breakfast = "breakfast" in in_title and courses[0] not in ("basic", "drink")
            return ["breakfast"] if at_breakfast else courses
    return [_by_ingredients(traits)]


def title_phrases(title: str) -> list[list[str]]:
    """The stems of each phrase: "chicken", then "cream" and "sauce"."""
    text = _WHOLE_NAMES.sub(lambda name: "_".join(words_in(name[0])), fold(title[:_LONGEST_TITLE]))
    return [_stems_in(phrase) for phrase in _PHRASE_END.split(_NO_DISH.sub(" ", text))]


def _stems_in(text: str) -> list[str]:
    return [stem(word) for word in words_in(text) if word not in ("s", "n")]


def _names_in(words: list[str]) -> list[_Name]:
    """Last first."""
    spans = spans_from_the_end(words, KIND_OF, LONGEST_NAME)
    return [_Name(kind, start, end) for start, end in spans if (kind := KIND_OF.get(tuple(words[start:end])))]


@lru_cache(maxsize=50_000)
def _traits(feature: str) -> tuple[str, ...]:
    words = set(_stems_in(feature))
    itself = not words & _FLAVOURINGS
    holds = {
        "flesh": itself and (any(KIND_OF.get((word,)) == "flesh" for word in words) or "hamburger" in words),
        "filling": itself and (words & (_PULSES | _STAPLES) or ("bean" in words and _is_dried_bean(words))),
        "savoury": words & _SAVOURY,
        "sweet": words & _SWEET and "snap" not in words,
        "egg": "egg" in words,
        "flour": "flour" in words,
        "drink": words & _DRINKS,
        "solid": words & _SOLIDS,
        "plant": any(KIND_OF.get((word,)) == "plant" for word in words - {"pepper", "onion"}),
    }
    return tuple(trait for trait, held in holds.items() if held)


def _is_dried_bean(words: set[str]) -> bool:
    return words.isdisjoint(("green", "string", "wax", "runner", "sprout", "vanilla", "coffee"))


def _is_hearty(traits: list[str]) -> bool:
    return "flesh" in traits or "filling" in traits


def _is_sweet(traits: list[str]) -> bool:
    return "flesh" not in traits and traits.count("sweet") > 2 * traits.count("savoury")


def _flavours_a_bake(name: _Name, phrase: list[str], traits: list[str]) -> bool:
    """The jam of "jam thumbprints" is not the dish."""
    return name.end < len(phrase) and "flour" in traits and _is_sweet(traits)


def _courses(names: list[_Name], traits: list[str], in_title: set[str]) -> list[str]:
    head, kinds = names[0], {name.kind for name in names}
    sweet, flesh = _is_sweet(traits), "flesh" in traits
    hearty = _is_hearty(traits)
    main = next((name for name in names if name.kind in ("dinner", "flesh")), None)
    match head.kind:
        case "dinner" | "flesh":
            # A fruit pizza is no dinner.
            return ["dessert"] if sweet and not hearty and head.kind == "dinner" else ["dinner"]
        case "soup" | "salad" if sweet and not hearty and "plant" not in traits:
            return ["dessert"]
        case "soup":
            return ["lunch", "dinner"]
        case "lunch":
            return ["snack"] if sweet else ["lunch"]
        case "salad":
            return _salad(traits, "breakfast" in kinds)
        case "sauce" | "basic":
            # "Chicken and gravy" against "chicken gravy"; some sources drop the "&" from their titles.
            is_served_with = main and flesh and main.end < head.start - (head.kind == "basic")
            return ["dinner" if is_served_with else "basic"]
        case "pastry" | "bake":
            # A dash of vinegar makes no sugar pie savoury.
            sweet = sweet or (
                not hearty and "plant" not in traits and traits.count("sweet") > traits.count("savoury")
            )
            if sweet or not (hearty or "savoury" in traits or "plant" in kinds or head.kind == "bake"):
                return ["side" if "plant" in kinds and head.kind == "bake" else "dessert"]
            if hearty or main:
                return ["dinner"]
            return ["breakfast" if "breakfast" in kinds else "side" if head.kind == "bake" else "lunch"]
        case "bread":
            if main and hearty:
                return ["dinner"]
            return ["snack", "breakfast"] if traits.count("sweet") > 1 or "toast" in in_title else ["side"]
        case "fruit" if not flesh:
            return ["side" if "savoury" in traits else "dessert"]
        case "breakfast" | "dessert" | "drink" | "snack" | "side" if not (main and flesh):
            return [head.kind]
        case "breakfast" | "snack" if main:
            return [head.kind] if main.end == head.start else ["dinner"]
    if "filling" in traits and head.kind == "plant" and "bean" in in_title and _is_dried_bean(in_title):
        return ["dinner"]
    if (main and hearty) or (flesh and "side" not in kinds) or in_title & (_MAKES_A_MEAL | _PULSES):
        return ["dinner"]
    return ["dessert" if sweet and "plant" not in traits else "side"]


def _salad(traits: list[str], of_eggs: bool) -> list[str]:
    if "flesh" in traits:
        return ["lunch", "dinner"]
    return ["lunch" if "filling" in traits or of_eggs else "side"]


def _by_ingredients(traits: list[str]) -> str:
    if "flesh" in traits or ("filling" in traits and not _is_sweet(traits)):
        return "dinner"
    if "drink" in traits and not {"solid", "savoury"}.intersection(traits):
        return "drink"
    if _is_sweet(traits):
        return "dessert"
    # With nothing to go on, it is better offered than never seen.
    return "side" if "plant" in traits or "savoury" in traits else "dinner"
