from django.db import migrations, models


def keep_the_analysis_of_started_experiments(apps, schema_editor):
    """Their people were told that only the time since they joined would count."""
    experiments = apps.get_model("experiments", "Experiment").objects.using(schema_editor.connection.alias)
    experiments.exclude(started_at=None).update(history_days=0)


class Migration(migrations.Migration):
    dependencies = [
        ("experiments", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="experiment",
            name="history_days",
            field=models.PositiveSmallIntegerField(default=28),
        ),
        migrations.AddField(
            model_name="experiment",
            name="kind",
            field=models.CharField(
                choices=[("ab", "A/B test or crossover"), ("interleaving", "Interleaving")],
                default="ab",
                max_length=12,
            ),
        ),
        migrations.AddField(
            model_name="participant",
            name="assigned_as",
            field=models.BigIntegerField(null=True),
        ),
        migrations.RunPython(keep_the_analysis_of_started_experiments, migrations.RunPython.noop),
    ]
