"""Putting away the note on a corrected entry, from the planner or the week page."""

import datetime as dt
from collections.abc import Mapping
from typing import Any

from mealplanner.accounts.models import User
from mealplanner.panel.views.actions import ActionFields, Outcome, cleaned, own_entry, page_action
from mealplanner.plans import corrections


@page_action
def put_away_note(user: User, date: dt.date, posted: Mapping[str, Any]) -> Outcome:
    entry = own_entry(user, cleaned(ActionFields(posted)))
    if corrections.put_away(entry, posted.get("version", "")):
        return Outcome(f"The note on {entry.title} is put away.")
    return Outcome(corrections.CORRECTED_AGAIN)
