from typing import Any

from django.core.management import CommandParser

from mealplanner.operations import server
from mealplanner.web import commands


class Command(commands.Command):
    help = "Run the site: web, worker and beat in one process. An empty catalogue gets the starter recipes."
    needs_database = False

    def add_arguments(self, parser: CommandParser) -> None:
        server.add_address_arguments(parser)

    def run(self, **options: Any) -> None:
        server.serve(options["host"], options["port"], self.note)
