"""Courses, the meals that they suit, and how to tell a course that the source left out."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache

from mealplanner.recipes.inference import infer_courses
from mealplanner.recipes.words import fold, words_in

MEALS = ("breakfast", "lunch", "dinner", "snack")

COURSE_LABELS = {
    "breakfast": "Breakfast",
    "lunch": "Lunch",
    "dinner": "Dinner",
    "snack": "Snacks",
    "side": "Sides",
    "dessert": "Desserts",
    "drink": "Drinks",
    "basic": "Sauces and basics",
}

COURSES = tuple(COURSE_LABELS)

_MEALS_OF_COURSE = {
    "breakfast": ("breakfast",),
    "lunch": ("lunch",),
    "dinner": ("dinner", "lunch"),
    "snack": ("snack",),
    "side": ("lunch", "dinner"),  # the panel labels them, and puts them after every main dish
    "dessert": ("snack",),
    "drink": ("snack",),
    "basic": (),
}

# A whole label must match, so that "dinner party" and "sweet potatoes" name no course.
_LABELS = {
    "breakfast": r"breakfast|brunch",
    "lunch": r"lunch|luncheon|lunchbox",
    "dinner": r"dinner|supper|main|entree",
    "snack": r"snack|appeti[sz]er|starter|finger|hors doeuvre",
    "side": r"side|accompaniment",
    "dessert": r"dessert|sweet|treat|cake|cookie|brownie|candy",
    "drink": r"drink|beverage|cocktail",
    "basic": r"basic|sauce|condiment|(?:salad )?dressing|marinade|rub|seasoning|spice mix|jam|preserve",
}
_FILLER = re.compile(r"(?:recipe|course|meal|food|idea)s?|dish(?:es)?|etc|easy|quick")
_NO_MEALS = ("dessert", "drink", "basic")


def meal_bit(meal: str) -> int:
    return 1 << MEALS.index(meal)


def meals_in(mask: int) -> list[str]:
    return [meal for meal in MEALS if mask & meal_bit(meal)]


def meal_mask(courses: Iterable[str]) -> int:
    return sum({meal_bit(meal) for course in courses for meal in _MEALS_OF_COURSE[course]})


@lru_cache(maxsize=5000)
def names_in_label(label: str) -> tuple[str, ...]:
    """Of a category or tag: "Easy soups & stews" has "soups" and "stews"."""
    parts = re.split(r"[,;/&|>]|\b(?:and|or)\b", fold(label))
    return tuple(" ".join(word for word in words_in(part) if not _FILLER.fullmatch(word)) for part in parts)


@lru_cache(maxsize=5000)
def _named_by(label: str) -> tuple[str, ...]:
    return tuple(
        course
        for name in names_in_label(label)
        for course, words in _LABELS.items()
        if re.fullmatch(f"(?:{words})(?:e?s)?", name)
    )


def courses_named(labels: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(course for label in labels for course in _named_by(label)))


def courses_of(
    categories: Sequence[str], tags: Sequence[str], title: str, features: Sequence[str]
) -> list[str]:
    """The recipe's courses, its main one first. Never empty.

    Categories that name a course settle it. Tags are given more loosely (a cake for "lunch"), so they are
    weighed against the title and the ingredients.
    """
    if named := courses_named(categories):
        return named
    inferred = infer_courses(title, features, hints=categories)
    # As a tag, "basic" mostly means easy, and on a main dish "sweet" is a taste.
    no_course = ("brunch", "basic", "sweet" if inferred[0] == "dinner" else "")
    tagged = courses_named(tag for tag in tags if tag.lower() not in no_course)
    if inferred[0] in _NO_MEALS and (inferred[0] in tagged or "dinner" not in tagged):
        tagged = [course for course in tagged if course not in ("lunch", "dinner")]
    elif "dinner" not in tagged and {"side", *_NO_MEALS}.intersection(tagged) and "lunch" not in inferred:
        tagged = [course for course in tagged if course != "lunch"]
    if tagged == ["lunch"] and inferred[0] in ("lunch", "dinner"):
        return list(dict.fromkeys([*tagged, *inferred]))
    return sorted(tagged, key=lambda course: course not in inferred) or inferred
