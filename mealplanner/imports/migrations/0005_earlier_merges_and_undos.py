from django.db import migrations


def tell_why_recipes_are_archived(apps, schema_editor):
    recipes, changes, merges, moved = (
        apps.get_model(label).objects
        for label in ("recipes.Recipe", "imports.Change", "imports.Merge", "imports.MovedLink")
    )
    # Restoring a merged copy used to leave its merge behind, and merging the other way then made a circle.
    merges.filter(duplicate__archived=False).delete()
    kept_for = {}

    def end_of(pk):
        while pk in kept_for:
            pk = kept_for[pk]
        return pk

    for merge in merges.order_by("-pk"):
        if end_of(merge.kept_id) == merge.duplicate_id:
            merge.delete()
        else:
            kept_for[merge.duplicate_id] = merge.kept_id
    for pk in kept_for:
        recipes.filter(pk=pk).update(replaced_by=end_of(pk))
    for merge in merges.order_by("pk"):
        for dish, key in merge.moved_links:
            if recipes.filter(pk=dish).exists():
                moved.get_or_create(dish_id=dish, key=key, defaults={"chosen_id": merge.duplicate_id})

    additions = changes.filter(other_state__isnull=True)
    undone = additions.filter(undone=True, kept="").values("recipe")
    added_again = additions.filter(undone=False).values("recipe")
    archived = recipes.filter(archived=True)
    archived.filter(pk__in=undone).exclude(pk__in=added_again).update(removal="undone")
    archived.filter(removal="", replaced_by=None).update(removal="deleted")


class Migration(migrations.Migration):
    dependencies = [("imports", "0004_merges_that_follow")]
    operations = [migrations.RunPython(tell_why_recipes_are_archived, migrations.RunPython.noop)]
