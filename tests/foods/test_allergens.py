"""Model-labelled lines."""

import pytest

from mealplanner.foods.lines import Correction, read_line

HIDDEN = [
    ("1 tbsp olive oil or Lurpak", "milk"),
    ("2 cups water plus 1 Oxo", "gluten meat"),
    ("1 cup Chobani strawberry", "milk"),
    ("1 tbsp Skippy with honey", "peanut"),
    ("4 slices ham and Swiss", "milk"),
    ("2 apple Danish", "gluten egg milk"),
    ("200 g whipped potatoes", "milk"),
    ("100 g frangipane", "tree_nut egg milk"),
    ("1 cup mead", "honey alcohol"),
    ("2 tbsp soy sauce", "gluten soy"),
    ("1 cup couscous", "gluten"),
    ("1 cup panko", "gluten"),
    ("12 oz beer", "gluten alcohol"),
    ("1 tbsp Worcestershire sauce", "fish"),
    ("1/4 cup Caesar dressing", "fish egg milk"),
    ("1/2 cup mayonnaise", "egg"),
    ("2 tbsp ghee", "milk"),
    ("1/4 cup pesto", "milk tree_nut"),
    ("2 tbsp tahini", "sesame"),
    ("1 tsp sesame oil", "sesame"),
    ("2 cups marshmallows", "meat"),
    ("1 cup chicken stock", "meat"),
    ("1 cup almond flour", "tree_nut"),
    ("2 tbsp peanut butter", "peanut"),
    ("2 tbsp Thai red curry paste", "crustacean"),
    ("500 ml chicken stock (made from a cube)", "meat gluten"),
    ("500 ml vegetable stock, from 1 cube", "celery gluten"),
    ("100 g lardons", "pork meat"),
    ("200 g pasta, fresh", "gluten egg"),
    ("1 cup lactose-free milk", "milk"),
    ("2 slices wheat-free bread", "gluten"),
    ("4 chops, with apples", "meat pork"),
]
CHOICES_AND_COMPOUNDS = [
    ("2 tbsp butter or olive oil", "milk"),
    ("2 tbsp olive oil (or butter)", "milk"),
    ("1 tbsp fish or hoisin sauce", "fish soy"),
    ("1 cup almond or regular milk", "tree_nut milk"),
    ("200 g regular or gluten-free pasta", "gluten"),
    ("200 g gluten-free pasta (or regular)", "gluten"),
    ("2 tbsp soy sauce (gluten-free if needed)", "gluten"),
    ("2 slices gluten-free bread with walnuts", "tree_nut"),
    ("1 tbsp vegan butter", "soy"),
    ("200 g vegan chicken pieces", "soy gluten"),
    ("300 g satay chicken", "peanut meat"),
    ("200 g almond-crusted tofu", "tree_nut soy gluten"),
    ("50 g almond milk chocolate", "tree_nut milk"),
    ("1 cup onion rings", "gluten"),
    ("pumpkin flesh and sesame seeds", "sesame"),
]
PRODUCTS_IN_HARMLESS_WORDS = [
    ("1 cup Grape-Nuts", "gluten"),
    ("1 cup rosemary nuts", "tree_nut"),
    ("1 cup banana nut", "tree_nut"),
    ("4 Scotch eggs", "pork gluten"),
    ("2 cups Spanish rice", "celery"),
    ("2 tbsp salted black beans", "soy"),
    ("1 cup alcoholic ginger beer", "alcohol"),
    ("200 g sweet and sour pork", "gluten"),
    ("1 cup 7-grain rice", "gluten"),
    ("1 cup quinoa or any other grain", "gluten"),
    ("2 oz Grey Goose", "alcohol"),
    ("2 oz Wild Turkey", "alcohol"),
    ("1 wild turkey breast", "meat"),
    ("1 whiskey sour", "egg"),
]
MORE_THAN_A_SIMILAR_FOOD = [
    ("1 jar carbonara sauce", "pork"),
    ("1 jar vodka sauce", "alcohol"),
    ("2 tbsp ssamjang", "sesame"),
    ("3 tbsp laksa paste", "tree_nut"),
    ("1 cup pastry cream", "gluten"),
    ("200 g spaetzle", "milk"),
    ("1 cup candy corn", "egg honey"),
    ("3 oz Mexican chocolate", "tree_nut"),
    ("1 can baked beans", "pork"),
]
LOOKALIKES = [
    ("1 pint water", "milk"),
    ("1 pint cider vinegar", "milk"),
    ("1 pint lemon juice", "milk"),
    ("1 tsp green chilli paste", "crustacean fish"),
    ("1 can vegetarian baked beans", "meat pork"),
    ("1 cup cashew nuts", "peanut"),
    ("1 cup non-alcoholic ginger beer", "alcohol"),
    ("1 cup rice, long or short grain", "gluten"),
    ("200 g chicken cutlets", "gluten"),
    ("1 onion finely chopped", "gluten"),
    ("1 cup quinoa (rice works too)", "gluten"),
    ("1 pint strawberries", "milk"),
    ("1 carton strawberries", "milk"),
    ("1 tub fresh mint", "milk"),
    ("1 can pineapple", "milk"),
    ("1 tub peanut butter", "milk"),
    ("1 container applesauce", "milk"),
    ("1 bag spinach", "milk"),
    ("1 bottle vanilla", "milk"),
    ("2 cups mint chocolate chips", "egg"),
    ("1 pound chicken", "gluten"),
    ("1/2 cup mayonnaise", "milk"),
    ("1/4 tsp nutmeg", "tree_nut"),
    ("1 butternut squash", "milk tree_nut"),
    ("1 eggplant", "egg"),
    ("1 can coconut milk", "milk"),
    ("1 tsp cream of tartar", "milk"),
    ("1 cup buckwheat flour", "gluten"),
    ("8 oz oyster mushrooms", "mollusc"),
    ("1 cup almond flour", "gluten"),
    ("2 tbsp peanut butter", "milk tree_nut"),
    ("2 tbsp peanut butter, creamy", "milk"),
    ("200 g gluten-free penne", "gluten"),
    ("200 g penne (gluten-free)", "gluten"),
    ("1 can butter beans", "milk"),
    ("1 can water chestnuts", "tree_nut"),
    ("1 cup ginger beer", "alcohol gluten"),
    ("2 swordfish steaks", "meat"),
    ("200 g mussel meat", "meat"),
    ("2 celery ribs", "meat"),
    ("2 jalapeños, seeds and ribs removed", "meat sesame"),
    ("450 g potatoes, cut into chips", "gluten"),
    ("1 tbsp vegan butter", "milk"),
    ("2 tbsp Hellmann's vegan mayonnaise", "egg"),
    ("1 bunch Swiss chard", "milk"),
    ("50 g Danish blue cheese", "gluten"),
]
NOT_UNDERSTOOD = [
    "1 cup zorblax",
    "200 g zorblax chicken",
    "1 tbsp olive oil or zorblax",
    "2 tbsp Grandma's special sauce",
    "1 packet seasoning",
    "1 cup marinated mushrooms",
    "1 apple crumble",
    "200 g coconut shrimp",
    "2 fried fish fillets",
    "1 cup cream substitute",
    "4 lemon snaps",
    "10 lemon thins",
    "1 apple charlotte",
    "4 tuna melts",
    "4 spinach triangles",
    "1 lentil roast",
    "1 cup wasabi peas",
    "200 g eggplant parmesan",
    "8 lemon creams",
    "2 scoops strawberry",
    "1 pint vanilla",
    "1/2 gallon vanilla",
    "1 cup French vanilla",
    "1 pint mint",
    "2 cups butter pecan",
    "1 tub vanilla",
    "1 can vanilla",
    "1 carton strawberry",
    "1 (5 oz) container peach",
    "2 pots of raspberry",
    "1 (3 oz) box lemon",
    "1 pint pistachio, softened",
    "1 pt. hazelnut",
    "2 containers (6 oz each) key lime",
    "2 scoops coffee",
    "2 cups mint chocolate chip",
    "1 tub garlic and herb",
    "1 carton chicken",
    "1 packet onion",
    "1 loaf zucchini",
    "1 lemon pound",
    "1 tbsp tumeric",
    "100 g 花生",
    "rice 🥜",
    "2 large, chopped",
    "1 cup rice " + "very " * 300,
]


