"""The kind of client behind the request in hand, so that logging needs no request passed down to it."""

from contextvars import ContextVar
from typing import Any

from recommender.clients import Client, client_of

_user_agent: ContextVar[str | None] = ContextVar("user_agent", default=None)


def note(environ: dict[str, Any], **signal: Any) -> None:
    _user_agent.set(environ.get("HTTP_USER_AGENT", ""))


def forget(**signal: Any) -> None:
    _user_agent.set(None)


def get() -> Client:
    """Work that no request is behind, such as a job, casts no doubt on its person."""
    agent = _user_agent.get()
    return Client.BROWSER if agent is None else client_of(agent[:500])
