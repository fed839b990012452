"""The trust rule, on model-labelled lines. Each group is a kind of fault."""

import pytest

from mealplanner.foods.reading.dishes import is_a_shaped_product, names_a_dish
from mealplanner.foods.reading.flavours import is_only_a_flavour
from mealplanner.foods.reading.lines import Correction, read_line, split_line
from mealplanner.foods.reading.parsing import parse_line
from mealplanner.foods.table import FoodTable, builtin_table
from mealplanner.foods.whole_recipe.analysis import analyse

NEVER_CLEAR = {
    "a prepared dish": [
        ("2 sticky toffee puddings", "gluten"),
        ("2 chocolate puddings", "gluten"),
        ("350 g chicken tikka masala", "milk"),
        ("400 g lamb rogan josh", "milk"),
        ("300 g beef rendang", "tree_nut"),
        ("300 g lemon chicken", "gluten"),
        ("200 g Korean beef", "soy"),
        ("200 g sticky pork", "soy"),
        ("200 g Greek potatoes", "celery"),
        ("200 g Vichy carrots", "milk"),
        ("250 g mushroom rice", "milk"),
        ("200 g Buffalo cauliflower", "milk"),
        ("1 chicken wrap", "egg"),
        ("1 jam slice", "gluten"),
        ("4 triangles with spinach", "gluten"),
        ("1 carob bar", "milk"),
        ("2 lb ribs, with celery", "meat"),
        ("100 g yogurt raisins", "soy"),
    ],
    "a dish read as its seasoning": [
        ("350 g Thai green curry", "fish crustacean"),
        ("400 g vegetable curry", "milk"),
        ("2 cups tikka masala", "milk"),
        ("500 g chilli", "meat"),
    ],
    "a filled product": [
        ("300 g four cheese pasta", "egg"),
        ("300 g ham pasta", "egg"),
        ("2 chocolates", "tree_nut"),
        ("1 Kinder egg", "milk"),
    ],
    "a unit that this food does not come in": [
        ("2 chicken cubes", "celery gluten"),
        ("1 cube beef", "celery gluten"),
        ("1 sachet beef", "celery gluten"),
        ("2 fish cubes", "celery gluten"),
        ("1 pot chicken", "celery"),
        ("1 lamb pot", "celery"),
        ("1 tsp chicken", "celery"),
        ("1 litre beef", "celery"),
        ("1 sachet tomato", "gluten"),
        ("1 ham cube", "celery"),
        ("1 packet strawberry jelly", "meat"),
        ("2 cheese and onion slices", "gluten"),
    ],
    "may be the dried form": [("60 g diced apricots", "sulphite"), ("4 figs, chopped", "sulphite")],
    "the table": [("1 tbsp Shaoxing wine", "sulphite"), ("100 g sage and onion stuffing", "sulphite")],
    "a link to another recipe": [
        ("1 cup [recipe:Tomato Sauce]", "fish milk"),
        ("1 cup tomato sauce [recipe:Sauce]", "fish"),
        ("150 g @./Tomato sauce", "fish"),
        ("1 cup tomato sauce #r/12", "fish"),
        ("1 cup tomato sauce (see recipe)", "fish"),
        ("1 quantity pizza dough", "milk"),
        ("1 cup salsa (see below)", "fish"),
        ("1 cup [tomato sauce](https://example.org/sauce)", "fish"),
    ],
    "a claim that does not hold, or a choice without its noun": [
        ("200 g pasta, gluten-free or not", "gluten"),
        ("1 scoop dairy-free whey", "milk"),
        ("1 cup almond flour (can use all-purpose)", "gluten"),
        ("1 cup oats, made with semi-skimmed", "milk"),
        ("200 g tofu, teriyakied", "gluten"),
    ],
    "shellfish that is packed beside other shellfish": [("200 g cooked prawns", "mollusc")],
    "lentils that cannot be picked over": [
        ("1 tin of lentils", "gluten"),
        ("250 g green lentils (ready to eat)", "gluten"),
    ],
    "a food under an ordinary name, or misspelt": [
        ("100 g chocolate or a Bounty", "sulphite"),
        ("100 g chocolate (such as Picnic)", "peanut"),
        ("2 tbsp Wallnut vinegar", "tree_nut"),
        ("2 tbsp Arachide oil", "peanut"),
        ("2 tbsp oil, such as Arachide", "peanut"),
        ("200 g chicken, I marinated it overnight", "soy"),
        ("100 g rice (I use a sauce too)", "soy"),
        ("200 g rice, tossed with gochugang", "soy"),
        ("1 chicken, marinated in advance", "soy"),
        ("1 cup tomato sauce, or the other sauce", "fish"),
        ("1 box cake mix, and the nut mix", "tree_nut"),
    ],
}
KNOWN_AND_FREE = {
    "a common misspelling": [("2 tbsp parsely", "milk"), ("1 tsp cinammon", "gluten"), ("2 avacados", "egg")],
    "a remark that only talks": [
        ("1 box yellow cake mix, just the dry mix", "fish"),
        ("1 tsp instant coffee (it enhances the chocolate flavor)", "fish"),
    ],
    "a qualifier changes the food": [
        ("50 g vegetable suet", "meat"),
        ("250 g vegan mince", "milk egg meat"),
        ("4 veggie sausages", "meat pork"),
        ("2 slices gluten-free, vegan bread", "gluten milk egg"),
        ("6 fresh apricots", "sulphite"),
        ("100 g Violife cheddar", "milk"),
        ("200 g red lentil fusilli", "gluten"),
        ("100 ml alcohol-free white wine", "alcohol"),
        ("100 g peanut-free chocolate", "peanut"),
    ],
    "one word of a longer name": [
        ("2 tbsp barley malt vinegar", "milk"),
        ("2 tbsp cocoa nibs", "milk"),
        ("50 g Nonpareil almonds", "milk"),
        ("1 liquorice root", "milk"),
        ("1 tin butterbeans", "milk"),
        ("4 beef tomatoes", "meat"),
    ],
    "the table": [("1 tbsp mint sauce", "milk peanut"), ("1 tsp shichimi togarashi", "egg fish")],
    "a remark on preparing": [
        ("100 g butter, creamed", "gluten"),
        ("1 chicken, jointed, then cut into 10 portions", "gluten"),
        ("200 g prawns, de-veined", "gluten"),
        ("2 trout, gutted, scaled and fins snipped off", "gluten"),
        ("1 leek, washed scrupulously to dislodge any grit", "gluten"),
        ("3 apples, washed and dried", "sulphite"),
        ("1 onion, finely chop", "meat"),
        ("1 mango, hedgehogged", "gluten"),
        ("1 walnut-sized piece of ginger", "tree_nut"),
        ("1 avocado, mashed until creamy", "milk"),
        ("50 g almonds, ground to a flour", "gluten"),
        ("1 cup cornmeal (not cornbread mix)", "gluten"),
        ("1 onion, coarsley choped", "gluten"),
        ("1 carrot, shaved with a cheese slicer", "milk"),
        ("500 g beef, formed into patties", "gluten"),
        ("2 tbsp oil, for the dressing", "egg"),
    ],
    "a remark on buying": [
        ("1 kg lamb shoulder (ask your butcher to bone it)", "gluten"),
        ("2 tbsp sumac (obtainable from specialist retailers)", "gluten"),
        ("100 g sugar (I use Zorblax)", "gluten"),
        ("3 apples, such as zorblax", "gluten"),
        ("2 Zorblax pears", "gluten"),
        ("2 tbsp Zorblax olive oil", "gluten"),
        ("1 can artichoke hearts (not marinated)", "gluten"),
    ],
    "extras that are listed or left to the cook, and equipment": [
        ("toppings of your choice", "gluten"),
        ("Toppings: salsa, lime wedges", "gluten"),
        ("12 cupcake liners", "gluten"),
    ],
    "a noun that two choices share": [
        ("2 tbsp grapeseed or vegetable oil", "gluten"),
        ("2 tbsp oil, such as grapeseed", "gluten"),
    ],
    "a cut or a pack of the food itself": [
        ("500 g beef cubes", "celery"),
        ("1 packet chicken thighs", "celery"),
        ("1 can chicken, drained", "celery"),
        ("2 tbsp chopped chicken", "celery"),
        ("1 garlic paste sachet (15 g)", "gluten"),
        ("10 g parsley and dill mix", "gluten"),
        ("50 g rocket salad", "egg"),
    ],
}


