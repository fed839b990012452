"""Asks Open Food Facts for a product, by its API and within its limit of requests."""

import datetime as dt
import json
import time
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from django.conf import settings
from django.utils import timezone

from mealplanner import __version__
from mealplanner.foods.models import ProductRequest
from mealplanner.foods.packaged.barcodes import printed_forms
from mealplanner.foods.packaged.open_food_labels import FIELDS, label_of
from mealplanner.web.seats import standing_aside

CREDIT = "Open Food Facts, under the Open Database License"

_API_VERSION = "3.4"  # the last that gives a product's figures as `nutriments`
REQUESTS_A_MINUTE = 15  # its documented limit for one address
MOST_SECONDS = 6.0
_MOST_BYTES = 1_000_000
_MINUTE = dt.timedelta(minutes=1)
_PRODUCT_KEPT = dt.timedelta(days=7)
_NO_PRODUCT_KEPT = dt.timedelta(hours=1)
_Outcome = ProductRequest.Outcome


class Unavailable(Exception):
    """No answer could be had, which is not the same as no product. The message names the cause."""


class _TurnedAway(Unavailable):
    def __init__(self) -> None:
        super().__init__("Open Food Facts is too busy to answer. Try again in a minute.")


def is_on() -> bool:
    return bool(settings.OPEN_FOOD_FACTS_CONTACT)


def look_up(barcode: str) -> dict[str, Any] | None:
    """What `label_of` makes of the product. Call it outside a transaction, for others to see the request."""
    if not is_on():
        return None
    # It pads numbers with zeros itself, but holds a UPC-E product under whichever form was scanned.
    return next(filter(None, map(_answer, printed_forms(barcode))), None)


def _answer(code: str) -> dict[str, Any] | None:
    now = timezone.now()
    earlier = ProductRequest.objects.filter(code=code, outcome=_Outcome.ANSWERED).order_by("sent_at").last()
    if earlier and now - earlier.sent_at < (_PRODUCT_KEPT if earlier.label else _NO_PRODUCT_KEPT):
        request = earlier
    else:
        ProductRequest.objects.filter(sent_at__lt=now - _PRODUCT_KEPT).delete()
        request = _take_turn(code)
        try:
            product = _fetch(code)
            request.label, request.outcome = product and label_of(product), _Outcome.ANSWERED
        except _TurnedAway:
            request.outcome = _Outcome.TURNED_AWAY
            raise
        finally:
            request.save()
    return request.label or None


def _take_turn(code: str) -> ProductRequest:
    """Writing before counting needs no lock: of requests that race, the last to count sees them all."""
    request = ProductRequest.objects.create(code=code)
    recent = ProductRequest.objects.filter(sent_at__gt=request.sent_at - _MINUTE)
    outcomes = list(recent.values_list("outcome", flat=True))
    if len(outcomes) <= REQUESTS_A_MINUTE and _Outcome.TURNED_AWAY not in outcomes:
        return request
    request.delete()
    if _Outcome.TURNED_AWAY in outcomes:
        raise _TurnedAway
    raise Unavailable(
        f"This site may ask Open Food Facts only {REQUESTS_A_MINUTE} times a minute. Try again shortly."
    )


def _fetch(code: str) -> dict[str, Any] | None:
    import requests  # slow to import, and most sites never need it

    pool = ThreadPoolExecutor(1)  # a socket's timeout bounds neither the resolver nor a slow drip
    try:
        with standing_aside():
            status, content = pool.submit(_get, code).result(MOST_SECONDS)
    except (TimeoutError, requests.Timeout):
        raise Unavailable(f"Open Food Facts did not answer within {MOST_SECONDS:g} seconds.") from None
    except requests.RequestException:
        raise Unavailable("Open Food Facts could not be reached.") from None
    finally:
        pool.shutdown(wait=False)
    if status in (429, 503):
        raise _TurnedAway
    if status == 302:  # to a sister site, as for a cosmetic
        return None
    if status not in (200, 404):
        raise Unavailable(f"Open Food Facts answered with an error (status {status}).")
    try:
        answer = json.loads(content, parse_int=float)
    except (ValueError, RecursionError):
        answer = None
    match answer:
        case {"product": dict(product)} if status == 200:
            return product
        case {"result": {"id": "product_not_found"}} | {"status": 0}:
            return None
    raise Unavailable("The answer of Open Food Facts could not be read.")


def _get(code: str) -> tuple[int, bytes]:
    import requests

    deadline, content = time.monotonic() + MOST_SECONDS, b""
    with requests.get(
        f"{settings.OPEN_FOOD_FACTS_URL}/api/v{_API_VERSION}/product/{code}",
        {"fields": ",".join(FIELDS)},
        headers={"User-Agent": f"Mealplanner/{__version__} ({settings.OPEN_FOOD_FACTS_CONTACT})"},
        timeout=MOST_SECONDS,
        allow_redirects=False,
        stream=True,
    ) as response:
        for chunk in response.iter_content(16_384):
            content += chunk
            if len(content) > _MOST_BYTES:
                raise Unavailable("The answer of Open Food Facts is too large to be one product.")
            if time.monotonic() > deadline:
                raise TimeoutError
        return response.status_code, content
