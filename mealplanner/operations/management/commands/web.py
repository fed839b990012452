import os
from typing import Any

from django.core.management import CommandParser

from mealplanner.operations import background, production, server
from mealplanner.web import commands


class Command(commands.Command):
    help = "Production: run the web processes."
    is_service = True

    def add_arguments(self, parser: CommandParser) -> None:
        server.add_address_arguments(parser)
        parser.add_argument(
            "--processes",
            type=commands.positive,
            default=min(os.cpu_count() or 1, 8),
            help="default: %(default)s",
        )

    def run(self, **options: Any) -> None:
        background.require_redis()
        server.listen(options["host"], options["port"]).close()  # Granian would share a port that is in use.
        production.run_granian(options["host"], options["port"], options["processes"])
