"""Merges, undos and deletions as release 0.1.0 stored them."""

from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from support.tidying import bring, copy_in, dish, listed, redo, undo

from mealplanner.imports import duplicates, upgrading
from mealplanner.imports.models import Merge
from mealplanner.weeks.favourites import favourite_recipes, set_favourite
from recommender import feedback


def test_they_lead_to_the_kept_recipe_are_completed_and_can_be_undone(transactional_db, owner, client_for):
    titles = ["Chain", "Undone", "Restored", "Circle", "Deleted"]
    (
        bring("A", *map(dish, set(titles) - {"Undone"})),
        bring("B", *map(dish, titles)),
        bring("C", dish("Chain")),
    )
    undo(undone := bring("A", dish("Undone")))
    pk = {name + title: copy_in(name, title).pk for name in "AB" for title in titles}
    first = copy_in("C", "Chain")
    set_favourite(owner, first, True), feedback.record(owner.pk, first.pk, "dismiss")
    for rated in (first.pk, pk["BChain"], pk["AChain"]):
        feedback.rate(owner.pk, rated, 4)
    try:
        then = MigrationExecutor(connection)
        targets = [("imports", "0002_bulk_edit_details"), ("recipes", "0005_keeping_and_batches")]
        then.migrate(targets)
        released = then.loader.project_state(targets).apps
        merges = [(first.pk, pk["BChain"]), *((pk[f"B{title}"], pk[f"A{title}"]) for title in titles[:4])]
        for duplicate, kept in [*merges, (pk["ACircle"], pk["BCircle"])]:
            stars = [[owner.pk, 4], [10**6, 5]] if kept in (pk["AChain"], pk["BChain"]) else []
            released.get_model("imports.Merge").objects.create(
                duplicate_id=duplicate, kept_id=kept, copied_ratings=stars
            )
        gone = [first.pk, *map(pk.get, ["BChain", "BUndone", "ACircle", "BCircle", "ADeleted"])]
        released.get_model("recipes.Recipe").objects.filter(pk__in=gone).update(archived=True, listed=False)
    finally:
        now = MigrationExecutor(connection)
        now.migrate(now.loader.graph.leaf_nodes())

    kept = copy_in("A", "Chain")
    assert client_for(owner).get(first.get_absolute_url()).url == kept.get_absolute_url()
    upgrading.start_if_needed()
    assert (favourite_recipes(owner), kept.pk in feedback.dismissed_items(owner.pk)) == ([kept], True)
    assert [listed(title) for title in titles] == [["A"], ["B"], ["A", "B"], [], ["B"]]
    assert (bring("A", dish("Deleted")).summary["deleted_count"], Merge.objects.count()) == (1, 4)
    redo(undone), duplicates.unmerge(kept)
    assert (listed("Undone"), feedback.stars_of(owner.pk, [kept.pk])) == (["A"], {})
    assert favourite_recipes(owner) == [copy_in("B", "Chain")]
