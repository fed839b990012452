import re
from collections import Counter
from xml.etree import ElementTree

import pytest
from support.kitchen import make_recipe

from mealplanner.foods.sources.everyday import everyday_foods
from mealplanner.recipes.courses import COURSES
from mealplanner.recipes.models import Recipe
from mealplanner.recipes.pictures import looks, translations
from mealplanner.recipes.pictures.canvas import pieces
from mealplanner.recipes.pictures.drawing import SCENES, draw
from mealplanner.recipes.pictures.evidence import QUALITIES
from mealplanner.recipes.pictures.forms import forms, table
from mealplanner.recipes.pictures.picture import Part, Picture
from mealplanner.recipes.pictures.rules import rules_of
from mealplanner.recipes.starter import load_starter

pytestmark = pytest.mark.django_db


def picture(title, *lines):
    return Picture.from_code(make_recipe(title=title, lines=list(lines)).drawing)


def shown(drawn):
    return {part.look.name for part in drawn.parts}


@pytest.mark.parametrize(
    ("title", "lines", "form"),
    [
        ("Pasta salad", ["200 g penne", "2 tomatoes"], "salad"),
        ("Chicken with salad", ["2 chicken breasts", "1 lettuce"], "plate"),
        ("Beans on toast", ["400 g baked beans", "2 slices bread"], "toast"),
        ("Beef burgers", ["400 g beef mince", "4 burger buns"], "burger"),
        ("Beef burgers", ["400 g beef mince"], "patties"),
        ("Crab cakes", ["300 g crab", "1 egg"], "patties"),
        ("Lemon cake", ["200 g flour", "200 g sugar", "1 lemon"], "cake"),
        ("Pork and gravy", ["4 pork chops", "200 ml gravy"], "plate"),
        ("Scones and jam", ["200 g flour", "100 g jam"], "scones"),
        ("Yoghurt and mint sauce", ["200 g yoghurt", "1 tbsp mint"], "jar"),
        ("Salsa chicken", ["2 chicken breasts", "200 g salsa"], "plate"),
        ("Curry chicken", ["2 chicken breasts", "1 tbsp curry powder"], "stew"),
        ("Pie and peas", ["200 g flour", "300 g beef mince", "200 g peas"], "pie"),
        ("Sticky chicken", ["6 chicken pieces", "2 tbsp honey"], "plate"),
        ("Fish tacos", ["300 g cod", "6 flour tortillas"], "tacos"),
        ("Hernekeitto (Finnish pea soup)", ["300 g split peas", "200 g ham"], "soup"),
        ("Okra (bhindi) curry", ["300 g okra", "2 tomatoes"], "stew"),
        ("Stuffed shells", ["200 g pasta shells", "200 g pumpkin"], "bake"),
        ("Rice-filled peppers", ["4 red peppers", "200 g rice"], "stuffed"),
        ("Burger in a bowl", ["400 g beef mince", "1 lettuce"], "bowl"),
        ("Chicken on a stick", ["2 chicken breasts"], "skewers"),
        ("Stewed lamb", ["800 g lamb shoulder", "2 tomatoes"], "stew"),
        ("Stewed plums", ["500 g plums", "50 g sugar"], "fruit"),
        ("Sesame bagels", ["500 g flour", "1 tbsp sesame seeds"], "rings"),
        ("Blueberry mufins", ["200 g flour", "100 g sugar", "100 g blueberries"], "muffins"),
        ("Potato gnocchi", ["1 kg potatoes", "200 g flour"], "pasta"),
        ("Just like mum's lasagne", ["400 g beef mince", "200 g lasagne sheets"], "lasagne"),
        ("Mint cups (candy)", ["200 g chocolate", "50 g icing sugar"], "bars"),
        ("Slow tomato sauce", ["1 kg tomatoes", "2 tbsp olive oil"], "jar"),
        ("First prize: lentil soup", ["200 g red lentils", "1 onion"], "soup"),
        ("Cod florentine", ["2 cod fillets", "200 g spinach"], "plate"),
        ("Stuffed burgers", ["400 g beef mince", "4 burger buns", "50 g cheddar"], "burger"),
        ("Rye bread", ["500 g rye flour", "300 ml water"], "loaf"),
        ("Sundal", ["400 g chickpeas", "2 tbsp desiccated coconut"], "pan"),
        ("Pulla", ["500 g flour", "250 ml milk"], "loaf"),
        ("Mango lassi", ["1 mango", "200 g yoghurt"], "glass"),
        ("Kartoffelsuppe", ["500 g potatoes", "1 onion"], "soup"),
        ("Beef stroganov", ["400 g beef", "200 g mushrooms"], "stew"),
        ("Salad of beetroot and almonds", ["300 g beetroot", "30 g almonds"], "salad"),
        ("Grandad's best! Cheese scones", ["200 g flour", "80 g cheddar", "100 ml milk"], "scones"),
        ("To die for banana bread", ["200 g flour", "3 bananas"], "loaf"),
        ("Asparagus with hollandaise", ["400 g asparagus", "2 egg yolks"], "pan"),
        ("Roast chicken", ["1 whole chicken"], "bird"),
        ("Poulet rôti", ["4 chicken legs"], "plate"),
        ("Roast chicken thighs", ["6 chicken thighs"], "plate"),
        ("Sunday pork loin", ["1 kg pork loin"], "roast"),
        ("Pork loin steaks", ["600 g pork loin"], "plate"),
        ("Chicken Parmesan", ["4 chicken breasts", "200 g spaghetti"], "plate"),
        ("Crisp sage pork", ["4 pork chops"], "plate"),
        ("Fish & chips", ["4 cod fillets", "1 kg potatoes"], "plate"),
        ("Pizza dough", ["500 g flour", "7 g yeast"], "dough"),
        ("Cabbage rolls", ["1 cabbage", "400 g beef mince"], "parcels"),
        ("Keto chicken sandwich", ["2 chicken breasts", "1 lettuce"], "plate"),
        ("Chicken strips", ["2 chicken breasts", "80 g breadcrumbs"], "nuggets"),
        ("Chicken strips", ["2 chicken breasts", "1 tsp paprika"], "pan"),
        ("Beef rolls", ["600 g beef", "1 tbsp flour", "2 gherkins"], "parcels"),
        ("Churros / fried dough", ["200 g flour", "50 g sugar"], "sticks"),
        ("Toad-in-the-hole", ["8 sausages", "150 g flour", "2 eggs"], "bake"),
        ("Turkey roll-ups", ["8 slices deli turkey", "1 avocado"], "parcels"),
        ("Aunt's special", ["1 packet of the usual"], "covered"),
    ],
)
def test_the_form_follows_the_title_and_the_lines(title, lines, form):
    assert picture(title, *lines).form == form


