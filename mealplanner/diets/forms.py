"""The parts of a diet as forms, for the diet page and for onboarding."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from django import forms

from mealplanner.accounts.models import User
from mealplanner.diets.dislikes import Understood, checked_dislikes, explain
from mealplanner.diets.editing import Saved, save_changes
from mealplanner.diets.models import MAX_COOKING_LIMIT, DietVersion
from mealplanner.diets.reference_intakes import GROUPS, group_for
from mealplanner.diets.rules import MAX_RULES, DietError, Rule
from mealplanner.diets.store import current_version
from mealplanner.measures import (
    ALLERGEN_LABELS,
    KJ_PER_KCAL,
    MEASURE_BY_KEY,
    MEASURES,
    MICRONUTRIENTS,
    NUTRIENTS,
    VEGAN,
    VEGETARIAN,
)
from mealplanner.recipes.courses import MEALS

_EVERY_MEAL = "meals"
_VITAMINS_AND_MINERALS = sorted(set(MICRONUTRIENTS) - {"cholesterol_mg"})
_MEASURE_GROUPS = {
    "Energy and nutrients": [key for key in NUTRIENTS if key not in _VITAMINS_AND_MINERALS],
    "Vitamins and minerals": _VITAMINS_AND_MINERALS,
    "Food groups": [key for key in MEASURES if key not in NUTRIENTS],
}


class BaseForm:
    """The hidden fields of a page that edits a diet: the version that it showed, and the ticks since."""

    def __init__(self, user: User, data: Any = None) -> None:
        self.user = user
        self.ticked = [
            name for name in str((data or {}).get("ticked", "")).split() if name in ALLERGEN_LABELS
        ]
        shown = str((data or {}).get("base", ""))
        if not shown:
            self.version = current_version(user)
            return
        # Compared with an empty diet, a page whose version is not found can only add.
        found = user.diet_versions.filter(pk=shown).first() if re.fullmatch(r"[0-9]{1,18}", shown) else None
        self.version = found or DietVersion(user=user)

    def save(self, **fields: Any) -> Saved:
        return save_changes(self.user, self.version, ticked=self.ticked, **fields)


def clean_dislikes(typed: str, stored: Sequence[str]) -> list[str]:
    try:
        return checked_dislikes([typed.lower()], stored)
    except DietError as error:
        raise forms.ValidationError(str(error)) from None


class AvoidForm(forms.Form):
    exclude = forms.MultipleChoiceField(
        label="Never suggest anything with",
        choices=list(ALLERGEN_LABELS.items()),
        required=False,
        widget=forms.CheckboxSelectMultiple,
    )
    dislikes = forms.CharField(
        label="Ingredients you dislike",
        required=False,
        help_text="Foods or groups, separated by commas. For an allergy, use the list above instead.",
        widget=forms.Textarea({"placeholder": "mushrooms, olives, spicy food", "rows": 2}),
    )

    shortcuts = {"Vegetarian": " ".join(sorted(VEGETARIAN)), "Vegan": " ".join(sorted(VEGAN))}

    def __init__(self, version: DietVersion, data: Any = None) -> None:
        super().__init__(data, initial={"exclude": version.exclude, "dislikes": ", ".join(version.dislikes)})
        self._version = version

    def clean_dislikes(self) -> list[str]:
        return clean_dislikes(self.cleaned_data["dislikes"], self._version.dislikes)

    def understood(self) -> list[Understood]:
        """Of what the field shows."""
        dislikes = self._version.dislikes
        if self.is_bound:
            dislikes = [] if "dislikes" in self.errors else self.cleaned_data["dislikes"]
        return explain(self._version.user_id, dislikes)


def _limit(label: str) -> forms.IntegerField:
    widget = forms.NumberInput({"placeholder": "No limit"})
    return forms.IntegerField(
        label=label, min_value=1, max_value=MAX_COOKING_LIMIT, required=False, widget=widget
    )


class CookingForm(forms.Form):
    max_minutes = _limit("Most minutes")
    max_ingredients = _limit("Most ingredients")
    max_steps = _limit("Most steps")

    # Name, summary, and the limits that it fills in, in the order of the fields.
    levels = (
        ("Keep it simple", "Few steps, done in half an hour.", "30,10,5"),
        ("Everyday cook", "Most dishes, within an hour.", "60,15,10"),
        ("Anything goes", "No limits on time or effort.", ",,"),
    )

    def __init__(self, version: DietVersion, data: Any = None) -> None:
        super().__init__(data, initial=vars(version.preferences))


class ReferenceForm(forms.Form):
    reference_group = forms.ChoiceField(label="Show the reference intakes for", required=False)

    def __init__(self, version: DietVersion, data: Any = None) -> None:
        super().__init__(data, initial={"reference_group": version.reference_group})
        field, likely = self.fields["reference_group"], group_for(version.answers)
        assert isinstance(field, forms.ChoiceField)
        others = [(key, group.label) for key, group in GROUPS.items() if key != likely]
        field.choices = [("", "Nobody: leave them out"), (likely, GROUPS[likely].label), ("Others", others)]

    def changes(self) -> dict[str, Any]:
        """A page from before there was this field has no say on it."""
        return {name: value for name, value in self.cleaned_data.items() if name in self.data}


class RuleForm(forms.Form):
    """Energy is shown in the person's unit and stored in kcal."""

    measure = forms.ChoiceField()
    when = forms.ChoiceField(
        choices=[
            ("day", "per day"),
            ("week", "per week"),
            (_EVERY_MEAL, "at every meal"),
            *((meal, f"at {meal}") for meal in MEALS),
        ]
    )
    min = forms.FloatField(label="At least", required=False)
    max = forms.FloatField(label="At most", required=False)

    def __init__(self, *, energy_unit: str, stored_kcal: dict[float, float], **options: Any) -> None:
        super().__init__(**options)
        self._in_kilojoules, self._stored_kcal = energy_unit == "kJ", stored_kcal
        self.rule: Rule | None = None
        measure = self.fields["measure"]
        assert isinstance(measure, forms.ChoiceField)
        labels = {
            key: f"{each.label} ({energy_unit if each.unit == 'kcal' else each.unit})"
            for key, each in MEASURE_BY_KEY.items()
        }
        measure.choices = [
            (name, [(key, labels[key]) for key in keys]) for name, keys in _MEASURE_GROUPS.items()
        ]

    def rules(self) -> list[Rule]:
        """One for each meal, where it is for every meal."""
        if self.rule is None:
            return []
        is_for_all = self.cleaned_data["when"] == _EVERY_MEAL
        return [replace(self.rule, meal=meal) for meal in MEALS] if is_for_all else [self.rule]

    def clean(self) -> None:
        if self.errors:
            return
        given = self.cleaned_data
        when = MEALS[0] if given["when"] == _EVERY_MEAL else given["when"]
        period = {"per": "meal", "meal": when} if when in MEALS else {"per": when}
        bounds = [given["min"], given["max"]]
        try:
            # Checked as typed first, so that a message quotes the person's own figures.
            self.rule = Rule(given["measure"], min=bounds[0], max=bounds[1], **period)
            if self._in_kilojoules and given["measure"] == "energy_kcal":
                least, most = (kj and self._stored_kcal.get(kj, round(kj / KJ_PER_KCAL, 2)) for kj in bounds)
                self.rule = Rule(given["measure"], min=least, max=most, **period)
        except DietError as error:
            raise forms.ValidationError(str(error)) from None


