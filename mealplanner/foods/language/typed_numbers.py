"""Numbers as people type them, or copy them from a label: 72,5 · 1½ · 1,046 kJ · <0.5 g."""

from collections.abc import Mapping

from mealplanner.tabular.numbers import parse_number

_TRACES = ("trace", "traces", "tr", "nil")


def read_amount(text: str, units: Mapping[str, float], *, often_thousands: bool = False) -> float:
    """`units` are those that may follow the number, with their factors. Raises `ValueError`.

    1,046 and 1.046 are a thousand and more where `often_thousands`, and a little over one elsewhere.
    """
    text, factor = text.strip().lower().removeprefix("<").strip(), 1.0
    if text in _TRACES:
        return 0.0
    for unit in sorted(units, key=len, reverse=True):
        if text.endswith(unit):
            text, factor = text.removesuffix(unit).strip(), units[unit]
            break
    return factor * parse_number(text, thousands=often_thousands, fractions=True)
