"""The pages that a person's browser stores. Each has a stamp, and is fetched again when that changes."""

import datetime as dt
import hashlib
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from django.core.exceptions import ValidationError
from django.db.models import Q
from django.http import QueryDict
from django.urls import Resolver404, resolve, reverse
from django.utils.text import capfirst

from mealplanner.accounts.models import User
from mealplanner.diets.compliance import monday_of
from mealplanner.diets.store import current_version
from mealplanner.households.sharing import companions_of, kitchen_of
from mealplanner.plans.models import Entry
from mealplanner.plans.pots import pots_of
from mealplanner.recipes.courses import MEALS
from mealplanner.shopping.reading import list_of, standing_own_items
from mealplanner.web.spans import Span

MAX_DISHES = 100
MAX_OPENED = 4

_DAY = dt.timedelta(days=1)
# A stamp misses rare changes, such as a price or a rating. These are the seconds until they show.
_LISTS_AND_WEEKS_LAST = 600
_DISHES_LAST = 12 * 3600


class Days(NamedTuple):
    kind: str  # "list" or "week"
    span: Span


@dataclass(frozen=True)
class Page:
    addresses: list[str]  # it is fetched from the first
    stamp: str
    lasts: int
    kind: str
    title: str
    day: dt.date | None = None
    meal: str = ""


def last_opened(addresses: Iterable[str], today: dt.date) -> dict[str, Days]:
    """Of these addresses, the first few that are a list or a week, and would not be stored anyway."""
    usual, opened = _usual(today), dict[str, Days]()
    for address in addresses:
        if (days := _days_at(address, today)) and days not in usual:
            opened[_address_of(days)] = days
        if len(opened) == MAX_OPENED:
            break
    return opened


def pages_to_store(user: User, opened: Collection[Days]) -> list[Page]:
    """What is needed most comes first, since the connection may not last."""
    today = user.today()
    wanted = [*opened, *_usual(today)]
    in_days = Q(day=today - _DAY)
    for _, span in wanted:
        in_days |= Q(day__range=(span.first, span.last))
    entries = list(
        Entry.objects.filter(in_days, user_id__in=kitchen_of(user.pk), removed_at=None)
        .select_related("recipe")
        .order_by("pk")
    )
    reader = _stamp_of_reader(user)
    return [*_lists_and_weeks(user, wanted, entries, reader), *_dishes(user, entries, reader)]


def _usual(today: dt.date) -> list[Days]:
    weeks = [Span.week_from(monday_of(today) + ahead * _DAY) for ahead in (0, 7)]
    lists = dict.fromkeys([Span.week_from(today), *weeks])
    return [*(Days("list", span) for span in lists), *(Days("week", span) for span in weeks)]


def _days_at(address: str, today: dt.date) -> Days | None:
    try:
        parts = urlsplit(address)
        found = resolve(parts.path)
        if found.view_name == "shopping:list":
            return Days("list", Span.asked_for(QueryDict(parts.query), today))
    except (Resolver404, ValidationError, ValueError):
        return None
    is_week = found.view_name == "weeks:week"
    return Days("week", Span.week_from(monday_of(found.kwargs["date"]))) if is_week else None


def _address_of(days: Days) -> str:
    if days.kind == "list":
        return f"{reverse('shopping:list')}?{days.span.query}"
    return reverse("weeks:week", args=[days.span.first])


def _lists_and_weeks(user: User, wanted: list[Days], entries: list[Entry], reader: str) -> Iterator[Page]:
    today, stored = user.today(), list_of(user)
    plan = _stamp(reader, [_state(entry) for entry in entries])
    own_items = list(standing_own_items(stored).order_by("pk").values_list("pk", "ticked_at"))
    stamps = {"week": plan, "list": _stamp(plan, stored.pk, stored.changed_at, stored.pantry, own_items)}
    in_the_menu = {
        Days("list", Span.week_from(today)): [reverse("shopping:list")],
        Days("week", Span.week_from(monday_of(today))): [reverse("weeks:current")],
    }
    for days in wanted:
        addresses = [_address_of(days), *in_the_menu.get(days, [])]
        yield Page(addresses, stamps[days.kind], _LISTS_AND_WEEKS_LAST, days.kind, str(days.span))


def _dishes(user: User, entries: list[Entry], reader: str) -> list[Page]:
    today = user.today()
    own = [entry for entry in entries if entry.user_id == user.pk and entry.has_method]
    own.sort(key=lambda entry: (entry.day < today, abs(entry.day - today), MEALS.index(entry.meal)))
    own = own[:MAX_DISHES]
    pots, at_meal = pots_of(user, own), defaultdict(list)
    for entry in own:
        at_meal[entry.day, entry.meal].append(entry.pk)
    pages = []
    for entry in own:
        pot, title = pots[entry.pk], capfirst(entry.title) or ""
        amount = pot.cooked_servings or entry.servings
        shares = [(share.pk, share.day, share.meal, share.servings, share.status) for share in pot.entries]
        stamp = _stamp(reader, _state(entry), amount, shares, at_meal[entry.day, entry.meal])
        week = reverse("weeks:week", args=[monday_of(entry.day)])
        cook = f"{reverse('cookmode:cook', args=[entry.pk])}?next={week}"
        pages.append(Page([cook], stamp, _DISHES_LAST, "cook", title, entry.day, entry.meal))
        if pot.is_leftover(entry):
            pages.append(Page([f"{cook}&method"], stamp, _DISHES_LAST, "method", title))
        if recipe := entry.readable_recipe:
            plain, stamp = recipe.get_absolute_url(), _stamp(reader, recipe.revision)
            as_cooked = f"{plain}?servings={amount:g}"  # cook mode's link
            same = [[plain, as_cooked]] if amount == recipe.serves else [[plain], [as_cooked]]
            pages += (Page(addresses, stamp, _DISHES_LAST, "recipe", title) for addresses in same)
    return list({tuple(page.addresses): page for page in pages}.values())


def _stamp_of_reader(user: User) -> str:
    """What changes every page: above all the exclusions, of which a stored dish must warn."""
    table = [
        (each.name, sorted(each.meals), sorted(each.exclusions), sorted(each.exclusions.own_brands))
        for each in companions_of(user.pk)
    ]
    return _stamp(user.today(), user.units, user.energy_unit, current_version(user).pk, table)


def _state(entry: Entry) -> tuple[Any, ...]:
    fields = (getattr(entry, field.attname) for field in Entry._meta.concrete_fields)
    return (*fields, entry.recipe and entry.recipe.revision)


def _stamp(*parts: Any) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:12]
