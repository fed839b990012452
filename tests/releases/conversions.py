"""Every way in which an upgrade changes what a release stored. Any other difference is a loss.

Each function checks that the old values live on in their new form, and then changes `old` to match.
"""

from releases.recorded import ROOT, losses


def _changes_move_to_plans(old, new):
    old.tables["plans_change"] = old.tables.pop("weeks_change")
    old.last_ids["plans_change"] = old.last_ids.pop("weeks_change")


def _dislikes_join_the_diet(old, new):
    corrections = old.tables["recommender_tastecorrection"]
    [dislike] = [row for row in corrections.values() if row["strength"] < 0]
    diets = [row for row in new.tables["diets_dietversion"].values() if row["user_id"] == dislike["user_id"]]
    before, after = diets[-2:]
    assert after["dislikes"] == [*before["dislikes"], dislike["feature"]]
    assert (after["rules"], after["exclude"]) == (before["rules"], before["exclude"])
    del corrections[dislike["id"]]


def _stock_cubes_are_counted(old, new):
    [tick] = [row for row in old.tables["shopping_tick"].values() if row["key"] == "vegetable-stock-cube"]
    tick["amount"] /= 6


MIGRATIONS = {
    "mealplanner/weeks/migrations/0003_changes_move_to_plans.py": _changes_move_to_plans,
    "mealplanner/diets/migrations/0003_stated_dislikes.py": _dislikes_join_the_diet,
    "mealplanner/shopping/migrations/0003_earlier_ticks.py": _stock_cubes_are_counted,
}


def _copied_ratings_become_rows(old, new):
    """By `imports.merged.finish_earlier_merges`, at the first start."""
    carried = {
        (row["user_id"], row["recipe_id"], row["value"])
        for row in new.tables["imports_carriedopinion"].values()
    }
    for key, merge in old.tables["imports_merge"].items():
        if merge["copied_ratings"] and new.tables["imports_merge"][key]["copied_ratings"] is None:
            assert {(user, merge["kept_id"], stars) for user, stars in merge["copied_ratings"]} <= carried
            merge["copied_ratings"] = None


# They only tell a process that its catalogue is out of date.
COUNTERS = {"recipes_cataloguestate": {"epoch", "revision", "stamp"}, "recipes_recipe": {"revision"}}
# Derived from the lines, which `reread_recipes` reads again. Entries follow unless they are eaten.
READINGS = {
    "recipes_recipe": {
        *("readings", "features", "ingredient_words", "computed_nutrition", "nutrition", "allergen_mask")
    },
    "plans_entry": {"base_nutrition"},
}


def unexplained(release, old, new, derived=()):
    """What the upgrade from `old` to `new` lost."""
    for migration, convert in MIGRATIONS.items():
        assert (ROOT / migration).is_file()
        if migration not in release.checksums:
            convert(old, new)
    _copied_ratings_become_rows(old, new)
    for table, columns in [*COUNTERS.items(), *dict(derived).items()]:
        for row in old.tables[table].values():
            for column in columns if row.get("status") != "eaten" else ():
                del row[column]
    return list(losses(old, new))
