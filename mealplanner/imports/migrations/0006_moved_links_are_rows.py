from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("imports", "0005_earlier_merges_and_undos")]
    operations = [migrations.RemoveField(model_name="merge", name="moved_links")]
