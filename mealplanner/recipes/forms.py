from collections.abc import Mapping
from typing import Any

from django import forms
from django.core import signing

from mealplanner.recipes import editing
from mealplanner.recipes.courses import COURSE_LABELS
from mealplanner.recipes.keeping import MAX_KEEPS_DAYS
from mealplanner.recipes.merging import Merged, difference, merge
from mealplanner.recipes.models import STATED_AS, Recipe
from mealplanner.recipes.own_photos import delete_unused
from mealplanner.recipes.photos import MAX_PHOTO_BYTES, PhotoError, prepare_photo, store_photo
from mealplanner.recipes.store import writing

_NEW_PHOTO = "a new photo"


def _one_line(text: str) -> str:
    return " ".join(text.split())


class LinesField(forms.Field):
    """A list of texts, one to a line."""

    widget = forms.Textarea

    def prepare_value(self, value: Any) -> Any:
        return "\n".join(map(_one_line, value)) if isinstance(value, list) else value

    def to_python(self, value: Any) -> list[str]:
        return [_one_line(line) for line in (value or "").splitlines() if line.strip()]

    def has_changed(self, initial: Any, data: Any) -> bool:
        return self.to_python(self.prepare_value(initial)) != self.to_python(data)


class DescriptionField(forms.CharField):
    def to_python(self, value: Any) -> str:
        """A browser sends each line break as two characters, which must not count twice."""
        return _plain_breaks(super().to_python(value) or "")


class HiddenObjectField(forms.JSONField):
    """What the editor's script keeps as JSON."""

    widget = forms.HiddenInput
    default_error_messages = {"invalid": "The corrections could not be read. Reload the page."}

    def clean(self, value: Any) -> dict[str, Any]:
        given = super().clean(value) or {}
        if not isinstance(given, dict):
            raise forms.ValidationError(self.error_messages["invalid"])
        return given


def servings_field(**options: Any) -> forms.FloatField:
    return forms.FloatField(min_value=editing.MIN_SERVINGS, max_value=editing.MAX_SERVINGS, **options)


def editable_state(recipe: Recipe) -> dict[str, Any]:
    """All that a person can change, as the editor would send it back untouched."""
    return {
        "title": recipe.title.replace("\r", "").replace("\n", "").strip(),
        "description": _plain_breaks(recipe.description).strip(),
        "lines": [_one_line(line) for line in recipe.lines if line.strip()],
        "steps": [_one_line(step) for step in recipe.steps if step.strip()],
        "servings": recipe.servings,
        "minutes": recipe.minutes,
        "cuisine": recipe.cuisine.strip(),
        "keeps_days": recipe.stated_keeps_days,
        "freezes": recipe.stated_freezes,
        "courses": sorted(set(editing.chosen_courses(recipe))),
        "shared": not recipe.is_private,
        "photo": recipe.photo.name or "",
        "corrections": {_one_line(line): fix for line, fix in recipe.corrections.items()},
        "links": recipe.links,
        "not_in_dish": recipe.not_in_dish or {},
    }


