"""The kitchen's page, and the check before shopping."""

import uuid
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from urllib.parse import quote

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods

from mealplanner.accounts.models import digest
from mealplanner.accounts.requests import UserRequest
from mealplanner.diets.wording import listed
from mealplanner.foods.food import AISLES
from mealplanner.plans import undoing
from mealplanner.plans.models import Change
from mealplanner.plans.undo_views import announce
from mealplanner.shopping import receipts, stocktaking
from mealplanner.shopping.checking import to_check
from mealplanner.shopping.correcting import ANSWERS, Answer, notes_for
from mealplanner.shopping.dates import Span
from mealplanner.shopping.holdings import Holding, holding_of, holdings, name_of, past_their_time
from mealplanner.shopping.models import MAX_TEXT_LENGTH, StockNote
from mealplanner.shopping.reading import Shopping
from mealplanner.shopping.stock import Stock
from mealplanner.web.dates import parse_day

_NAMED_IN_A_MESSAGE = 5
_ASKED_OPENLY = 3  # more than these are folded away


@require_http_methods(["GET", "HEAD", "POST"])
@never_cache
def kitchen_page(request: UserRequest) -> HttpResponse:
    error = ""
    if request.method == "POST":
        try:
            if "text" in request.POST:
                return _add_typed(request)
            return _correct(request, reverse("shopping:kitchen") + _where_it_was(request.POST))
        except ValidationError as refusal:
            error = " ".join(refusal.messages)
    stock = Stock.load(request.user)
    found, past = holdings(stock), past_their_time(stock)
    context = {
        "shelves": _shelves([holding for holding in found if holding.food]),
        "unread": [holding for holding in found if holding.food is None],
        "past": past,
        "asks_openly": len(past) <= _ASKED_OPENLY or "past" in request.GET,
        "is_shared": len(stock.kitchen) > 1,
        "text": request.POST.get("text", ""),
    }
    return _page(request, "shopping/kitchen.html", context, error)


@require_http_methods(["GET", "HEAD", "POST"])
@never_cache
def check_page(request: UserRequest) -> HttpResponse:
    try:
        span = Span.asked_for(request.GET, request.user.today())
    except ValidationError as refusal:
        messages.error(request, " ".join(refusal.messages))
        return redirect("shopping:check")
    back, error = f"{reverse('shopping:list')}?{span.query}", ""
    if request.method == "POST":
        try:
            return _correct(request, back)
        except ValidationError as refusal:
            error = " ".join(refusal.messages)
    check, posted = to_check(Shopping.load(request.user, span)), request.POST
    counted_on = [
        (each, posted.get(f"answer:{each.key}", "there"), posted.get(f"amount:{each.key}", each.amount))
        for each in check.counted_on
    ]
    past = [(each, posted.get(f"past:{each.key}", "")) for each in check.past]
    context = {"counted_on": counted_on, "past": past, "span": span, "back": back}
    return _page(request, "shopping/check.html", context, error)


def _where_it_was(posted: QueryDict) -> str:
    """So that someone who works down a long page is not sent back to its top."""
    if any(name.startswith("past:") for name in posted):
        return "?past"
    key = next((name.removeprefix("answer:") for name in posted if name.startswith("answer:")), "")
    return f"#food-{quote(key[:MAX_TEXT_LENGTH])}" if key else ""


def _page(request: UserRequest, template: str, context: dict[str, Any], error: str) -> HttpResponse:
    context |= {"error": error, "change_id": uuid.uuid4().hex}
    return render(request, template, context, status=400 if error else 200)


@contextmanager
def _noting(request: UserRequest) -> Iterator[tuple[Change, Stock, list[StockNote]]]:
    """The notes that are put in the list are stored as one change, and only once for a form sent twice."""
    user, notes = request.user, list[StockNote]()
    with (
        undoing.recording(user, what="Corrected the kitchen’s stock") as change,
        receipts.once(user, _change_id(request.POST)) as receipt,
        stocktaking.taking_stock(user) as stock,
    ):
        yield change, stock, notes
        if receipt and notes:
            change.steps.append(["stock_notes", [note.pk for note in stocktaking.store(stock, notes)]])


