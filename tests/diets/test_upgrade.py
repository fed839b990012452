from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from support.kitchen import energy, set_diet
from support.pages import form_on
from support.people import make_user

from mealplanner.diets.store import current_version
from recommender import feedback
from recommender.models import TasteCorrection


def test_dislikes_from_the_taste_page_join_the_diet(transactional_db, client_for):
    ada, bo, cy = (make_user(name) for name in ("ada", "bo", "cy"))
    before = set_diet(ada, energy(max=2000), exclude=["peanut"], dislikes=["dill"], max_minutes=30)
    many = [
        *(f"food {letter * 2}{other}" for letter in "abcde" for other in "abcdefghijklmnopqrstuvwxy"),
        "x" * 99,
    ]
    for name, strength in {"egg": -1, "dill": -1, "rice": 1, "leek": 0}.items():
        feedback.correct_taste(ada.pk, name, strength)
    for name in many:
        feedback.correct_taste(bo.pk, name, -1)

    MigrationExecutor(connection).migrate([("diets", "0001_initial")])
    executor = MigrationExecutor(connection)
    executor.migrate(executor.loader.graph.leaf_nodes())

    after = current_version(ada)
    assert (after.dislikes, after.diet, after.max_minutes) == (["dill", "egg"], before.diet, 30)
    assert dict(TasteCorrection.objects.values_list("feature", "strength")) == {"rice": 1, "leek": 0}
    assert current_version(cy).pk is None
    # More than a person may type now, which must not stop them from saving their diet.
    client = client_for(bo)
    client.post("/diet/", form_on(client, "/diet/") | {"exclude": ["soy"]})
    assert (current_version(bo).dislikes, current_version(bo).exclude) == (many, ["soy"])
