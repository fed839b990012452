"""The form that turns a preset and a few facts about a person into rules."""

from typing import Any

from django import forms
from django.db import transaction

from mealplanner.accounts.models import User
from mealplanner.diets.editing import Saved
from mealplanner.diets.forms import BaseForm
from mealplanner.diets.models import DietVersion
from mealplanner.diets.presets import (
    HIGHEST_KCAL,
    LOWEST_KCAL,
    PRESETS,
    USUAL_KCAL,
    daily_energy,
    lasting_limits,
    preset_rules,
)
from mealplanner.diets.rules import DietError, Rule
from mealplanner.diets.store import current_version
from mealplanner.diets.wording import listed
from mealplanner.measures import KJ_PER_KCAL, MEASURE_BY_KEY

_CM_PER_INCH, _KG_PER_POUND = 2.54, 0.45359237
_BODY_FIELDS = {"metric": ("height_cm", "weight_kg"), "us": ("height_ft", "height_in", "weight_lb")}


def _one_of(label: str, choices: Any) -> forms.ChoiceField:
    return forms.ChoiceField(label=label, choices=choices, widget=forms.RadioSelect)


def _measurement(label: str, least: float, most: float) -> forms.FloatField:
    # The server alone checks the range: a browser would refuse the form over a field that is hidden.
    field = forms.FloatField(label=label, required=False, min_value=least, max_value=most)
    del field.widget.attrs["min"], field.widget.attrs["max"]
    return field