def rows(groups):
    return [row for group in groups.values() for row in group]


@pytest.mark.parametrize(("line", "allergens"), rows(NEVER_CLEAR))
def test_it_is_flagged_or_unknown(line, allergens):
    reading = read_line(line)
    if reading.allergens is None:
        assert reading.doubt
    else:
        assert reading.allergens >= set(allergens.split())


@pytest.mark.parametrize(("line", "allergens"), rows(KNOWN_AND_FREE))
def test_it_is_known_and_not_flagged(line, allergens):
    assert read_line(line).allergens.isdisjoint(allergens.split())


@pytest.mark.parametrize(
    ("line", "same_as"),
    [
        ("250 g spinach & ricotta ravioli", "250 g ravioli"),
        ("250 g spinach, basil and ricotta ravioli", "250 g ravioli"),
        ("2 garlic & coriander naans", "2 naans"),
        ("4 pork and leek sausages", "4 sausages"),
        ("1 tsp cumin and black pepper", "1 tsp cumin"),
        ("2 tbsp coriander, rinsed and patted dry", "2 tbsp coriander"),
        ("1 cup mint, washed, dried and torn", "1 cup mint"),
        ("1 tbsp mint, dried", "1 tbsp dried mint"),
        ("2 eggs, yolk intact", "2 eggs"),
        ("2 eggs, whites and yolks separated", "2 eggs"),
        ("1 lemon, rind removed", "1 lemon"),
        ("2 eggs, yolks only", "2 egg yolks"),
        ("1 can chickpeas, liquid reserved", "1 can chickpeas"),
        ("700 g beef, trimmed of fat and cubed", "700 g beef"),
        ("500 g lamb, excess fat cut off", "500 g lamb"),
        ("500 g chicken, skin and bones removed", "500 g chicken"),
        ("100 g chicken, skin only", "100 g chicken skin"),
        ("500 g shrimp (shells and veins removed)", "500 g shrimp"),
        ("1 chicken, liver and heart set aside", "1 chicken"),
        ("1 can chickpeas, water drained", "1 can chickpeas, drained"),
        ("500 g beef (15% fat)", "500 g beef"),
        ("400 g chickpeas (save liquid)", "400 g chickpeas"),
        ("500 g carrots, tops trimmed", "500 g carrots"),
        ("500 g beets (greens trimmed)", "500 g beets"),
        ("500 g beef fat trimmed", "500 g beef"),
        ("500 g pumpkin seeds removed", "500 g pumpkin"),
        ("500 g shrimp heads and shells removed", "500 g shrimp"),
        ("500 g chicken skin and bones removed", "500 g chicken"),
        ("1 can tuna oil drained", "1 can tuna, drained"),
        ("2 tbsp olive oil drained from the jar", "2 tbsp olive oil"),
        ("200 g tuna in olive oil drained", "200 g tuna in olive oil, drained"),
        ("1 (4 oz) can chopped chilies", "1 (4 oz) can green chilies"),
        ("1 can chili peppers", "1 can green chili peppers"),
        ("400 g canned chili, with hot chiles", "400 g chilli con carne"),
        ("1 cup rice (makes 3 cups cooked)", "1 cup rice"),
        ("2 red chillies, dried on kitchen paper", "2 red chillies"),
        ("4 large eggs, scrambled", "4 large eggs"),
        ("3 potatoes, mashed", "3 potatoes"),
        ("For the sauce: 2 tbsp olive oil", "2 tbsp olive oil"),
    ],
)
def test_the_head_noun_is_the_food(line, same_as):
    reading, plain = read_line(line), read_line(same_as)
    assert (reading.food, reading.grams) == (plain.food, plain.grams)
    assert reading.allergens >= plain.allergens


