from django.apps import AppConfig


class DietsConfig(AppConfig):
    name = "mealplanner.diets"
