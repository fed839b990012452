import os
import tempfile
from pathlib import Path
from typing import Any

from django.core.management import CommandError, CommandParser

from mealplanner.imports.exporting import export_json
from mealplanner.imports.management.common import existing_collection
from mealplanner.web import commands


class Command(commands.Command):
    help = "Write a collection, photos included, as schema.org JSON that imports again without loss."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", metavar="FILE", type=Path)
        parser.add_argument("--collection", metavar="NAME", required=True)

    def run(self, **options: Any) -> dict[str, Any]:
        recipes = existing_collection(options["collection"]).recipes.filter(archived=False)
        file = options["file"]
        if not file.parent.is_dir() or (file.exists() and not file.is_file()):
            raise CommandError(f"{file}: name an ordinary file in a folder that exists.")
        # An interrupted export must not replace a whole one.
        with tempfile.TemporaryDirectory(dir=file.parent) as folder:
            with Path(folder, "export").open("w", encoding="utf-8") as stream:
                stream.writelines(export_json(recipes))
            os.replace(stream.name, file)
        return {"file": str(file), "recipes": recipes.count()}

    def describe(self, result: dict[str, Any]) -> str:
        return f"Wrote {result['recipes']:,} recipes to {result['file']}."
