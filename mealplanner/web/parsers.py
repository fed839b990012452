import math
from collections.abc import Mapping
from typing import IO, Any

from django.conf import settings
from rest_framework.exceptions import ParseError
from rest_framework.parsers import JSONParser

DEEPEST_NESTING = 40


class StorableJSONParser(JSONParser):
    """Refuses JSON that is well formed but that no database or calculation could take."""

    def parse(
        self, stream: IO[Any], media_type: str | None = None, parser_context: Mapping[str, Any] | None = None
    ) -> Any:
        limit = settings.DATA_UPLOAD_MAX_MEMORY_SIZE
        if parser_context and int(parser_context["request"].META.get("CONTENT_LENGTH") or 0) > limit:
            raise ParseError(f"The JSON is larger than {limit:,} bytes.")
        try:
            document = super().parse(stream, media_type, parser_context)
        except RecursionError:
            raise ParseError("The JSON is nested too deeply.") from None
        _check(document, DEEPEST_NESTING)
        return document


def _check(value: object, depth_left: int) -> None:
    if isinstance(value, str):
        if "\0" in value:
            raise ParseError("Text cannot contain NUL characters.")
        try:
            value.encode()
        except UnicodeEncodeError:
            raise ParseError("Text cannot contain half of a surrogate pair.") from None
    elif isinstance(value, int | float):
        if abs(value) > 1e300 or math.isnan(value):
            raise ParseError("A number is too large.")
    elif isinstance(value, list | dict):
        if not depth_left:
            raise ParseError("The JSON is nested too deeply.")
        for part in [*value, *value.values()] if isinstance(value, dict) else value:
            _check(part, depth_left - 1)
