import pytest
from django import forms
from pytest_django.asserts import assertContains
from support.kitchen import make_recipe


class Amounts(forms.Form):
    number = forms.FloatField()
    text = forms.FloatField(widget=forms.TextInput)


@pytest.mark.parametrize("name", ["number", "text"])
@pytest.mark.parametrize(("stored", "shown"), [(2.0, "2"), (0.0, "0"), (2.5, "2.5"), (1234567.0, "1234567")])
def test_any_form_shows_a_whole_number_without_a_point(name, stored, shown):
    assert f'value="{shown}"' in str(Amounts(initial={name: stored})[name])


def test_what_was_typed_comes_back_as_typed():
    assert 'value="2.0"' in str(Amounts({"number": "2.0"})["number"])


def test_the_editor_shows_whole_servings(owner, client_for):
    recipe = make_recipe(servings=2, owner=owner)
    assertContains(client_for(owner).get(f"/recipes/{recipe.pk}/edit/"), 'name="servings" value="2"')
