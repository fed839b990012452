from typing import Any

from django import forms

from mealplanner.foods.current import original_food
from mealplanner.foods.food import AISLES, FAMILIES, Food
from mealplanner.foods.models import NAME_LENGTH
from mealplanner.foods.own import changed_figures, shown_cup_grams, shown_figures, shown_unit_grams
from mealplanner.foods.reading.lines import MAX_GRAMS
from mealplanner.foods.staleness import fingerprint
from mealplanner.foods.table import FoodTable, search_text
from mealplanner.measures import (
    ALLERGEN_LABELS,
    FOOD_GROUPS,
    MAIN_NUTRIENTS,
    MEASURE_BY_KEY,
    MICRONUTRIENTS,
    STATED_NUTRIENTS,
)

_MOST_ALIASES = 60


def _grams(label: str, help_text: str) -> forms.FloatField:
    return forms.FloatField(
        label=label, help_text=help_text, required=False, min_value=0.01, max_value=MAX_GRAMS
    )


class FoodForm(forms.Form):
    name = forms.CharField(max_length=NAME_LENGTH)
    aliases = forms.CharField(
        label="Other names",
        help_text="One a line. Ingredient lines are matched to these too; plurals need no line of their own. "
        "After a change of name, the earlier one is added here.",
        required=False,
        max_length=4000,
        widget=forms.Textarea({"rows": 3}),
    )
    allergens = forms.MultipleChoiceField(
        label="Contains",
        choices=list(ALLERGEN_LABELS.items()),
        required=False,
        widget=forms.CheckboxSelectMultiple,
    )
    brand_allergens = forms.MultipleChoiceField(
        label="Some brands contain",
        help_text="Excluded all the same, until a person says that their own brand is free of it.",
        choices=list(ALLERGEN_LABELS.items()),
        required=False,
        widget=forms.CheckboxSelectMultiple,
    )
    allergens_known = forms.BooleanField(
        label="The list of its allergens is complete",
        help_text="Until it is, recipes with this food are not suggested to anyone who excludes something.",
        required=False,
    )
    piece_grams = _grams("One piece (g)", "For “2 of them”.")
    cup_grams = _grams("One cup (g)", "For cups, spoons and ml.")
    group = forms.ChoiceField(
        label="Food group",
        choices=[("", "None"), *((group, MEASURE_BY_KEY[f"{group}_units"].label) for group in FOOD_GROUPS)],
        required=False,
    )
    unit_grams = _grams("One unit (g)", "Empty for the group's usual size.")
    family = forms.ChoiceField(
        label="Main ingredient",
        choices=[("", "None"), *((f, f.capitalize()) for f in FAMILIES)],
        required=False,
    )
    aisle = forms.ChoiceField(choices=[(aisle, aisle) for aisle in AISLES], initial="Other")
    seen = forms.CharField(required=False, widget=forms.HiddenInput)

    def __init__(self, data: Any, table: FoodTable, food: Food | None, name: str = "") -> None:
        super().__init__(data, initial=_initial(food) if food else {"name": name})
        self._table, self._key = table, food.key if food else None
        for key in STATED_NUTRIENTS:
            measure = MEASURE_BY_KEY[key]
            self.fields[key] = forms.FloatField(
                label=f"{measure.label} ({measure.unit})",
                required=key == "energy_kcal",
                min_value=0,
                max_value=measure.most_per_100g,
                help_text=_range_in_words(food, key) if food else "",
            )

    @property
    def nutrient_fields(self) -> list[forms.BoundField]:
        return [self[key] for key in MAIN_NUTRIENTS]

    @property
    def micronutrient_fields(self) -> list[forms.BoundField]:
        return [self[key] for key in MICRONUTRIENTS]

    @property
    def shows_micronutrients(self) -> bool:
        return self.is_bound and any(field.errors for field in self.micronutrient_fields)

    def clean_name(self) -> str:
        name: str = self.cleaned_data["name"]
        words = search_text(name)
        if not words:
            raise forms.ValidationError("A name needs some letters.")
        others = (food for food in self._table.foods.values() if food.key != self._key)
        is_kept = self._key is not None and name == self.initial["name"]
        if not is_kept and any(search_text(food.name) == words for food in others):
            raise forms.ValidationError("There is already a food of this name. Search for it and correct it.")
        return name

    def clean_aliases(self) -> list[str]:
        aliases = list(dict.fromkeys(filter(None, map(str.strip, self.cleaned_data["aliases"].splitlines()))))
        if len(aliases) > _MOST_ALIASES or any(len(alias) > NAME_LENGTH for alias in aliases):
            raise forms.ValidationError(
                f"Give at most {_MOST_ALIASES} names, of {NAME_LENGTH} characters each."
            )
        return aliases

    def clean(self) -> dict[str, Any]:
        data = self.cleaned_data
        bulk = {key: data.get(key) for key in ("protein_g", "fat_g", "carbohydrate_g")}
        is_as_shown = bulk.items() <= self.initial.items()
        if sum(filter(None, bulk.values())) > 105 and not is_as_shown:
            raise forms.ValidationError("Protein, fat and carbohydrate add up to more than 100 g.")
        if (data.get("allergens") or data.get("brand_allergens")) and not data.get("allergens_known"):
            self.add_error(
                "allergens_known", "Confirm that the list is complete, or leave it empty as unknown."
            )
        return data

    def food_fields(self) -> dict[str, Any]:
        data = self.cleaned_data
        as_given = ("name", "aliases", "group", "unit_grams", "family", "aisle", "piece_grams", "cup_grams")
        # What is ticked in both lists is contained.
        by_brand = [name for name in data["brand_allergens"] if name not in data["allergens"]]
        # A page that was opened before a measure existed says nothing of it.
        figures = {
            key: data[key] if key in self.data or key in MAIN_NUTRIENTS else self.initial.get(key)
            for key in STATED_NUTRIENTS
        }
        return {
            **{field: data[field] for field in as_given},
            "nutrients": changed_figures(figures, original_food(self._key) if self._key else None),
            "allergens": [*data["allergens"], *by_brand] if data["allergens_known"] else None,
            "brand_allergens": by_brand,
        }


def _range_in_words(food: Food, key: str) -> str:
    ends = food.per_100g.ranges_as_dict().get(key)
    if ends is None or ends["at_most"] is None:
        return ""
    return f"Counted as up to {ends['at_most']:g} until you change it."


def _initial(food: Food) -> dict[str, Any]:
    return {
        **shown_figures(food),
        "name": food.name,
        "aliases": "\n".join(food.aliases),
        "allergens": sorted(food.findings.contained),
        "brand_allergens": sorted(food.findings.seen - food.findings.contained),
        "seen": fingerprint(food),
        "allergens_known": food.allergens is not None,
        "piece_grams": food.piece_grams,
        "cup_grams": shown_cup_grams(food),
        "group": food.group,
        "unit_grams": shown_unit_grams(food),
        "family": food.family,
        "aisle": food.aisle,
    }


class DownloadForm(forms.Form):
    file = forms.FileField(label="The download (zip)", widget=forms.FileInput({"accept": ".zip"}))
