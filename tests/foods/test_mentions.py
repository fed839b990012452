"""Model-written titles and steps."""

import pytest

from mealplanner.foods.whole_recipe.analysis import analyse

RICE = ["200 g rice", "1 tbsp olive oil"]


@pytest.mark.parametrize(
    ("step", "allergen"),
    [
        ("Top with the peanuts.", "peanut"),
        ("Cook the rice. Stir in the fish sauce; serve.", "fish"),
        ("Serve with the chopped cashews.", "tree_nut"),
        ("Serve topped with sesame seeds.", "sesame"),
        ("To serve, scatter over some feta.", "milk"),
        ("Do not let the almonds burn.", "tree_nut"),
        ("When there are no lumps, add the cream.", "milk"),
        ("Butter the dish.", "milk"),
        ("Cover with the pastry.", "gluten"),
        ("Crumble in a stock cube.", "celery"),
        ("Knead on a floured board.", "gluten"),
        ("Toss with the noodles.", "gluten"),
        ("Add the PRAWNS\nand the peas", "crustacean"),
        ("Sprinkle with gluten-free soy sauce.", "soy"),
        ("Finish with crème fraîche.", "milk"),
        ("Add the eggs and gluten-free flour.", "egg"),
        ("Pour into an unbaked pie shell.", "gluten"),
        ("Crumble the digestive biscuits over it.", "gluten"),
        ("Roll out the pizza dough.", "gluten"),
        ("Pour into the crust.", "gluten"),
        ("Top with crushed cookies.", "gluten"),
        ("Spoon over toast.", "gluten"),
        ("Brown the mince.", "meat"),
        ("Spread on the toast.", "gluten"),
        ("Dot with margarine.", "milk"),
        ("Pour in the stock.", "celery"),
        ("Brush with barbecue sauce.", "celery"),
        ("Stir in the raisins.", "sulphite"),
    ],
)
def test_a_food_that_only_a_step_names_is_flagged(step, allergen):
    analysis = analyse(RICE, 2, steps=["Rinse the rice.", step])
    assert allergen in analysis.allergens
    assert {mention.step for mention in analysis.mentions} == {2}


@pytest.mark.parametrize(
    "step",
    [
        "Serve with naan or yogurt.",
        "Delicious with grilled salmon!",
        "This is peanut-free, and nut- and egg-free.",
        "It is made without eggs or milk.",
        "Use oil instead of butter.",
        "You can also add prawns.",
        "Rub until it resembles breadcrumbs.",
        "Roll into walnut-sized balls, each the size of an egg.",
        "It should have the consistency of double cream.",
        "Toast the rice, then fish out the bay leaves.",
        "Cream the oil and sugar, and pour the batter into a muffin tin.",
        "Use a cheese grater and an air fryer.",
        "Fry until nut brown, and shape with an ice cream scoop.",
        "There is no need for eggs.",
        "Safe for anyone with a peanut allergy.",
        "Shape into rolls, lay them on cookie sheets, and cover with plastic wrap.",
        "Fry until a crust forms.",
        "Drizzle it over the cookies.",
        "Lift the rice out of the broth.",
        "Turn it in the hot oil, and stir it into the curry.",
        "Toss with the dressing.",
    ],
)
def test_a_suggestion_a_denial_or_a_figure_of_speech_locks_nobody_out(step):
    assert analyse(RICE, 2, steps=[step]).allergens == set()


@pytest.mark.parametrize(
    ("title", "allergens"),
    [
        ("Peanut rice", {"peanut"}),
        ("Rice with prawns", {"crustacean"}),
        ("Satay rice", {"peanut"}),
        ("Parmesan rice", {"milk"}),
        ("Teriyaki rice", {"soy"}),
        ("Rice with slaw", set()),
        ("Egg fried rice", {"egg"}),
        ("Fish curry", {"fish"}),
        ("Rice cottage pie", set()),
        ("Peanut-free satay rice", set()),
        ("Vegan chicken rice", set()),
        ("Rice milk", set()),
        ("Rice bread", set()),
        ("Rice for salmon", set()),
        ("Rice “tuna”", set()),
    ],
)
def test_a_title(title, allergens):
    assert analyse(RICE, 2, title=title).allergens == allergens


@pytest.mark.parametrize(
    ("line", "step", "flagged"),
    [
        ("200 ml coconut cream", "Add the cream.", False),
        ("100 g rice flour", "Add the flour.", False),
        ("200 g gluten-free penne", "Drain the pasta.", False),
        ("50 g vegan parmesan", "Top with the cheese.", False),
        ("1 vegetable stock cube", "Add the bouillon cube.", False),
        ("100 g almond flour", "Pour into the pie crust.", False),
        ("For the crust:", "Pour into the crust.", False),
        ("200 g soy mince", "Brown the mince.", False),
        ("1 can butter beans", "Melt the butter.", True),
        ("50 g butter", "Add the peanut butter.", True),
    ],
)
def test_a_line_accounts_for_its_own_short_name(line, step, flagged):
    assert bool(analyse([line], 1, steps=[step]).mentions) == flagged


def test_a_person_can_rule_one_out_and_it_is_still_shown():
    analysis = analyse(RICE, 2, steps=["Top with peanuts and feta."], not_in_dish=["peanuts"])
    assert analysis.allergens == {"milk"}
    assert [mention.name for mention in analysis.mentions] == ["peanuts", "feta"]


def test_a_dish_in_the_title_is_accounted_for_by_what_it_is_named_after():
    assert not analyse(["6 vegetarian sausages", "1 onion"], 2, title="Sausage casserole").mentions


def test_a_steps_food_brings_what_some_brands_hold_as_a_line_would():
    in_a_step = analyse(RICE, 2, steps=["Pour into a pie shell."])
    assert in_a_step.findings == analyse([*RICE, "1 pie shell"], 2).findings
    assert in_a_step.allergens > {"gluten"}


def test_a_step_food_that_depends_on_its_brand_is_not_said_to_contain_anything():
    findings = analyse(RICE, 2, steps=["Dot with margarine."]).findings
    assert (findings.contained, findings.products["margarine"]) == (set(), ["milk", "soy"])


def test_a_line_accounts_for_a_step_that_names_it_more_loosely():
    lines = [*RICE, "4 tbsp Italian dressing"]
    assert analyse(lines, 2, steps=["Toss with salad dressing."]).mentions == ()
