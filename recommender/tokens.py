"""Signed tokens that tie a click to the list that it came from.

A token holds its whole list, so a click can be logged before the impression, and serving writes nothing.
"""

import base64
import hashlib
import hmac
import json
from dataclasses import dataclass
from functools import lru_cache

from django.conf import settings

MAX_TOKEN_LENGTH = 4000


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

    def tokens(self) -> list[str]:
        """One for each item."""
        encoded = _encode(json.dumps(list(vars(self).values()), separators=(",", ":")).encode())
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
    placement = Placement(ServedList(*json.loads(base64.urlsafe_b64decode(encoded + "=="))), int(position))
    if placement.served.user_id != user_id:
        raise InvalidToken("This suggestion was not made to you.")
    if item_id not in (None, placement.item_id):
        raise InvalidToken("This token belongs to the suggestion of another recipe.")
    return placement


def _encode(data: bytes) -> str:
    return base64.urlsafe_b64encode(data).rstrip(b"=").decode()


def _signature(body: str) -> str:
    return _encode(hmac.digest(_key(settings.SECRET_KEY), body.encode(), "sha256")[:18])


@lru_cache(maxsize=1)
def _key(secret: str) -> bytes:
    return hashlib.sha256(f"recommender.tokens:{secret}".encode()).digest()
