from pathlib import Path
from typing import Any

from django.core.management import CommandParser

from mealplanner.operations.backup.archive import BackupError
from mealplanner.operations.backup.create import back_up
from mealplanner.web import commands


class Command(commands.Command):
    help = "Save everything, photos included, to one file. The site can go on running."
    input_errors = (BackupError,)

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path)

    def run(self, **options: Any) -> dict[str, Any]:
        return {"file": str(options["file"]), **back_up(options["file"], self.progress).summary()}

    def describe(self, result: dict[str, Any]) -> str:
        return "Saved {rows:,} rows and {files:,} stored files to {file}.".format(**result)