@pytest.mark.parametrize(
    ("title", "lines", "form"),
    [
        ("Jam delights", ["300 g flour", "100 g sugar", "200 g butter", "1 egg", "50 g jam"], "cookies"),
        ("Sunday delight", ["200 g flour", "200 g sugar", "3 eggs", "100 ml milk"], "cake"),
    ],
)
def test_a_sweet_bake_of_no_known_name_is_told_by_its_dough(title, lines, form):
    recipe = make_recipe(title=title, lines=lines, categories=[])
    assert (recipe.course, Picture.from_code(recipe.drawing).form) == ("dessert", form)


def test_only_foods_of_the_lines_are_shown():
    lines = [
        "400 g tofu",
        "200 g broccoli",
        "300 ml chicken stock",
        "100 ml apple juice",
        "30 g pork back fat",
        "20 g vital wheat gluten",
        "1 tsp dried chilli",
    ]
    assert shown(picture("Mock chicken and prawn stew", *lines)) == {"tofu", "broccoli"}


@pytest.mark.parametrize(
    ("tag", "form"), [("Soups & stews", "soup"), ("Easy salads", "salad"), ("soup garnishes", "pan")]
)
def test_a_whole_tag_tells_what_the_title_leaves_open(tag, form):
    lines = ["400 g chickpeas", "2 carrots", "100 ml water"]
    recipe = make_recipe(title="Monday special", lines=lines, tags=[tag])
    assert Picture.from_code(recipe.drawing).form == form


@pytest.mark.parametrize(
    ("title", "line", "step", "foods"),
    [
        ("Crab cakes", "1 lb backfinn", "Fold in the crab, and fry.", {"crab"}),
        ("Crab cakes", "1 lb backfinn", "Mix, and fry.", set()),
        ("Mock crab cakes", "1 lb zorblax", "Fry the crab.", set()),
        ("Party spread", "1 lb zorblax", "Top with the salmon.", set()),
        ("Welsh rabbit", "1 lb zorblax", "Grill the rabbit.", set()),
        ("Jackfruit pulled pork", "400 g jackfruit", "Fry the pork.", set()),
    ],
)
def test_an_unread_line_is_drawn_only_if_title_and_steps_name_it(title, line, step, foods):
    recipe = make_recipe(title=title, lines=[line, "1 egg", "1 tsp mustard"], steps=[step])
    assert shown(Picture.from_code(recipe.drawing)) == foods


def test_lines_in_another_language_are_drawn_and_stay_unknown():
    lines = ["500 g Kartoffeln", "2 Möhren", "1 l Hühnerbrühe", "1 EL Apfelessig"]
    recipe = make_recipe(title="Gemüseeintopf", lines=lines)
    drawn = Picture.from_code(recipe.drawing)
    assert (drawn.form, shown(drawn)) == ("stew", {"potato", "carrot"})
    assert not recipe.complete
    assert not recipe.allergens_known


