"""The toast that says what became of a change of diet."""

from django.contrib import messages

from mealplanner.accounts.requests import UserRequest
from mealplanner.diets.editing import Saved
from mealplanner.web.actions import undo_tag


def tell(request: UserRequest, saved: Saved, headline: str = "", back_to: str = "") -> None:
    """Without a headline, only if there is something that the person must know. Undo leads to `back_to`."""
    if not headline and not saved.needs_attention:
        return
    undo = ""
    if saved.changed and saved.replaced.pk:
        undo = undo_tag("diets:restore", saved.replaced.pk, **({"next": back_to} if back_to else {}))
    level = messages.WARNING if saved.needs_attention else messages.SUCCESS
    messages.add_message(request, level, " ".join([headline, *saved.notes]).strip(), extra_tags=undo)
