from importlib import import_module

from django.apps import AppConfig


class OperationsConfig(AppConfig):
    name = "mealplanner.operations"

    def ready(self) -> None:
        # Makes it the application of every `shared_task`.
        import_module("mealplanner.celery")
