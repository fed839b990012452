from typing import Any

from mealplanner.recipes.retraining import request_retrain
from mealplanner.recipes.starter import load_starter
from mealplanner.web import commands


class Command(commands.Command):
    help = "Add the starter recipes that the catalogue lacks."

    def run(self, **options: Any) -> dict[str, int]:
        created = load_starter()
        if created:
            request_retrain(only_if_stale=True)
        return {"created": created}

    def describe(self, result: dict[str, int]) -> str:
        return f"Added {result['created']} starter recipes (model-written, untested in a kitchen)."
