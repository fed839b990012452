import json
import re

import pytest
from support.recipe_files import results

from mealplanner.recipes.formats import Found, read_path


@pytest.mark.parametrize(
    ("path", "count", "photos"),
    [
        ("cooklang", 7, 0), ("mealmaster", 6, 0), ("markdown", 349, 0), ("mealie.zip", 3, 3),
        ("tandoor.zip", 1, 1),
        ("nextcloud.zip", 3, 2), ("paprika.paprikarecipes", 5, 5), ("recipenlg.csv", 200, 0),
        ("foodcom_RAW_recipes.csv", 200, 0),
    ],
)  # fmt: skip
def test_every_sample_is_read(shared_data, path, count, photos):
    drafts = [found.draft for found in read_path(shared_data / "formats" / path)]
    assert (len(drafts), sum(bool(draft.photo) for draft in drafts)) == (count, photos)
    assert all(draft.steps for draft in drafts)


def test_saved_pages_give_what_recipe_scrapers_expects(shared_data):
    for page in (shared_data / "formats/html").glob("*.html"):
        (found,) = read_path(page)
        expected = json.loads(page.with_suffix(".json").read_text())
        assert found.draft.title == expected["title"]
        assert found.draft.lines[: len(expected["ingredients"])] == expected["ingredients"]
        assert found.draft.servings == int(expected["yields"].split()[0])


def test_json_ld_is_read_wherever_it_lists_ingredients(shared_data):
    pages = (shared_data / "formats/jsonld-pages.jsonl").read_text().removesuffix("\n").split("\n")
    for page in map(json.loads, pages):
        text = json.dumps({"page": page["jsonld"]})
        assert isinstance(results(text)[0], Found) == bool(re.search(r'(?i)ngredients?": \[*"', text)), page[
            "page"
        ]


def test_markdown_keeps_every_listed_ingredient_and_stated_servings(shared_data):
    for path in (shared_data / "formats/markdown").glob("*.md"):
        (found,), text = read_path(path), path.read_text()
        listed = re.search(r"^## +Ingredients(.*?)(?=^## |\Z)", text, re.S | re.M)[1].split("__Metric__")[-1]
        assert len(found.draft.lines) >= len(re.findall(r"^\s*[-*+]\s", listed, re.M)), path.name
        if stated := re.search(r"Servings *: *(\d+) *$", text, re.M):
            assert found.draft.servings == int(stated[1]), path.name


def test_cooklang_canonical_cases(shared_data):
    import yaml

    for name, case in yaml.safe_load((shared_data / "formats/cooklang/canonical.yaml").read_text())[
        "tests"
    ].items():
        foods = [
            part["name"] for step in case["result"]["steps"] for part in step if part["type"] == "ingredient"
        ]
        (result,) = results(case["source"], "case.cook")
        lines = result.draft.lines if isinstance(result, Found) else []
        assert [line[-len(food) :] for line, food in zip(lines, foods, strict=True)] == foods, name
