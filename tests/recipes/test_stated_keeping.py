"""What a person or a model says about how a recipe keeps."""

import pytest
from django.urls import reverse
from support.kitchen import make_recipe

from mealplanner.recipes.editing import edit_recipe, own_copy
from mealplanner.recipes.models import Recipe

LINES, STEPS = ["400 g kidney beans"], ["Simmer."]
LABELS = {"keeps_days": 4, "freezes": True, "model_labelled": ["keeps_days", "freezes"]}


@pytest.fixture
def stew(owner):
    return make_recipe("Bean stew", LINES, steps=STEPS, owner=owner)


def opened(client, recipe):
    """Saves the editor's form as it was opened now, with some fields changed."""
    url = reverse("recipes:edit", args=[recipe.pk])
    fields = {field.name: field.value() for field in client.get(url).context["form"]}
    fields = {name: "" if value is None else value for name, value in fields.items()}
    return lambda **changes: client.post(url, fields | changes, follow=True).text


def keeping(recipe):
    stored = Recipe.objects.get(pk=recipe.pk)
    return stored.keeps_days, stored.freezes, *stored.keeping_sources.values()


def test_the_page_says_who_says_so(stew, owner, stranger, client_for):
    assert "Cautious estimate" in client_for(owner).get(stew.get_absolute_url()).text
    page = opened(client_for(owner), stew)(keeps_days=0, freezes="False", shared="on")
    assert all(words in page for words in ("Eat it at once", "Does not freeze", "Your word"))
    assert "Its owner’s word" in client_for(stranger).get(stew.get_absolute_url()).text
    labelled = make_recipe("Soup", LINES, **LABELS)
    assert "Model-labelled" in client_for(owner).get(labelled.get_absolute_url()).text


def test_a_stale_editor_keeps_it_and_an_empty_field_goes_back_to_the_estimate(stew, owner, client_for):
    first, second, third = (opened(client_for(owner), stew) for _ in range(3))
    first(keeps_days=0, freezes="False")
    assert "days it keeps and freezes" in second(minutes=20)
    assert "Not saved yet" in third(keeps_days=5)
    assert keeping(stew) == (0, False, "owner", "owner")
    opened(client_for(owner), stew)(keeps_days="", freezes="")
    assert keeping(stew) == (3, True, "estimate", "estimate")


def test_a_copy_keeps_its_labels_until_it_is_another_dish(owner, client_for):
    copy = own_copy(make_recipe("Bean stew", LINES, steps=STEPS, **LABELS), owner.pk)
    opened(client_for(owner), copy)(lines="400 g kidney beans\n1 onion")
    assert keeping(copy) == (4, True, "model", "model")
    assert "replaces the model’s label" in opened(client_for(owner), copy)(lines="300 g prawns")
    assert keeping(copy) == (1, False, "estimate", "estimate")


def test_changing_one_label_leaves_the_other_the_models(db):
    recipe = edit_recipe(make_recipe("Bean stew", LINES, **LABELS), keeps_days=2)
    assert keeping(recipe) == (2, True, "owner", "model")


def test_the_owners_word_stands_with_a_warning_when_prawns_are_added(stew, owner, client_for):
    edit_recipe(stew, keeps_days=4)
    assert "you say 4 days; the estimate is now 1 day" in opened(client_for(owner), stew)(
        lines="300 g prawns"
    )
    assert keeping(stew) == (4, False, "owner", "estimate")


def test_the_api_states_it_and_takes_it_back(stew, owner, api_for):
    api, url = api_for(owner), f"/api/v1/recipes/{stew.pk}/"
    shown = api.patch(url, {"keeps_days": 5, "freezes": False}, format="json").json()
    assert (shown["keeps_days"], shown["freezes"]) == (5, False)
    api.patch(url, {"keeps_days": None}, format="json")
    assert keeping(stew) == (3, False, "estimate", "owner")
    for wrong in ({"keeps_days": -1}, {"keeps_days": 1.5}, {"keeps_days": 366}, {"freezes": "perhaps"}):
        assert api.patch(url, wrong, format="json").json().keys() == wrong.keys()


def test_an_estimate_that_is_sent_back_stays_an_estimate(stew, owner, api_for):
    api, url = api_for(owner), f"/api/v1/recipes/{stew.pk}/"
    api.put(url, api.get(url).json() | {"ingredients": ["300 g prawns"]}, format="json")
    assert keeping(stew) == (1, False, "estimate", "estimate")


def test_the_print_view_has_a_linked_sauce_at_the_amount_it_takes(stew, owner, client_for):
    make_recipe("Salsa", ["4 tomatoes"], steps=["Chop finely."], servings=4, owner=owner)
    make_recipe("Crumbs", ["2 slices bread"], owner=owner)
    edit_recipe(stew, lines=[*LINES, "1 serving [recipe:Salsa]"], steps=["Top with [recipe:Crumbs]."])
    page = client_for(owner).get(reverse("recipes:print", args=[stew.pk]), {"servings": 3}).text
    assert all(
        words in page for words in ("3 tomatoes", "Chop finely.", "2 slices bread", "does not say how much")
    )
