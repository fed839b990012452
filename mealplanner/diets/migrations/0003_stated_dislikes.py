from datetime import datetime
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from django.db import migrations
from django.utils import timezone


def _today(user):
    try:
        return datetime.now(ZoneInfo(user.time_zone)).date()
    except (ZoneInfoNotFoundError, ValueError):
        return timezone.now().date()


def move_dislikes_into_diets(apps, schema_editor):
    """A dislike from the taste page only moved recipes down the list. It becomes one of the diet's."""
    database = schema_editor.connection.alias
    DietVersion = apps.get_model('diets', 'DietVersion')
    stated = apps.get_model('recommender', 'TasteCorrection').objects.using(database).filter(strength__lt=0)
    by_user = {}
    for correction in stated.select_related('user').order_by('pk'):
        by_user.setdefault(correction.user, []).append(correction.feature)
    for user, names in by_user.items():
        version = DietVersion.objects.using(database).filter(user_id=user.pk).order_by('pk').last()
        version = version or DietVersion(user_id=user.pk)
        version.dislikes = list(dict.fromkeys([*version.dislikes, *names]))
        version.pk, version.created_at, version.starts_on = None, timezone.now(), _today(user)
        version.save(using=database, force_insert=True)
    stated.delete()


class Migration(migrations.Migration):

    dependencies = [
        ('diets', '0002_own_brands'),
        ('recommender', '0002_clients_and_daily_totals'),
    ]

    operations = [
        migrations.RunPython(move_dislikes_into_diets, migrations.RunPython.noop),
    ]
