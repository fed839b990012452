import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

AS_IN_WEEKS = migrations.CreateModel(
    name="Change",
    fields=[
        ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
        ("added", models.JSONField(default=list)),
        ("removed", models.JSONField(default=list)),
        ("resized", models.JSONField(default=dict)),
        ("autoplan_of", models.DateField(blank=True, null=True)),
        ("request_key", models.CharField(blank=True, max_length=64)),
        ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
        ("undone_at", models.DateTimeField(blank=True, null=True)),
        (
            "user",
            models.ForeignKey(
                on_delete=models.CASCADE, related_name="plan_changes", to=settings.AUTH_USER_MODEL
            ),
        ),
    ],
)


class Migration(migrations.Migration):
    dependencies = [
        ("plans", "0007_whole_batches"),
        ("weeks", "0003_changes_move_to_plans"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.SeparateDatabaseAndState(state_operations=[AS_IN_WEEKS]),
        migrations.AddField("change", "what", models.TextField(blank=True)),
        migrations.AddField("change", "edits", models.JSONField(default=list)),
        migrations.AddField("change", "steps", models.JSONField(default=list)),
        migrations.AddField("change", "followed", models.JSONField(default=list)),
        migrations.AddField("change", "notes", models.JSONField(default=list)),
        migrations.AddField("change", "back", models.TextField(blank=True)),
    ]
