from typing import Any

from mealplanner.imports import upgrading
from mealplanner.web import commands


class Command(commands.Command):
    help = "Read again the recipes that an earlier release read. A running server does this by itself."

    def run(self, **options: Any) -> dict[str, int]:
        return {"recipes": upgrading.reread(lambda done, total: self.progress(done, total, "Read"))}

    def describe(self, result: dict[str, int]) -> str:
        return f"Read {result['recipes']:,} recipes again." if result["recipes"] else "All are up to date."
