"""Icons, and numbers as a person reads them, in their own units. Python code may call these too."""

import json
import math
from fractions import Fraction
from functools import cache
from typing import Any

from django import template
from django.contrib.messages.storage.base import Message
from django.utils.html import format_html
from django.utils.safestring import SafeString, mark_safe
from lucide.templatetags.lucide import lucide

from mealplanner.measures import KJ_PER_KCAL, MEASURE_BY_KEY, MICRONUTRIENTS

register = template.Library()

UNKNOWN = "unknown"
GRAMS_PER_OUNCE = 28.349523125
_FRACTIONS = {
    Fraction(1, 4): "¼",
    Fraction(1, 3): "⅓",
    Fraction(1, 2): "½",
    Fraction(2, 3): "⅔",
    Fraction(3, 4): "¾",
}
_COURSE_ICONS = {
    "breakfast": "sunrise",
    "lunch": "sandwich",
    "dinner": "cooking-pot",
    "snack": "cookie",
    "dessert": "cake-slice",
    "side": "salad",
    "drink": "cup-soda",
    "basic": "droplet",
    "food": "apple",
}
_INGREDIENT_LOOKS = {  # icon and colour
    "beef": ("beef", "danger"),
    "lamb": ("beef", "danger"),
    "game": ("beef", "danger"),
    "pork": ("ham", "danger"),
    "poultry": ("drumstick", "accent"),
    "fish": ("fish", "info"),
    "shellfish": ("shrimp", "info"),
    "eggs": ("egg-fried", "warning"),
    "tofu": ("sprout", "good"),
    "pulses": ("bean", "accent"),
    "pasta": ("wheat", "warning"),
    "rice": ("soup", "warning"),
    "grains": ("wheat", "warning"),
    "bread": ("sandwich", "warning"),
    "cheese": ("milk", "info"),
    "dairy": ("milk", "info"),
    "vegetables": ("carrot", "good"),
    "fruit": ("cherry", "plum"),
    "nuts": ("nut", "accent"),
}


@cache
def _svg(name: str, size: int) -> SafeString:
    """Its strokes are styled in theme.css: as attributes, they would be parsed again for every icon."""
    shapes = " ".join(lucide(name).partition(">")[2].split()).replace("> <", "><")
    opening = '<svg class="icon" width="{0}" height="{0}" viewBox="0 0 24 24" aria-hidden="true">'
    return format_html(opening, size) + mark_safe(shapes)


@register.simple_tag
def icon(name: str, size: int = 18) -> SafeString:
    """A decorative Lucide icon: the text beside it, or an aria-label, must carry the meaning."""
    return _svg(name, size)


@register.filter
def course_icon(course: str) -> str:
    return _COURSE_ICONS.get(course, "utensils")


@register.filter
def dish_look(course: str, main_ingredient: str) -> tuple[str, str]:
    """An icon and a colour class. Kept for templates written against release 0.1; ours show a picture."""
    by_course = course_icon(course), f"course-{course}"
    if course in ("dessert", "drink", "basic"):
        return by_course
    return _INGREDIENT_LOOKS.get(main_ingredient, by_course)


def _known(value: Any) -> bool:
    return value not in (None, "") and math.isfinite(value)


@register.filter
def number(value: Any, digits: int | None = None) -> str:
    """1,250 or 2.5: by default one decimal under ten and none above, without trailing zeros."""
    if not _known(value):
        return UNKNOWN
    if digits is None:
        digits = 1 if abs(value) < 10 else 0
    text = f"{value:z,.{digits}f}"
    return text.rstrip("0").rstrip(".") if digits else text


@register.filter
def percent(share: Any, digits: int = 1) -> str:
    return f"{share:z.{digits}%}" if _known(share) else "–"


def display_unit(measure: str, user: Any) -> tuple[float, str]:
    """What to multiply a measure's stored amount by for this person, and the unit of the result."""
    if measure == "energy_kcal" and getattr(user, "energy_unit", "") == "kJ":
        return KJ_PER_KCAL, "kJ"
    return 1.0, MEASURE_BY_KEY[measure].unit


def is_trace(measure: str) -> bool:
    """Whether a day needs so little of it that a tenth of its unit matters, as with iron."""
    return measure in MICRONUTRIENTS and (MEASURE_BY_KEY[measure].daily_value or math.inf) < 50


def format_figure(value: float, measure: str, user: Any) -> str:
    """An amount without its unit."""
    if is_trace(measure) and abs(value) < 100:
        return number(value, 2 if abs(value) < 1 else 1)
    return number(value * display_unit(measure, user)[0])


def format_amount(value: Any, measure: str, user: Any) -> str:
    if not _known(value):
        return UNKNOWN
    figure, unit = format_figure(value, measure, user), display_unit(measure, user)[1]
    return f"{figure}\u00a0{'unit' if (figure, unit) == ('1', 'units') else unit}"


@register.simple_tag(takes_context=True)
def amount(context: template.Context, value: Any, measure: str) -> str:
    return format_amount(value, measure, context.get("user"))


@register.filter
def measure_label(measure: str) -> str:
    return MEASURE_BY_KEY[measure].label


@register.filter
def energy(kcal: Any, user: Any) -> str:
    return format_amount(kcal, "energy_kcal", user)


def uses_us_units(user: Any) -> bool:
    return getattr(user, "units", "") == "us"


@register.filter
def weight(grams: Any, user: Any) -> str:
    if not _known(grams):
        return UNKNOWN
    if uses_us_units(user):
        ounces = grams / GRAMS_PER_OUNCE
        if ounces >= 16:
            return f"{number(ounces / 16, 1)}\u00a0lb"
        return f"{number(ounces, 2 if ounces < 1 else 1)}\u00a0oz"
    return f"{number(grams / 1000, 2)}\u00a0kg" if grams >= 1000 else f"{number(grams)}\u00a0g"


@register.filter
def portion(count: Any) -> str:
    """½, 1, 1½; a decimal where no kitchen fraction is near."""
    if not _known(count):
        return UNKNOWN
    whole, part = divmod(float(count), 1)
    for fraction, sign in _FRACTIONS.items():
        if abs(part - fraction) < 0.01:
            return f"{int(whole) or ''}{sign}"
    return number(count, 2)


@register.filter
def servings(count: Any) -> str:
    return f"{portion(count)}\u00a0serving{'s' if _known(count) and count > 1 else ''}"


@register.filter
def duration(minutes: float) -> str:
    hours, rest = divmod(round(minutes), 60)
    parts = [f"{hours}\u00a0h"] if hours else []
    return " ".join([*parts, f"{rest}\u00a0min"] if rest or not hours else parts)


@register.filter
def undo_url(message: Message) -> str:
    """Where a message's Undo button posts to: give it `extra_tags="undo:" + url`."""
    tags = message.extra_tags or ""
    return tags.removeprefix("undo:") if tags.startswith("undo:") else ""


@register.filter(name="json")
def as_json(value: Any) -> str:
    """For a data attribute; the template escapes it."""
    return json.dumps(value, separators=(",", ":"))
