import pytest

from mealplanner.cookmode.steps import food_words, pieces_of_step
from mealplanner.cookmode.timers import timers_in


@pytest.mark.parametrize(
    ("words", "least", "most"),
    [
        ("10 minutes", 10, 10),
        ("10mins", 10, 10),
        ("10\u00a0min", 10, 10),
        ("8–10 minutes", 8, 10),
        ("8 to 10 more minutes", 8, 10),
        ("two or three minutes", 2, 3),
        ("twenty-five minutes", 25, 25),
        ("a minute", 1, 1),
        ("another minute", 1, 1),
        ("30 seconds", 0.5, 0.5),
        ("1 minute 30 seconds", 1.5, 1.5),
        ("half an hour", 30, 30),
        ("an hour and a half", 90, 90),
        ("one and a half hours", 90, 90),
        ("1½ hours", 90, 90),
        ("1 1/2 hours", 90, 90),
        ("1.5 hrs", 90, 90),
        ("1 hour and 15 minutes", 75, 75),
        ("1 hr 15 mins", 75, 75),
        ("1h30", 90, 90),
        ("1½-2 hours", 90, 120),
        ("45 minutes to 1 hour", 45, 60),
        ("1 hour 10 minutes - 1 hour 20 minutes", 70, 80),
    ],
)
def test_a_length_of_time_is_one_timer(words, least, most):
    step = f"Bake at 180 °C for {words}, until 2 cm high."
    [timer] = timers_in(step)
    assert (step[timer.start : timer.end], timer.seconds, timer.most_seconds) == (
        words,
        least * 60,
        most * 60,
    )


@pytest.mark.parametrize(
    "step",
    [
        "Fry a second batch.",
        "Add 2 handfuls, 1 head of garlic and 3 minced cloves.",
        "Eat within 2 hours.",
        "It can be made 3 hours ahead.",
        "Cure for 72 hours.",
        "Add the 5-minute sauce.",
        "Roast 20 minutes per 500 g.",
    ],
)
def test_what_is_no_timer(step):
    assert timers_in(step) == []


def test_a_step_can_have_several():
    found = timers_in("Fry for 5 minutes, add the stock and simmer 1 hour. Rest for 10 minutes.")
    assert [timer.seconds for timer in found] == [300, 3600, 600]


@pytest.mark.parametrize(
    ("step", "doubled"),
    [
        ("Fry in 2 tsp of the oil for 3 minutes.", "Fry in 4 tsp of the oil for 3 minutes."),
        ("Add 1 cup cold water and 50 g butter.", "Add 2 cups cold water and 100 g butter."),
        ("Brush each with 1 tsp oil.", None),
        ("Drop in 2 tbsp of batter.", None),
        ("Pour into a 2 litre dish of butter.", None),
        ("Cut the butter into 2 cm cubes.", None),
    ],
)
def test_only_an_amount_of_an_ingredient_grows_with_the_dish(step, doubled):
    pieces = pieces_of_step(step, 2, food_words(["olive oil", "butter"]))
    assert "".join(piece.text for piece in pieces) == (doubled or step)
    assert "".join(piece.written or piece.text for piece in pieces) == step
