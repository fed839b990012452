"""Reference intakes for age and sex. They are shown beside a diet, and are no part of it.

The figures are the National Academies' Recommended Dietary Allowances, or Adequate Intakes where there is
none (potassium, vitamin K and fibre). Sodium's is the intake above which they advise cutting down.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from mealplanner.diets.models import DietVersion
from mealplanner.diets.rules import Rule

SOURCE = "Dietary Reference Intakes, US National Academies (2019)"
SOURCE_URL = "https://www.ncbi.nlm.nih.gov/books/NBK545442/"
ANY_ADULT = "adult"

_SODIUM = Rule("sodium_mg", max=2300)
_AGES = {"14-18": 18, "19-30": 30, "31-50": 50, "51-70": 70, "71+": float("inf")}  # each with its last year
_STAGES = {
    "female": "Female",
    "male": "Male",
    "pregnant": "Pregnant",
    "breastfeeding": "Breastfeeding",
    "unstated": "Either sex",
}
# fmt: off
_MEASURES = (
    "fibre_g", "potassium_mg", "calcium_mg", "iron_mg", "magnesium_mg", "phosphorus_mg", "zinc_mg",
    "vitamin_a_ug", "vitamin_c_mg", "vitamin_d_ug", "vitamin_k_ug", "vitamin_b12_ug", "folate_ug",
)
_PUBLISHED: dict[tuple[str, str], tuple[float, ...]] = {
    #                          fibre   K    Ca  Fe   Mg     P  Zn     A    C   D    K  B12  folate
    ("female", "14-18"):        (26, 2300, 1300, 15, 360, 1250,  9,  700,  65, 15,  75, 2.4, 400),
    ("female", "19-30"):        (25, 2600, 1000, 18, 310,  700,  8,  700,  75, 15,  90, 2.4, 400),
    ("female", "31-50"):        (25, 2600, 1000, 18, 320,  700,  8,  700,  75, 15,  90, 2.4, 400),
    ("female", "51-70"):        (21, 2600, 1200,  8, 320,  700,  8,  700,  75, 15,  90, 2.4, 400),
    ("female", "71+"):          (21, 2600, 1200,  8, 320,  700,  8,  700,  75, 20,  90, 2.4, 400),
    ("male", "14-18"):          (38, 3000, 1300, 11, 410, 1250, 11,  900,  75, 15,  75, 2.4, 400),
    ("male", "19-30"):          (38, 3400, 1000,  8, 400,  700, 11,  900,  90, 15, 120, 2.4, 400),
    ("male", "31-50"):          (38, 3400, 1000,  8, 420,  700, 11,  900,  90, 15, 120, 2.4, 400),
    ("male", "51-70"):          (30, 3400, 1000,  8, 420,  700, 11,  900,  90, 15, 120, 2.4, 400),
    ("male", "71+"):            (30, 3400, 1200,  8, 420,  700, 11,  900,  90, 20, 120, 2.4, 400),
    ("pregnant", "14-18"):      (28, 2600, 1300, 27, 400, 1250, 12,  750,  80, 15,  75, 2.6, 600),
    ("pregnant", "19-30"):      (28, 2900, 1000, 27, 350,  700, 11,  770,  85, 15,  90, 2.6, 600),
    ("pregnant", "31-50"):      (28, 2900, 1000, 27, 360,  700, 11,  770,  85, 15,  90, 2.6, 600),
    ("breastfeeding", "14-18"): (29, 2500, 1300, 10, 360, 1250, 13, 1200, 115, 15,  75, 2.8, 500),
    ("breastfeeding", "19-30"): (29, 2800, 1000,  9, 310,  700, 12, 1300, 120, 15,  90, 2.8, 500),
    ("breastfeeding", "31-50"): (29, 2800, 1000,  9, 320,  700, 12, 1300, 120, 15,  90, 2.8, 500),
}
# fmt: on


@dataclass(frozen=True)
class ReferenceIntakes:
    label: str  # whom they are for
    rules: tuple[Rule, ...]  # each per day


def _intakes(label: str, *rows: tuple[float, ...]) -> ReferenceIntakes:
    """Of several groups: the highest figure of each, which is enough for all of them."""
    highest = map(max, zip(*rows, strict=True))
    minimums = (Rule(measure, min=amount) for measure, amount in zip(_MEASURES, highest, strict=True))
    return ReferenceIntakes(label, (*minimums, _SODIUM))


def _groups() -> dict[str, ReferenceIntakes]:
    sexes = ("female", "male")
    rows = {group: [row] for group, row in _PUBLISHED.items()}
    rows |= {("unstated", ages): [_PUBLISHED[sex, ages] for sex in sexes] for ages in _AGES}
    adults = [row for (stage, ages), row in _PUBLISHED.items() if stage in sexes and ages != "14-18"]
    return {ANY_ADULT: _intakes("Any adult", *adults)} | {
        f"{stage}:{ages}": _intakes(f"{_STAGES[stage]}, {ages.replace('-', '–')}", *each)
        for (stage, ages), each in rows.items()
    }


GROUPS = _groups()


def group_for(answers: Mapping[str, Any]) -> str:
    """The group that the answers to a preset point to. They do not tell of a pregnancy."""
    if not answers.get("age"):
        return ANY_ADULT
    ages = next(ages for ages, last in _AGES.items() if int(answers["age"]) <= last)
    return f"{answers.get('sex') or 'unstated'}:{ages}"


def reference_intakes(version: DietVersion) -> ReferenceIntakes | None:
    """None unless the person has chosen a group.

    Their own rules come first: a measure is left out if it has a daily rule or any maximum. So someone who
    limits potassium is never urged to eat more of it.
    """
    if (group := GROUPS.get(version.reference_group)) is None:
        return None
    covered = {rule.measure for rule in version.diet.rules if rule.per == "day" or rule.max is not None}
    return ReferenceIntakes(group.label, tuple(rule for rule in group.rules if rule.measure not in covered))
