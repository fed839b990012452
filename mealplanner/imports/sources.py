"""Recipes from what a person names: a path or a web address."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import islice

from mealplanner.imports import fetching
from mealplanner.recipes.formats import Failure, Found, ImportLimits, Result, read_path, read_source
from mealplanner.recipes.formats.results import OnUnread
from mealplanner.tabular import Source

_PHOTOS_PER_PAGE = 3
_PHOTO_SECONDS = 10


def is_url(text: str) -> bool:
    return bool(re.match(r"https?://", text, re.IGNORECASE))


def read_named(
    name: str, mapping: Mapping[str, str], *, photos: bool = True, on_unread: OnUnread | None = None
) -> Iterator[Result]:
    if not is_url(name):
        yield from read_path(name, mapping, on_unread=on_unread)
        return
    try:
        page = fetching.fetch(name)
    except fetching.FetchError as error:
        yield Failure(name, "", str(error))
    else:
        yield from read_fetched(
            Source.of_bytes(page.url, page.content), mapping, photos=photos, on_unread=on_unread
        )


def read_fetched(
    page: Source,
    mapping: Mapping[str, str],
    limits: ImportLimits | None = None,
    *,
    photos: bool = True,
    on_unread: OnUnread | None = None,
) -> Iterator[Result]:
    """Only a page that was itself fetched has its photo fetched: reading a file never uses the network."""
    results = read_source(page, mapping, limits, on_unread)
    for result in islice(results, _PHOTOS_PER_PAGE if photos else 0):
        if isinstance(result, Found) and result.draft.photo_url and not result.draft.photo:
            try:
                result.draft.photo = fetching.fetch(
                    result.draft.photo_url, max_seconds=_PHOTO_SECONDS
                ).content
            except fetching.FetchError:  # the recipe keeps the photo's address
                result = replace(result, left_out=(*result.left_out, "photos that could not be fetched"))
        yield result
    yield from results
