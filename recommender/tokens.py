"""Signed tokens that tie a click to the list that it came from.

A token holds its whole list, so a click can be logged before the impression, and serving writes nothing.
"""

import base64
import hashlib
import hmac
import json
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from django.conf import settings

MAX_TOKEN_LENGTH = 4000
_OF_ITEMS = ("sources", "teams", "probabilities")


class InvalidToken(ValueError):
    pass


@dataclass(frozen=True)
class ServedList:
    id: str
    user_id: int
    context: str
    items: list[int]
    algorithm: str
    fallback: bool
    model_version: int
    arm: str
    # One for each item, as in `Impression`.
    sources: list[str] | None = None
    teams: list[int] | None = None
    probabilities: list[float] | None = None
    pool_id: str | None = None

    def tokens(self) -> list[str]:
        """One for each item."""
        fields = [_packed(value) if name in _OF_ITEMS else value for name, value in vars(self).items()]
        encoded = _encode(json.dumps(fields, separators=(",", ":")).encode())
        bodies = (f"{encoded}.{position}" for position in range(1, len(self.items) + 1))
        return [f"{body}.{_signature(body)}" for body in bodies]


@dataclass(frozen=True)
class Placement:
    served: ServedList
    position: int  # from 1

    @property
    def item_id(self) -> int:
        return self.served.items[self.position - 1]


def read_token(token: str, user_id: int, item_id: int | None = None) -> Placement:
    """Raises `InvalidToken` unless it was issued here, to this person, and for this item if one is given."""
    body, _, signature = token.rpartition(".")
    if (
        len(token) > MAX_TOKEN_LENGTH
        or not token.isascii()
        or not hmac.compare_digest(signature, _signature(body))
    ):
        raise InvalidToken("This is not the token of a suggestion.")
    encoded, _, position = body.partition(".")
    values = zip(
        ServedList.__dataclass_fields__, json.loads(base64.urlsafe_b64decode(encoded + "==")), strict=False
    )
    fields: dict[str, Any] = {
        name: _unpacked(value) if name in _OF_ITEMS else value for name, value in values
    }
    placement = Placement(ServedList(**fields), int(position))
    if placement.served.user_id != user_id:
        raise InvalidToken("This suggestion was not made to you.")
    if item_id not in (None, placement.item_id):
        raise InvalidToken("This token belongs to the suggestion of another recipe.")
    return placement


def _packed(values: list[Any] | None) -> list[Any] | None:
    """Few values recur, so each is written once, followed by a letter for each item."""
    if not values:
        return None
    distinct = list(dict.fromkeys(values))
    return [*distinct, "".join(chr(ord("a") + distinct.index(value)) for value in values)]


def _unpacked(packed: list[Any] | None) -> list[Any] | None:
    return None if packed is None else [packed[ord(letter) - ord("a")] for letter in packed[-1]]


def _encode(data: bytes) -> str:
    return base64.urlsafe_b64encode(data).rstrip(b"=").decode()


def _signature(body: str) -> str:
    return _encode(hmac.digest(_key(settings.SECRET_KEY), body.encode(), "sha256")[:18])


@lru_cache(maxsize=1)
def _key(secret: str) -> bytes:
    return hashlib.sha256(f"recommender.tokens:{secret}".encode()).digest()
