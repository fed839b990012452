import os
from itertools import chain
from typing import Any

from django.core.management import CommandError, CommandParser

from mealplanner.accounts.models import User
from mealplanner.imports.held_back import Audience
from mealplanner.imports.importing import collection_name, import_recipes
from mealplanner.imports.management.common import ImportCommand, add_column_option, default_collection
from mealplanner.imports.models import ImportRun
from mealplanner.imports.report import Report
from mealplanner.imports.sources import is_url, read_named
from mealplanner.recipes.retraining import request_retrain
from mealplanner.tabular import printable

_DESCRIBED_ROWS = 10
_CAUSES = {
    "excluded": "with something excluded",
    "allergens_unknown": "with unknown allergens",
    "amounts_unknown": "with an unknown amount under a maximum",
}


class Command(ImportCommand):
    help = "Import recipes from files, folders, zips or web addresses. Running it again adds no duplicates."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("paths", nargs="+", metavar="PATH")
        parser.add_argument("--collection", metavar="NAME", help="default: the name of the file's folder")
        parser.add_argument(
            "--dry-run", action="store_true", help="report what would happen and store nothing"
        )
        parser.add_argument(
            "--for", dest="person", metavar="USER", help="count the recipes that this person's diet rules out"
        )
        parser.add_argument(
            "--keep-both",
            action="store_true",
            help="add a recipe that shares only its title and some lines with a stored one, as a new one",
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
        report = Report(audience=Audience.of(_person(options["person"])))
        mapping, dry_run = dict(options["column"]), options["dry_run"]
        for name, paths in paths_by_collection.items():
            files = printable(", ".join(os.path.basename(path.rstrip("/")) for path in paths))
            run = ImportRun(name=files[:300], collection_name=name, stage=ImportRun.Stage.IMPORTING)
            results = chain.from_iterable(
                read_named(path, mapping, on_unread=report.pass_over) for path in paths
            )
            run.keeps_both = options["keep_both"]
            import_recipes(run, results, report, self._report_progress, dry_run=dry_run)
            if run.pk:
                run.stage, run.summary = ImportRun.Stage.IMPORTED, report.summary()
                run.save()
                request_retrain()
        return report.recipe_document() | ({"dry_run": True} if dry_run else {})

    def describe(self, result: dict[str, Any]) -> str:
        held = result["never_offered"]
        rows = _named(result["warnings"], result["warning_count"])
        rows += _named(result["open_links"], result["open_link_count"])
        if left_out := ", ".join(f"{row['what']} ({row['recipes']:,})" for row in result["left_out"]):
            rows.append(f"Not imported, with the number of recipes: {left_out}.")
        rows += _named(result["deleted"], result["deleted_count"])
        if namesakes := _named(result["namesakes"], result["namesake_count"]):
            rows += [*namesakes, "  With --keep-both, such a recipe is added beside the stored one."]
        rows += [
            f"{name} is hidden, so nobody finds these recipes. Show it under Admin > Collections."
            for name in result["hidden_collections"]
        ]
        if held["count"]:
            whom = held["for"] or "people whose diet needs these known"
            causes = ", ".join(f"{held[cause]:,} {words}" for cause, words in _CAUSES.items() if held[cause])
            rows.append(f"{held['count']:,} will never be offered to {whom}: {causes}.")
            faults = [recipe | {"reason": _faults(recipe)} for recipe in held["recipes"][:_DESCRIBED_ROWS]]
            rows += [f"  {row}" for row in _named(faults, held["count"])]
            rows.append("  To put lines right, open Admin > Review queue, or the recipe's editor.")
        return "\n".join([*rows, super().describe(result)])

    def _report_progress(self, count: int) -> None:
        if count % 100 == 0:
            self.progress(count, message=f"Read {count:,} recipes")


def _person(name: str | None) -> User | None:
    if name is None:
        return None
    if user := User.objects.filter(username__iexact=name).first():
        return user
    raise CommandError(f"Nobody has the user name {name!r}.")


def _named(rows: list[dict[str, Any]], total: int) -> list[str]:
    shown = [f"{row['title']}: {row['reason']}" for row in rows[:_DESCRIBED_ROWS]]
    return shown + [f"... and {total - len(shown):,} more; --json lists them."] * (total > len(shown))


def _faults(recipe: dict[str, Any]) -> str:
    return " ".join(
        f"{each['reason']} ({'; '.join(each['lines'][:3])}).".replace(" ()", "")
        for each in recipe["obstacles"]
    )
