"""A pasted recipe, laid out for its person to check and put right before it is imported."""

import json
from dataclasses import replace
from itertools import islice
from typing import Any

from django import forms
from django.core.files.base import ContentFile

from mealplanner.accounts.models import User
from mealplanner.foods.current import current_table
from mealplanner.foods.reading.lines import MAX_LINE_LENGTH
from mealplanner.imports import binding
from mealplanner.imports.forms import PASTED_CHARS, PASTED_NAME
from mealplanner.imports.importing import scope_of
from mealplanner.imports.models import ImportRun
from mealplanner.imports.runs import PERSONAL_LIMITS
from mealplanner.imports.updating import given_version
from mealplanner.recipes.draft import RecipeDraft
from mealplanner.recipes.formats import Found, limits, read_source
from mealplanner.recipes.formats.export import node_of
from mealplanner.recipes.formats.references import Names
from mealplanner.recipes.forms import LinesField, servings_field
from mealplanner.recipes.models import Recipe
from mealplanner.tabular import Source

_SHOWN = ("title", "servings", "lines", "steps", "description")


def _read(text: str) -> Found | None:
    """None for several recipes, which get the usual preview. Text without a list is kept as steps."""
    source = Source.of_bytes(PASTED_NAME, text.encode(errors="replace"))
    first, *more = islice(read_source(source, limits=PERSONAL_LIMITS), 2)
    if isinstance(first, Found):
        return None if more or first.copies else first
    if more or not first.reason.startswith("no ingredients were found"):
        return None
    title, *rest = [row.strip() for row in text.splitlines() if row.strip()] or [""]
    title, rest = (title, rest) if len(title) <= limits.MAX_TITLE_CHARS else ("", [title, *rest])
    return Found(PASTED_NAME, "", RecipeDraft(title, [], rest))


class PastedForm(forms.Form):
    text = forms.CharField(max_length=PASTED_CHARS, widget=forms.HiddenInput)
    title = forms.CharField(max_length=limits.MAX_TITLE_CHARS)
    servings = servings_field(required=False, help_text="Without a number, the whole recipe is one serving.")
    lines = LinesField(label="Ingredients", help_text="One to a line.", widget=forms.Textarea({"rows": 10}))
    steps = LinesField(required=False, help_text="One to a line.", widget=forms.Textarea({"rows": 7}))
    description = forms.CharField(
        required=False,
        max_length=limits.MAX_TEXT_CHARS,
        help_text="Move anything that is in the dish to the ingredients.",
        widget=forms.Textarea({"rows": 3}),
    )

    def __init__(self, found: Found, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.found = found

    @classmethod
    def for_text(cls, text: str) -> "PastedForm | None":
        if found := _read(text):
            return cls(found, initial={name: getattr(found.draft, name) for name in _SHOWN} | {"text": text})
        return None

    @classmethod
    def sent(cls, data: Any) -> "PastedForm | None":
        text = data.get("text", "").replace("\0", "")
        found = _read(text) if len(text) <= PASTED_CHARS else None
        return cls(found, data) if found else None

    def clean_lines(self) -> list[str]:
        return _within(self.cleaned_data["lines"], limits.MAX_LINES, MAX_LINE_LENGTH)

    def clean_steps(self) -> list[str]:
        return _within(self.cleaned_data["steps"], limits.MAX_STEPS, limits.MAX_TEXT_CHARS)

    def corrected(self) -> Found:
        """With whatever the person has typed that is valid."""
        if not self.is_bound:
            return self.found
        self.is_valid()
        read = self.found.draft
        typed = {name: value for name, value in self.cleaned_data.items() if name in _SHOWN}
        draft = replace(replace(read, lines=[]), **typed)
        draft.description = draft.description.replace("\r\n", "\n")
        if (draft.lines, draft.servings) != (read.lines, read.servings):
            draft.published_nutrition = {}  # it was for other amounts
        if draft.servings != read.servings:
            draft.yield_text = ""
        draft.review_notes = []  # the person has just reviewed it
        return replace(self.found, draft=draft)

    def previewed(self, user: User) -> Recipe:
        """As the import will read it. Nothing is stored."""
        found, table = self.corrected(), current_table()
        recipe = given_version(found).fill(Recipe(pk=-1, owner=user, is_private=True), table)
        if keys := recipe.link_keys:
            found = replace(found, references={key: found.references.get(key, Names()) for key in keys})
            entries = [binding.entry_of(found, -1), *binding.stored_entries(scope_of(ImportRun(owner=user)))]
            binding.rehearse(
                {-1: recipe}, binding.directory_of(entries, user.pk), Recipe.objects.in_bulk, table
            )
        return recipe

    def file(self) -> "ContentFile[bytes]":
        found = self.corrected()
        node = node_of(
            found.draft, found.corrections, found.not_in_dish, found.names.address, found.references
        )
        return ContentFile(json.dumps(node).encode(), name=PASTED_NAME)


def _within(lines: list[str], most: int, longest: int) -> list[str]:
    if len(lines) > most:
        raise forms.ValidationError(f"There can be at most {most} lines.")
    if any(len(line) > longest for line in lines):
        raise forms.ValidationError(f"A line can have at most {longest:,} characters.")
    return lines
