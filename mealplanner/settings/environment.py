"""Settings read from environment variables. A wrong value is refused with the variable's name."""

import os
import secrets
import tempfile
from ipaddress import ip_address
from pathlib import Path
from typing import NamedTuple
from urllib.parse import SplitResult, urlsplit

from django.core.exceptions import ImproperlyConfigured
from platformdirs import user_data_path

SHORTEST_SECRET_KEY = 50
PERIODS = {"minute": 60, "hour": 3600, "day": 86400}


class Rate(NamedTuple):
    hits: int
    seconds: int


def text(name: str, default: str = "") -> str:
    return os.environ.get(name, "").strip() or default


def number(name: str, default: int) -> int:
    value = text(name, str(default))
    if not value.isdecimal():
        raise ImproperlyConfigured(f"{name} must be a whole number, 0 or more, not {value!r}.")
    return int(value)


def choice(name: str, default: str, *others: str) -> str:
    value = text(name, default).lower()
    if value not in (default, *others):
        raise ImproperlyConfigured(f"{name} must be one of {', '.join((default, *others))}, not {value!r}.")
    return value


def url(name: str, *schemes: str) -> SplitResult | None:
    if not text(name):
        return None
    try:
        parts = urlsplit(text(name))
        _ = parts.port
    except ValueError:
        raise ImproperlyConfigured(f"{name} is not a URL. Percent-encode any password in it.") from None
    if parts.scheme not in schemes:
        raise ImproperlyConfigured(f"{name} must start with {' or '.join(f'{s}://' for s in schemes)}.")
    return parts


def data_folder() -> Path:
    folder = Path(text("MEALPLANNER_DATA_DIR") or user_data_path("mealplanner", appauthor=False))
    folder = folder.expanduser().resolve()
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise ImproperlyConfigured(
            f"Cannot use {folder} as the data folder ({error.strerror}). Set MEALPLANNER_DATA_DIR."
        ) from None
    return folder


def secret_key(folder: Path) -> str:
    if given := text("MEALPLANNER_SECRET_KEY"):
        if len(given) < SHORTEST_SECRET_KEY:
            raise ImproperlyConfigured(
                f"MEALPLANNER_SECRET_KEY needs {SHORTEST_SECRET_KEY} characters or more."
            )
        return given
    path = folder / "secret_key"
    try:
        if not path.exists():
            _create_once(path, secrets.token_urlsafe(48))
        key = path.read_text().strip()
    except OSError as error:
        raise ImproperlyConfigured(f"Cannot keep the secret key in {path} ({error.strerror}).") from None
    if not key:
        raise ImproperlyConfigured(f"{path} is empty. Delete it, and a new key is made.")
    return key


def _create_once(path: Path, content: str) -> None:
    """Of several processes that start together, the first one's file stands, and none sees half of it."""
    descriptor, draft = tempfile.mkstemp(dir=path.parent)
    with os.fdopen(descriptor, "w") as file:
        file.write(content)
    try:
        os.link(draft, path)
    except FileExistsError:
        pass
    except OSError:  # A file system without hard links.
        os.replace(draft, path)
    finally:
        Path(draft).unlink(missing_ok=True)


def rate(name: str, default: str) -> Rate | None:
    value = text(name, default).lower()
    if value == "off":
        return None
    count, _, period = value.partition("/")
    if not count.isdecimal() or not int(count) or period not in PERIODS:
        raise ImproperlyConfigured(f"{name} must be off, or like 20/minute (or /hour, /day), not {value!r}.")
    return Rate(int(count), PERIODS[period])


def is_loopback(host: str) -> bool:
    try:
        return ip_address(host.strip("[]")).is_loopback
    except ValueError:
        return host == "localhost"
