"""schema.org Recipe objects, as web pages, Nextcloud Cookbook and the project's own export write them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from mealplanner.foods.reading.links import LINK
from mealplanner.recipes.draft import RecipeDraft
from mealplanner.recipes.formats import nextcloud, values
from mealplanner.recipes.formats.ingredient_objects import line_of
from mealplanner.recipes.formats.left_out import SECTION_NAMES, name_extras
from mealplanner.recipes.formats.limits import MAX_JSON_DEPTH
from mealplanner.recipes.formats.nutrients import set_nutrition
from mealplanner.recipes.formats.references import Links, Names
from mealplanner.recipes.formats.results import RecipeFile, embedded_photo
from mealplanner.recipes.formats.results import photo_from_base64 as photo_from_base64  # released here
from mealplanner.recipes.formats.values import as_list, first, keyed, link, text, words
from mealplanner.recipes.formats.yields import set_yield

LINE_KEYS = ("recipeingredient", "recipeingredients", "ingredients", "ingredientlines", "ingredientslist")
STEP_KEYS = ("recipeinstructions", "instructionslist", "instructions", "directions", "steps", "method")

_IMAGE_KEYS = ("image", "imageurl", "thumbnailurl", "photo")
_STEP_TEXT_KEYS = ("text", "description", "instruction", "direction", "content", "step", "value", "name")
_PARTS = ("recipeIngredient", "recipeInstructions")
_NEXT_LINE = re.compile(r"(?:(?<=[a-zA-Z]{3})|(?<=\)))\n(?=[\d¼-¾⅐-⅞].{0,20}[a-zA-Z]{3})")
_NUMBER_AS_KEY = re.compile(r"(?:step[ _]?)?\d{1,6}", re.IGNORECASE)
_BULLET = re.compile(r"^[-*•▢] +")
_DOUBLE_BRACKETS = re.compile(r"\(\(([^()]*)\)\)")


def is_recipe(node: dict[str, Any]) -> bool:
    kinds = as_list(node.get("@type") or node.get("type"))
    return any(isinstance(kind, str) and re.split("[/:]", kind)[-1].lower() == "recipe" for kind in kinds)


def nodes_in(value: Any, depth: int = 0) -> Iterator[dict[str, Any]]:
    """Every object in a document, outermost first, but none inside a recipe."""
    if depth > MAX_JSON_DEPTH:
        raise ValueError(f"the JSON is nested more than {MAX_JSON_DEPTH} deep.")
    if isinstance(value, dict):
        yield value
        value = [] if is_recipe(value) else list(value.values())
    for item in value if isinstance(value, list) else ():
        if isinstance(item, dict | list):
            yield from nodes_in(item, depth + 1)


def recipes_in(document: Any) -> list[dict[str, Any]]:
    """A page's recipes, with the author and image that they point to by @id. Pages often repeat one."""
    nodes = list(nodes_in(document))
    by_id = {node["@id"]: node for node in nodes if isinstance(node.get("@id"), str) and len(node) > 1}
    recipes = [node for node in nodes if is_recipe(node)]
    if len(recipes) > 1:
        recipes = _without_repeats(recipes)
    titles = {key: text(node.get("name")) for key, node in by_id.items() if is_recipe(node)}
    return [
        recipe
        | {key: _followed(recipe[key], by_id) for key in ("author", "image") if key in recipe}
        | {key: _named(recipe[key], titles) for key in _PARTS if key in recipe and len(recipes) > 1}
        for recipe in recipes
    ]


def _named(value: Any, titles: dict[str, str], depth: int = 0) -> Any:
    """Lines or steps in which a bare pointer to another recipe of the document says that it is one."""
    if depth > MAX_JSON_DEPTH or not isinstance(value, dict | list):
        return value
    if isinstance(value, list):
        return [_named(item, titles, depth + 1) for item in value]
    if value.keys() == {"@id"} and str(value["@id"]) in titles:
        return value | {"@type": "Recipe", "name": titles[value["@id"]]}
    return {key: _named(item, titles, depth + 1) for key, item in value.items()}


def holds_recipe(value: Any) -> bool:
    return any(map(is_recipe, nodes_in(value)))


def _without_repeats(recipes: list[dict[str, Any]]) -> list[dict[str, Any]]:
    whole = {
        (text(node.get("name")), text(node.get("identifier")), str(lines).replace(" ", "")): node
        for node in recipes
        if (lines := first(keyed(node), *LINE_KEYS))
    }
    titles = {title for title, _, _ in whole} | {""}
    kept = {id(node) for node in whole.values()}
    # A mention of a recipe has no ingredients, and no name of its own.
    return [node for node in recipes if id(node) in kept or text(node.get("name")) not in titles] or recipes[
        :1
    ]


