import datetime as dt

from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from support.households import NEXT_WEEK, listed, plan
from support.people import make_user
from support.stock import held, row

from mealplanner.plans import entries
from mealplanner.shopping.dates import Span


def test_the_releases_ticks_keep_their_meaning(transactional_db):
    ada = make_user("ada")
    long_ago = ada.today() - dt.timedelta(days=300)
    old = entries.change(plan(ada, "100 g rice"), day=long_ago)
    moved = plan(ada, "1 leek", on=8)
    stew = plan(ada, "3 onions", "100 g rice", "350 ml coconut milk", "2 stock cubes")
    executor = MigrationExecutor(connection)
    released = executor.migrate([("shopping", "0001_initial")]).apps
    stored = released.get_model("shopping", "ShoppingList").objects.create(user_id=ada.pk)
    for key, pot, day, amount in [
        ("rice", old.pk, long_ago, 100),
        ("rice", 9999, long_ago, 5000),  # of a meal that was dropped
        ("leek", moved.pk, long_ago, 1),
        ("onion", stew.pk, stew.day, 2),
        ("rice", stew.pk, stew.day, 100),
        ("coconut-milk", stew.pk, stew.day, 0.5),
        ("stock-cube", stew.pk, stew.day, 12),  # in grams
    ]:
        stored.ticks.create(key=key, pot=pot, day=day, amount=amount)
    executor = MigrationExecutor(connection)
    executor.migrate(executor.loader.graph.leaf_nodes())

    assert listed(ada) == {
        "3 onions": False,
        "100 g rice": True,
        "1 can coconut milk": True,
        "2 stock cubes": True,
    }
    assert row(ada, "onion").more == "1 more since it was ticked"
    assert listed(ada, NEXT_WEEK) == {"1 leek": True}
    assert listed(ada, Span.week_from(long_ago)) == {"100 g rice": True}
    assert (held(ada)["rice"], held(ada)["stock-cube"]) == (100, 12)
