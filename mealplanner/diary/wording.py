"""The diary's words. They say what happened and pass no judgement on it."""

from mealplanner.accounts.models import User
from mealplanner.diary.intake import Intake, Target
from mealplanner.diary.records import KILOGRAMS_PER_POUND
from mealplanner.foods.nutrition import Range
from mealplanner.measures import MEASURE_BY_KEY
from mealplanner.panel.ruled_amounts import describe_amount, known_of
from mealplanner.web.templatetags.ui import format_amount, format_figure, number, uses_us_units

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
_SIGNS = {"": "", "at least": "≥\u202f", "up to": "≤\u202f"}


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


def amount_in_cell(amount: Range, measure: str, user: User) -> str:
    """Short, for a table whose heading has the unit."""
    kind, value = known_of(amount, measure, user)
    return "?" if value is None else _SIGNS[kind] + format_figure(value, measure, user)


def describe_eaten(intake: Intake, measure: str, user: User) -> str:
    return "–" if intake.state == "not_logged" else describe_amount(intake.amount, measure, user)


def describe_range(intake: Intake, measure: str, user: User) -> str:
    low, high = (format_amount(bound, measure, user) for bound in (intake.min, intake.max))
    if intake.max is None:
        return "none" if intake.min is None else f"at least {low}"
    return f"{low.split()[0]}–{high}" if intake.min else f"up to {high}"


def count_spans(count: int, target: Target) -> str:
    return f"{count} {'week' if target.per == 'week' else 'day'}{'' if count == 1 else 's'}"


def name_of(target: Target) -> str:
    """For a table in which a figure is a day's unless it says otherwise."""
    return MEASURE_BY_KEY[target.measure].label if target.per == "day" else target.label
