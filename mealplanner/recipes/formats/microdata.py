"""Recipes that a page marks in its own elements, as schema.org objects.

Microdata does it with `itemprop`, and hRecipe and Paprika's early pages with `class`.
"""

from collections.abc import Callable, Iterator
from typing import Any

from mealplanner.recipes.formats.limits import MAX_JSON_DEPTH
from mealplanner.recipes.formats.markup import classes_of, rows_of
from mealplanner.recipes.formats.values import link

_TYPED = '//*[@itemtype][contains(translate(@itemtype, "R", "r"), "recipe")]'
# hRecipe's, and Recipe Keeper's, which has properties without a type.
_CLASSED = '//*[contains(@class, "recipe") or contains(@class, "hRecipe")]'
_CLASSES = {
    "fn": "name", "name": "name", "ingredient": "recipeIngredient", "instructions": "recipeInstructions",
    "directions": "recipeInstructions", "yield": "recipeYield", "duration": "totalTime",
    "totaltime": "totalTime", "preptime": "prepTime", "cooktime": "cookTime", "photo": "image",
    "summary": "description", "author": "author", "category": "recipeCategory", "tag": "keywords",
    "categories": "recipeCategory", "notes": "notes", "nutrition": "nutrition",
}  # fmt: skip
# data-vocabulary.org's, Paprika's and Recipe Keeper's.
_OTHER_NAMES = {
    "ingredient": "recipeIngredient", "ingredients": "recipeIngredient", "summary": "description",
    "recipeIngredients": "recipeIngredient", "recipeDirections": "recipeInstructions", "comment": "notes",
    "instructions": "recipeInstructions", "recipeNotes": "notes", "recipeSource": "source", "photo0": "image",
    "recipeCourse": "recipeCategory", "recipeType": "recipeCategory", "photo": "image",
    "yield": "recipeYield", "recipeCollection": "keywords",
}  # fmt: skip
_FACTS = {"yield": "servings", "preptime": "preptime", "cooktime": "cooktime"}
_LISTS = ("recipeIngredient", "recipeInstructions", "recipeCategory", "keywords", "notes", "itemListElement")
_ADDRESSES = {"url": ("href", "src"), "image": ("src", "href")}

_NamesOf = Callable[[Any], list[str]]


def marked_recipes(page: Any) -> list[dict[str, Any]]:
    typed = [element for element in page.xpath(_TYPED) if _type_of(element).lower() == "recipe"]
    classed = [] if typed else page.xpath(_CLASSED)
    for roots, names_of in (
        (typed or [each for each in classed if classes_of(each) == ["recipe-details"]], _properties),
        ([each for each in classed if {"hrecipe", "h-recipe"} & {*classes_of(each)}], _class_properties),
    ):
        every = set(roots)
        outermost = [root for root in roots if every.isdisjoint(root.iterancestors())]
        nodes = [_recipe(root, names_of) for root in outermost]
        # A class is often there only for its style, and then the visible text says more.
        is_partial = (
            names_of is _class_properties and len(nodes) == 1 and "recipeInstructions" not in nodes[0]
        )
        if any(node.get("recipeIngredient") for node in nodes) and not is_partial:
            return nodes
    return []


def _recipe(root: Any, names_of: _NamesOf) -> dict[str, Any]:
    node = _node(root, names_of) | {"@type": "Recipe"}
    nutrition = {name.removeprefix("recipeNut"): node[name] for name in node if name.startswith("recipeNut")}
    photos = (
        image.get("src") for image in root.iter("img") if {"photo", "recipe-photo"} & {*classes_of(image)}
    )
    return (
        {"nutrition": nutrition, "image": next(photos, None), "author": _author(node)}
        | classed_facts(root)
        | node
    )


def _author(node: dict[str, Any]) -> Any:
    source = node.get("source")
    return None if link(source) else source


def classed_facts(page: Any) -> dict[str, Any]:
    """The yield and times of a page that marks them by class, as Paprika's early ones do."""
    marked = ((_FACTS.get(name), each) for each in page.iter("span") for name in classes_of(each))
    firsts = {key: element for key, element in reversed(list(marked)) if key}
    return {key: value for key, element in firsts.items() if (value := " ".join(rows_of(element)))}


def _type_of(element: Any) -> str:
    return str(element.get("itemtype", "")).strip("/ ").rpartition("/")[2]


def _properties(element: Any) -> list[str]:
    return [_OTHER_NAMES.get(name, name) for name in element.get("itemprop", "").split()]


def _class_properties(element: Any) -> list[str]:
    names = (name[2:] if name[:2] in ("p-", "e-", "u-") else name for name in classes_of(element))
    return list(dict.fromkeys(_CLASSES[name] for name in names if name in _CLASSES))


def _node(root: Any, names_of: _NamesOf, depth: int = 0) -> dict[str, Any]:
    if depth > MAX_JSON_DEPTH:
        raise ValueError(f"the page's items are nested more than {MAX_JSON_DEPTH} deep.")
    node: dict[str, Any] = {"@type": _type_of(root)}
    for element, name in _marked(root, names_of):
        if name in node and name not in _LISTS:
            continue
        inner = _node(element, names_of, depth + 1) if "itemscope" in element.attrib else {}
        if name == "notes" and inner:  # a reader's comment
            continue
        value = inner if len(inner) > 1 else _value(element, name)
        if name in _LISTS:
            node.setdefault(name, []).extend(value.split("\n") if isinstance(value, str) else [value])
        elif value:
            node[name] = value
    return node


def _marked(root: Any, names_of: _NamesOf) -> Iterator[tuple[Any, str]]:
    """In the page's order, and not those of an item inside this one."""
    waiting, in_a_list = list(root)[::-1], set()
    while waiting:
        element = waiting.pop()
        names = names_of(element) if isinstance(element.tag, str) else []
        if element.tag in ("ul", "ol") and any(
            "recipeIngredient" in names_of(li) for li in element.findall("li")
        ):
            in_a_list.update(element.findall("li"))  # also one that its author forgot to mark
        names = names or ["recipeIngredient"] * (element in in_a_list)
        yield from ((element, name) for name in names)
        is_item = names_of is _properties and "itemscope" in element.attrib
        if not is_item and set(names) <= {"url"}:  # a link may hold the author
            waiting += list(element)[::-1]


def _value(element: Any, name: str) -> str:
    for attribute in ("content", "datetime", *_ADDRESSES.get(name, ())):
        if given := element.get(attribute):
            return str(given)
    if name == "image":
        return next((str(image.get("src", "")) for image in element.iter("img")), "")
    # An ingredient may set its amount and its food in blocks of their own.
    is_one_line = name == "recipeIngredient" and element.tag == "li" and element.find("br") is None
    return (" " if is_one_line else "\n").join(rows_of(element))
