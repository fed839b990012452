"""What readers are given and what they yield."""

import base64
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import PurePosixPath
from typing import Any
from urllib.parse import unquote

from mealplanner.foods.reading.lines import MAX_LINE_LENGTH
from mealplanner.foods.reading.links import linked_keys
from mealplanner.recipes.draft import RecipeDraft
from mealplanner.recipes.formats import limits
from mealplanner.recipes.formats.limits import ImportLimits
from mealplanner.recipes.formats.references import Links, Names
from mealplanner.tabular import Source, decode
from mealplanner.tabular.source import size_text

ANYWHERE = "**/"  # before a name, asks for the photo of that name, in whichever folder, type and spelling

_PHOTOS_TRIED = 10
_MOST_LEFT_OUT = 30


@dataclass(frozen=True)
class Failure:
    file: str
    position: str  # such as "line 7" or "recipe 3"; empty for the whole file
    reason: str

    @property
    def where(self) -> str:
        return f"{self.file}, {self.position}" if self.position else self.file


class Unread(Failure):
    """What holds no recipe and is not imported, such as a sheet of notes. It is named, and is no fault."""


@dataclass(frozen=True)
class Found:
    file: str
    position: str
    draft: RecipeDraft
    # Only the project's exports have these two.
    corrections: dict[str, dict[str, Any]] = field(default_factory=dict)
    not_in_dish: list[str] = field(default_factory=list)
    names: Names = field(default_factory=Names)
    references: dict[str, Names] = field(default_factory=dict)  # for every link, by `link_key`
    bundle: str = ""  # the folder or outermost file that it came in
    copies: tuple["Found", ...] = ()  # of linked recipes that the source has written out inside this one
    left_out: tuple[str, ...] = ()  # what the file has and a recipe here has not, such as "ratings"


Result = Found | Failure
OnUnread = Callable[[Unread], None]


@dataclass(frozen=True)
class RecipeFile:
    source: Source
    limits: ImportLimits
    mapping: Mapping[str, str]
    beside: Callable[[str], Source | None] = lambda relative_path: None
    _left_out: list[str] = field(default_factory=list, init=False, compare=False)

    @property
    def name(self) -> str:
        return self.source.name

    @property
    def stem(self) -> str:
        return PurePosixPath(self.name).stem

    @property
    def _large_photos(self) -> str:
        return f"photos over {size_text(self.limits.photo_bytes)}"

    def text(self) -> str:
        self.source.refuse_over(self.limits.document_bytes)
        return decode(self.source.head(self.limits.document_bytes))

    def photo(self, *relative_paths: str) -> bytes | None:
        """The first of these files that lies beside this one."""
        for path in relative_paths:
            source = self.beside(path)
            if source and 0 < source.size <= self.limits.photo_bytes:
                return source.head(source.size)
            if source and source.size:
                self.leave_out(self._large_photos)
                break
        return None

    def named_photo(self, names: Iterable[str]) -> bytes | None:
        """The first of the pictures that a recipe names which is in the file or beside it."""
        local = [name for name in dict.fromkeys(names) if name and not name.startswith(("http", "//"))]
        for name in local[:_PHOTOS_TRIED]:
            path = PurePosixPath(unquote(name[:1000]).replace("\\", "/"))
            if photo := embedded_photo(name) or self.photo(name, str(path), path.name, ANYWHERE + path.stem):
                if len(local) > 1:
                    self.leave_out("further photos")
                return photo
        if local:
            self.name_missing_photo()
        return None

    def name_missing_photo(self) -> None:
        if self._large_photos not in self._left_out:
            self.leave_out("photos that did not come with the file")

    def leave_out(self, what: str) -> None:
        """Have the report name something that is not imported. It goes with the next result."""
        if what not in self._left_out and len(self._left_out) < _MOST_LEFT_OUT:
            self._left_out.append(what)

    def result(
        self, position: str, build: Callable[..., RecipeDraft], *arguments: Any, links: Links | None = None
    ) -> Result:
        """The checked draft, or why this one recipe cannot be read. `build` has filled in any `links`."""
        try:
            draft = self._trimmed(_checked(build(*arguments)))
        except ValueError as error:
            return Failure(self.name, position, str(error))
        finally:
            left_out = tuple(self._left_out)
            self._left_out.clear()
        links = links or Links()
        references = {key: links.targets.get(key, Names()) for key in linked_keys(draft.lines + draft.steps)}
        return Found(self.name, position, draft, names=links.own, references=references, left_out=left_out)

    def _trimmed(self, draft: RecipeDraft) -> RecipeDraft:
        """What only labels a recipe is cut to size, where anything else that is too long costs the recipe."""
        longest, most = limits.MAX_TAG_CHARS, limits.MAX_TAGS
        if max(map(len, (draft.cuisine, *draft.tags, *draft.categories))) > longest:
            self.leave_out(f"the ends of tags, categories or cuisines over {longest} characters")
        tags = list(dict.fromkeys(tag[:longest] for tag in draft.tags))
        categories = list(dict.fromkeys(name[:longest] for name in draft.categories))
        if max(len(tags), len(categories)) > most:
            self.leave_out(f"tags or categories past the first {most}")
        draft.tags, draft.categories = tags[:most], categories[:most]
        draft.cuisine, draft.yield_text = draft.cuisine[:longest], draft.yield_text[:200]
        return draft


def embedded_photo(image: Any) -> bytes | None:
    if isinstance(image, str) and image.startswith(("data:image/", "/9j/", "iVBOR")):  # or a bare JPEG or PNG
        return photo_from_base64(image.rpartition(",")[2])
    return None


def photo_from_base64(content: Any) -> bytes | None:
    try:
        return base64.b64decode(content) or None
    except (ValueError, TypeError):
        return None


def _checked(draft: RecipeDraft) -> RecipeDraft:
    if not draft.title:
        raise ValueError("the recipe has no title.")
    name = repr(draft.title[:60])
    if not draft.lines:
        raise ValueError(f"{name} has no ingredients.")
    texts = (draft.description, draft.credit, draft.source_url, *draft.steps)
    for size, limit, what in (
        (len(draft.title), limits.MAX_TITLE_CHARS, "characters in its title"),
        (len(draft.external_id), limits.MAX_ID_CHARS, "characters in its id"),
        (len(draft.lines), limits.MAX_LINES, "ingredient lines"),
        (max(map(len, draft.lines)), MAX_LINE_LENGTH, "characters in one ingredient line"),
        (len(draft.steps), limits.MAX_STEPS, "steps"),
        (max(map(len, texts)), limits.MAX_TEXT_CHARS, "characters in one step or note"),
        (
            len("".join((*texts, *draft.lines)).encode(errors="replace")),
            limits.MAX_RECIPE_BYTES,
            "bytes of text",
        ),
    ):
        if size > limit:
            raise ValueError(f"{name} has {size:,} {what}; the limit is {limit:,}.")
    return draft
