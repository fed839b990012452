from django.db import migrations
from django.db.models import F
from django.utils import timezone

# What release 0.1.0 counted in, as a share of what the list counts in now: grams became cubes, slices loaves.
_EARLIER_UNITS = {
    "beef-stock-cube": 1 / 6,
    "chicken-stock-cube": 1 / 6,
    "stock-cube": 1 / 6,
    "vegetable-stock-cube": 1 / 6,
    "panettone": 60 / 750,
}


def settle_past_ticks(apps, schema_editor):
    """Every tick still ticks its list. Only one for a day to come is also stock, of just its own amount."""
    today = timezone.localdate()
    apps.get_model("shopping", "Tick").objects.filter(day__lt=today).update(is_settled=True)
    apps.get_model("shopping", "ShoppingList").objects.update(settled_on=today)


def convert_units(apps, schema_editor):
    for key, share in _EARLIER_UNITS.items():
        apps.get_model("shopping", "Tick").objects.filter(key=key).update(amount=F("amount") * share)


class Migration(migrations.Migration):
    dependencies = [("shopping", "0002_stock")]

    operations = [
        migrations.RunPython(settle_past_ticks, migrations.RunPython.noop),
        migrations.RunPython(convert_units, migrations.RunPython.noop),
    ]
