"""Changing a plan as the planner page does, and reading what stands."""

from mealplanner.plans.models import Entry
from support.households import day


class Planner:
    def __init__(self, client):
        self.client = client

    def __call__(self, action, entry=None, **fields):
        fields |= {"entry": entry.pk} if entry else {}
        return self.client.post(f"/days/{day(0)}/change/", {"action": action, **fields}).json()

    def undo(self, answer):
        """Gives all that the person is told."""
        return said(self("undo_change", id=answer["change"]))


def said(answer):
    return " ".join([answer["message"], *answer["warnings"]])


def standing(user, *fields):
    own = Entry.objects.of(user.pk).order_by("day", "pk")
    return list(own.values_list(*(fields or ("day", "meal", "title", "servings"))))
