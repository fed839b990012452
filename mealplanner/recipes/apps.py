from django.apps import AppConfig
from django.db.models.signals import post_delete


class RecipesConfig(AppConfig):
    name = "mealplanner.recipes"

    def ready(self) -> None:
        from mealplanner.recipes.store import reload_catalogue_everywhere

        post_delete.connect(reload_catalogue_everywhere, sender=self.get_model("Recipe"))
