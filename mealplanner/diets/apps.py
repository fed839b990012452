from django.apps import AppConfig


class DietsConfig(AppConfig):
    name = "mealplanner.diets"

    def ready(self) -> None:
        from mealplanner.accounts.models import User
        from mealplanner.recipes.exclusions import Avoided, register_avoided

        def avoided(user: User) -> Avoided:
            from mealplanner.diets.eligibility import disliked, free_of
            from mealplanner.diets.own_brands import brands_of
            from mealplanner.diets.store import current_version

            version = current_version(user)
            exclude, dislikes = version.exclusions, tuple(version.dislikes)
            return Avoided(
                exclude,
                lambda recipes: free_of(recipes, exclude) & ~disliked(recipes, dislikes),
                frozenset(brands_of(version)),
            )

        register_avoided(avoided)