def _plain_breaks(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


class ChangedElsewhere(Exception):
    """Nothing was saved, since the same thing was changed in two places."""

    def __init__(self, merged: Merged) -> None:
        self.merged = merged


class ReadingForm(forms.Form):
    """The lines and how they are read: all that the recipe's own page can change."""

    lines = LinesField(
        label="Ingredients",
        help_text="One to a line, with its amount. A line that ends in a colon is a heading.",
        widget=forms.Textarea(
            {"rows": 10, "placeholder": "200 g red lentils\n1 onion, chopped\n2 tbsp olive oil"}
        ),
        validators=[editing.check_lines],
    )
    corrections = HiddenObjectField(label="Corrections", required=False)
    links = HiddenObjectField(label="Linked recipes", required=False)
    not_in_dish = HiddenObjectField(label="Foods that are not in the dish", required=False)
    # The recipe as it was when the page was opened, which tells this person's changes from anyone else's.
    opened = forms.CharField(required=False, widget=forms.HiddenInput)

    def __init__(
        self,
        data: Any = None,
        files: Any = None,
        *,
        recipe: Recipe | None = None,
        user_id: int | None = None,
        **options: Any,
    ) -> None:
        recipe = recipe or Recipe()
        self.recipe, self.user_id = recipe, user_id or recipe.owner_id or 0
        self._salt, state = f"recipe {recipe.pk}", editable_state(recipe)
        self._as_opened: dict[str, Any] = state
        if data and data.get("opened"):
            try:
                self._as_opened = signing.loads(data["opened"], salt=self._salt)
            except signing.BadSignature:  # the site's key has changed, so every difference is a clash
                self._as_opened = {}
        initial = state | {"opened": signing.dumps(state, salt=self._salt, compress=True), "photo": None}
        super().__init__(data, files, initial=initial | (options.pop("initial", None) or {}), **options)
        self.kept: list[str] = []  # the labels of the fields that were changed elsewhere
        # An imported recipe may have come without any.
        self.fields["lines"].required = bool(recipe.lines) or recipe.pk is None
        for name in self.fields.keys() & {"servings", "minutes"}:
            self._allow_what_is_stored(name, state[name])

    def _allow_what_is_stored(self, name: str, stored: float | None) -> None:
        """A file may give a tenth of a serving, and that must not stand in the way of another change."""
        field = self.fields[name]
        if stored is not None and stored < field.widget.attrs["min"]:
            field.widget.attrs["min"] = stored
            if self.is_bound and not field.has_changed(stored, self.data.get(name)):
                field.validators = []

    def clean_corrections(self) -> dict[str, dict[str, Any]]:
        given = self._object("corrections", dict)
        return {
            line: given[line]
            if self._is_unchanged("corrections", line, given[line])
            else editing.checked_correction(line, given[line], self.user_id)
            for line in self.cleaned_data.get("lines", ())
            if line in given
        }

    def clean_links(self) -> dict[str, int]:
        given = self._object("links", int)
        for key, recipe_id in given.items():
            if not self._is_unchanged("links", key, recipe_id):
                editing.check_link(key, recipe_id, self.user_id)
        return given

    def clean_not_in_dish(self) -> dict[str, list[str]]:
        given = self._object("not_in_dish", list)
        if not all(
            isinstance(digest, str) and digest.isalnum() for each in given.values() for digest in each
        ):
            raise forms.ValidationError(self.fields["not_in_dish"].error_messages["invalid"])
        return given

    def _object(self, name: str, kind: type) -> dict[str, Any]:
        given: dict[str, Any] = (
            self.cleaned_data[name] if name in self.data else self._as_opened.get(name, {})
        )
        most = 2 * editing.MAX_LINES + len(self._as_opened.get(name, ()))
        if len(given) > most or not all(isinstance(each, kind) for each in given.values()):
            raise forms.ValidationError(self.fields[name].error_messages["invalid"])
        return given

    def _is_unchanged(self, name: str, key: str, value: Any) -> bool:
        """What someone else chose may stay, such as another admin's own food."""
        return bool(self._as_opened.get(name, {}).get(key) == value)

    def entered(self) -> dict[str, Any]:
        """The valid fields, in the shape of `editable_state`."""
        return {name: value for name, value in self.cleaned_data.items() if name != "opened"}

    def save(self) -> Recipe:
        """Raises `ChangedElsewhere` rather than lose a change from either side."""
        with writing():
            editing.catch_up(self.recipe)
            stored, entered = editable_state(self.recipe), self.entered()
            merged = merge(self._as_opened, entered, stored)
            if "lines" in merged.kept and "lines" not in merged.clashes and self._misfits(merged.values):
                merged.clashes.append("lines")
            if len(merged.values.get("steps", ())) > editing.MAX_STEPS and "steps" not in merged.clashes:
                merged.clashes.append("steps")
            if merged.clashes:
                raise ChangedElsewhere(merged)
            changes = {name: value for name, value in merged.values.items() if value != stored[name]}
            editing.edit_recipe(self.recipe, typed_by=self.user_id, **self._as_stored(changes))
        self.kept = [str(self[name].label) for name in merged.kept]
        return self.recipe

    def lapsed_rulings(self) -> list[str]:
        """Once saved: the foods that this person had as not in the dish, and that count all the same."""
        counted = {mention["name"] for mention in self.recipe.mentions} - set(self.recipe.not_in_dish)
        return [name for name in self.cleaned_data["not_in_dish"] if name in counted]

    def _misfits(self, merged: Mapping[str, Any]) -> bool:
        """Whether the joined lines are too many, or lack one that was just corrected."""
        fixes = self.cleaned_data["corrections"]
        corrected = {line for line, fix in fixes.items() if not self._is_unchanged("corrections", line, fix)}
        return len(merged["lines"]) > editing.MAX_LINES or not corrected <= set(merged["lines"])

    def _as_stored(self, changes: dict[str, Any]) -> dict[str, Any]:
        """Untouched lines and steps keep their own spaces and line breaks."""
        as_written = {_one_line(text): text for text in (*self.recipe.steps, *self.recipe.lines)}
        for name in changes.keys() & {"lines", "steps"}:
            changes[name] = [as_written.get(text, text) for text in changes[name]]
        if "corrections" in changes:
            changes["corrections"] = {as_written.get(k, k): fix for k, fix in changes["corrections"].items()}
        return changes


class IngredientsForm(ReadingForm):
    """The part of the editor that is read while the person types."""

    title = forms.CharField(max_length=300, required=False)
    servings = servings_field()
    steps = LinesField(
        required=False,
        help_text="One to a line.",
        widget=forms.Textarea({"rows": 6}),
        validators=[editing.check_steps],
    )
    description = DescriptionField(
        max_length=editing.MAX_TEXT_LENGTH, required=False, widget=forms.Textarea({"rows": 2})
    )


class RecipeForm(IngredientsForm):
    title = forms.CharField(max_length=300)
    minutes = forms.IntegerField(min_value=1, max_value=editing.MAX_MINUTES, required=False)
    cuisine = forms.CharField(max_length=100, required=False)
    keeps_days = forms.IntegerField(
        label="Days it keeps",
        min_value=0,
        max_value=MAX_KEEPS_DAYS,
        required=False,
        widget=forms.NumberInput({"placeholder": "Estimate"}),
        help_text="After the day of cooking. 0 is to eat it at once.",
    )
    freezes = forms.NullBooleanField(
        label="Freezes",
        required=False,
        widget=forms.Select(choices=[(None, "Estimate"), (True, "Yes"), (False, "No")]),
    )
    courses = forms.MultipleChoiceField(
        label="Good for",
        choices=list(COURSE_LABELS.items()),
        required=False,
        widget=forms.CheckboxSelectMultiple,
        help_text="Choose none to have it worked out from the title and ingredients.",
    )
    photo = forms.FileField(
        required=False,
        widget=forms.FileInput({"accept": "image/jpeg,image/png,image/webp"}),
        help_text=f"JPEG, PNG or WebP, up to {MAX_PHOTO_BYTES // 2**20} MB.",
    )
    remove_photo = forms.BooleanField(label="Remove the photo", required=False)
    shared = forms.BooleanField(
        label="Share with everyone on this site",
        required=False,
        help_text="Otherwise only you can see it. Only you can change it either way. "
        "Sharing also shows the name and figures of any food of your own in it.",
    )

    def __init__(
        self, recipe: Recipe, data: Any = None, files: Any = None, *, user_id: int | None = None
    ) -> None:
        super().__init__(data, files, recipe=recipe, user_id=user_id)
        self.clashes: list[tuple[str, str]] = []  # a field's label, and what was saved in it elsewhere
        self.fields["servings"].required = recipe.servings is not None
        if recipe.owner_id is None:
            del self.fields["shared"]

    def clean_courses(self) -> list[str]:
        return sorted(set(self.cleaned_data["courses"]))

    def clean_photo(self) -> bytes | None:
        upload = self.cleaned_data["photo"]
        try:
            return prepare_photo(upload.read(MAX_PHOTO_BYTES + 1)) if upload else None
        except PhotoError as error:
            raise forms.ValidationError(str(error)) from None

    def entered(self) -> dict[str, Any]:
        # A page that was opened before these fields existed says nothing of them.
        entered = {
            name: value
            for name, value in super().entered().items()
            if name in self.data or name not in STATED_AS
        }
        kept = (
            "" if entered.pop("remove_photo") else self._as_opened.get("photo", self.recipe.photo.name or "")
        )
        return entered | {"photo": _NEW_PHOTO if entered["photo"] else kept}

    def save(self) -> Recipe:
        old_photo = self.recipe.photo.name
        super().save()
        if old_photo and old_photo != self.recipe.photo.name:
            delete_unused([old_photo])
        return self.recipe

    def reopened(self, merged: Merged) -> "RecipeForm":
        """The editor on the recipe as it is now, holding both sides' changes, for the person to look over."""
        form, stored = RecipeForm(self.recipe, user_id=self.user_id), editable_state(self.recipe)
        form.clashes = [
            (str(self[name].label), difference(self._as_opened.get(name), stored[name]))
            for name in merged.clashes
        ]
        form.kept = [str(self[name].label) for name in merged.kept if name not in merged.clashes]
        removing = self.cleaned_data["remove_photo"]
        form.initial = {**form.initial, **merged.values, "photo": None, "remove_photo": removing}
        return form

    def _as_stored(self, changes: dict[str, Any]) -> dict[str, Any]:
        if "shared" in changes:
            changes["is_private"] = not changes.pop("shared")
        if changes.get("photo") == _NEW_PHOTO:
            changes["photo"] = store_photo(self.cleaned_data["photo"])
        if "courses" in changes:  # the first is the course, and the editor lists them in that order
            changes["courses"] = [course for course in COURSE_LABELS if course in changes["courses"]]
        return super()._as_stored(changes)
