from typing import Any

from django import forms
from django.core.files.storage import default_storage

from mealplanner.foods.current import current_table
from mealplanner.recipes import editing
from mealplanner.recipes.courses import COURSE_LABELS
from mealplanner.recipes.models import Recipe
from mealplanner.recipes.photos import MAX_PHOTO_BYTES, PhotoError, prepare_photo, store_photo


class LinesField(forms.Field):
    """A list of texts, one to a line."""

    widget = forms.Textarea

    def prepare_value(self, value: Any) -> Any:
        return "\n".join(" ".join(line.split()) for line in value) if isinstance(value, list) else value

    def to_python(self, value: Any) -> list[str]:
        return [" ".join(line.split()) for line in (value or "").splitlines() if line.strip()]

    def has_changed(self, initial: Any, data: Any) -> bool:
        return self.to_python(self.prepare_value(initial)) != self.to_python(data)


def servings_field(**options: Any) -> forms.FloatField:
    return forms.FloatField(min_value=editing.MIN_SERVINGS, max_value=editing.MAX_SERVINGS, **options)


class IngredientsForm(forms.Form):
    """The part of the editor that is read while the person types."""

    lines = LinesField(
        label="Ingredients",
        help_text="One to a line, with its amount. A line that ends in a colon is a heading.",
        widget=forms.Textarea(
            {"rows": 10, "placeholder": "200 g red lentils\n1 onion, chopped\n2 tbsp olive oil"}
        ),
        validators=[editing.check_lines],
    )
    servings = servings_field()
    corrections = forms.JSONField(required=False, widget=forms.HiddenInput)

    def clean_corrections(self) -> dict[str, dict[str, Any]]:
        given = self.cleaned_data["corrections"] or {}
        if not isinstance(given, dict) or not all(isinstance(fix, dict) for fix in given.values()):
            raise forms.ValidationError("The corrections could not be read. Reload the page.")
        lines = self.cleaned_data.get("lines", ())
        return {line: _checked_correction(line, given[line]) for line in lines if line in given}


def _checked_correction(line: str, fix: dict[str, Any]) -> dict[str, Any]:
    food_key, grams = fix.get("food_key"), fix.get("grams")
    if food_key is not None and (not isinstance(food_key, str) or current_table().get(food_key) is None):
        raise forms.ValidationError(f"The food chosen for “{line}” is not in the food table. Choose another.")
    if grams is not None and (type(grams) not in (int, float) or not 0 <= grams <= editing.MAX_GRAMS):
        raise forms.ValidationError(f"The weight of “{line}” must be from 0 to {editing.MAX_GRAMS:,} g.")
    return {"food_key": food_key, "grams": grams}


class RecipeForm(IngredientsForm):
    title = forms.CharField(max_length=300)
    description = forms.CharField(
        max_length=editing.MAX_TEXT_LENGTH, required=False, widget=forms.Textarea({"rows": 2})
    )
    minutes = forms.IntegerField(min_value=1, max_value=editing.MAX_MINUTES, required=False)
    cuisine = forms.CharField(max_length=100, required=False)
    courses = forms.MultipleChoiceField(
        label="Good for",
        choices=list(COURSE_LABELS.items()),
        required=False,
        widget=forms.CheckboxSelectMultiple,
        help_text="Choose none to have it worked out from the title and ingredients.",
    )
    steps = LinesField(
        required=False,
        help_text="One to a line.",
        widget=forms.Textarea({"rows": 6}),
        validators=[editing.check_steps],
    )
    photo = forms.FileField(
        required=False,
        widget=forms.FileInput({"accept": "image/jpeg,image/png,image/webp"}),
        help_text=f"JPEG, PNG or WebP, up to {MAX_PHOTO_BYTES // 1_000_000} MB.",
    )
    remove_photo = forms.BooleanField(label="Remove the photo", required=False)
    shared = forms.BooleanField(
        label="Share with everyone on this site",
        required=False,
        help_text="Otherwise only you can see it. Only you can change it either way.",
    )

    _STORED = ("title", "description", "lines", "steps", "servings", "minutes", "cuisine", "corrections")

    def __init__(self, recipe: Recipe, data: Any = None, files: Any = None) -> None:
        initial = {name: getattr(recipe, name) for name in self._STORED}
        initial |= {"courses": editing.chosen_courses(recipe), "shared": not recipe.is_private}
        super().__init__(data, files, initial=initial)
        self.recipe = recipe
        # An imported recipe may have come without either.
        self.fields["servings"].required = recipe.servings is not None
        self.fields["lines"].required = bool(recipe.lines) or recipe.pk is None
        if recipe.owner_id is None:
            del self.fields["shared"]

    def clean_photo(self) -> bytes | None:
        upload = self.cleaned_data["photo"]
        try:
            return prepare_photo(upload.read(MAX_PHOTO_BYTES + 1)) if upload else None
        except PhotoError as error:
            raise forms.ValidationError(str(error)) from None

    def save(self) -> Recipe:
        given, old_photo = self.cleaned_data, self.recipe.photo.name
        changes = {name: given[name] for name in self._STORED if name in self.changed_data}
        if "shared" in given:
            changes["is_private"] = not given["shared"]
        if given["photo"] or given["remove_photo"]:
            changes["photo"] = store_photo(given["photo"]) if given["photo"] else ""
        editing.edit_recipe(self.recipe, courses=given["courses"], **changes)
        if old_photo and "photo" in changes and not Recipe.objects.filter(photo=old_photo).exists():
            default_storage.delete(old_photo)
        return self.recipe
