"""Released under this name."""

from mealplanner.web.spans import MAX_DAYS, Span

__all__ = ["MAX_DAYS", "Span"]
