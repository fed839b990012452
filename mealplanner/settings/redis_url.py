"""REDIS_URL, in a form that Celery and redis-py both read alike.

Left to itself, Celery accepts any certificate, and the two spell the TLS options differently.
"""

import os
from urllib.parse import parse_qsl, quote, urlencode

from django.core.exceptions import ImproperlyConfigured

from mealplanner.settings import environment

_YES, _NO = ("true", "yes", "y", "t", "1"), ("false", "no", "n", "f", "0")
# Each option's spellings, and what they mean. The first is the default.
_CHOICES = {
    "ssl_cert_reqs": {
        prefix + level: level for prefix in ("", "cert_") for level in ("required", "optional", "none")
    },
    "ssl_check_hostname": dict.fromkeys(_YES, "true") | dict.fromkeys(_NO, "false"),
}
_PATHS = ("ssl_ca_certs", "ssl_ca_path", "ssl_certfile", "ssl_keyfile")


def redis_url() -> str:
    parts = environment.url("REDIS_URL", "redis", "rediss")
    if parts is None:
        return ""
    options = dict(parse_qsl(parts.query))
    if parts.scheme == "rediss":
        options |= _verification(options)
        # Absolute, since the web processes work in another folder.
        options |= {name: _readable(name, options[name]) for name in _PATHS if name in options}
    elif any(name.startswith("ssl_") for name in options):
        raise ImproperlyConfigured("REDIS_URL has TLS options, so it must start with rediss://.")
    query = urlencode(options, safe="/", quote_via=quote)
    return f"{parts.scheme}://{parts.netloc}{parts.path}{'?' if query else ''}{query}"


def _verification(options: dict[str, str]) -> dict[str, str]:
    chosen = {}
    for name, meanings in _CHOICES.items():
        given = options.get(name, next(iter(meanings)))
        if given.lower() not in meanings:
            allowed = ", ".join(dict.fromkeys(meanings.values()))
            raise ImproperlyConfigured(f"{name} in REDIS_URL must be one of {allowed}, not {given!r}.")
        chosen[name] = meanings[given.lower()]
    if chosen["ssl_cert_reqs"] == "none":
        chosen["ssl_check_hostname"] = "false"
    return chosen


def _readable(name: str, path: str) -> str:
    if not os.access(path, os.R_OK):
        raise ImproperlyConfigured(f"{name} in REDIS_URL names {path}, which cannot be read.")
    return os.path.abspath(path)
