"""Released under this name."""

from mealplanner.plans.views.sharing import report, share_days, take_back, undo_sharing

__all__ = ["report", "share_days", "take_back", "undo_sharing"]
