"""A recipe's nutrition, allergens and features, from its lines and the recipes that they link to."""

import math
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass

from mealplanner.foods.findings import UNKNOWN, Findings
from mealplanner.foods.nutrition import Nutrition
from mealplanner.foods.reading.lines import Correction, LineReading, read_line
from mealplanner.foods.reading.links import Part, linked_keys
from mealplanner.foods.table import FoodTable, builtin_table
from mealplanner.foods.whole_recipe.eaten import eaten_grams
from mealplanner.foods.whole_recipe.features import features_for, features_of, main_ingredient_of
from mealplanner.foods.whole_recipe.mentions import Mention, unlisted_foods
from mealplanner.measures import MICRONUTRIENTS

__all__ = ["Analysis", "analyse", "features_for"]

# The share of a dish's weight that may lack a micronutrient's figure, with the dish still having one.
_SMALL_SHARE = 0.05


@dataclass(frozen=True, slots=True)
class Analysis:
    """`nutrition` is per serving, of the resolved lines; `complete` says that no others matter."""

    lines: list[LineReading]
    nutrition: Nutrition
    complete: bool
    allergens: frozenset[str] | None
    known_allergens: frozenset[str]
    features: list[str]
    main_ingredient: str
    findings: Findings = UNKNOWN
    # Every one, also those that were said not to be in the dish.
    mentions: tuple[Mention, ...] = ()
    # What the whole recipe weighs before cooking; None unless it is complete.
    grams: float | None = None


def analyse(
    lines: Iterable[str],
    servings: float | None,
    table: FoodTable | None = None,
    corrections: Mapping[str, Correction] | None = None,
    *,
    title: str = "",
    steps: Sequence[str] = (),
    parts: Mapping[str, Part] | None = None,
    not_in_dish: Collection[str] = (),
) -> Analysis:
    """Without a number of servings, the whole recipe is one.

    `corrections` are by the text of the line, and `parts` by `links.link_key`: a link that is not among them
    makes the dish unknown. `not_in_dish` has the names of mentions that a person has ruled out.
    """
    table, corrections, parts = table or builtin_table(), corrections or {}, parts or {}
    read = [read_line(line, table, corrections.get(line), parts) for line in lines]
    share = 1 / servings if servings and servings > 0 else 1.0
    items = [item for line in read for item in (line, *line.further)]
    eaten = eaten_grams(items)
    portions: list[tuple[Nutrition, float | None]] = [
        (item.food.nutrition(grams * share), grams)
        for item, grams in zip(items, eaten, strict=True)
        if item.food and grams
    ]
    taken = [(parts[line.links[0]], line.batches) for line in read if line.batches and _counts(line)]
    portions += [
        (part.nutrition * (batches * share), part.grams and part.grams * batches) for part, batches in taken
    ]
    weighed = all(part.grams is not None for part, _ in taken)

    in_lines = [key for line in read for key in line.links]
    only_in_steps = [key for key in linked_keys(steps) if key not in in_lines]
    needed = [line for line in read if _counts(line)]
    complete = (
        any(line.grams is not None or line.batches is not None for line in read)
        and all(line.is_resolved for line in needed)
        and all(part.complete for part, _ in taken)
        and not only_in_steps
    )

    findings = Findings.total(
        [
            *(line.findings for line in read),
            *(parts[key].findings if key in parts else UNKNOWN for key in only_in_steps),
            Findings(known=any(line.name for line in read)),
        ]
    )
    mentions = unlisted_foods(title, steps, read, table, findings.contained)
    findings |= Findings.total(
        Findings(m.allergens, m.by_brand) for m in mentions if m.name not in not_in_dish
    )
    linked = (name for key in (*in_lines, *only_in_steps) if key in parts for name in parts[key].features)
    return Analysis(
        lines=read,
        nutrition=_summed(portions),
        complete=complete,
        allergens=findings.allergens,
        known_allergens=findings.seen,
        features=list(dict.fromkeys([*features_of(item for item in items if not item.links), *linked])),
        main_ingredient=main_ingredient_of(items),
        findings=findings,
        mentions=tuple(mentions),
        grams=sum(eaten) + sum((part.grams or 0) * batches for part, batches in taken)
        if complete and weighed
        else None,
    )


def _summed(portions: Sequence[tuple[Nutrition, float | None]]) -> Nutrition:
    """Each portion has its grams. One of unknown weight is never small."""
    total = Nutrition.total(nutrition for nutrition, _ in portions)
    small = _SMALL_SHARE * sum(grams or 0 for _, grams in portions)
    return total.with_figures_for(
        measure
        for measure in MICRONUTRIENTS
        if total[measure] is None
        and sum(grams or math.inf for nutrition, grams in portions if nutrition[measure] is None) <= small
    )


def _counts(line: LineReading) -> bool:
    return line.matters and not line.optional
