"""The diary's words. They say what happened and pass no judgement on it."""

from mealplanner.accounts.models import User
from mealplanner.diary.records import KILOGRAMS_PER_POUND
from mealplanner.diary.summary import Intake
from mealplanner.web.templatetags.ui import format_amount, number, uses_us_units

OUTCOME_LOOKS = {  # words and icon
    "compliant": ("On target", "check"),
    "outside": ("Outside a target", "circle-dot"),
    "unknown": ("A total is unknown", "circle-question-mark"),
    "no_target": ("Logged, no targets", "notebook-pen"),
    "partly_logged": ("Partly logged", "circle-dashed"),
    "not_logged": ("Not logged", "minus"),
}
STATE_WORDS = {
    "within": "In range",
    "under": "Below the range",
    "over": "Above the range",
    "unknown": "Total unknown",
    "no_target": "No target",
    "partly_logged": "Partly logged",
    "not_logged": "Not logged",
}


def weight_unit(user: User) -> tuple[float, str]:
    """What to multiply kilograms by for this person, and the unit of the result."""
    return (1 / KILOGRAMS_PER_POUND, "lb") if uses_us_units(user) else (1.0, "kg")


def body_weight(kilograms: float, user: User, digits: int = 1) -> str:
    factor, unit = weight_unit(user)
    return f"{number(kilograms * factor, digits)}\u00a0{unit}"


def describe_change(kilograms_a_week: float | None, user: User) -> str:
    if kilograms_a_week is None:
        return "A rate shows after three weigh-ins across a week"
    if abs(kilograms_a_week) < 0.05:
        return "Steady"
    return f"{'Up' if kilograms_a_week > 0 else 'Down'} {body_weight(abs(kilograms_a_week), user)} a week"


def describe_eaten(intake: Intake, measure: str, user: User) -> str:
    if intake.state == "not_logged":
        return "–"
    amount = format_amount(intake.at_least, measure, user)
    return amount if intake.is_whole or intake.at_least is None else f"at least {amount}"


def describe_range(intake: Intake, measure: str, user: User) -> str:
    low, high = (format_amount(bound, measure, user) for bound in (intake.min, intake.max))
    if intake.max is None:
        return "none" if intake.min is None else f"at least {low}"
    return f"{low.split()[0]}–{high}" if intake.min else f"up to {high}"
