"""Logs go to standard error: warnings as text when embedded, every request as JSON in production."""

from mealplanner.settings import environment

_production = bool(environment.text("REDIS_URL"))
_format = environment.choice(
    "MEALPLANNER_LOG_FORMAT", *(("json", "text") if _production else ("text", "json"))
)
_level = environment.choice(
    "MEALPLANNER_LOG_LEVEL", *(("info", "warning") if _production else ("warning", "info")), "error", "debug"
).upper()

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "text": {"format": "%(asctime)s %(levelname)s %(name)s: %(message)s"},
        "json": {"()": "mealplanner.web.logs.JsonFormatter"},
    },
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": _format}},
    "root": {"handlers": ["stderr"], "level": _level},
    "loggers": {
        "axes": {"level": "ERROR"},
        "celery": {"level": "WARNING"},
        "django.request": {"level": "ERROR"},
        "django.security.DisallowedHost": {"level": "CRITICAL"},
        "waitress.queue": {"level": "ERROR"},
    },
}
