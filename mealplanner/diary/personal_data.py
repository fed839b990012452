"""The diary in the data download, as pages that open without the site and as spreadsheets."""

from collections.abc import Iterator
from pathlib import Path

from django.contrib.staticfiles import finders
from django.template.loader import render_to_string

from mealplanner.accounts.models import User
from mealplanner.accounts.personal_data import writes_files
from mealplanner.diary import exports
from mealplanner.diary.report import report
from mealplanner.web.dates import FIRST_DAY, LAST_DAY

_STYLES = ("theme", "layout", "components", "diary", "overview", "report")


@writes_files
def readable_diary(user: User) -> Iterator[tuple[str, str]]:
    for name, table in exports.TABLES.items():
        yield f"diary/{name}.csv", exports.as_csv(table(user, FIRST_DAY, LAST_DAY), bom=True)
    styles = "".join(Path(str(finders.find(f"css/{name}.css"))).read_text("utf-8") for name in _STYLES)
    for summary in exports.recorded_years(user, FIRST_DAY, LAST_DAY):
        page = render_to_string("diary/report_file.html", report(summary, user) | {"styles": styles})
        yield f"diary/{summary.first.year}.html", page
