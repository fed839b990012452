"""The data folder, the database, the broker, file storage, email and Open Food Facts."""

import json
import re
from typing import Any
from urllib.parse import unquote

import dj_database_url
from django.core.exceptions import ImproperlyConfigured

from mealplanner.settings import environment
from mealplanner.settings.redis_url import redis_url

DATA_DIR = environment.data_folder()
SECRET_KEY = environment.secret_key(DATA_DIR)

EMBEDDED_DATABASE = not environment.url("DATABASE_URL", "postgres", "postgresql")
REDIS_URL = redis_url()
EMBEDDED_WORKER = not REDIS_URL


def _database() -> dict[str, Any]:
    if EMBEDDED_DATABASE:
        return {
            "ENGINE": "django.db.backends.sqlite3",
            "NAME": DATA_DIR / "mealplanner.sqlite3",
            "CONN_MAX_AGE": None,
            "OPTIONS": {
                # A deferred transaction that turns into a write fails at once instead of waiting.
                "transaction_mode": "IMMEDIATE",
                "timeout": 60,
                "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA cache_size=-16000;"
                " PRAGMA journal_size_limit=67108864",
            },
        }
    database = dict(dj_database_url.parse(environment.text("DATABASE_URL"), conn_max_age=600))
    options: Any = database.get("OPTIONS", {})
    return database | {
        "CONN_HEALTH_CHECKS": True,
        "OPTIONS": {"connect_timeout": 5, "prepare_threshold": 2, **options},
    }


def _file_storage() -> dict[str, Any]:
    backend = environment.text("MEALPLANNER_STORAGE", "mealplanner.web.storage.WholeFileStorage")
    try:
        return {
            "BACKEND": backend,
            "OPTIONS": json.loads(environment.text("MEALPLANNER_STORAGE_OPTIONS", "{}")),
        }
    except ValueError as error:
        raise ImproperlyConfigured(f"MEALPLANNER_STORAGE_OPTIONS is not JSON: {error}.") from None


DATABASES = {"default": _database()}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

# Stored files have no public URL: a view that checks who is asking serves each of them.
MEDIA_ROOT = DATA_DIR / "files"
STORAGES = {
    "default": _file_storage(),
    "staticfiles": {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"},
}

CELERY_BROKER_URL = REDIS_URL or "memory://localhost/"
CELERY_BROKER_TRANSPORT_OPTIONS = (
    {"polling_interval": 0.2}
    if EMBEDDED_WORKER
    else {"socket_connect_timeout": 1, "socket_timeout": 5, "max_retries": 0, "visibility_timeout": 60}
)
CELERY_BROKER_CONNECTION_RETRY_ON_STARTUP = True
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
CELERY_BROKER_CHANNEL_ERROR_RETRY = True  # or a worker ends when Redis refuses a write, as on a full disk
# A request must not wait for a broker that is down: the caller falls back on the database.
CELERY_TASK_PUBLISH_RETRY = False
CELERY_TASK_IGNORE_RESULT = True
CELERY_TASK_QUEUES = {name: {"exchange": name, "routing_key": name} for name in ("events", "jobs")}
CELERY_TASK_DEFAULT_QUEUE = "events"
CELERY_TASK_ROUTES = {"mealplanner.jobs.tasks.run": {"queue": "jobs"}}
# A task that a killed worker held is delivered again after the visibility timeout.
CELERY_TASK_ACKS_LATE = True
CELERY_TASK_REJECT_ON_WORKER_LOST = True
CELERY_WORKER_CANCEL_LONG_RUNNING_TASKS_ON_CONNECTION_LOSS = False
CELERY_WORKER_ENABLE_REMOTE_CONTROL = False
CELERY_WORKER_HIJACK_ROOT_LOGGER = False
CELERY_WORKER_REDIRECT_STDOUTS = False
JOBS_AT_ONCE = max(1, environment.number("MEALPLANNER_JOBS_AT_ONCE", 2))
JOBS_RUN_INLINE = False
SOLVES_AT_ONCE = max(1, environment.number("MEALPLANNER_SOLVES_AT_ONCE", 2))
SOLVES_WAITING = environment.number("MEALPLANNER_SOLVES_WAITING", 16)
SOLVES_RUN_INLINE = False

_mail = environment.url("MEALPLANNER_EMAIL_URL", "smtp", "smtp+tls", "smtps")
EMAIL_ENABLED = _mail is not None
if _mail and not environment.text("MEALPLANNER_URL"):
    raise ImproperlyConfigured(
        "MEALPLANNER_EMAIL_URL needs MEALPLANNER_URL too, for the links in the emails."
    )
DEFAULT_FROM_EMAIL = environment.text("MEALPLANNER_EMAIL_FROM", "mealplanner@localhost")
if _mail:
    EMAIL_HOST = _mail.hostname
    EMAIL_PORT = _mail.port or {"smtp": 25, "smtp+tls": 587, "smtps": 465}[_mail.scheme]
    EMAIL_HOST_USER = unquote(_mail.username or "")
    EMAIL_HOST_PASSWORD = unquote(_mail.password or "")
    EMAIL_USE_TLS = _mail.scheme == "smtp+tls"
    EMAIL_USE_SSL = _mail.scheme == "smtps"
    EMAIL_TIMEOUT = 10

# Open Food Facts asks every client for an address, so giving one is what turns it on.
OPEN_FOOD_FACTS_CONTACT = environment.text("MEALPLANNER_OPEN_FOOD_FACTS_CONTACT")
if OPEN_FOOD_FACTS_CONTACT and not re.fullmatch(r"[\w.+'-]+@[\w.-]+", OPEN_FOOD_FACTS_CONTACT, re.ASCII):
    raise ImproperlyConfigured(
        "MEALPLANNER_OPEN_FOOD_FACTS_CONTACT must be an email address at which Open Food Facts can reach "
        f"you, not {OPEN_FOOD_FACTS_CONTACT!r}. Leave it empty to keep Open Food Facts off."
    )
_products = environment.url("MEALPLANNER_OPEN_FOOD_FACTS_URL", "https", "http")
if _products and (not _products.hostname or _products.query or _products.fragment):
    raise ImproperlyConfigured(
        "MEALPLANNER_OPEN_FOOD_FACTS_URL must be like https://world.openfoodfacts.org."
    )
OPEN_FOOD_FACTS_URL = _products.geturl().rstrip("/") if _products else "https://world.openfoodfacts.org"
