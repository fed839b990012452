from typing import Any

from django.conf import settings
from django.utils.module_loading import import_string


def wired(setting: str) -> Any:
    """What a setting holds, or names by its dotted path. It is imported only when it is needed."""
    value = getattr(settings, setting)
    return import_string(value) if isinstance(value, str) else value