def test_a_can_of_chillies_holds_no_meat_and_a_can_of_chilli_does():
    assert read_line("1 can diced chillies").allergens == set()
    assert "meat" in read_line("1 can chilli, with hot chillies").findings.contained


@pytest.mark.parametrize("line", ["2 chicken cubes", "350 g vegetable curry", "2 tuna melts"])
def test_a_flavour_gives_no_nutrition_until_it_is_corrected(line):
    assert read_line(line).food is None
    assert analyse([line], 1, corrections={line: Correction("oats", 10)}).complete


def test_what_only_some_brands_hold_is_apart_from_what_is_contained():
    findings = read_line("1 chicken stock cube").findings
    assert findings.contained == {"meat"}
    assert list(findings.products) == ["chicken-stock-cube"]
    assert {"celery", "gluten"} <= set(findings.products["chicken-stock-cube"])


def test_an_allergen_that_another_line_contains_is_not_left_to_a_brand():
    findings = analyse(["1 chicken stock cube", "2 celery sticks"], 1).findings
    assert "celery" in findings.contained
    assert "celery" not in findings.products["chicken-stock-cube"]


def test_a_correction_replaces_a_guess():
    corrected = read_line("1 stock cube", correction=Correction("vegetable-stock-cube"))
    assert {"meat", "fish", "egg", "milk"} <= read_line("1 stock cube").allergens
    assert corrected.allergens == read_line("1 vegetable stock cube").allergens