def test_the_rules_name_only_what_exists():
    signs, guesses = table("signs"), table("guesses")
    every_look = looks._table()[0].values()
    foods = {"joint", *(look.name for look in every_look), *(look.role for look in every_look)}
    assert {member for members in signs["groups"].values() for member in members.split()} <= foods
    rules = [rule.split("->") for name in (*forms(), *guesses) for rule in rules_of(name)]
    assert {target.strip() for _, target in rules} <= {"next", *forms(), *guesses}
    asked = {name for conditions, _ in rules for name in re.findall(r"[a-z][a-z:-]+", conditions)}
    qualities = {f"is:{name}" for name in (*COURSES, *QUALITIES)}
    assert asked - foods - qualities - signs["groups"].keys() == {f"says:{name}" for name in signs["says"]}
    words = Counter(word for form in forms().values() for word in form.words.split())
    assert [word for word, count in words.items() if count > 1] == []


def test_the_tables_name_only_what_exists():
    by_name, by_food = looks._table()
    foods = {
        name for food in everyday_foods() for name in (food.key, food.base.replace(" ", "-").replace("'", ""))
    }
    assert {name for name in by_food if not name.startswith("@")} - foods == set()
    assert {shape for look in by_name.values() for shape in (look.piece, look.whole)} == {"", *pieces()}
    assert {name for name, _ in translations.rows()} - by_name.keys() == {"-"}
    assert SCENES.keys() == forms().keys()


def test_every_form_can_be_drawn_with_any_foods():
    visible = [look for look in looks._table()[0].values() if look.piece]
    for form in forms():
        for chosen in [[], *(visible[start::23] for start in range(0, 23, 4)), visible[:1]]:
            drawn = Picture(form, "#aa5500", 7, tuple(Part(look, 5) for look in chosen[:8]))
            assert Picture.from_code(drawn.code) == drawn
            assert len(list(ElementTree.fromstring(draw(drawn)).iterfind(".//{*}path"))) > 3


def test_starter_pictures_differ_by_more_than_chance():
    load_starter()
    pictures = [Picture.from_code(code) for code in Recipe.objects.values_list("drawing", flat=True)]
    kinds = Counter((each.form, frozenset(shown(each))) for each in pictures)
    assert sum(count == 1 for count in kinds.values()) >= 0.9 * len(pictures)
    assert "covered" not in {each.form for each in pictures}


def test_a_drawing_is_served_without_a_query_and_is_always_the_same(client, owner, django_assert_num_queries):
    client.force_login(owner)
    address = make_recipe(title="Pea soup", lines=["300 g peas"]).picture_src
    with django_assert_num_queries(0):
        first, second = client.get(address), client.get(address)
    assert first["Content-Type"] == "image/svg+xml"
    assert first.content == second.content
    assert client.get(Recipe().picture_src).status_code == 200
    for wrong in ("nothing_aa5500_1", "soup_red_1", "soup_aa5500_1" + "_peas9" * 9, 'soup_aa5500_1_"><a>1'):
        assert client.get(f"/pictures/{wrong}.svg").status_code == 404


def test_the_drawings_on_the_sign_in_page_are_served(client, owner):
    addresses = re.findall(r'src="(/pictures/[^"]+)"', client.get("/account/sign-in/").text)
    assert [client.get(address).status_code for address in addresses] == [200] * 3


@pytest.mark.parametrize(
    ("title", "lines", "step", "form"),
    [
        ("Monday chicken", ["2 chicken breasts", "100 g cheddar"], "Layer in a casserole dish.", "bake"),
        ("Monday chicken", ["2 chicken breasts", "2 leeks"], "Ladle the soup into bowls.", "soup"),
        ("Sunday delight", ["200 g flour", "200 g sugar", "3 eggs"], "Bake, and cut into squares.", "bars"),
        ("Monday chicken", ["2 chicken breasts"], "Bake on a cookie sheet.", "plate"),
        ("Chicken curry", ["2 chicken breasts", "1 onion"], "Brown it in a casserole dish.", "stew"),
        ("Cherry pie", ["500 g cherries", "100 g sugar"], "Pour into a pie shell.", "pie"),
        ("Cherry pie", ["500 g cherries", "100 g sugar"], "Bake.", "bake"),
        ("Vinegar pie", ["200 g sugar", "3 eggs", "1 tsp vanilla", "1 tbsp vinegar"], "Bake.", "tart"),
        ("Fresh tagliatelle", ["300 g flour", "3 eggs"], "Roll and cut.", "pasta"),
    ],
)
def test_the_steps_tell_what_the_title_and_lines_leave_open(title, lines, step, form):
    recipe = make_recipe(title=title, lines=lines, steps=[step], categories=[])
    assert Picture.from_code(recipe.drawing).form == form
