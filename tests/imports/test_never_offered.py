import io

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError, call_command
from django.urls import reverse
from support.kitchen import energy, set_diet
from support.recipe_files import as_bytes, node

from mealplanner.imports.held_back import Audience
from mealplanner.imports.models import ImportRun
from mealplanner.imports.review import open_questions
from mealplanner.recipes.editing import edit_recipe
from mealplanner.recipes.models import Recipe

DISHES = [
    node(name=name, recipeIngredient=["100 g rice", *lines], recipeInstructions=steps)
    for name, lines, steps in (
        ("Plain", [], []),
        ("Satay", ["50 g peanuts"], []),
        ("Topped", [], ["Top with the peanuts."]),
        ("Strange", ["5 g zorblax"], []),
        ("Vague", ["chicken breast"], []),
    )
]


def counts(result):
    return [
        result["never_offered"][name]
        for name in ("count", "excluded", "allergens_unknown", "amounts_unknown")
    ]


@pytest.mark.parametrize(
    ("rules", "exclude", "expected"),
    [
        ([energy(max=2000)], ["peanut"], [4, 2, 1, 1]),
        ([energy(min=1500)], ["peanut"], [3, 2, 1, 0]),
        ([energy(max=2000)], [], [2, 0, 0, 2]),
        ([], [], [0, 0, 0, 0]),
    ],
)
def test_the_command_counts_for_a_persons_diet(run_on, owner, rules, exclude, expected):
    set_diet(owner, *rules, exclude=exclude)
    for options in (["--dry-run"], [], []):
        assert counts(run_on("import_recipes", DISHES, "--for", owner.username, *options)) == expected


def test_without_a_person_it_counts_what_is_unknown_and_names_the_lines(run_on, tmp_path):
    assert counts(run_on("import_recipes", DISHES)) == [2, 0, 1, 1]
    call_command(
        "import_recipes", str(tmp_path / "kitchen"), stdout=(said := io.StringIO()), stderr=io.StringIO()
    )
    assert "Strange: Allergens unknown (5 g zorblax)" in said.getvalue()
    with pytest.raises(CommandError, match="Nobody has the user name"):
        run_on("import_recipes", DISHES, "--for", "nobody")


def test_a_dieter_is_led_to_the_lines_and_sees_the_list_shrink(client_for, owner):
    set_diet(owner, energy(max=2000), exclude=["peanut"])
    client, file = client_for(owner), SimpleUploadedFile("mine.json", as_bytes(DISHES))
    preview = client.post(reverse("imports:personal"), {"uploads": file}, follow=True)
    run = ImportRun.objects.get()
    report = client.post(reverse("imports:confirm", args=[run.pk]), follow=True)
    for page in (preview, report):
        assert "4 recipes will never be offered to you" in page.text
        assert "named in step 1" in page.text
    strange, listing = Recipe.objects.get(title="Strange"), reverse("imports:never_offered", args=[run.pk])
    assert f"{strange.get_absolute_url()}#allergens" in client.get(listing).text
    assert "5 g zorblax" in client.get(reverse("imports:report", args=[run.pk])).getvalue().decode()
    edit_recipe(strange, corrections={"5 g zorblax": {"ignored": True}})
    assert [recipe.title for recipe, _ in client.get(listing).context["rows"]] == ["Vague", "Satay", "Topped"]


def test_a_step_food_of_which_only_some_brands_are_at_fault_is_named(client_for, owner, load):
    set_diet(owner, exclude=["soy"])
    load([node(name="Dotted", recipeIngredient=["100 g rice"], recipeInstructions=["Dot with margarine."])])
    recipe = Recipe.objects.get(title="Dotted")
    assert [each.lines for each in Audience.of(owner).obstacles(recipe)] == [["margarine, named in step 1"]]
    page = client_for(owner).get(recipe.get_absolute_url()).text
    assert "which no line lists.</strong> Some brands contain milk and soy." in page


def test_an_admin_sees_what_others_are_not_offered(client_for, admin, load):
    load(DISHES)
    run = ImportRun.objects.get()
    assert "1 recipe has unknown allergens" in client_for(admin).get(run.get_absolute_url()).text
    page = client_for(admin).get(reverse("imports:never_offered", args=[run.pk]), {"for": "anyone"})
    assert [recipe.title for recipe, _ in page.context["rows"]] == ["Strange", "Vague"]


def test_the_review_queue_has_what_is_open_and_not_what_was_settled(client_for, admin, load):
    load([*DISHES, node(name="Sauced", recipeIngredient=["1 [recipe:Strange]", "1 ladle [recipe:Vague]"])])
    assert sorted(question.problem for question in open_questions()) == ["food", "share"]
    assert "Share of the linked recipe unknown" in client_for(admin).get(reverse("imports:review")).text
    edit_recipe(Recipe.objects.get(title="Strange"), corrections={"5 g zorblax": {"ignored": True}})
    assert "food" not in [question.problem for question in open_questions()]


def test_a_line_is_listed_when_its_food_is_found_and_its_allergens_are_not(load):
    load(node(recipeIngredient=["100 g rice"]))
    edit_recipe(Recipe.objects.get(), lines=["100 g rice with zorblax"])
    assert Recipe.objects.get().readings[0]["food"]
    assert [question.problem for question in open_questions()] == ["allergens"]
