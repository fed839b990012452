from typing import Any

from django.core.management.commands import migrate

from mealplanner.web.database import copy_before_migrating


class Command(migrate.Command):
    help = "Bring the database up to date. An embedded one is copied first."

    def handle(self, *args: Any, **options: Any) -> None:
        only_looks = options["plan"] or options["check_unapplied"]
        if not only_looks and (copy := copy_before_migrating()):
            self.stderr.write(f"Upgrading the database. A copy of it as it was is in {copy}.", style_func=str)
        super().handle(*args, **options)
