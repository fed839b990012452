"""How much of each ingredient ends up on the plate."""

import re
from collections.abc import Sequence

from mealplanner.foods.reading.lines import LineReading

# Fried food takes up about this share of its own weight in oil.
_ABSORBED_OIL = 0.08
_SHALLOW_FRYING_GRAMS = 100
_DEEP_FRYING_GRAMS = 430
_FRYING = re.compile(r"\b(?:fry|frying|fryer)\b", re.IGNORECASE)
_LEFT_BEHIND = (
    (
        re.compile(
            r"\bfor (?:the )?(?:brine|brining|soaking|boiling|blanching|\w+ water)\b|\bdiscard(?:ed)? after"
        ),
        0.1,
    ),
    (re.compile(r"\bfor (?:the )?(?:dredging|dusting|rolling out|kneading|marinade|marinating)\b"), 0.5),
)


def eaten_grams(lines: Sequence[LineReading]) -> list[float]:
    """A weight for each line: none for optional or unresolved ones, and a part of what is left behind."""
    weights = [_eaten(line) for line in lines]
    baths = [index for index, line in enumerate(lines) if _is_frying_oil(line)]
    fried = sum(
        weight
        for index, (line, weight) in enumerate(zip(lines, weights, strict=True))
        if index not in baths and line.food and line.food.sold_by != "nothing"
    )
    for index in baths:
        if fried:
            weights[index] = min(weights[index], fried * _ABSORBED_OIL / len(baths))
    return weights


def _eaten(line: LineReading) -> float:
    if not line.food or not line.grams or line.optional:
        return 0.0
    # In "2 cups flour, plus more for dusting" the amount is not the part that is left behind.
    text = (
        re.split(r"\b(?:plus|more|extra|and|divided)\b|\+", line.text.lower())[0]
        if "for " in line.text
        else ""
    )
    share = next((share for pattern, share in _LEFT_BEHIND if pattern.search(text)), 1.0)
    return line.grams * (1.0 if line.food.group == "protein" else share)


def _is_frying_oil(line: LineReading) -> bool:
    if not line.food or not line.grams or (line.food.per_100g["fat_g"] or 0) < 99:
        return False
    if _FRYING.search(line.text):
        return line.grams >= _SHALLOW_FRYING_GRAMS and not re.search(r"\b(?:plus|more|extra)\b", line.text)
    return line.grams >= _DEEP_FRYING_GRAMS and line.food.base in ("vegetable oil", "peanut oil")
