"""What Nextcloud Cookbook adds to schema.org: "#r/123" for another recipe, and "## Name" for a group."""

import re
from collections.abc import Callable
from dataclasses import replace

from mealplanner.foods.reading.links import LINK, link_key
from mealplanner.recipes.draft import RecipeDraft
from mealplanner.recipes.formats import values
from mealplanner.recipes.formats.references import Links, Names
from mealplanner.recipes.formats.results import Found

PHOTOS = ("full.jpg", "full.jpeg", "full.png", "full.webp")

_TARGET = r"(?:#r/|(?:https?://[^\s()#]{1,300})?#/recipe/)"
_REFERENCE = re.compile(
    rf"\[(?P<label>[^\[\]]{{0,300}})\]\({_TARGET}(?P<linked>\d{{1,18}})\)|(?<![\w/]){_TARGET}(?P<bare>\d{{1,18}})"
)
_GROUP = re.compile(r"#{2,6} ?(.+)")


def read_marks(draft: RecipeDraft, links: Links) -> None:
    def linked(found: re.Match[str]) -> str:
        number = found["linked"] or found["bare"]
        return links.to(found["label"] or _stand_in(number), Names(local_id=number))

    def line_of(line: str) -> str:
        line = _REFERENCE.sub(linked, line)
        group = None if LINK.search(line) else _GROUP.fullmatch(line)
        return "".join(values.part_heading(group[1])) or line if group else line

    draft.lines = [line_of(line) if "#" in line else line for line in draft.lines]
    draft.steps = [_REFERENCE.sub(linked, step) if "#" in step else step for step in draft.steps]


def with_titles(found: Found, title_of: Callable[[str], str]) -> Found:
    """A bare number tells a cook nothing, so its link takes the title of the recipe that it leads to."""
    numbered = {
        key: target
        for key, target in found.references.items()
        if target.local_id and key == link_key(_stand_in(target.local_id)) and title_of(target.local_id)
    }
    if not numbered:
        return found
    links = Links(targets={key: target for key, target in found.references.items() if key not in numbered})

    def titled(link: re.Match[str]) -> str:
        target = numbered.get(link_key(link[1]))
        return links.to(title_of(target.local_id), target) if target else link[0]

    found.draft.lines = [LINK.sub(titled, line) for line in found.draft.lines]
    found.draft.steps = [LINK.sub(titled, step) for step in found.draft.steps]
    return replace(found, references=links.targets)


def _stand_in(number: str) -> str:
    return f"Recipe {number}"
