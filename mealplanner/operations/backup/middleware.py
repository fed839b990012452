"""What a web process does during a restore, and after it."""

from django.core.cache import cache
from django.http import HttpRequest, HttpResponse

from mealplanner import restore_gate
from mealplanner.web.errors import error_response
from mealplanner.web.middleware import Handler

RESTORING = "The site is being restored from a backup. Please try again shortly."
# Were these to fail, a proxy or an orchestrator would take away the process that gives the reason.
_ALWAYS_ANSWERED = ("/healthz", "/readyz")


class _Restoring(Exception):
    pass


def _refuse() -> None:
    raise _Restoring


def pause_for_restore(get_response: Handler) -> Handler:
    """A request is refused and not kept waiting: it would hold a thread, and is meant for data that goes."""
    seen = restore_gate.last_closed()

    def middleware(request: HttpRequest) -> HttpResponse:
        nonlocal seen
        if request.path_info in _ALWAYS_ANSWERED:
            return get_response(request)
        try:
            with restore_gate.using_data(_refuse):
                if (last := restore_gate.last_closed()) != seen:
                    _forget()
                    seen = last
                return get_response(request)
        except _Restoring:
            response = error_response(request, 503, RESTORING)
            response["Retry-After"] = "5"
            return response

    return middleware


def _forget() -> None:
    """The catalogue and the food table notice by themselves. A model has folded in feedback that is gone."""
    from recommender.loaded import forget_models

    forget_models()
    cache.clear()
