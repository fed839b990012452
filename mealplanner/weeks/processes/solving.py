"""Solving, kept from stalling the site: a few solves at once, in turn, and outside the web process."""

import logging
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar
from typing import Any, TypeVar

from django.conf import settings
from django.core.exceptions import ValidationError

from mealplanner.web.errors import Busy
from mealplanner.web.seats import standing_aside
from mealplanner.weeks.processes.solver_pool import Pool, WorkerLost
from mealplanner.weeks.processes.waiting_line import Line, LineFull, TooManyPlaces

Result = TypeVar("Result")

MOST_FOR_A_PERSON = 8
RETRY_AFTER_SECONDS = 10

logger = logging.getLogger(__name__)
# The solver limits its own work. The clock only ends one that hangs.
_pool = Pool("mealplanner.weeks.solver", idle_seconds=300, longest_seconds=300)
_has_turn = ContextVar("has_turn", default=False)


def line() -> Line:
    folder = settings.DATA_DIR / "run" / "solving"
    return Line(folder, settings.SOLVES_AT_ONCE, settings.SOLVES_WAITING, MOST_FOR_A_PERSON)


@contextmanager
def turn(user_id: int) -> Iterator[None]:
    """Waits for a turn, or raises `Busy` at once. Call it outside any transaction. It may be nested."""
    if _has_turn.get():
        yield
        return
    waiting = line()
    with ExitStack() as stack:
        try:
            place = stack.enter_context(waiting.joined(user_id))
        except LineFull:
            raise _busy("Too many people are waiting for auto-plan just now") from None
        except TooManyPlaces:
            raise _busy(f"You have asked for {MOST_FOR_A_PERSON} plans that are not ready yet") from None
        if not waiting.is_served(place):
            with standing_aside():
                waiting.wait(place)
        get_ready()
        stack.callback(_has_turn.reset, _has_turn.set(True))
        yield


def run(function: Callable[..., Result], *args: Any) -> Result:
    """`function(*args)` in a worker process. All three, and the result, are pickled."""
    if settings.SOLVES_RUN_INLINE:
        return function(*args)
    try:
        with standing_aside():
            return _pool.run(function, *args)
    except WorkerLost as error:
        logger.error("The solver's process gave no answer. %s", error)
        raise ValidationError(
            "Planning stopped before it was done, so nothing was changed. The server may be short of "
            "memory or very busy. Try again."
        ) from None


def get_ready() -> None:
    """A solve is likely soon, so a worker starts while the person, or the request, does other things."""
    if not settings.SOLVES_RUN_INLINE:
        _pool.warm()


def _busy(cause: str) -> Busy:
    return Busy(f"{cause}, so nothing was changed. Try again in a moment.", RETRY_AFTER_SECONDS)
