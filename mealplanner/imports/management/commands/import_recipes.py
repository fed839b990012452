import os
from itertools import chain
from typing import Any

from django.core.management import CommandError, CommandParser

from mealplanner.imports.importing import collection_name, import_recipes
from mealplanner.imports.management.common import ImportCommand, add_column_option, default_collection
from mealplanner.imports.models import ImportRun
from mealplanner.imports.report import Report
from mealplanner.imports.sources import is_url, read_named
from mealplanner.recipes.retraining import request_retrain


class Command(ImportCommand):
    help = "Import recipes from files, folders, zips or web addresses. Running it again adds no duplicates."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("paths", nargs="+", metavar="PATH")
        parser.add_argument("--collection", metavar="NAME", help="default: the name of the file's folder")
        parser.add_argument(
            "--dry-run", action="store_true", help="report what would happen and store nothing"
        )
        add_column_option(parser)

    def run(self, **options: Any) -> dict[str, Any]:
        paths_by_collection: dict[str, list[str]] = {}
        for path in options["paths"]:
            if not is_url(path) and not os.path.exists(path):
                raise CommandError(f"{path}: there is no such file or folder.")
            given = options["collection"]
            name = default_collection(path) if given is None else collection_name(given)
            paths_by_collection.setdefault(name, []).append(path)
        report, mapping, dry_run = Report(), dict(options["column"]), options["dry_run"]
        for name, paths in paths_by_collection.items():
            files = ", ".join(os.path.basename(path.rstrip("/")) for path in paths).encode(errors="replace")
            run = ImportRun(name=files.decode()[:300], collection_name=name, stage=ImportRun.Stage.IMPORTING)
            results = chain.from_iterable(read_named(path, mapping) for path in paths)
            import_recipes(run, results, report, self._report_progress, dry_run=dry_run)
            if run.pk:
                run.stage, run.summary = ImportRun.Stage.IMPORTED, report.summary()
                run.save()
                request_retrain()
        return report.document() | ({"dry_run": True} if dry_run else {})

    def _report_progress(self, count: int) -> None:
        if count % 100 == 0:
            self.progress(count, message=f"Read {count:,} recipes")