def _change_id(posted: QueryDict) -> str:
    """A page's forms share one id, and the Back button brings it up again for other words."""
    return digest(repr(sorted(posted.lists()))) if posted.get("id") else ""


def _add_typed(request: UserRequest) -> HttpResponse:
    with _noting(request) as (change, stock, notes):
        things = stocktaking.read_typed(stock, request.POST["text"])
        notes += stocktaking.notes_of(stock, things)
        if request.POST.get("instead_of") in stock.notes and any(said.food for said in things):
            notes.insert(0, stocktaking.none_left(request.POST["instead_of"]))
        change.notes = [
            f"Kept, but {said.doubt}."
            if said.food
            else f"“{said.text}” is kept as you wrote it: {said.doubt}."
            for said in things
            if said.doubt
        ]
    keys = list(dict.fromkeys(said.food.key for said in things if said.food))
    return announce(request, change, _as_it_stands(stock, keys), reverse("shopping:kitchen"))


def _correct(request: UserRequest, back: str) -> HttpResponse:
    answers = list(_answers(request.POST))
    with _noting(request) as (change, stock, notes):
        notes += (note for answer in answers for note in notes_for(stock, answer))
    keys = list(dict.fromkeys(answer.key for answer in answers))
    if len(keys) != 1:
        return announce(
            request, change, "The kitchen is up to date." if keys else "Nothing was changed.", back
        )
    return announce(request, change, _as_it_stands(stock, keys), back)


def _answers(posted: QueryDict) -> Iterator[Answer]:
    """`past:<key>` and `answer:<key>` hold a word. An amount or a date counts where it is not as shown."""

    def changed(name: str) -> str:
        value = " ".join(posted.get(name, "").split())[:MAX_TEXT_LENGTH]
        return "" if value == posted.get(f"shown_{name}") else value

    # What is past its time first, since a count of the same food would do away with it.
    for name in sorted(posted, reverse=True):
        kind, _, key = name.partition(":")
        if kind in ("past", "answer"):
            if posted[name] not in ANSWERS:
                raise ValidationError(f"The answer is one of {', '.join(ANSWERS)}.")
            try:
                use_by = parse_day(day) if (day := changed(f"use_by:{key}")) else None
            except ValueError as error:
                raise ValidationError(str(error)) from None
            yield Answer(key, str(posted[name]), changed(f"amount:{key}"), use_by)


def _as_it_stands(before: Stock, keys: list[str]) -> str:
    stock = before.afresh()
    parts = [_state_of(stock, before, key) for key in keys[:_NAMED_IN_A_MESSAGE] if key in stock.foods]
    if len(keys) > _NAMED_IN_A_MESSAGE:
        parts.append(f"{len(keys) - _NAMED_IN_A_MESSAGE} more")
    return f"You have {listed(parts)}." if parts else "Saved."


def _state_of(stock: Stock, before: Stock, key: str) -> str:
    now, was = holding_of(stock, key), holding_of(before, key)
    if past := not now and next((each for each in past_their_time(stock) if each.key == key), None):
        return f"{past.name} past its time"
    if now is None:
        return f"no {was.name if was else name_of(stock.foods[key], stock.user)}"
    return f"{now.amount} {now.name}" + (
        f" (it was {was.amount})" if was and was.amount != now.amount else ""
    )


def _shelves(found: list[Holding]) -> list[tuple[str, list[Holding]]]:
    shelves = defaultdict(list)
    for holding in found:
        shelves[
            "Use soon" if holding.is_due else "Frozen" if holding.label.is_frozen else holding.aisle
        ].append(holding)
    return [(name, shelves[name]) for name in ("Use soon", *AISLES) if name in shelves]
