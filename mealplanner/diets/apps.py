from django.apps import AppConfig


class DietsConfig(AppConfig):
    name = "mealplanner.diets"

    def ready(self) -> None:
        from mealplanner.accounts.models import User
        from mealplanner.recipes.exclusions import Avoided, register_avoided

        def avoided(user: User) -> Avoided:
            from mealplanner.diets.eligibility import disliked, free_of
            from mealplanner.diets.store import current_version

            version = current_version(user)
            exclude, dislikes = frozenset(version.exclude), tuple(version.dislikes)
            return Avoided(exclude, lambda recipes: free_of(recipes, exclude) & ~disliked(recipes, dislikes))

        register_avoided(avoided)
