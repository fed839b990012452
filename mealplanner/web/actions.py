"""For a POST that changes one thing, says so in a toast and leads back to the page that it came from."""

from typing import Any
from urllib.parse import urlencode

from django.http import HttpRequest
from django.urls import reverse

from mealplanner.web.redirects import local_path


def given(request: HttpRequest, name: str) -> str:
    """A toast's Undo button can only put its fields in the address."""
    return request.POST.get(name) or request.GET.get(name, "")


def next_url(request: HttpRequest, default: str) -> str:
    """The request's `next`, if it is a page of this site."""
    return local_path(given(request, "next")) or default


def undo_tag(url_name: str, *arguments: Any, **fields: Any) -> str:
    """The `extra_tags` that give a message an Undo button."""
    query = f"?{urlencode(fields, doseq=True)}" if fields else ""
    return f"undo:{reverse(url_name, args=arguments)}{query}"
