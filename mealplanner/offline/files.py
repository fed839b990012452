"""The static files that stored pages need, and the version of the site that they belong to."""

import hashlib
from functools import cache
from pathlib import Path
from typing import Any

from django.conf import settings

from mealplanner import __version__

_FROM_PACKAGES = ("django_htmx/htmx-2.min.js",)
_OWN = ("css/*.css", "js/**/*.js", "img/logo.svg", "fonts/*.woff2")


@cache
def static_files() -> list[str]:
    """All styles and scripts: they are small, and none can be forgotten."""
    folder = Path(settings.STATICFILES_DIRS[0])
    own = (file.relative_to(folder).as_posix() for pattern in _OWN for file in folder.glob(pattern))
    return [*sorted(own), *_FROM_PACKAGES]


@cache
def site_version() -> str:
    templates: Any = settings.TEMPLATES[0]["DIRS"]
    digest = hashlib.sha256(__version__.encode())
    for folder in (settings.STATICFILES_DIRS[0], *templates):
        for file in sorted(filter(Path.is_file, Path(folder).rglob("*"))):
            digest.update(file.read_bytes())
    return digest.hexdigest()[:12]
