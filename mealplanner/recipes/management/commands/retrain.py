from argparse import ArgumentParser
from typing import Any

from django.core.management import CommandError

from mealplanner.web import commands
from recommender.live_algorithm import set_live_spec
from recommender.training import retrain


class Command(commands.Command):
    help = "Train and publish the recommender's models now."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--algorithm", help="make this the live algorithm first, such as cf:neighbours=30"
        )

    def run(self, **options: Any) -> dict[str, Any]:
        if options["algorithm"]:
            try:
                set_live_spec(options["algorithm"])
            except ValueError as error:
                raise CommandError(str(error)) from None
        versions = retrain(progress=self.progress)
        if failures := [f"{version.spec}: {version.error}" for version in versions if version.error]:
            raise CommandError("Training failed, so the last good model still serves. " + " ".join(failures))
        models = [
            {
                "algorithm": version.spec,
                "version": version.pk,
                "recipes": version.item_count,
                "users": version.user_count,
                "ratings": version.feedback_count,
            }
            for version in versions
        ]
        return {"models": models}

    def describe(self, result: dict[str, Any]) -> str:
        line = "Published {algorithm} version {version}, from {recipes:,} recipes and {ratings:,} ratings."
        return "\n".join(line.format(**model) for model in result["models"])
