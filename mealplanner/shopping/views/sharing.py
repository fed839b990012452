"""Released under this name."""

from mealplanner.plans.views.sharing import report, share_days, take_back, undo_sharing
from mealplanner.web.redirects import local_path

__all__ = ["local_path", "report", "share_days", "take_back", "undo_sharing"]
