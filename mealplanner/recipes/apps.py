from django.apps import AppConfig
from django.db.models.signals import post_delete


class RecipesConfig(AppConfig):
    name = "mealplanner.recipes"

    def ready(self) -> None:
        from mealplanner.recipes.store import reload_catalogue_everywhere
        from recommender.source import ItemSource, register_item_source

        def item_source() -> ItemSource:
            from mealplanner.recipes.catalogue import current_catalogue

            catalogue = current_catalogue()
            return ItemSource(catalogue.items, catalogue.public)

        register_item_source(item_source)
        post_delete.connect(reload_catalogue_everywhere, sender=self.get_model("Recipe"))
