import csv

import pytest

from mealplanner.recipes.courses import courses_of, meal_mask, meals_in


@pytest.mark.parametrize(
    ("title", "features", "course"),
    [
        ("Chicken in cream sauce", "chicken, cream", "dinner"),
        ("Pork chops and gravy", "pork chop, flour", "dinner"),
        ("Crab cakes", "crab, egg, breadcrumbs", "dinner"),
        ("Chicken pie", "chicken, flour, butter, sugar", "dinner"),
        ("Melt in your mouth meatballs", "beef", "dinner"),
        ("Coq au vin", "chicken, wine", "dinner"),
        ("Stuffed peppers", "pepper, rice", "dinner"),
        ("Nana's Sunday special", "lamb, onion", "dinner"),
        ("Apple pie", "apple, flour, sugar", "dessert"),
        ("Carrot cake", "carrot, flour, sugar", "dessert"),
        ("Fruit pizza", "sugar, flour, kiwi", "dessert"),
        ("Sachertorte", "chocolate, sugar, egg", "dessert"),
        ("Chicken stock", "chicken, water", "basic"),
        ("Taco seasoning", "cumin, paprika", "basic"),
        ("Pizza dough", "flour, yeast", "basic"),
        ("Marinade for steak", "soy sauce, garlic", "basic"),
        ("Mashed potatoes", "potato, chicken stock", "side"),
        ("Cucumber salad", "cucumber, vinegar, sugar", "side"),
        ("Tuna salad", "tuna, celery", "lunch"),
        ("Leek soup", "leek, potato", "lunch"),
        ("Hot toddy", "whisky, honey", "drink"),
        ("Blue lagoon", "vodka, ice", "drink"),
        ("Banana pancakes", "banana, flour, sugar", "breakfast"),
        ("Breakfast burrito", "egg, tortilla", "breakfast"),
        ("Spinach dip", "spinach, yoghurt", "snack"),
    ],
)
def test_the_course_follows_from_the_title_and_ingredients(title, features, course):
    assert courses_of([], [], title, features.split(", "))[0] == course


@pytest.mark.parametrize("category", ["breakfast", "Lunch", "DINNER", "Snacks"])
def test_a_category_that_names_a_meal_always_wins(category):
    courses = courses_of([category], ["desserts"], "Chocolate sauce", ["chocolate"])
    assert courses == [category.lower().removesuffix("s")]


def test_a_label_that_only_mentions_a_course_names_none():
    assert courses_of(["Sweet potatoes"], ["dinner-party"], "Mint sauce", ["mint"]) == ["basic"]


def test_tags_settle_what_the_title_leaves_open():
    assert courses_of([], ["main-dish"], "Baked potatoes", ["potato"]) == ["dinner"]
    assert courses_of([], ["lunch", "desserts"], "Lemon cake", ["sugar"]) == ["dessert"]


def test_a_tag_for_ease_or_taste_names_no_course():
    assert courses_of([], ["basic"], "Poached cod", ["cod"]) == ["dinner"]
    assert courses_of([], ["sweet"], "Glazed ham", ["ham", "honey"]) == ["dinner"]
    assert courses_of([], ["sweet"], "Banana bread", ["flour", "sugar"]) == ["dessert"]


def test_few_real_desserts_drinks_and_sauces_pass_for_dinners(shared_data):
    mains, others = [], []
    with (shared_data / "foodpersona/recipes.csv").open(encoding="utf-8") as file:
        for row in csv.DictReader(file):
            tags = row["tags"].split(" | ")
            names = [line.split(",")[0] for line in row["ingredients_list"].split("|")]
            courses = [course for course in courses_of([], [], row["title"], names) if course != "side"]
            if "main-dish" in tags:
                mains.append("dinner" in meals_in(meal_mask(courses)))
            elif {"desserts", "beverages", "condiments-etc"}.intersection(tags):
                others.append("dinner" in meals_in(meal_mask(courses)))
    print(f"Dinners: {sum(mains)} of {len(mains)} mains, {sum(others)} of {len(others)} others")
    assert sum(mains) > 0.8 * len(mains)
    assert sum(others) < 0.04 * len(others)