def _followed(value: Any, by_id: dict[str, dict[str, Any]]) -> list[Any]:
    return [
        by_id.get(str(item.get("@id")), item) if isinstance(item, dict) else item for item in as_list(value)
    ]


def draft_from_node(node: dict[str, Any], links: Links | None = None) -> RecipeDraft:
    """Also reads the plainer names that scripts and apps use: title, ingredients, servings and so on."""
    return _draft(node, keyed(node), links or Links())


class _Watched(dict[str, Any]):
    """Fields that know which of them a reader has asked for."""

    def __init__(self, fields: dict[str, Any]) -> None:
        super().__init__(fields)
        self.asked = {"type", "context", "id", "mealplanner"}

    def get(self, key: str, default: Any = None) -> Any:
        self.asked.add(key)
        return super().get(key, default)


def draft_from(node: dict[str, Any], file: RecipeFile, links: Links) -> RecipeDraft:
    """`draft_from_node`, with a photo beside the file, and with the report told what is not imported."""
    fields = _Watched(keyed(node))
    draft = _draft(node, fields, links)
    if not draft.photo and file.stem.lower() == "recipe":
        draft.photo = file.photo(*nextcloud.PHOTOS)
    if not (draft.photo or draft.photo_url):
        images = [image for image in as_list(first(fields, *_IMAGE_KEYS)) if isinstance(image, str)]
        draft.photo = file.named_photo(images)
    if any(
        step.get("name") and step.get("itemlistelement") for step in values.objects(first(fields, *STEP_KEYS))
    ):
        file.leave_out(SECTION_NAMES)
    name_extras(file, fields, () if is_recipe(node) else _unread(fields, draft))
    return draft


def _unread(fields: _Watched, draft: RecipeDraft) -> list[str]:
    """Also a known field in a shape that gave nothing, such as a source that is no address."""
    taken = {"source": link(fields.get("source")), "categories": draft.categories, "tags": draft.tags}
    return [key for key in fields if key not in fields.asked or not taken.get(key, True)]


def _draft(node: dict[str, Any], fields: dict[str, Any], links: Links) -> RecipeDraft:
    links.own = _names(node, fields)
    lines, steps = _lines_and_steps(fields, links)
    images = as_list(first(fields, *_IMAGE_KEYS))
    draft = RecipeDraft(
        title=text(first(fields, "name", "title", "headline")),
        lines=lines,
        steps=steps,
        description=values.prose(fields.get("description"), first(fields, "notes", "note")),
        categories=words(first(fields, "recipecategory", "category", "categories", "course")),
        cuisine=next(iter(words(first(fields, "recipecuisine", "cuisine"))), ""),
        tags=words(first(fields, "keywords", "tags")),
        minutes=values.total_minutes(
            first(fields, "totaltime", "minutes"),
            (fields.get("preptime"), first(fields, "cooktime", "performtime")),
        ),
        source_url=link(
            [
                fields.get(key)
                for key in ("url", "mainentityofpage", "canonicalurl", "sourceurl", "link", "source")
            ]
        ),
        credit=", ".join(
            filter(None, map(text, as_list(first(fields, "author", "credittext", "publisher"))))
        ),
        external_id=_identifier(node, fields),
        photo=next(filter(None, map(embedded_photo, images)), None),
        photo_url=link(images),
    )
    set_yield(draft, first(fields, "recipeyield", "yield", "yields", "servings", "serves"))
    set_nutrition(draft, first(fields, "nutrition", "nutrients"))
    nextcloud.read_marks(draft, links)
    return draft


def _names(node: dict[str, Any], fields: dict[str, Any]) -> Names:
    """Nextcloud Cookbook's links go by `id`, and those of JSON-LD by `@id` or by the page."""
    return Names(local_id=text(node.get("id")) or text(node.get("@id")) or link(fields.get("url")))


def _identifier(node: dict[str, Any], fields: dict[str, Any]) -> str:
    identifier = fields.get("identifier") or fields.get("recipeid") or node.get("id")
    return text(first(keyed(identifier), "value") or identifier)


@dataclass
class _Inner:
    """What the recipes that stand among another's lines or steps add to it."""

    links: Links
    depth: int
    groups: list[list[str]] = field(default_factory=list)  # each one's name, then its lines
    steps: list[str] = field(default_factory=list)

    def read(self, node: dict[str, Any]) -> tuple[list[str], list[str]]:
        """Its lines and steps under its name, or a link where it is only named."""
        fields = keyed(node)
        title = text(first(fields, "name", "title", "headline"))
        lines, steps = _lines_and_steps(fields, self.links, self.depth + 1)
        if not lines:
            target = self.links.to(title, _names(node, fields))
            return [target], steps
        name = values.part_heading(title)
        return name + lines, name + steps if steps else []


