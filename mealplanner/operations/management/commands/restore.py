from pathlib import Path
from typing import Any

from django.core.management import CommandError, CommandParser

from mealplanner.imports import upgrading
from mealplanner.operations.backup.archive import BackupError
from mealplanner.operations.backup.restore import restore
from mealplanner.web import commands
from mealplanner.web.database import prepare_database


class Command(commands.Command):
    help = "Replace everything with a backup. The whole file is checked first, and it is all or nothing."
    needs_database = False

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path)

    def run(self, **options: Any) -> dict[str, Any]:
        prepare_database(migrate_postgresql=True)
        try:
            manifest, replaced = restore(options["file"], self.progress, self.note)
        except BackupError as error:
            raise CommandError(f"{error}\nNothing was changed.") from error
        if advice := upgrading.advice():
            self.note(advice)
        return {**manifest.summary(), "replaced": replaced and str(replaced)}

    def describe(self, result: dict[str, Any]) -> str:
        restored = "Restored {rows:,} rows and {files:,} stored files, as of {created_at}.".format(**result)
        return f"{restored}\nTo undo this, restore {result['replaced']}" if result["replaced"] else restored
