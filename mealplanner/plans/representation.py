"""Days and entries as the API shows them."""

from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

from rest_framework import serializers

from mealplanner.diets.compliance import RuleStatus
from mealplanner.diets.rules import PERIODS
from mealplanner.measures import ALLERGENS, MEASURES
from mealplanner.plans.corrections import note_on
from mealplanner.plans.days import Day
from mealplanner.plans.models import Entry
from mealplanner.plans.pot_notes import notes_on
from mealplanner.plans.pots import Pot, pot_of, pots_of
from mealplanner.recipes.courses import MEALS
from mealplanner.recipes.models import Recipe
from mealplanner.recipes.representation import (
    NutritionField,
    RangesField,
    RecipeSchema,
    nutrition_json,
    recipe_json,
)


def entry_json(entry: Entry, pot: Pot | None = None) -> dict[str, Any]:
    pot = pot or pot_of(entry)
    return {
        "id": entry.pk,
        "date": entry.day.isoformat(),
        "meal": entry.meal,
        "title": entry.title,
        "recipe": _recipe_as_planned(entry),
        "servings": entry.servings,
        "cooked_servings": entry.cooked_servings,
        "cooked_with": None if pot.first.pk == entry.pk else pot.first.pk,
        "pot_servings": pot.cooked_servings,
        "spare_servings": pot.spare_servings,
        "freezes_spare": pot.freezes_spare,
        "from_freezer": pot.is_thawed(entry),
        "eaters": [eater.name for eater in pot.table.fed_by(entry)],
        "food": entry.food_key or None,
        "grams": entry.grams,
        "status": entry.status,
        "off_plan": entry.off_plan,
        **nutrition_json(entry.nutrition.as_stored()),
        "allergens": entry.allergens,
        "brand_allergens": entry.findings.products,
        "correction": asdict(note) if (note := note_on(entry)) else None,
    }


def day_json(day: Day, pots: Mapping[int, Pot] | None = None) -> dict[str, Any]:
    pots, totals = pots or pots_of(day.user, day.entries), day.totals
    return {
        "date": day.date.isoformat(),
        "entries": [entry_json(entry, pots[entry.pk]) for entry in day.entries],
        "totals": totals.as_dict(),
        "totals_ranges": totals.ranges_as_dict(),
        "compliant": day.compliant,
        "rules": [status_json(status) for status in day.statuses],
        "warnings": warnings_of(day, pots),
    }


def warnings_of(day: Day, pots: Mapping[int, Pot]) -> list[str]:
    """The day's own, and those about its pots and the others at the table."""
    notes = notes_on(day.user, day.entries, pots).values()
    return list(dict.fromkeys([*day.warnings, *(note.warning for note in notes if note.warning)]))


def status_json(status: RuleStatus) -> dict[str, Any]:
    amounts = {"total": round(status.total, 2), "eaten": round(status.eaten, 2)}
    return status.rule.as_dict() | amounts | {"state": status.state, "at_least": status.is_at_least}


def _recipe_as_planned(entry: Entry) -> dict[str, Any] | None:
    if entry.recipe_id is None:
        return None
    recipe = entry.readable_recipe or Recipe(pk=entry.recipe_id, title=entry.title)
    return recipe_json(recipe) | nutrition_json(entry.base_nutrition) | {"allergens": entry.allergens}


class EntryCorrectionSchema(serializers.Serializer[Any]):
    text = serializers.CharField(help_text="What has changed since the note was last put away.")
    new_allergens = serializers.ListField(child=serializers.ChoiceField(ALLERGENS))
    is_warning = serializers.BooleanField(
        help_text="It holds something new, or its allergens became unknown."
    )
    version = serializers.CharField(help_text="Changes with each further correction.")


class EntrySchema(serializers.Serializer[Any]):
    id = serializers.IntegerField()
    date = serializers.DateField()
    meal = serializers.ChoiceField(MEALS)
    title = serializers.CharField()
    recipe = RecipeSchema(allow_null=True, help_text="With the entry's own nutrition and allergens.")
    servings = serializers.FloatField()
    cooked_servings = serializers.FloatField(allow_null=True, help_text="Null: as many as are eaten from it.")
    cooked_with = serializers.IntegerField(
        allow_null=True, help_text="The entry that does the cooking: the pot's earliest. Null on that one."
    )
    pot_servings = serializers.FloatField(help_text="All that is cooked in its pot, for everyone.")
    spare_servings = serializers.FloatField(help_text="What no meal takes of that.")
    freezes_spare = serializers.BooleanField(help_text="What is spare goes into the freezer.")
    from_freezer = serializers.BooleanField(help_text="A leftover that is past its time in the fridge.")
    eaters = serializers.ListField(
        child=serializers.CharField(), help_text="Those without an account who eat this dish at this meal."
    )
    food = serializers.CharField(allow_null=True)
    grams = serializers.FloatField(allow_null=True)
    status = serializers.ChoiceField(Entry.Status.choices)
    off_plan = serializers.BooleanField(help_text="Written down after it was eaten, or a meal out.")
    nutrition = NutritionField(help_text="Of the whole portion; null where unknown.")
    nutrition_ranges = RangesField()
    allergens = serializers.ListField(child=serializers.ChoiceField(ALLERGENS), allow_null=True)
    brand_allergens = serializers.DictField(
        child=serializers.ListField(child=serializers.ChoiceField(ALLERGENS)),
        help_text="By product, those of `allergens` that only some of its brands hold.",
    )
    correction = EntryCorrectionSchema(allow_null=True, help_text="After it has followed its recipe or food.")


class RuleStatusSchema(serializers.Serializer[Any]):
    measure = serializers.ChoiceField(MEASURES)
    per = serializers.ChoiceField(PERIODS)
    meal = serializers.ChoiceField(MEALS, required=False)
    min = serializers.FloatField(required=False)
    max = serializers.FloatField(required=False)
    total = serializers.FloatField(help_text="The known part.")
    eaten = serializers.FloatField()
    state = serializers.ChoiceField(["within", "under", "over", "unknown"])
    at_least = serializers.BooleanField(help_text="The true total may be higher.")


class DaySchema(serializers.Serializer[Any]):
    date = serializers.DateField()
    entries = EntrySchema(many=True)
    totals = NutritionField(help_text="Null where any entry's amount is unknown.")
    totals_ranges = RangesField()
    compliant = serializers.BooleanField(
        allow_null=True, help_text="Null where an unknown amount leaves it open."
    )
    rules = RuleStatusSchema(many=True)
    warnings = serializers.ListField(child=serializers.CharField())
