from support.kitchen import make_recipe
from support.people import PRIVATE

from mealplanner.diets.compliance import monday_of
from mealplanner.plans import entries
from mealplanner.weeks import changes, copying, repeats
from mealplanner.weeks.calendar_feed import renew_feed
from mealplanner.weeks.favourites import set_favourite
from mealplanner.weeks.models import Offer

TABLE = """
signed-in   GET       /week/
signed-in   GET       /week/{day}/
signed-in   POST      /week/{day}/change/  {"action": "autoplan", "span": "week"}
owner       POST      /week/{day}/change/  {"action": "swap", "entry": {week_entry}}
owner       POST      /week/{day}/change/  {"action": "copy_entry", "entry": {week_entry}}
owner       POST      /week/{day}/change/  {"action": "repeat", "entry": {week_entry}, "weekdays": "6"}
owner       POST      /week/{day}/change/  {"action": "favourite", "recipe": {week_recipe}}
owner       POST      /week/{day}/change/  {"action": "undo_change", "id": {week_change}}
owner       POST      /week/{day}/change/  {"action": "use_menu", "id": {week_menu}, "to": "{day}"}
owner       POST      /week/{day}/change/  {"action": "keep_menu", "id": {week_menu}}
owner       POST      /week/{day}/change/  {"action": "keep_repeat", "id": {week_repeat}}
signed-in   GET       /week/favourites/
owner       POST      /week/favourites/{week_recipe}/
signed-in   GET       /week/recents/
signed-in   GET       /week/waiting/
owner       GET,POST  /week/offers/{week_offer}/
owner       POST      /week/changes/{week_change}/undo/
owner       POST      /undo/{week_change}/
signed-in   GET       /api/v1/changes/
owner       POST      /api/v1/changes/{week_change}/undo/
signed-in   GET,POST  /week/settings/
signed-in   GET,POST  /week/calendar/
key-holder  GET       /week/calendar/{week_feed}.ics
nobody      GET       /week/calendar/guessed.ics
signed-in   GET       /api/v1/weeks/{monday}/
signed-in   POST      /api/v1/weeks/{monday}/autoplan/
"""


def objects(people):
    owner, today = people.owner, people.owner.today()
    recipe = make_recipe(f"{PRIVATE} porridge", course="breakfast", owner=owner)
    entry = entries.add_recipe(owner, today, "breakfast", recipe)
    set_favourite(owner, recipe, True)
    nothing = changes.Edits()
    offer = Offer.objects.create(
        user=owner, kind="mend", day=today, explanation=PRIVATE, edits=nothing.as_json()
    )
    return {
        "monday": monday_of(today),
        "week_recipe": recipe.pk,
        "week_entry": entry.pk,
        "week_change": changes.apply(owner, nothing).pk,
        "week_menu": copying.save_menu(owner, PRIVATE, [today]).pk,
        "week_repeat": repeats.start_repeat(owner, entry, [0]).pk,
        "week_offer": offer.pk,
        "week_feed": renew_feed(owner).secret,
    }
