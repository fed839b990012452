"""RecipeMD: a title, tags in italics and yields in bold, then the ingredients between two rules."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import Any
from urllib.parse import unquote

from mealplanner.recipes.draft import RecipeDraft
from mealplanner.recipes.formats import line_kinds, values
from mealplanner.recipes.formats.front_matter import draft_with_facts, split_front_matter
from mealplanner.recipes.formats.limits import MAX_RECIPEMD_CHARS
from mealplanner.recipes.formats.markdown import read_text
from mealplanner.recipes.formats.references import Links, Names, plain_path
from mealplanner.recipes.formats.results import RecipeFile, Result
from mealplanner.recipes.formats.text_lines import image_in, section_named, unmarked
from mealplanner.recipes.formats.yields import counts_people, read_yield

_RULE = re.compile(r"(?m)^ {0,3}(?:(?:- *){3,}|(?:\* *){3,}|(?:_ *){3,})$")
_RULE_UNDER_EMPHASIS = re.compile(r"(?m)(?<=[*_]\n)(?=---+ *$)")  # CommonMark would make a heading of it
_YIELDS = re.compile(r"(\*\*|__)([^*_]+)\1")
_TAGS = re.compile(r"([*_])([^*_]+)\1")
_AMOUNT = re.compile(r"([*_])([\d.,¼-¾⅐-⅞][^*_]{0,80})\1\s*")
_LINK = re.compile(r"""\[([^\[\]]+)\]\((?:<([^<>]+)>|([^\s()]+))(?: +["'].*["'])?\)""")
_COMMA = re.compile(r"(?<!\d),|,(?!\d)")
_ITEM_WITH_AMOUNT = re.compile(r"(?m)^[-*+] [*_]\d")


@dataclass
class _Block:
    kind: str  # "title", "heading", "rule", "item" or "text"
    line: int
    text: str = ""


@dataclass
class _Recipe:
    title: _Block
    parts: list[list[_Block]] = field(default_factory=lambda: [[]])  # above, between and below the rules

    def fits(self) -> bool:
        """Other Markdown has rules too, and is better read by its headings."""
        if len(self.parts) < 2:
            return False
        above, listed, *below = self.parts
        items = [block.text for block in listed if block.kind == "item"]
        others = [block for part in (above, *below) for block in part]
        if not items or any(_opens(block) == "ingredients" for block in others):
            return False
        if any(_opens(block) not in ("", "ingredients") for block in listed):
            return False
        return any(map(_AMOUNT.match, items)) or not (
            any(block.kind == "text" for block in listed)
            or any(block.kind == "item" and line_kinds.has_amount(block.text) for block in others)
        )


def _opens(block: _Block) -> str:
    return section_named(unmarked(block.text)) if block.kind != "item" else ""


def has_rule(sample: str) -> bool:
    return bool(_RULE.search(split_front_matter(values.as_typed(sample))[1]))


def read_recipemd(file: RecipeFile) -> Iterator[Result]:
    """Any other Markdown goes to its own reader."""
    content = file.text()
    facts, body = split_front_matter(values.as_typed(content))
    is_short = len(body) <= MAX_RECIPEMD_CHARS
    if not is_short and _ITEM_WITH_AMOUNT.search(body):
        raise ValueError(
            f"a RecipeMD file can have {MAX_RECIPEMD_CHARS:,} characters; give each recipe its own."
        )
    recipes = _recipes(body) if is_short else []
    if not recipes or not all(recipe.fits() for recipe in recipes):
        yield from read_text(file, content)
        return
    for recipe in recipes:
        links = Links(Names(path=plain_path(file.name, ".md")) if len(recipes) == 1 else Names())
        position = f"line {recipe.title.line}" if len(recipes) > 1 else ""
        yield file.result(position, _draft, recipe, facts, file, links, links=links)


def _recipes(body: str) -> list[_Recipe]:
    blocks = list(_blocks(body))
    first = next((at for at, block in enumerate(blocks) if block.kind != "text"), 0)
    if _ITEM_WITH_AMOUNT.search(body) and blocks and blocks[first].kind in ("title", "heading"):
        blocks.insert(0, replace(blocks.pop(first), kind="title"))  # a picture may stand above it
    # The instructions may have top headings of their own, but no rule with a list after it.
    starts = [at for at, block in enumerate(blocks) if block.kind == "title"]
    if starts[:1] != [0]:
        return []
    recipes: list[_Recipe] = []
    for start, end in pairwise([*starts, len(blocks)]):
        recipe = _Recipe(blocks[start])
        for block in blocks[start + 1 : end]:
            if block.kind == "rule":
                recipe.parts.append([])
            else:
                recipe.parts[-1].append(block)
        if not recipes or (len(recipes[-1].parts) > 1 and recipe.fits()):
            recipes.append(recipe)
        else:
            recipes[-1].parts[-1] += [_Block("heading", 0, recipe.title.text), *recipe.parts[0]]
            recipes[-1].parts += recipe.parts[1:]
    return recipes


def _blocks(body: str) -> Iterator[_Block]:
    from markdown_it import MarkdownIt

    tokens = MarkdownIt("commonmark").disable("inline").parse(_RULE_UNDER_EMPHASIS.sub("\n", body))
    item: _Block | None = None
    for at, token in enumerate(tokens):
        line = token.map[0] + 1 if token.map else 0
        if token.type == "list_item_close" and token.level == 1 and item:
            yield item
            item = None
        elif token.type == "list_item_open" and token.level == 1:
            item = _Block("item", line)
        elif item and item.text and _AMOUNT.match(token.content):
            yield item  # the specification would make it part of the item above, and lose its amount
            item = _Block("item", line, token.content)
        elif item and token.content:
            joint = ", " if item.text and not _AMOUNT.fullmatch(item.text) else " "
            item.text = f"{item.text}{joint}{token.content}".strip()
        elif token.type == "hr" and not token.level:
            yield _Block("rule", line)
        elif token.content and tokens[at - 1].type == "heading_open":
            yield _Block("title" if tokens[at - 1].tag == "h1" else "heading", line, token.content)
        elif token.content:
            rows = token.content.strip().split("\n")
            are_facts = all(_YIELDS.fullmatch(row.strip()) or _TAGS.fullmatch(row.strip()) for row in rows)
            yield from (_Block("text", line, row.strip()) for row in (rows if are_facts else [token.content]))


def _draft(recipe: _Recipe, given: dict[str, Any], file: RecipeFile, links: Links) -> RecipeDraft:
    above, listed, *below = recipe.parts
    notes, tags, yields = [], values.words(given.get("tags")), []
    for block in above:
        if block.kind == "text" and (bold := _YIELDS.fullmatch(block.text)):
            yields += _listed(bold[2])
        elif block.kind == "text" and (italic := _TAGS.fullmatch(block.text)):
            tags += _listed(italic[2])
        else:
            notes.append(unmarked(block.text))
    lines, method = [], []
    for block in listed:
        if block.kind == "item":
            lines.append(_line(block.text, links))
        elif block.kind == "heading" or line_kinds.is_group_name(unmarked(block.text)):
            lines += [] if _opens(block) else values.part_heading(unmarked(block.text))
        else:
            method.append(block)
    method += [block for part in below for block in part if _opens(block) != "steps"]
    steps = values.sectioned_steps((unmarked(block.text), block.kind == "heading") for block in method)
    chosen = _servings_among(yields, tags)
    if others := [each for each in yields if each != chosen]:
        notes.append(f"Makes {', '.join(others)}.")
    facts = given | {"title": unmarked(recipe.title.text), "tags": tags}
    facts["notes"] = [*values.as_list(given.get("notes")), *notes]
    facts.setdefault("image", next(filter(None, (image_in(block.text) for block in above + method)), ""))
    return draft_with_facts(
        facts | ({"servings": chosen} if chosen else {}), [*filter(None, lines)], steps, file
    )


def _listed(content: str) -> list[str]:
    return [item for part in _COMMA.split(content) if (item := values.text(part))]


def _servings_among(yields: list[str], tags: list[str]) -> str:
    """Of "450 g, 4 servings", the one that says how many eat. Early versions have it among the tags."""
    people = [each for each in yields + tags if counts_people(each)]
    return next(iter(people or [each for each in yields if read_yield(each).servings] or yields), "")


def _line(item: str, links: Links) -> str:
    amount, name = "", item
    if found := _AMOUNT.match(item):
        amount, name = re.sub(r"^(?=[.,]\d)", "0", found[2]), item[found.end() :]
    link = _LINK.fullmatch(name)
    target = unquote(link[2] or link[3]) if link else ""
    if link and not values.link(target):
        path = plain_path(target.partition("#")[0].removeprefix("file:"), ".md")
        return values.text(f"{amount} {links.to(unmarked(link[1]), Names(path=path))}")
    return values.text(f"{amount} {unmarked(name)}")
