"""Writes a page with the drawing of every starter recipe, or of the recipes in the files given.

python scripts/contact_sheet.py sheet.html [RECIPE_FILE ...]
"""

import argparse
import base64
import html
import os
import tempfile
from collections import Counter
from pathlib import Path

import django

STYLE = """
body { display: grid; grid-template-columns: repeat(auto-fill, 10rem); gap: 0.3rem; font: 0.7rem sans-serif }
figure { margin: 0 }
"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("page", type=Path)
    parser.add_argument("files", type=Path, nargs="*")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        os.environ.pop("DATABASE_URL", None)
        os.environ |= {"DJANGO_SETTINGS_MODULE": "mealplanner.settings", "MEALPLANNER_DATA_DIR": folder}
        django.setup()
        write_sheet(options.page, options.files)


def write_sheet(page: Path, files: list[Path]) -> None:
    from django.core.management import call_command

    from mealplanner.recipes.models import Recipe
    from mealplanner.recipes.pictures.drawing import draw
    from mealplanner.recipes.pictures.picture import Picture

    call_command("migrate", verbosity=0)
    call_command(*(["import_recipes", *map(str, files)] if files else ["load_starter"]))
    figures, kinds = [], Counter[object]()
    for title, code in Recipe.objects.order_by("pk").values_list("title", "drawing"):
        picture = Picture.from_code(code)
        assert picture
        kinds[picture.form, frozenset(look for look, _ in picture.parts)] += 1
        source = f"data:image/svg+xml;base64,{base64.b64encode(draw(picture).encode()).decode()}"
        figures.append(f'<figure><img src="{source}" alt="">{html.escape(title)}</figure>')
    page.write_text(f'<meta charset="utf-8"><style>{STYLE}</style>{"".join(figures)}', encoding="utf-8")
    alone = sum(count == 1 for count in kinds.values())
    print(f"{alone} of {len(figures)} differ from every other in their form or their foods.")


if __name__ == "__main__":
    main()
