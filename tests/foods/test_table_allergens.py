"""What the everyday foods contain, and what only some brands do. The lines are model-labelled."""

import pytest

from mealplanner.foods.language.words import words_of
from mealplanner.foods.reading.lines import read_line
from mealplanner.foods.sources.everyday import everyday_foods
from mealplanner.measures import VEGAN, VEGETARIAN

CONTAINS = [
    ("2 tbsp soy sauce", "soy gluten"),
    ("3 tbsp pesto", "milk tree_nut"),
    ("150 ml white wine", "alcohol sulphite"),
    ("1 tbsp Worcestershire sauce", "fish"),
    ("500 ml chicken stock", "meat"),
    ("1 beef stock pot", "meat"),
    ("1 fish stock cube", "fish"),
    ("2 tbsp sherry vinegar", "sulphite"),
    ("100 g milk chocolate chips", "milk"),
    ("200 g buttercream", "milk"),
    ("320 g all-butter puff pastry", "milk gluten"),
    ("50 g Grana Padano", "milk egg"),
    ("2 Peshwari naans", "gluten milk tree_nut"),
    ("4 tbsp romesco sauce", "tree_nut"),
    ("1 tbsp salsa macha", "peanut"),
    ("2 tsp suya spice", "peanut"),
    ("1 tsp panch phoron", "mustard"),
    ("1 tsp shichimi togarashi", "sesame"),
    ("100 g soybean sprouts", "soy"),
    ("200 g squid ink pasta", "gluten mollusc"),
    ("4 slices honey roast ham", "pork meat honey"),
    ("2 tbsp wheaten cornflour", "gluten"),
    ("50 ml advocaat", "egg alcohol"),
]
SOME_BRANDS = [
    ("100 g oats", "gluten"),
    ("1 stock cube", "meat fish egg milk celery gluten"),
    ("1 vegetable stock cube", "celery gluten"),
    ("100 g dark chocolate", "milk soy"),
    ("2 slices bread", "soy"),
    ("4 flour tortillas", "soy"),
    ("1 tbsp Shaoxing wine", "sulphite"),
    ("100 g sage and onion stuffing", "sulphite celery"),
    ("6 Cumberland sausages", "sulphite gluten"),
    ("50 g raisins", "sulphite"),
    ("1 tsp Dijon mustard", "sulphite"),
    ("2 tbsp red onion marmalade", "sulphite"),
    ("1 tbsp curry powder", "mustard celery"),
    ("2 tbsp rogan josh paste", "mustard"),
    ("2 tbsp Thai green curry paste", "crustacean fish"),
    ("1 tsp asafoetida", "gluten"),
    ("1 tsp baking powder", "gluten"),
    ("4 sheets leaf gelatine", "pork"),
    ("150 g coconut yogurt", "milk"),
    ("250 g vegetarian mince", "egg soy gluten"),
]
FREE_OF = [
    # A qualifier makes another food.
    ("50 g vegetable suet", "meat"),
    ("250 g vegan mince", "milk egg meat"),
    ("4 vegan sausages", "milk egg meat"),
    ("6 rashers vegan bacon", "meat pork"),
    ("100 g vegan marshmallows", "meat"),
    ("2 tbsp vegan pesto", "milk egg"),
    ("100 g vegan kimchi", "fish crustacean"),
    ("400 g vegetarian mincemeat", "meat"),
    ("1 sachet vegetarian gelatine", "meat"),
    ("1 tbsp beef gelatine", "pork"),
    ("1 tsp gluten-free baking powder", "gluten"),
    ("500 ml kombu dashi", "fish"),
    # One word of a longer name misleads.
    ("2 tbsp barley malt vinegar", "milk"),
    ("2 tbsp cocoa nibs", "milk soy"),
    ("50 g Nonpareil almonds", "milk"),
    ("1 tbsp nonpareil capers", "milk gluten"),
    ("1 liquorice root", "milk gluten"),
    ("2 beef tomatoes", "meat"),
    ("200 g chicken of the woods", "meat"),
    ("100 g lobster mushrooms", "crustacean"),
    ("2 tbsp crab apple jelly", "crustacean"),
    ("400 g butterbeans", "milk"),
    ("1 custard apple", "milk egg"),
    ("50 g tiger nuts", "tree_nut"),
    ("300 g oyster blade steak", "mollusc"),
    # A food does not hold what the one listed above it does.
    ("1 tbsp mint sauce", "milk peanut"),
    ("1 tsp shichimi togarashi", "egg fish"),
    ("100 g dried udon noodles", "egg"),
    ("50 g matzo meal", "milk soy sesame"),
    ("50 g bresaola", "soy gluten"),
    ("1 tsp shrimp paste", "pork"),
    # Traces are not flagged on single whole foods.
    ("100 g red lentils", "gluten"),
    ("50 g pumpkin seeds", "peanut tree_nut sesame"),
    ("50 g walnuts", "peanut"),
    ("1 tsp ground cumin", "gluten mustard"),
]
# Words that state an allergen when they stand in a food's name.
STATED_BY = {
    "milk": "buttermilk buttercream whey cheddar parmesan mascarpone",
    "egg": "egg",
    "gluten": "wheat wholewheat barley spelt semolina",
    "soy": "soy soybean tofu edamame",
    "sesame": "sesame tahini",
    "peanut": "peanut groundnut",
    "tree_nut": "walnut pecan cashew hazelnut pistachio macadamia",
    "celery": "celery",
    "mustard": "mustard dijon",
    "fish": "anchovy bonito",
    "crustacean": "shrimp prawn lobster",
    "meat": "veal venison",
    "pork": "pork bacon ham",
    "honey": "honey",
}


