from typing import Any

from django import forms
from django.forms.renderers import DjangoTemplates


class PlainNumbers(forms.BoundField):
    """A stored 2.0 is shown as a person would type it."""

    def value(self) -> Any:
        value = super().value()
        is_typed_in = isinstance(self.field.widget, forms.NumberInput | forms.TextInput)
        return int(value) if is_typed_in and isinstance(value, float) and value.is_integer() else value


class Renderer(DjangoTemplates):
    bound_field_class = PlainNumbers
