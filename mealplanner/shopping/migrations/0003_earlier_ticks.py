from django.db import migrations
from django.utils import timezone


def settle_past_ticks(apps, schema_editor):
    """Every tick still ticks its list. Only one for a day to come is also stock, of just its own amount."""
    today = timezone.localdate()
    apps.get_model("shopping", "Tick").objects.filter(day__lt=today).update(is_settled=True)
    apps.get_model("shopping", "ShoppingList").objects.update(settled_on=today)


class Migration(migrations.Migration):
    dependencies = [("shopping", "0002_stock")]

    operations = [migrations.RunPython(settle_past_ticks, migrations.RunPython.noop)]
