from typing import Any

from django.core.management import CommandParser

from mealplanner.operations import background
from mealplanner.web import commands


class Command(commands.Command):
    help = "Production: run a worker, for events or for jobs (training, imports and evaluation)."
    is_service = True

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("queue", choices=background.QUEUES)

    def run(self, **options: Any) -> None:
        background.require_redis()
        raise SystemExit(background.run_worker(options["queue"]))
