import re
from functools import cache
from pathlib import Path
from pkgutil import resolve_name

import pytest

from mealplanner.tabular.source import size_text

MANUAL = Path(__file__).parents[2] / "docs" / "limits.md"

# The start of a row, and the constants that it states, each by a module of `mealplanner` or `evaluation`.
ROWS = {
    "A file, by": "recipes.formats ImportLimits.file_bytes",
    "A dieter's import": "imports.runs PERSONAL_RECIPES PERSONAL_LIMITS.file_bytes",
    "Pasted text": "imports.forms PASTED_CHARS",
    "The archives": "recipes.formats ImportLimits.unpacked_bytes ImportLimits.archive_members",
    "A page or": "recipes.formats ImportLimits.document_bytes",
    "A web address": "imports.fetching MAX_BYTES MAX_SECONDS MAX_REDIRECTS",
    "One item of a JSON": "recipes.formats.limits ImportLimits.json_value_chars MAX_JSON_VALUES",
    "A table's row": "tabular Limits.line_chars Limits.columns",
    "A workbook's texts": "tabular.workbooks MAX_TEXTS MAX_TEXT_BYTES",
    "A photo": "recipes.photos MAX_PHOTO_BYTES",
    "A recipe": "recipes.editing MAX_LINES MAX_LINE_LENGTH MAX_STEPS",
    "Tags": "recipes.formats.limits MAX_TAGS MAX_TAG_CHARS",
    "A FoodData": "foods.sources.fooddata MOST_FOODS",
    "A search": "foods.lookup.name_index LONGEST_QUERY",
    "An entry": "plans.entries MAX_SERVINGS MAX_GRAMS",
    "A day": "plans.entries MAX_ENTRIES_A_DAY",
    "A pot": "plans.cooking MAX_COOKED_SERVINGS",
    "A diet |": "diets.rules MAX_RULES",
    "A summary": "diary.summary MAX_DAYS",
    "A household": "households.membership MAX_MEMBERS",
    "The kitchen": "shopping.stocktaking MAX_THINGS",
    "Your own labels": "foods.packaged.personal MAX_PACKAGED_FOODS",
    "A data set's": "evaluation.runs.data_sets MOST_UPLOAD_BYTES",
    "A file of logs": "evaluation.experiments.api MOST_UPLOAD_BYTES",
    "A run": "evaluation.offline.models MOST_ALGORITHMS",
    "An experiment": "evaluation.experiments.design MOST_ARMS LONGEST_LIST LONGEST_PERIOD_DAYS",
    "A study": "evaluation.studies.writing MOST_QUESTIONNAIRES MOST_QUESTIONS",
    "Estimates": "evaluation.off_policy.site_logs MOST_LISTS",
}


@cache
def manual():
    return MANUAL.read_text("utf-8").splitlines()


@pytest.mark.parametrize("start", ROWS)
def test_the_manual_states_the_limits_that_hold(start):
    (row,) = (line for line in manual() if line.startswith(f"| {start}"))
    figures = re.findall(r"\d+(?:,\d{3})*(?: [MG]B)?", row)
    module, *names = ROWS[start].split()
    module = module if module.startswith("evaluation") else f"mealplanner.{module}"
    for name in names:
        limit = int(resolve_name(f"{module}:{name}"))
        assert {f"{limit:,}", size_text(limit)} & set(figures), name
