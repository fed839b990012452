"""The day and meal that a person was planning when they opened a recipe."""

import re
from contextlib import suppress
from datetime import date
from urllib.parse import parse_qsl, urlsplit

from mealplanner.accounts.requests import UserRequest
from mealplanner.recipes.courses import MEALS
from mealplanner.web.dates import ISO_DATE, parse_day

_DATED_PAGE = re.compile(rf"/(days|week)/({ISO_DATE})/")


def day_and_meal(request: UserRequest) -> tuple[date, str | None]:
    """What the link says, or else the address of the page that it was on. Otherwise today."""
    given, day = _of_last_page(request) | request.GET.dict(), request.user.today()
    with suppress(ValueError):
        day = parse_day(str(given.get("day", "")))
    return day, next((meal for meal in MEALS if meal == given.get("meal")), None)


def _of_last_page(request: UserRequest) -> dict[str, str]:
    referrer = request.headers.get("Referer", "")
    if not referrer.startswith(request.build_absolute_uri("/")):
        return {}
    address = urlsplit(referrer)
    given = dict(parse_qsl(address.query))
    page = _DATED_PAGE.fullmatch(address.path)
    # A week that has begun is planned from today.
    if page and (page[1] == "days" or page[2] > request.user.today().isoformat()):
        given["day"] = page[2]
    return given
