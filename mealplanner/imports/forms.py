from collections.abc import Sequence
from typing import Any

from django import forms
from django.conf import settings
from django.core.files import File
from django.core.files.base import ContentFile

from mealplanner.foods.reading.lines import MAX_LINE_LENGTH
from mealplanner.imports import bulk
from mealplanner.imports.importing import collection_name, find_collection
from mealplanner.imports.models import PASTED_NAME as PASTED_NAME
from mealplanner.imports.runs import PERSONAL_LIMITS
from mealplanner.measures import MEASURE_BY_KEY
from mealplanner.recipes.courses import COURSE_LABELS
from mealplanner.recipes.formats.nutrients import SALT
from mealplanner.recipes.formats.table_columns import DAILY_VALUES, FIELDS, REQUIRED_FIELDS
from mealplanner.recipes.formats.yields import MAX_SERVINGS
from mealplanner.recipes.models import Collection
from mealplanner.tabular.source import over_limit_text, size_text

PASTED_CHARS = 200_000


class _ManyFilesInput(forms.FileInput):
    allow_multiple_selected = True


class _ManyFilesField(forms.FileField):
    widget = _ManyFilesInput

    def clean(self, data: Any, initial: Any = None) -> list[Any]:
        clean_one = super().clean
        return [clean_one(file, initial) for file in data or []]


class _SourceForm(forms.Form):
    max_bytes: int
    url = forms.URLField(label="Web address", required=False, max_length=2000, assume_scheme="https")
    uploads = _ManyFilesField(label="Files", required=False)

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["uploads"].widget.attrs["data-max-bytes"] = self.max_bytes
        self.fields["uploads"].widget.attrs["data-max-files"] = settings.DATA_UPLOAD_MAX_NUMBER_FILES
        self.fields["uploads"].help_text = f"Up to {size_text(self.max_bytes)} in all. Zip a folder first."
        self.fields["url"].widget.attrs["placeholder"] = "https://"

    def clean_uploads(self) -> Any:
        files = self.cleaned_data["uploads"]
        if (size := sum(file.size for file in files)) > self.max_bytes:
            raise forms.ValidationError(f"The upload is {over_limit_text(size, self.max_bytes)}.")
        return files

    def clean(self) -> None:
        given = [name for name in ("url", "uploads", "text") if self.cleaned_data.get(name)]
        if len(given) != 1 and not self.errors:
            choices = "a web address, files or text" if "text" in self.fields else "files or a web address"
            raise forms.ValidationError(f"Give {choices}" + (", one at a time." if given else "."))

    def given_files(self) -> list["File[Any]"]:
        text = self.cleaned_data.get("text")
        return [ContentFile(text.encode(), name=PASTED_NAME)] if text else self.cleaned_data["uploads"]


class CollectionImportForm(_SourceForm):
    max_bytes = settings.LARGEST_REQUEST
    field_order = ["uploads", "url", "collection"]
    collection = forms.CharField(
        max_length=200,
        help_text="A new name makes a collection. An existing one is added to and updated.",
        widget=forms.TextInput({"list": "collection-names", "autocomplete": "off"}),
    )

    def clean_collection(self) -> str:
        return collection_name(self.cleaned_data["collection"])


class PersonalImportForm(_SourceForm):
    max_bytes = min(PERSONAL_LIMITS.file_bytes, settings.LARGEST_REQUEST)
    text = forms.CharField(
        label="The recipe as text",
        required=False,
        max_length=PASTED_CHARS,
        help_text="The title first, then one ingredient to a line, then the steps. A preview follows.",
        widget=forms.Textarea({"rows": 8}),
    )


class ColumnsForm(forms.Form):
    _LABELS = {
        "id": "Id",
        "url": "Source address",
        "image": "Photo, or its address",
        "salt": "Salt per serving",
        "nutrition": "Nutrition, in one cell",
    }

    def __init__(self, header: Sequence[str], *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        names = list(filter(None, dict.fromkeys(header)))
        for field in FIELDS:
            required = field in REQUIRED_FIELDS
            label = self._LABELS.get(field, field.replace("_", " ").capitalize())
            if field in MEASURE_BY_KEY:
                label = f"{MEASURE_BY_KEY[field].label} per serving"
            elif field in DAILY_VALUES:
                label = f"{MEASURE_BY_KEY[DAILY_VALUES[field][0]].label}, % daily value"
            choices = [("", "Choose a column" if required else "None"), *((name, name) for name in names)]
            self.fields[field] = forms.ChoiceField(label=label, required=required, choices=choices)

    @property
    def nutrients(self) -> tuple[str, ...]:
        return ("nutrition", *MEASURE_BY_KEY, SALT, *DAILY_VALUES)

    def clean(self) -> None:
        chosen = [header for header in self.cleaned_data.values() if header]
        if repeated := next((header for header in chosen if chosen.count(header) > 1), None):
            raise forms.ValidationError(f"The column “{repeated}” is chosen twice.")


class CollectionForm(forms.ModelForm):  # type: ignore[type-arg]
    class Meta:
        model = Collection
        fields = ["name", "note"]
        widgets = {"note": forms.Textarea({"rows": 2})}

    def clean_name(self) -> str:
        name = collection_name(self.cleaned_data["name"])
        if (other := find_collection(name)) and other != self.instance:
            raise forms.ValidationError(f"There is already a collection called “{other.name}”.")
        return name


class BulkForm(forms.Form):
    action = forms.ChoiceField(choices=[(name, name) for name in bulk.ACTIONS])
    course = forms.ChoiceField(choices=list(COURSE_LABELS.items()), required=False)
    tag = forms.CharField(max_length=100, required=False)
    servings = forms.FloatField(min_value=0.25, max_value=MAX_SERVINGS, required=False)
    all_matching = forms.BooleanField(required=False)

    def clean(self) -> None:
        action = self.cleaned_data.get("action", "")
        field = {"course": "course", "reviewed": "servings"}.get(action, "tag")
        self.value = str(self.cleaned_data.get(field) or "")
        if not self.value and field != "servings" and not self.errors:
            raise forms.ValidationError(f"Give a {field}.")


class AnswerForm(forms.Form):
    name = forms.CharField(max_length=200)
    food = forms.CharField(max_length=200, error_messages={"required": "Choose a food."})
    piece_grams = forms.FloatField(label="Grams each", min_value=0.01, max_value=20_000, required=False)
    line = forms.CharField(max_length=MAX_LINE_LENGTH, required=False)
