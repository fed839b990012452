"""The site's menus. A link shows only if its page is installed and the person's role may open it."""

from dataclasses import dataclass
from typing import Any

from django import template
from django.conf import settings
from django.http import HttpRequest
from django.urls import NoReverseMatch, reverse

from mealplanner.web import prefetch

register = template.Library()

_Entries = tuple[tuple[str, str, str], ...]  # label, URL name, icon

_MAIN: _Entries = (
    ("Today", "panel:today", "sun"),
    ("Week", "weeks:current", "calendar-days"),
    ("Recipes", "recipes:list", "book-open"),
    ("Shopping", "shopping:list", "shopping-basket"),
    ("Diary", "diary:home", "notebook-pen"),
)
_ACCOUNT: _Entries = (
    ("Diet", "diets:edit", "target"),
    ("Your taste", "panel:taste", "heart"),
    ("Your kitchen", "shopping:kitchen", "refrigerator"),
    ("Your foods", "foods:mine", "carrot"),
    ("Prices and packs", "costs:prices", "tag"),
    ("Household", "households:home", "house"),
    ("Studies", "studies:mine", "clipboard-list"),
    ("Settings", "accounts:settings", "settings"),
)
_RESEARCH: _Entries = (
    ("Offline evaluation", "runs:home", "chart-line"),
    ("Experiments", "experiments:list", "split"),
    ("User studies", "studies:list", "clipboard-list"),
)
_ADMIN: _Entries = (
    ("Imports", "imports:home", "upload"),
    ("Collections", "imports:collections", "library"),
    ("Review queue", "imports:review", "list-checks"),
    ("Foods", "foods:list", "carrot"),
    ("Recommender", "panel:recommender", "sparkles"),
    ("Users", "accounts:users", "users"),
    ("Jobs", "jobs:list", "list-todo"),
    ("Status", "operations:status", "activity"),
)
_ROLE_MENUS = (
    ("Research", "flask-conical", _RESEARCH, {"researcher", "admin"}),
    ("Admin", "wrench", _ADMIN, {"admin"}),
)


@dataclass(frozen=True)
class _Link:
    label: str
    url: str
    icon: str


def _links(entries: _Entries) -> list[_Link]:
    links = []
    for label, name, icon in entries:
        try:
            links.append(_Link(label, reverse(name), icon))
        except NoReverseMatch:
            continue
    return links


@register.inclusion_tag("components/navigation.html", takes_context=True)
def navigation(context: template.Context) -> dict[str, Any]:
    user, path = context["user"], context["request"].path
    main, account = _links(_MAIN), _links(_ACCOUNT)
    shown = main + account
    menus = []
    for label, icon, entries, roles in _ROLE_MENUS:
        if user.role in roles and (links := _links(entries)):
            menus.append({"label": label, "icon": icon, "links": links})
            shown += links
    if path.startswith("/shopping/cooking/"):  # a planned dish's page, at the address of its release
        path = "/"
    # The site's root is above every page, so it counts only for itself and for the planner's other days.
    at_planner = path == "/" or path.startswith("/days/")
    above = [link.url for link in shown if path.startswith(link.url) and (link.url != "/" or at_planner)]
    current = max(above, key=len, default=None)
    return {"user": user, "main": main, "account": account, "menus": menus, "current": current}


@register.filter
def is_prefetch(request: HttpRequest | str | None) -> bool:
    """An error page may be made without its request."""
    return isinstance(request, HttpRequest) and prefetch.is_prefetch(request)


@register.simple_tag(takes_context=True)
def is_demo(context: template.Context) -> bool:
    return bool(context.get("demo") or getattr(settings, "DEMO", False))
