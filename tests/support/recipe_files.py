"""One model-written recipe in every format, and small helpers to read and pack them."""

import base64
import gzip
import io
import json
import zipfile

import openpyxl
from PIL import Image

from mealplanner.recipes.formats import Failure, Found, read_source
from mealplanner.tabular import Source

TITLE = "Café oats"
LINES = ["100 g rolled oats", "2 tbsp honey"]
STEPS = ["Simmer the oats in water.", "Stir in the honey."]


def picture(size=(60, 40)):
    Image.new("RGB", size, "orange").save(saved := io.BytesIO(), "PNG")
    return saved.getvalue()


PHOTO = picture()


def node(**changes):
    recipe = {"@type": "Recipe", "name": TITLE, "recipeYield": "2", "recipeIngredient": LINES}
    return (
        recipe
        | {"recipeInstructions": [{"@type": "HowToStep", "name": "", "text": s} for s in STEPS]}
        | changes
    )


def as_bytes(content):
    if isinstance(content, dict | list):
        content = json.dumps(content, ensure_ascii=False, indent=1)
    return content.encode() if isinstance(content, str) else content


def zipped(files):
    with zipfile.ZipFile(saved := io.BytesIO(), "w") as archive:
        for name, content in files.items():
            archive.writestr(zipfile.ZipInfo(name), as_bytes(content), zipfile.ZIP_DEFLATED)
    return saved.getvalue()


def workbook(*rows):
    return workbook_of({"Sheet": rows})