class TargetsForm(forms.Form):
    preset = _one_of("Diet", [(name, preset.label) for name, preset in PRESETS.items()])
    units = _one_of("Units", [("metric", "Metric"), ("us", "US")])
    energy_unit = _one_of("Energy in", User.EnergyUnit.choices)
    goal = _one_of("Goal", [("lose", "Lose weight"), ("keep", "Keep my weight"), ("gain", "Gain weight")])
    sex = _one_of("Sex", [("female", "Female"), ("male", "Male"), ("unstated", "Rather not say")])
    age = _measurement("Age", 18, 120)
    height_cm = _measurement("Height (cm)", 100, 250)
    weight_kg = _measurement("Weight (kg)", 25, 400)
    height_ft = _measurement("Height (ft)", 3, 8)
    height_in = _measurement("and inches", 0, 12)
    weight_lb = _measurement("Weight (lb)", 55, 880)
    activity = forms.ChoiceField(
        choices=[
            ("sitting", "Mostly sitting"),
            ("light", "Exercise 1–3 days a week"),
            ("moderate", "Exercise 3–5 days a week"),
            ("high", "Hard exercise most days"),
        ]
    )
    energy = forms.FloatField(label="Or your own daily energy target", required=False)

    def __init__(self, user: User, data: Any = None) -> None:
        self.base = BaseForm(user, data)
        initial = {
            "preset": "energy",
            "goal": "keep",
            "sex": "unstated",
            "activity": "light",
        } | self.base.version.answers
        if initial.get("energy") and initial["energy_unit"] != user.energy_unit:
            initial["energy"] = round(
                initial["energy"] * KJ_PER_KCAL ** (1 if user.energy_unit == "kJ" else -1)
            )
        super().__init__(data, initial=initial | {"units": user.units, "energy_unit": user.energy_unit})
        self.user = user
        self.fields["age"].error_messages["min_value"] = "The estimate is for adults of 18 or more."

    def presets(self) -> list[tuple[Any, str]]:
        """Each radio button with its summary."""
        return [(choice, PRESETS[choice.data["value"]].summary) for choice in self["preset"]]

    def clean_energy(self) -> float | None:
        energy: float | None = self.cleaned_data["energy"]
        unit = self.cleaned_data.get("energy_unit", "kcal")
        least, most = (round(kcal * _per_kcal(unit)) for kcal in (LOWEST_KCAL, HIGHEST_KCAL))
        if energy is not None and not least <= energy <= most:
            raise forms.ValidationError(f"A preset takes a target from {least:,} to {most:,} {unit}.")
        return energy

    def clean(self) -> None:
        given = self.cleaned_data
        shown = ["age", *_BODY_FIELDS.get(given.get("units", ""), ())]
        is_fixed = "preset" in given and PRESETS[given["preset"]].fixed_kcal
        hidden = {"age", *_BODY_FIELDS["metric"], *_BODY_FIELDS["us"], "energy"}
        for name in hidden if is_fixed else hidden.difference(shown, ["energy"]):
            self.errors.pop(name, None)
            given[name] = None
        needed = [name for name in shown if name != "height_in"]
        if not self.errors and given["energy"] is None and any(given[name] for name in needed):
            for name in needed:
                if given[name] is None:
                    self.add_error(name, "Needed for the estimate.")

    def target(self) -> tuple[float, str]:
        """The day's energy in kcal, and where the figure comes from."""
        given = self.cleaned_data
        if fixed := PRESETS[given["preset"]].fixed_kcal:
            return fixed, "Fixed by this diet. It is too little for many people."
        if given["energy"]:
            return given["energy"] / _per_kcal(given["energy_unit"]), "Your own target."
        if given["age"] is None:
            return USUAL_KCAL, "A general figure. Add your age, height and weight to make it yours."
        height, weight = given["height_cm"], given["weight_kg"]
        if given["units"] == "us":
            height = (12 * given["height_ft"] + (given["height_in"] or 0)) * _CM_PER_INCH
            weight = given["weight_lb"] * _KG_PER_POUND
        facts = {name: given[name] for name in ("sex", "age", "activity", "goal")}
        kcal = daily_energy(height_cm=height, weight_kg=weight, **facts)
        if kcal == LOWEST_KCAL:
            return kcal, "The lowest target that is ever proposed."
        return kcal, "Estimated with the Mifflin–St Jeor equation."

    def rules(self) -> list[Rule]:
        """The preset's, around the limits that stay. A page may be older than a limit."""
        kept = lasting_limits(current_version(self.user).diet.rules)
        limited = {rule.measure for rule in kept}
        proposed = preset_rules(self.cleaned_data["preset"], self.target()[0])
        return [*(Rule(**rule) for rule in proposed if rule["measure"] not in limited), *kept]

    def preview(self) -> dict[str, Any]:
        """For the template. `user` carries the units that are chosen now, saved or not."""
        if not self.is_valid():
            return {"problems": [f"{self[name].label}: {errors[0]}" for name, errors in self.errors.items()]}
        kcal, origin = self.target()
        rules = self.rules()
        kept = dict.fromkeys(MEASURE_BY_KEY[rule.measure].noun for rule in lasting_limits(rules))
        return {
            "kcal": kcal,
            "origin": origin,
            "rules": rules,
            "kept": listed(list(kept)),
            "advice": PRESETS[self.cleaned_data["preset"]].advice,
            "user": User(energy_unit=self.cleaned_data["energy_unit"]),
        }

    def save(self) -> DietVersion:
        return self._save().version

    def try_to_save(self) -> Saved | None:
        """None if the form has errors to show."""
        try:
            return self._save() if self.is_valid() else None
        except DietError as error:  # too many rules, with those that were added elsewhere
            self.add_error("preset", str(error))
            return None

    @transaction.atomic
    def _save(self) -> Saved:
        given = self.cleaned_data
        self.user.units, self.user.energy_unit = given["units"], given["energy_unit"]
        self.user.save(update_fields=["units", "energy_unit"])
        answers = {name: _plain(value) for name, value in given.items() if value is not None}
        rules = [rule.as_dict() for rule in self.rules()]
        return self.base.save(rules=rules, preset=given["preset"], answers=answers)


def _per_kcal(unit: str) -> float:
    return KJ_PER_KCAL if unit == "kJ" else 1


def _plain(value: Any) -> Any:
    return int(value) if isinstance(value, float) and value.is_integer() else value
