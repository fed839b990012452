"""MasterCook's .mx2, alone or zipped with its photos as .mz2.

It only looks like XML: its declaration is out of order, and quotation marks, "&" and "<" go unescaped.
"""

import re
from collections.abc import Iterator

from mealplanner.recipes.draft import RecipeDraft
from mealplanner.recipes.formats import values
from mealplanner.recipes.formats.blocks import Block, read_blocks
from mealplanner.recipes.formats.markup import open_markup
from mealplanner.recipes.formats.mastercook import Recipe
from mealplanner.recipes.formats.references import Links
from mealplanner.recipes.formats.results import Failure, RecipeFile, Result
from mealplanner.recipes.formats.values import text

_START = re.compile(r"<RcpE\b")
_TAG = re.compile(r'<(/?[A-Z][A-Za-z]{2,4})(\s+\w+="(?:[^<]|<(?![A-Z/]))*?")?\s*/?>')
_ATTRIBUTE = re.compile(r'(?:^|(?<="))\s+(\w+)="')
_LABELS = {
    "Desc": "description", "Note": "notes", "Srce": "source", "Natn": "cuisine", "CpyR": "copyright",
    "SrvI": "serving ideas", "Wine": "suggested wine",
}  # fmt: skip
_FROM_ATTRIBUTES = {
    "RcpE": ("recipe by", "author"), "Serv": ("serving size", "qty"), "RatE": ("ratings", "value"),
    "PrpT": ("preparation time", "elapsed"), "TTim": ("start to finish time", "elapsed"),
}  # fmt: skip


def looks_like_mx2(sample: str) -> bool:
    return bool(re.match(r"\s*<", sample) and re.search(r"<mx2[\s>]", sample[:2000]))


def read_mx2(file: RecipeFile) -> Iterator[Result]:
    listed = 0

    def read(block: Block) -> Iterator[Result]:
        nonlocal listed
        if _START.match(block.text):
            listed -= 1
            links = Links()
            yield file.result(block.position, _draft, block.text, file, links, links=links)
        listed += block.text.count("<Nam>")

    yield from read_blocks(file, open_markup(file), _START, read)
    if listed > 0:
        yield Failure(file.name, "", f"it is cut short: {listed:,} of the recipes that it lists are missing.")


def _elements(content: str) -> Iterator[tuple[str, dict[str, str], str]]:
    """Each opening tag, with its attributes and the text up to the next tag."""
    parts = _TAG.split(content)
    for tag, attributes, inner in zip(parts[1::3], parts[2::3], parts[3::3], strict=True):
        pairs = _ATTRIBUTE.split(attributes or "")
        named = {name: text(value[:-1]) for name, value in zip(pairs[1::2], pairs[2::2], strict=True)}
        if not tag.startswith("/"):
            yield tag, named, inner


def _draft(content: str, file: RecipeFile, links: Links) -> RecipeDraft:
    content, end, _ = content.partition("</RcpE>")
    if not end:
        raise ValueError("the recipe is cut short.")
    before, _, rest = content.partition("<RTxt>")  # the same recipe again, as text
    recipe, photos, unread = Recipe(), [], content.count("<IngR")
    for tag, attributes, inner in _elements(before + rest.rpartition("</RTxt>")[2]):
        photos.append(attributes.get("img", ""))
        if tag in _FROM_ATTRIBUTES:
            label, name = _FROM_ATTRIBUTES[tag]
            recipe.facts[label] = attributes.get(name, "")
        if tag == "RcpE":
            recipe.title = attributes.get("name", "")
        elif tag == "IngR":
            recipe.rows.append(_row(attributes, links))
            unread -= 1
        elif tag == "IPrp" and recipe.rows:
            amount, measure, food = recipe.rows[-1]
            recipe.rows[-1] = (amount, measure, f"{food} -- {text(inner)}")
        elif tag == "DirT":
            recipe.steps += _steps(inner)
        elif tag == "CatT":
            recipe.categories.append(text(inner))
        else:
            recipe.facts |= _facts(tag, attributes, text(inner))
    if unread:  # dropping it would hide its allergens
        raise ValueError(f"an ingredient of {recipe.title[:60]!r} is damaged.")
    draft = recipe.draft(file)
    draft.photo = file.named_photo(photos)
    return draft


def _row(attributes: dict[str, str], links: Links) -> tuple[str, str, str]:
    name, code = attributes.get("name", ""), attributes.get("code")
    if code == "S" and name and not attributes.get("qty"):
        name = "".join(values.part_heading(name.strip("*=-_~ ")))
    return (
        attributes.get("qty", ""),
        attributes.get("unit", ""),
        links.to(name) if code == "R" and name else name,
    )


def _steps(inner: str) -> list[str]:
    """A line end that the cook typed is written as an entity; any other only wraps."""
    return values.steps_in(re.sub(r"(?<!\n)\n(?!\n)", " ", inner))


def _facts(tag: str, attributes: dict[str, str], inner: str) -> dict[str, str]:
    label = attributes.get("label", "").lower()
    if tag == "Yield":
        count = values.positive_number(attributes.get("qty"), thousands=False)
        return {"yield": f"{count:g} {attributes.get('unit', '')}" if count else ""}
    if tag == "AltS":
        return {f"s({label})": attributes.get("source", "")}
    if tag == "AltT":
        return {f"t({label})": attributes.get("elapsed", "")}
    if tag == "Nutr":
        label, _, figures = inner.partition(":")
        return {label.lower(): figures}
    return {} if tag == "INtI" else {_LABELS.get(tag, tag.lower()): inner}  # INtI is a food's number