@pytest.mark.parametrize(
    ("line", "allergen"),
    [
        ("1 chicken stock cube", "meat"),
        ("1 stock cube or fish sauce", "fish"),
        ("1 stock cube or gravy", "meat"),
    ],
)
def test_a_correction_keeps_what_the_words_state(line, allergen):
    assert allergen in read_line(line, correction=Correction("vegetable-stock-cube")).allergens


def test_an_ignored_line_is_known_and_adds_nothing():
    lines = ["300 ml milk", "5 g creatine"]
    analysis = analyse(lines, 1, corrections={"5 g creatine": Correction(ignored=True)})
    assert analyse(lines, 1).allergens is None
    assert (analysis.complete, analysis.allergens) == (True, {"milk"})
    assert analysis.nutrition == analyse(lines[:1], 1).nutrition


def test_an_ignored_line_keeps_what_its_words_state():
    assert read_line("50 g peanut zorblax", correction=Correction(ignored=True)).allergens == {"peanut"}


def test_an_answer_about_a_dish_is_not_remembered_for_its_ingredient():
    name = read_line("4 tuna melts").name
    table = FoodTable(names={name: ("bread", None), "chicken": ("chicken", None)})
    assert read_line("4 tuna melts", table).allergens >= {"fish", "gluten"}
    assert "gluten" not in read_line("100 g tuna", table).allergens
    assert read_line("1 cube chicken", table).allergens is None


@pytest.mark.parametrize(
    ("line", "items"),
    [
        ("2 eggs, 100 g flour, 300 ml milk", ["2 eggs", "100 g flour", "300 ml milk"]),
        ("2 eggs 100g flour; 300ml milk", ["2 eggs", "100g flour", "300ml milk"]),
        ("1 onion, chopped, and 2 carrots", ["1 onion, chopped", "2 carrots"]),
        ("2 eggs + 1 egg yolk", ["2 eggs", "1 egg yolk"]),
    ],
)
def test_each_food_of_a_line_is_counted(line, items):
    assert split_line(line) == items
    together, apart = analyse([line], 1), analyse(items, 1)
    assert (together.nutrition, together.allergens, together.complete) == (
        apart.nutrition,
        apart.allergens,
        True,
    )
    assert "several foods" in read_line(line).doubt


@pytest.mark.parametrize(
    "line",
    [
        "2 lemons, 1 juiced, 1 sliced",
        "1 egg or 60 g tofu",
        "1 cup buttermilk (1 cup milk + 1 tbsp vinegar)",
        "1 cup buttermilk, made with 1 cup milk",
        "1 can pineapple, 1/2 cup syrup reserved",
        "1 cup plus 2 tbsp milk",
        "2 potatoes, in 2 cm cubes",
    ],
)
def test_one_food_is_not_split(line):
    assert split_line(line) == [line]


@pytest.mark.parametrize("line", ["2 eggs, 1 flour", "3 leeks, 2 zorblaxes", "2 zorblaxes, 3 leeks"])
def test_an_item_that_cannot_be_weighed_makes_the_recipe_incomplete(line):
    assert not analyse([line], 1).complete


def test_foods_that_share_one_amount_are_doubted():
    assert "several foods" in read_line("2 eggs, flour, milk").doubt


def test_the_first_releases_names_still_answer():
    vocabulary = builtin_table().vocabulary
    dish, sticks, carton = (
        parse_line(text, vocabulary) for text in ("tuna melts", "apple pops", "1 carton beef")
    )
    assert names_a_dish(vocabulary, dish.name)
    assert not names_a_dish(vocabulary, carton.name)
    assert is_a_shaped_product(sticks.name, 1)
    assert is_only_a_flavour(vocabulary, carton.name.head.term.food, carton.quantity, carton.text)