@pytest.mark.parametrize(
    ("line", "allergens"),
    HIDDEN + CHOICES_AND_COMPOUNDS + PRODUCTS_IN_HARMLESS_WORDS + MORE_THAN_A_SIMILAR_FOOD,
)
def test_an_allergen_is_flagged(line, allergens):
    assert set(allergens.split()) <= read_line(line).allergens


@pytest.mark.parametrize(("line", "allergens"), LOOKALIKES)
def test_a_lookalike_is_not_flagged(line, allergens):
    assert read_line(line).allergens.isdisjoint(allergens.split())


@pytest.mark.parametrize("line", NOT_UNDERSTOOD, ids=lambda line: line[:30])
def test_what_is_not_understood_is_unknown(line):
    assert read_line(line).allergens is None


def test_a_correction_cannot_remove_a_stated_allergen():
    assert read_line("1 cup peanut zorblax", correction=Correction("rice")).allergens == {"peanut"}


def test_a_correction_does_not_vouch_for_another_choice_on_the_line():
    assert read_line("1 cup zorblax or quuxel", correction=Correction("rice")).allergens is None


def test_a_correction_to_a_food_of_unknown_allergens_leaves_them_unknown():
    assert read_line("1 cup rice", correction=Correction("usda-06017")).allergens is None
