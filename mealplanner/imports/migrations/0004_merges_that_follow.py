import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('imports', '0003_sources_and_kept_edits'),
        ('recipes', '0008_removal_and_replacement'),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.AddField(
            model_name='importrun',
            name='keeps_both',
            field=models.BooleanField(db_default=False, default=False),
        ),
        migrations.AlterField(
            model_name='change',
            name='kept',
            field=models.CharField(blank=True, choices=[('edited', 'It was edited after the import, and the edit was kept.'), ('listed', 'It was edited after the import, so it is still listed.'), ('unsure', 'It may have been edited after the import, so nothing was taken out of it.'), ('deleted', 'It was deleted by hand, and stays deleted.'), ('held', 'Another import holds it too, so it is still listed.')], max_length=10),
        ),
        migrations.AlterField(
            model_name='merge',
            name='copied_ratings',
            field=models.JSONField(null=True),
        ),
        migrations.CreateModel(
            name='MovedLink',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('key', models.TextField()),
                ('chosen', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='+', to='recipes.recipe')),
                ('dish', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='+', to='recipes.recipe')),
            ],
        ),
        migrations.CreateModel(
            name='CarriedOpinion',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('kind', models.CharField(max_length=10)),
                ('value', models.FloatField(null=True)),
                ('before', models.FloatField(null=True)),
                ('recipe', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='recipes.recipe')),
                ('user', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='+', to=settings.AUTH_USER_MODEL)),
            ],
            options={
                'constraints': [models.UniqueConstraint(fields=('recipe', 'kind', 'user'), name='one_carried_opinion')],
            },
        ),
    ]
