from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("accounts", "0001_initial")]

    operations = [
        migrations.RenameField("invitation", "closed_at", "used_at"),
        migrations.AddField("invitation", "withdrawn", models.BooleanField(default=False)),
    ]
