"""A form that was opened before a food changed must not write the old food back."""

import hashlib

from django.core.exceptions import ValidationError

from mealplanner.foods.food import Food


def fingerprint(food: Food, *more: object) -> str:
    """The same in every process."""
    allergens = sorted(food.findings.contained), sorted(food.findings.seen), food.findings.known
    measures = food.per_100g.as_dict(), food.portions, food.group, food.family, food.aisle
    return hashlib.sha256(repr((food.name, food.aliases, allergens, measures, more)).encode()).hexdigest()[
        :16
    ]


def check_unchanged(seen: str, current: str) -> None:
    """`seen` is the `fingerprint` that a form showed, if any."""
    if seen and seen != current:
        raise ValidationError("This food was changed in another window. Nothing was saved.", code="stale")