class _RuleForms(forms.BaseFormSet):  # type: ignore[type-arg]
    deletion_widget = forms.HiddenInput

    def rules(self) -> list[dict[str, Any]]:
        kept = (form for form in self.forms if form not in self.deleted_forms)
        return [rule.as_dict() for form in kept for rule in form.rules()]


def rule_forms(user: User, rules: Sequence[Rule], data: Any = None) -> Any:
    energy_unit = data.get("energy_unit", user.energy_unit) if data else user.energy_unit
    stored_kcal: dict[float, float] = {}  # so that a figure in kJ which was not touched does not drift

    def shown(rule: Rule, bound: float | None) -> float | None:
        if bound is not None and rule.measure == "energy_kcal" and energy_unit == "kJ":
            stored_kcal[round(bound * KJ_PER_KCAL)] = bound
            return round(bound * KJ_PER_KCAL)
        return int(bound) if bound is not None and bound == int(bound) else bound

    initial = [
        {"measure": rule.measure, "when": rule.meal or rule.per}
        | {"min": shown(rule, rule.min), "max": shown(rule, rule.max)}
        for rule in rules
    ]
    formset = forms.formset_factory(
        RuleForm, _RuleForms, extra=0, can_delete=True, max_num=MAX_RULES, validate_max=True
    )
    options = {"energy_unit": energy_unit, "stored_kcal": stored_kcal}
    return formset(data, initial=None if data else initial, prefix="rules", form_kwargs=options)
