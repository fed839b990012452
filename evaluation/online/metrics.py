"""The outcomes that arms are compared on."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Metric:
    key: str
    label: str
    meaning: str
    unit: str = "%"
    is_rate: bool = True

    def text(self, value: float | None, signed: bool = False) -> str:
        """A difference of two shares is in percentage points."""
        if value is None:
            return "–"
        sign = "+" if signed else ""
        if self.unit == "%":
            digits = 2 if self.key == "item_ctr" else 1
            return f"{value * 100:{sign}z.{digits}f}{'' if signed else '%'}".replace("-", "−")
        return f"{value * (7 if self.key == 'days_planned' else 1):{sign}z,.2f}".replace("-", "−")

    @property
    def difference_unit(self) -> str:
        return "points" if self.unit == "%" else self.unit


LIST_METRICS = (
    Metric("ctr", "CTR", "Lists from which a suggestion was opened or added"),
    Metric("item_ctr", "Item CTR", "Suggestions that were opened or added"),
    Metric("ictr", "iCTR", "Lists with a recipe used within the window, by any route"),
    Metric("conversion", "Conversion", "Lists from which a suggestion was added to a plan"),
    Metric("uptake", "Uptake", "People who added at least one suggestion"),
)
PLANNING_METRICS = (
    Metric("days_planned", "Days planned a week", "For each week in the experiment", "days a week"),
    Metric("compliance", "Diet compliance", "Planned days that meet every meal and day rule"),
    Metric(
        "minutes_to_finish",
        "Minutes to finish a day",
        "From its first entry to its last change",
        "min",
        False,
    ),
    Metric("edits_to_finish", "Edits to finish a day", "Moves, resizes, removals and undos", "edits", False),
    Metric("retention", "Retention", "Weeks after a person's first in which they were active"),
    Metric(
        "weight_change",
        "Weight change, kg a week",
        "Of those who agreed and log their weight",
        "kg a week",
        False,
    ),
)
METRICS = {metric.key: metric for metric in (*LIST_METRICS, *PLANNING_METRICS)}
# An experiment is decided on one of these: each is a rate, and more is better.
DECIDING_METRICS = ("ctr", "ictr", "item_ctr", "conversion", "days_planned", "compliance")
