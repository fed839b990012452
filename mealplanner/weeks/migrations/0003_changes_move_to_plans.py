from django.db import migrations


class Migration(migrations.Migration):
    """The table and its rows stay, under the name that `plans` gives them next."""

    dependencies = [("weeks", "0002_cooking_habits")]

    operations = [
        migrations.SeparateDatabaseAndState(
            database_operations=[migrations.AlterModelTable("Change", "plans_change")],
            state_operations=[migrations.DeleteModel("Change")],
        )
    ]
