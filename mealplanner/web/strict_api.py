"""For routes where a slip of the caller's could cost someone an exclusion."""

from typing import Any

from django.utils.http import parse_etags
from drf_spectacular.utils import OpenApiParameter
from rest_framework import exceptions, serializers, status
from rest_framework.request import Request

IF_MATCH = OpenApiParameter("If-Match", location="header", description="The `ETag` that you read.")


class NoUnknownKeys(serializers.Serializer[Any]):
    # A misspelt "max" or "exclude" must not pass for a body without it.
    def to_internal_value(self, data: Any) -> Any:
        if isinstance(data, dict) and (unknown := data.keys() - self.fields.keys()):
            hint = f"Unknown field. Use: {', '.join(self.fields)}."
            raise serializers.ValidationError({name: [hint] for name in sorted(unknown)})
        return super().to_internal_value(data)


class _ChangedMeanwhile(exceptions.APIException):
    status_code = status.HTTP_412_PRECONDITION_FAILED


def check_if_match(request: Request, etag: str, subject: str) -> None:
    expected = [tag.removeprefix("W/") for tag in parse_etags(request.headers.get("If-Match", "*"))]
    if expected != ["*"] and etag not in expected:
        raise _ChangedMeanwhile(
            f"{subject} has changed since you read it, so nothing was saved. Read it again."
        )
