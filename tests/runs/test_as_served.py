"""`--as-served` against the site itself."""

from dataclasses import replace
from datetime import UTC, datetime, timedelta
from itertools import product

import numpy as np
import pytest
import time_machine
from support.kitchen import energy, make_recipe, set_diet
from support.people import make_user
from support.ratings import quick

from evaluation.offline.outcome import PADDING
from evaluation.runs.live import live_data
from mealplanner.diets.rules import Preferences
from mealplanner.panel.candidates import Candidates
from recommender import feedback, serving
from recommender.algorithms.data import Interactions
from recommender.experiment_hook import Assignment
from recommender.live_algorithm import set_live_spec
from recommender.training import retrain

START = datetime(2024, 1, 1, tzinfo=UTC)
MAINS = ("salmon", "beef", "tofu", "lentils", "chicken breast", "peanuts", "grandmother's blorp")
SIDES = ("rice", "peas", "carrots", "spinach", "potatoes")
SPECS = ("blend", "cb", "cf+varied", "popular+plain+sampled:share=0.5")
RULES = [energy(max=700), {"measure": "protein_g", "per": "day", "min": 60}]


@pytest.fixture
def people(db):
    rng = np.random.default_rng(0)
    recipes = [
        make_recipe(
            f"{main} with {side}",
            [f"200 g {main}", f"50 g {side}"],
            nutrition={
                "energy_kcal": float(rng.integers(200, 1700)),
                "protein_g": float(rng.integers(5, 60)),
            },
            minutes=int(rng.integers(10, 70)),
        )
        for main, side in product(MAINS, SIDES)
    ]
    people = [make_user(f"person {number}", password=None) for number in range(6)]
    # Every recipe is rated, since a data set holds no others.
    feedback.import_ratings(
        (
            person.pk,
            recipe.pk,
            int(rng.choice([1, 3, 4, 5, 5])),
            START + timedelta(days=int(rng.integers(90))),
        )
        for row, person in enumerate(people)
        for column, recipe in enumerate(recipes)
        if column % 6 == row or rng.random() < 0.2
    )
    return people


def offline_lists(people, **options):
    """Each spec's list for each person, and when they were asked for."""
    data = replace(live_data(), user_ids=np.array([person.pk for person in people]))
    users = np.arange(len(people))
    unrated = [
        np.setdiff1d(np.arange(len(data.items)), data.log.items[data.log.users == u])[0] for u in users
    ]
    test = Interactions(users, np.array(unrated), np.full(len(users), 5.0))
    report = quick(replace(data, test=test), SPECS, "split", as_served=True, **options)
    lists = {
        result.algorithm: [data.items.ids[row[row != PADDING]].tolist() for row in result.outcome.lists]
        for result in report
    }
    return lists, datetime.fromtimestamp(report.results[0].outcome.list_times[0], UTC)


def test_the_lists_are_those_that_the_site_serves(people, api_for):
    diet = {"rules": RULES, "exclude": ["peanut"], "max_minutes": 60}
    (free, now), (dieting, _) = offline_lists(people), offline_lists(people, diet=diet)
    assert all(free[spec] != dieting[spec] and len(dieting[spec][0]) == 10 for spec in SPECS)

    def recommended(person, spec):
        offered = Candidates.load(person.pk, (), Preferences())
        picks = serving.recommend(
            offered.history, Assignment(spec, None), offered.welcome, 10, context=f"{now.date()} dinner"
        )
        return [pick.item_id for pick in picks]

    def in_the_panel(person):
        panel = api_for(person).get(f"/api/v1/days/{now.date()}/suggestions/", {"meal": "dinner"}).json()
        return [item["recipe"]["id"] for item in panel["items"]]

    with time_machine.travel(now, tick=False):
        for person in people:
            set_diet(person, *RULES, exclude=["peanut"], max_minutes=60)
        for spec in SPECS:
            set_live_spec(spec)
            retrain()
            assert [recommended(person, spec) for person in people] == free[spec], spec
            assert [in_the_panel(person) for person in people] == dieting[spec], spec
