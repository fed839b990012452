"""How a source says which recipe a link means, and what it calls its own recipes."""

import posixpath
from dataclasses import dataclass, field
from typing import Any

from mealplanner.foods.reading.links import link_key, link_to
from mealplanner.recipes.formats.values import text

# For a link whose source does not say what it leads to. No recipe has this address.
NOWHERE = "nowhere"
# How the addresses in the project's own exports start.
STORED = "stored:"


@dataclass(frozen=True)
class Names:
    """What tells a recipe from another of the same title. A reference with none goes by its title."""

    address: str = ""  # unique in the world, such as "mealie:" and a UUID
    local_id: str = ""  # unique only within one app or collection, such as a number or a slug
    path: str = ""  # of a Cooklang or RecipeMD file, without the suffix

    def __bool__(self) -> bool:
        return bool(self.address or self.local_id or self.path)

    def as_dict(self) -> dict[str, str]:
        return {name: value for name, value in vars(self).items() if value}


@dataclass
class Links:
    """Filled in by a reader as it reads one recipe."""

    own: Names = field(default_factory=Names)
    targets: dict[str, Names] = field(default_factory=dict)  # by `link_key`
    # Linked recipes that the source has written out inside this one, as the reader's own nodes.
    written_out: list[dict[str, Any]] = field(default_factory=list)

    def to(self, title: str, target: Names | None = None) -> str:
        """The link as a line or a step writes it. Two recipes of one title get two labels."""
        target = target or Names()
        label = title = title or "Unnamed recipe"
        count = 1
        while self.targets.setdefault(link_key(label), target) != target:
            count += 1
            label = f"{title} ({count})"
        return link_to(label)


def plain_path(path: str, suffix: str) -> str:
    printable = text(path.replace("\\", "/"))  # also composes accents, which macOS writes apart
    return posixpath.normpath(printable).casefold().removesuffix(suffix)