@pytest.mark.parametrize(("line", "allergens"), CONTAINS)
def test_what_the_ordinary_product_is_made_of_is_contained(line, allergens):
    findings = read_line(line).findings
    assert findings.known
    assert findings.contained >= set(allergens.split())


@pytest.mark.parametrize(("line", "allergens"), SOME_BRANDS)
def test_what_brands_differ_in_is_flagged_but_not_contained(line, allergens):
    findings = read_line(line).findings
    assert findings.known
    assert findings.seen - findings.contained >= set(allergens.split())


@pytest.mark.parametrize(("line", "allergens"), FREE_OF)
def test_a_food_is_known_to_be_free_of_what_it_only_sounds_like(line, allergens):
    findings = read_line(line).findings
    assert findings.known
    assert findings.seen.isdisjoint(allergens.split())


def test_what_a_name_states_is_never_left_to_the_brand():
    # These are sweets, and their eggs are chocolate.
    misleading = {"mini eggs", "chocolate eggs"}
    clearable = [
        (name, allergen)
        for food in everyday_foods()
        for name in {food.name, *food.aliases} - misleading
        for allergen in food.brand_allergens
        if set(STATED_BY.get(allergen, "").split()) & set(words_of(name))
    ]
    assert clearable == []


def test_a_free_from_food_does_not_inherit_what_its_name_rules_out():
    ruled_out = {"vegan": VEGAN, "vegetarian": VEGETARIAN, "glutenfree": {"gluten"}, "dairyfree": {"milk"}}
    contradicted = [
        name
        for food in everyday_foods()
        for name in (food.name, *food.aliases)
        for word in words_of(name)
        # An American "non-dairy" creamer or topping is made with milk protein.
        if not food.findings.seen.isdisjoint(ruled_out.get(word, ())) and not name.startswith("non-dairy")
    ]
    assert contradicted == []


def test_no_two_foods_share_a_name():
    foods_by_name = {}
    for food in everyday_foods():
        for name in (food.name, *food.aliases):
            foods_by_name.setdefault(words_of(name), set()).add(food.name)
    assert [foods for foods in foods_by_name.values() if len(foods) > 1] == []


def test_no_two_foods_share_a_key():
    keys = [food.key for food in everyday_foods()]
    assert len(keys) == len(set(keys))


def test_only_vague_names_have_unknown_allergens():
    assert {food.name for food in everyday_foods() if food.allergens is None} == {"sauce", "seasoning"}


READY_MADE = {
    "pastes and sauces": [
        ("Whisky paste (15g)", "alcohol"),
        ("1 cider paste sachet (15g)", "alcohol sulphite"),
        ("30g yellow Thai style paste", "crustacean fish"),
        ("Whipped feta dip (150g)", "milk"),
        ("Miso glaze (30g)", "soy gluten"),
        ("1 sachet Persian spice blend", "mustard"),
    ],
    "grain pouches": [
        ("250g lemon & herb couscous", "gluten celery"),
        ("250g golden vegetable rice", "celery"),
        ("250g Spanish-style grains", "gluten"),
    ],
    "prepared meat and fish": [
        ("Peri peri chicken thighs (300g)", "meat"),
        ("BBQ pulled pork (300g)", "meat pork mustard"),
        ("2 teriyaki salmon fillets", "fish soy gluten"),
        ("Salt & pepper squid (160g)", "mollusc gluten"),
        ("Cod goujons (250g)", "fish gluten"),
    ],
    "ready meals and soups": [
        ("Chicken dhansak (400g)", "meat milk"),
        ("King prawn bhuna (400g)", "crustacean"),
        ("Tuna pasta bake (400g)", "fish gluten milk"),
        ("Cullen skink (400g)", "fish milk"),
        ("Pea & mint soup (600g)", "celery milk"),
    ],
    "sides and puddings": [
        ("Prawn toast (120g)", "crustacean gluten sesame"),
        ("Goose fat roast potatoes (400g)", "meat"),
        ("Tarte au citron (400g)", "gluten milk egg"),
        ("Spotted dick (300g)", "gluten meat"),
    ],
    "drinks": [
        ("Picpoul de Pinet 2022 (750ml)", "alcohol sulphite"),
        ("Beavertown Neck Oil (330ml)", "alcohol gluten"),
        ("Negroni (125ml)", "alcohol"),
    ],
}


@pytest.mark.parametrize(("line", "allergens"), [case for kind in READY_MADE.values() for case in kind])
def test_a_ready_made_product_is_known_with_what_it_commonly_holds(line, allergens):
    findings = read_line(line).findings
    assert findings.known
    assert findings.seen >= set(allergens.split())


@pytest.mark.parametrize(
    "line", ["100g baby leaf mix", "300g cauliflower & broccoli mix", "200g exotic mushroom mix"]
)
def test_a_mix_of_plain_vegetables_holds_no_allergen(line):
    assert read_line(line).allergens == frozenset()


@pytest.mark.parametrize("line", ["30g house paste", "1 sachet cheese mix", "400g soup of the day"])
def test_a_product_that_does_not_say_what_it_is_stays_unknown(line):
    assert read_line(line).allergens is None