def _lines_and_steps(fields: dict[str, Any], links: Links, depth: int = 0) -> tuple[list[str], list[str]]:
    if depth > MAX_JSON_DEPTH:
        raise ValueError(f"recipes are nested more than {MAX_JSON_DEPTH} deep.")
    inner = _Inner(links, depth)
    lines = _lines(first(fields, *LINE_KEYS), inner)
    written = "\n".join(lines).casefold()
    supplies = [item for item in as_list(fields.get("supply")) if text(item).casefold() not in written]
    lines += _lines(supplies, inner)
    steps = _steps(first(fields, *STEP_KEYS), inner)
    listed = set(lines)
    for group in inner.groups:
        foods = [line for line in group if not line.endswith(":")]
        # Some pages list a part's ingredients at the top as well. One line in common proves nothing.
        if not (listed.issuperset(group) or (len(foods) > 1 and listed.issuperset(foods))):
            lines += group
    return lines, [step for step in inner.steps if step not in steps] + steps


def _lines(value: Any, inner: _Inner, depth: int = 0) -> list[str]:
    if depth > 4:
        raise ValueError("the ingredients are nested too deeply.")
    if isinstance(value, str) and depth == 0:
        value = values.paragraphs(value)
    if isinstance(value, list):
        return [line for item in value for line in _lines(item, inner, depth + 1)]
    if not isinstance(value, dict):
        # One item may hold several lines, but a line end also falls between an amount and its food.
        parts = _NEXT_LINE.split("\n".join(values.paragraphs(value)))
        return [
            _DOUBLE_BRACKETS.sub(r"(\1)", _BULLET.sub("", part).replace("\n", " ")) for part in parts if part
        ]
    fields = keyed(value)
    if is_recipe(value) or "recipeingredient" in fields:
        lines, steps = inner.read(value)
        inner.steps += steps
        return lines
    if members := first(fields, "itemlistelement", "ingredients", "items", "item"):
        return values.heading(first(fields, "name", "title")) + _lines(members, inner, depth + 1)
    if _is_numbered(value):
        return _lines(_in_order(value), inner, depth)
    if line := line_of(fields):
        return [line]
    if value and all(isinstance(group, list) or _is_numbered(group) for group in value.values()):
        return [
            x
            for name, group in value.items()
            for x in values.part_heading(name) + _lines(group, inner, depth + 1)
        ]
    if any(fields.values()):  # dropping it would hide its allergens
        raise ValueError("an ingredient is an object with neither a name nor a text.")
    return []


def _is_numbered(value: Any) -> bool:
    """PHP writes a list that has gaps as an object."""
    return (
        isinstance(value, dict) and bool(value) and all(_NUMBER_AS_KEY.fullmatch(str(key)) for key in value)
    )


def _in_order(value: dict[str, Any]) -> list[Any]:
    return [value[key] for key in sorted(value, key=lambda key: int(re.sub(r"\D", "", key)))]


def _steps(value: Any, inner: _Inner, depth: int = 0) -> list[str]:
    if depth > 6:
        raise ValueError("the steps are nested too deeply.")
    if isinstance(value, list):
        return [step for item in value for step in _steps(item, inner, depth + 1)]
    if not isinstance(value, dict):
        return values.steps_in(value)
    fields = keyed(value)
    if is_recipe(value):
        lines, steps = inner.read(value)
        inner.groups.append(lines)
        return steps or ([f"Make {lines[0]}."] if len(lines) == 1 and LINK.fullmatch(lines[0]) else [])
    if own_lines := _lines(fields.get("recipeingredient"), inner):
        inner.groups.append(own_lines)
    if members := first(fields, "itemlistelement", "steps", "item", "recipeinstructions"):
        return _steps(members, inner, depth + 1)
    if _is_numbered(value):
        return _steps(_in_order(value), inner, depth + 1)
    given = (fields[key] for key in _STEP_TEXT_KEYS if key in fields)
    if content := next((item for item in given if item and isinstance(item, str | list | dict)), None):
        is_text = isinstance(content, str)
        return _steps(" ".join(values.paragraphs(content)) if is_text else content, inner, depth + 1)
    if fields.keys() & {"type", "id", *_STEP_TEXT_KEYS}:  # an empty step, or one that is only a picture
        return []
    return values.sectioned_steps(
        row
        for name, group in value.items()
        if (steps := _steps(group, inner, depth + 1) if isinstance(group, str | list) else [])
        for row in ((name, True), ("\n".join(steps), False))
    )