def workbook_of(sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(saved := io.BytesIO())
    return saved.getvalue()


def results(content, name="upload", **options):
    return list(read_source(Source.of_bytes(name, as_bytes(content)), **options))


def draft(content, name="upload", **options):
    (found,) = results(content, name, **options)
    assert isinstance(found, Found), found
    return found.draft


def reasons(content, name="upload", **options):
    return [result.reason for result in results(content, name, **options) if isinstance(result, Failure)]


_ID = "0b6f7c1e-52aa-4c5d-9d55-3f1c2a7e8b90"
_PARTS = [(100, "g", "rolled oats"), (2, "tbsp", "honey")]
_HEAD = {"slug": "cafe-oats", "name": TITLE}
_MEALIE_STEPS = [{"text": step, "recipe_id": _ID, "position": at} for at, step in enumerate(STEPS)]
_PAPRIKA = {
    "uid": "A1",
    "name": TITLE,
    "servings": "2",
    "ingredients": "\n".join(LINES),
    "directions": "\n".join(STEPS),
}
_PAGE = "<!doctype html><html><head>{}</head><body>{}</body></html>"

JSON_SAMPLES = {
    "schema.org": node(),
    "graph": {"@graph": [{"@type": "WebPage", "about": {"@type": "Recipe", "name": TITLE}}, node()]},
    "plain names": {"Title": TITLE, "Servings": 2, "Ingredients": LINES, "Steps": STEPS},
    "mealie 2021": _HEAD
    | {
        "recipe_yield": "2 servings",
        "recipe_ingredient": [{"note": line, "quantity": 1, "disable_amount": True} for line in LINES],
        "recipe_instructions": _MEALIE_STEPS,
    },
    "mealie": _HEAD
    | {
        "recipeServings": 2.0,
        "recipeYieldQuantity": 0.0,
        "recipeIngredient": [{"quantity": n, "unit": {"name": u}, "food": {"name": f}} for n, u, f in _PARTS],
        "recipeInstructions": _MEALIE_STEPS,
    },
    "mealie backup": {
        "recipes": [_HEAD | {"id": _ID, "recipe_servings": 2}],
        "ingredient_foods": [{"id": food, "name": food} for _, _, food in _PARTS],
        "ingredient_units": [{"id": unit, "name": unit} for _, unit, _ in _PARTS],
        "recipes_ingredients": [
            {"recipe_id": _ID, "quantity": n, "unit_id": u, "food_id": f} for n, u, f in _PARTS
        ],
        "recipe_instructions": _MEALIE_STEPS[::-1],
    },
    "tandoor": {
        "name": TITLE,
        "servings": 2,
        "steps": [
            {"instruction": step, "ingredients": [{"amount": n, "unit": {"name": u}, "food": {"name": f}}]}
            for step, (n, u, f) in zip(STEPS, _PARTS, strict=True)
        ],
    },
    "crouton": {
        "name": TITLE,
        "serves": 2,
        "ingredients": [
            {"ingredient": {"name": food}, "quantity": {"amount": n, "quantityType": kind}}
            for (n, _, food), kind in zip(_PARTS, ("GRAMS", "TABLESPOON"), strict=True)
        ],
        "steps": [{"step": step} for step in STEPS],
    },
    "paprika": _PAPRIKA | {"photo_data": base64.b64encode(PHOTO).decode()},
}

TEXT_SAMPLES = {
    **{name: as_bytes(value).decode() for name, value in JSON_SAMPLES.items()},
    "json-ld page": _PAGE.format(f'<script type="application/ld+json">{json.dumps(node())}</script>', ""),
    "microdata page": _PAGE.format(
        "",
        f'<div itemscope itemtype="https://schema.org/Recipe"><h1 itemprop="name">{TITLE}</h1>'
        + '<span itemprop="recipeYield">2</span>'
        + "".join(f'<p itemprop="recipeIngredient">{line}</p>' for line in LINES)
        + "".join(f'<p itemprop="recipeInstructions">{step}</p>' for step in STEPS)
        + "</div>",
    ),
    "bare page": _PAGE.format(
        "",
        f"<h1>{TITLE}</h1><p>Serves 2</p><h2>Ingredients</h2><ul><li>{LINES[0]}<li>{LINES[1]}</ul>"
        f"<h2>Method</h2><ol><li>{STEPS[0]}<li>{STEPS[1]}</ol>",
    ),
    "csv": f"title,servings,ingredients,directions\n{TITLE},2,{' | '.join(LINES)},{' | '.join(STEPS)}\n",
    "markdown": f"---\ntitle: {TITLE}\n---\n\n- 🍽️ Servings: 2\n\n## Ingredients\n\n- {LINES[0]}\n"
    f"- **{LINES[1]}**\n\n"
    f"## Directions\n\n1. {STEPS[0]}\n2. {STEPS[1]}\n",
    "text": "\n".join([TITLE, "Serves 2", "", "INGREDIENTS:", *LINES, "", "Method", *STEPS]),
    "text without headings": "\n".join([TITLE, "2 servings", *LINES, "", *STEPS]),
    "cooklang": f"---\ntitle: {TITLE}\nservings: 2\n---\n"
    f"Simmer the @rolled oats{{100%g}} in water. -- or milk\n\n"
    "Stir in the @honey{2%tbsp}.\n",
    "copy me that": _PAGE.format(
        "",
        f'<div class="recipe"><div id="name">{TITLE}</div><a id="recipeYield">2</a>'
        f'<ul id="recipeIngredients"><li>{LINES[0]}<li>{LINES[1]}</ul>'
        f'<ol id="recipeInstructions"><li>{STEPS[0]}<li>{STEPS[1]}</ol></div>',
    ),
    "mastercook": f"* Exported from MasterCook *\n\n{TITLE}\n\nServing Size  : 2\n\n"
    "  Amount  Measure       Ingredient -- Preparation Method\n--------  ------------  -----------\n"
    + "".join(f"{n:>4}      {unit:<12}  {food}\n" for n, unit, food in _PARTS)
    + f"\n{STEPS[0]}\n\n{STEPS[1]}\n",
    "mx2": f'<mx2 source="MasterCook">\n<RcpE name="{TITLE}">\n<Serv qty="2"/>\n'
    + "".join(f'<IngR name="{food}" unit="{unit}" qty="{n}"></IngR>\n' for n, unit, food in _PARTS)
    + f"<DirS><DirT>{STEPS[0]}</DirT><DirT>{STEPS[1]}</DirT></DirS>\n</RcpE></mx2>",
    "recipemd": f"# {TITLE}\n\n**2 servings**\n\n---\n\n"
    + "".join(f"- *{n} {unit}* {food}\n" for n, unit, food in _PARTS)
    + f"\n---\n\n{STEPS[0]}\n\n{STEPS[1]}\n",
    "yaml": f"name: {TITLE}\nservings: 2\ningredients:\n  - {LINES[0]}\n  - {LINES[1]}\n"
    f"directions: |\n  {STEPS[0]}\n  {STEPS[1]}\n",
    "mealmaster": f"MMMMM----- Recipe via Meal-Master (tm) v8.05\n\n      Title: {TITLE}\n"
    "      Yield: 2 servings\n\n"
    f"    100 g  rolled\n           -oats\n      2 tb honey\n\n  {STEPS[0]}\n\n  {STEPS[1]}\n\nMMMMM\n",
}

ARCHIVE_SAMPLES = {
    "nextcloud export": zipped(
        {"Oats/recipe.json": node(), "Oats/full.jpg": PHOTO, "__MACOSX/._Oats": b"\0"}
    ),
    "mealie export": zipped({"oats/oats.json": JSON_SAMPLES["mealie"], "oats/images/original.webp": PHOTO}),
    "mealie backup zip": zipped(
        {"database.json": JSON_SAMPLES["mealie backup"], f"data/recipes/{_ID}/images/original.webp": PHOTO}
    ),
    "tandoor export": zipped({"1.zip": zipped({"recipe.json": JSON_SAMPLES["tandoor"], "image.png": PHOTO})}),
    "paprika export": zipped(
        {"Oats.paprikarecipe": gzip.compress(as_bytes(JSON_SAMPLES["paprika"]), mtime=0)}
    ),
}

SAMPLES = {
    **{name: text.encode() for name, text in TEXT_SAMPLES.items()},
    **ARCHIVE_SAMPLES,
    "excel": workbook(
        ["Name", "Serves", "Ingredients", "Method"], [TITLE, 2, "\n".join(LINES), "\n".join(STEPS)]
    ),
}
