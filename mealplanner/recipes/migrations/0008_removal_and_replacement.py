import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('recipes', '0007_drawing'),
    ]

    operations = [
        migrations.AddField(
            model_name='recipe',
            name='removal',
            field=models.CharField(blank=True, choices=[('deleted', 'Deleted'), ('undone', 'Undone')], db_default='', default='', max_length=10),
        ),
        migrations.AddField(
            model_name='recipe',
            name='replaced_by',
            field=models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='recipes.recipe'),
        ),
    ]
