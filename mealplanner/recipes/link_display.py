"""A recipe's links, as one person may see them."""

from dataclasses import dataclass
from typing import NamedTuple

from mealplanner.foods.reading.links import LINK, link_key
from mealplanner.recipes.binding import candidates
from mealplanner.recipes.models import LinkProblem, Recipe

AMBIGUOUS = "ambiguous"


@dataclass(frozen=True)
class ShownLink:
    key: str
    written: str  # the title in the dish's own text
    part: Recipe | None  # None unless this person can open it
    problem: str  # a `LinkProblem`, `AMBIGUOUS`, or empty

    @property
    def title(self) -> str:
        return self.part.title if self.part else self.written

    @property
    def explanation(self) -> str:
        """Why the link leaves the dish's allergens unknown; empty if it does not."""
        if not self.problem:
            known = self.part is None or self.part.allergens_known
            return "" if known else f"The allergens of “{self.title}” are unknown"
        private = "is private, and this dish is not" if self.part else "is private to someone else"
        reasons: dict[str, str] = {
            LinkProblem.MISSING: "is not linked to any recipe here",
            AMBIGUOUS: "is the title of several recipes",
            LinkProblem.DELETED: "was deleted",
            LinkProblem.PRIVATE: private,
            LinkProblem.CIRCULAR: "leads back to this recipe",
        }
        return f"“{self.title}” {reasons[self.problem]}"


class Piece(NamedTuple):
    text: str
    url: str = ""


def shown_links(recipe: Recipe, user_id: int) -> dict[str, ShownLink]:
    """By link key. Costs no query for a recipe without links."""
    written = {
        link_key(title): title for text in (*recipe.steps, *recipe.lines) for title in LINK.findall(text)
    }
    if not written:
        return {}
    parts = Recipe.objects.readable_by(user_id).in_bulk(recipe.links.values())
    possible = candidates(recipe, written.keys() - recipe.links.keys(), user_id)
    return {
        key: ShownLink(
            key,
            written[key].strip(),
            parts.get(recipe.links.get(key)),
            AMBIGUOUS if len(possible.get(key, ())) > 1 else recipe.link_problems.get(key, ""),
        )
        for key in recipe.link_keys
    }


def pieces_of(text: str, links: dict[str, ShownLink], servings: float | None = None) -> list[Piece]:
    """The text with each link as its recipe's title. The first opens at so many `servings`."""
    pieces = []
    for place, written in enumerate(LINK.split(text)):
        link = links.get(link_key(written)) if place % 2 else None
        if link and link.part:
            query = f"?servings={servings:.4g}" if servings and place == 1 else ""
            pieces.append(Piece(link.title, link.part.get_absolute_url() + query))
        elif written:
            pieces.append(Piece(written))
    return pieces
