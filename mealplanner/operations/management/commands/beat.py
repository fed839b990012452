from typing import Any

from mealplanner.operations import background
from mealplanner.web import commands


class Command(commands.Command):
    help = "Production: run the scheduler. One is enough for the whole site."
    is_service = True

    def run(self, **options: Any) -> None:
        background.require_redis()
        background.run_beat()
