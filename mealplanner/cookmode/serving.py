"""Who eats a pot at one meal, what becomes of the rest, and how a later portion is made ready."""

import datetime as dt
from typing import NamedTuple

from mealplanner.plans.models import Entry
from mealplanner.plans.pot_notes import day_in_words
from mealplanner.plans.pots import Pot, Sitting, sitting
from mealplanner.recipes.courses import MEALS
from mealplanner.web.templatetags.ui import portion, servings

_CRUMB = 0.01  # servings


class Place(NamedTuple):
    """Where a part of the pot goes."""

    icon: str
    heading: str
    detail: str

    @property
    def is_stored(self) -> bool:
        return self.icon in ("refrigerator", "snowflake")


def plates(entry: Entry, pot: Pot) -> list[tuple[str, float]]:
    """Each person at this meal, with their servings."""
    own = [("You", entry.servings)] * entry.counts
    housemates = [(other.user.username, other.servings) for other in pot.eaten_with(entry)]
    eaters = [(eater.name, eater.portion) for eater in pot.eaters_at(sitting(entry.day, entry.meal))]
    return own + housemates + eaters


def the_rest(pot: Pot) -> list[Place]:
    """Of all that is not eaten at the cooking itself."""
    later = {at: portions[0] for at, portions in pot.sittings.items() if pot.is_leftover(portions[0])}
    fresh = [at for at, entry in later.items() if not pot.is_past_fresh(entry)]
    thawed = [at for at, entry in later.items() if pot.is_thawed(entry)]
    late = [at for at in later if at not in fresh + thawed]
    spare = pot.spare_servings - pot.frozen_spare
    keeps = pot.keeps_days != 0
    places = []
    if (amount := _total(pot, fresh) + spare * keeps) > _CRUMB:
        until = f"It keeps until {_day(pot, pot.fresh_until)}."
        if spare > _CRUMB and pot.freezes:
            until += " What is spare can be frozen."
        places.append(
            Place("refrigerator", f"{servings(amount)} in the fridge", f"{_uses(pot, fresh, spare)} {until}")
        )
    if pot.servings_to_freeze > _CRUMB:
        until = f" It keeps until {_day(pot, pot.frozen_until)}." if pot.frozen_until else ""
        uses = _uses(pot, thawed, pot.frozen_spare)
        places.append(Place("snowflake", f"{servings(pot.servings_to_freeze)} in the freezer", uses + until))
    if late:
        heading = f"{servings(_total(pot, late))} will not keep"
        places.append(
            Place("triangle-alert", heading, f"{_uses(pot, late)} Cook that afresh, or plan it sooner.")
        )
    if spare > _CRUMB and not keeps:
        places.append(
            Place("triangle-alert", f"{servings(spare)} to spare", "It does not keep: eat it at once.")
        )
    return places


def cooling_advice(pot: Pot) -> str:
    if _has_rice(pot):
        return "Rice must be cooled quickly: spread it out, and put it away within an hour."
    return "Cool it in shallow boxes, and put it away within two hours."


def keeping_source(pot: Pot) -> str:
    """Nothing where the time is the word of the recipe's owner."""
    source = pot.first.recipe.keeping_sources["keeps_days"] if pot.first.recipe else "estimate"
    return {
        "estimate": "The keeping time is an estimate.",
        "model": "The keeping time is model-labelled.",
    }.get(source, "")


def reheating_advice(entry: Entry, pot: Pot) -> list[str]:
    """None for a portion that is past its time, which no heat makes safe."""
    if pot.is_past_fresh(entry) and not pot.is_thawed(entry):
        return []
    if pot.is_thawed(entry):
        first = "Thaw it overnight in the fridge, or in the microwave. Do not freeze it again."
    else:
        first = (
            f"Take out only what this meal needs. It keeps in the fridge until {_day(pot, pot.fresh_until)}."
        )
    heat = "If it is eaten hot, heat it until it steams all the way through (74\u00a0°C, 165\u00a0°F)."
    last = (
        "Add a splash of water to rice, and never reheat it twice."
        if _has_rice(pot)
        else "Reheat it only once."
    )
    return [first, f"{heat} {last}"]


def _has_rice(pot: Pot) -> bool:
    return bool(pot.first.recipe and "rice" in pot.first.recipe.features)


def _total(pot: Pot, meals: list[Sitting]) -> float:
    return sum(pot.servings_by_sitting[at] for at in meals)


def _uses(pot: Pot, meals: list[Sitting], spare: float = 0) -> str:
    uses = [
        f"{portion(pot.servings_by_sitting[at])} for {MEALS[at[1]]} on {_day(pot, at[0])}" for at in meals
    ]
    return ", ".join(uses + [f"{portion(spare)} to spare"] * (spare > _CRUMB)) + "."


def _day(pot: Pot, day: dt.date) -> str:
    return day_in_words(day, pot.first.day)
