"""A page: its JSON-LD or microdata with recipe-scrapers' rules for the site, else its visible text."""

import json
import re
import warnings
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import accumulate, islice
from typing import Any
from urllib.parse import unquote

from mealplanner.recipes.draft import RecipeDraft
from mealplanner.recipes.formats import microdata, schema_org, values
from mealplanner.recipes.formats.limits import MAX_TITLE_CHARS
from mealplanner.recipes.formats.line_kinds import has_measure
from mealplanner.recipes.formats.markdown import read_text
from mealplanner.recipes.formats.markup import (
    PASTE_INSTEAD,
    open_markup,
    parse_html,
    refuse_over,
    visible_text,
)
from mealplanner.recipes.formats.mastercook import looks_like_mastercook, read_mastercook
from mealplanner.recipes.formats.mealmaster import looks_like_mealmaster
from mealplanner.recipes.formats.references import Links
from mealplanner.recipes.formats.results import Failure, Found, RecipeFile, Result, Unread
from mealplanner.recipes.formats.yields import read_yield
from mealplanner.tabular import Source

_SCRAPED = {
    "name": "title",
    "recipeIngredient": "ingredients",
    "recipeInstructions": "instructions_list",
    "recipeYield": "yields",
    "totalTime": "total_time",
    "recipeCategory": "category",
    "recipeCuisine": "cuisine",
    "description": "description",
    "author": "author",
    "image": "image",
    "nutrition": "nutrients",
}
_ADDRESS = '//link[@rel="canonical"]/@href | //meta[@property="og:url"]/@content'
_JSON_LD = '//script[contains(translate(@type, "LDJSON", "ldjson"), "ld+json")]'
_SAVED_FROM = re.compile(r"saved from url=\(\d+\)(\S+)")
# The site rules parse the page again, at about 2 kB an element, so a larger page goes without them.
_MOST_TAGS_FOR_RULES = 70_000
_MOST_PARTS_FOR_RULES = 120_000
_MOST_PROPERTY_CHARS_FOR_RULES = 2_000_000
_MOST_ENTITIES_FOR_RULES = 200_000
_MOST_BROKEN_NAMED = 20


def looks_like_html(sample: str) -> bool:
    return bool(
        re.match(r"(?:```\w*)?\s*<", sample)
        and (
            re.search(r"<(?:!doctype html|html|head|body|script|div|h1|meta)", sample, re.I)
            or re.search(r"(?i)>\W{0,9}ingredients\W{0,9}</(?:h\d|p|b|strong)>", sample)
        )
    )


def read_web_page(file: RecipeFile) -> Iterator[Result]:
    file.source.refuse_over(file.limits.document_bytes)
    with open_markup(file) as stream:
        content = stream.read()
    root, parts = parse_html(content)
    scripts = [script.text or "" for script in root.xpath(_JSON_LD)]
    parts += sum(script.count(sign) for script in scripts for sign in ",[{")
    refuse_over(parts)
    address = values.link([file.name, *map(str, root.xpath(_ADDRESS)), *_SAVED_FROM.findall(content[:2000])])
    documents, broken = _documents(scripts)
    is_small = _is_small(content, root, parts)
    nodes = _nodes(schema_org.recipes_in(documents), root, content if is_small else "", address)
    results = []
    for number, node in enumerate(nodes, 1):
        position, links = f"recipe {number}" if len(nodes) > 1 else "", Links()
        results.append(file.result(position, _draft, node, address, file, links, links=links))
    if any(isinstance(result, Found) for result in results):
        yield from results
        titles = [result.draft.title for result in results if isinstance(result, Found)]
        for script in map(values.text, broken):
            if not any(title in script for title in titles):
                yield Failure(file.name, "", f"another recipe's JSON-LD is broken; {PASTE_INSTEAD}")
    elif looks_like_mastercook(export := _preformatted(root)) or looks_like_mealmaster(export):
        yield from read_mastercook(replace(file, source=Source.of_bytes(file.name, export.encode())))
    elif _is_index(file, root):
        yield Unread(file.name, "", "it only lists the other pages.")
    else:
        yield from _read_visible_text(file, root, address)


def _nodes(linked: list[dict[str, Any]], root: Any, content: str, address: str) -> list[dict[str, Any]]:
    """`linked` came from the JSON-LD. Without `content`, the site's rules are not run."""
    if len(linked) > 1:
        return linked
    marked = microdata.marked_recipes(root)
    whole = schema_org.recipes_in([node for node in marked if node.get("recipeIngredient")])
    is_export = not (address or linked)  # on the web, an item without ingredients points to another page
    if len(whole) > 1 or (is_export and len(marked) > 1):
        titles = {values.text(node.get("name")) for node in whole}
        others = [node for node in linked if values.text(node.get("name")) not in titles]
        return others + (schema_org.recipes_in(marked) if is_export else whole)
    if linked and whole and _are_different(linked[0], whole[0]):
        return linked + whole
    if linked:
        return [_with_site_rules(linked[0], content, address)] if content else linked
    scraped = _with_site_rules({}, content, address or _likely_site(content)) if content else {}
    return [_completed(scraped, whole[0] if whole else {}, is_export=is_export)]


def _are_different(one: dict[str, Any], other: dict[str, Any]) -> bool:
    """A page often gives the same recipe in both ways, in slightly other words."""
    titles = {values.text(node.get("name")).casefold() for node in (one, other)}
    ours, theirs = (
        set(re.findall(r"[^\W\d]{3,}", values.prose(node.get("recipeIngredient")).casefold()))
        for node in (one, other)
    )
    return len(titles - {""}) == 2 and 2 * len(ours & theirs) < min(len(ours), len(theirs))


def _is_small(content: str, root: Any, parts: int) -> bool:
    # A property's text is copied once for each property that it stands in.
    sizes = accumulate(len(element.text_content()) for element in root.xpath("//*[@itemprop]"))
    return (
        parts <= _MOST_PARTS_FOR_RULES
        and content.count("<") <= _MOST_TAGS_FOR_RULES
        and content.count("&") <= _MOST_ENTITIES_FOR_RULES
        and all(size <= _MOST_PROPERTY_CHARS_FOR_RULES for size in sizes)
    )


def _completed(scraped: dict[str, Any], marked: dict[str, Any], *, is_export: bool) -> dict[str, Any]:
    """The rules cut a range of servings to one end, and know nothing of an app's notes and source."""
    if not scraped.get("recipeIngredient"):
        return scraped | marked
    stated = marked.get("recipeYield") or marked.get("servings")
    if read_yield(stated).servings not in (None, read_yield(scraped.get("recipeYield")).servings):
        scraped = scraped | {"recipeYield": stated}
    return marked | scraped | {"image": marked.get("image") or scraped.get("image")} if is_export else scraped


def _preformatted(root: Any) -> str:
    """Where a site shows a program's export as it was written."""
    return "\n".join(block.text_content() for block in root.xpath("//pre[not(ancestor::pre)]"))


def _is_index(file: RecipeFile, root: Any) -> bool:
    """An export's list of its other pages."""
    targets = (unquote(link.get("href", "")) for link in root.iter("a"))
    return file.stem.lower() == "index" and any(map(file.beside, islice(targets, 20)))


def _read_visible_text(file: RecipeFile, root: Any, address: str) -> Iterator[Result]:
    title = values.text(next((h1.text_content() for h1 in root.iter("h1")), ""))
    visible = visible_text(root)
    known = {"url": address} | microdata.classed_facts(root) | ({"title": title} if title else {})
    has_list = re.search(r"(?im)^[^\w\n]*(?:ingr|zutaten)", visible)
    results = list(read_text(file, visible, known)) if has_list else []
    recipes = [result for result in results if isinstance(result, Found)]
    measured = [found for found in recipes if sum(map(has_measure, found.draft.lines)) > 1]
    if not recipes:
        yield Failure(file.name, "", "no recipe was found on this page; copy its text and paste that.")
    elif address and len(recipes) > len(measured) == 1:  # a blog talks of the ingredients above its recipe
        measured[0].draft.title = title[:MAX_TITLE_CHARS] or measured[0].draft.title
        yield replace(
            measured[0], left_out=(*measured[0].left_out, "the page's other lists, without amounts")
        )
    else:
        yield from results


def _draft(node: dict[str, Any], address: str, file: RecipeFile, links: Links) -> RecipeDraft:
    draft = schema_org.draft_from(node | {"@type": "Recipe"}, file, links)
    draft.source_url = address or draft.source_url
    draft.external_id = ""  # one site's number means nothing beside another's
    return draft


def _documents(scripts: list[str]) -> tuple[list[Any], list[str]]:
    """Also the scripts that hold a recipe and cannot be read."""
    documents, broken = [], []
    for source in scripts:
        start = re.search(r"[\[{]", source)
        if not start:
            continue
        for attempt in (source, re.sub(r",(?=\s{0,200}[\]}])", "", source)):
            with suppress(ValueError, RecursionError):
                documents.append(json.JSONDecoder(strict=False).raw_decode(attempt, start.start())[0])
                break
        else:
            broken += [source] * ("recipeIngredient" in source)
    return documents, broken[:_MOST_BROKEN_NAMED]


def _likely_site(content: str) -> str:
    """For a page that does not name its address: a known site under the host that it links to most."""
    from recipe_scrapers import SCRAPERS

    for host, _ in Counter(re.findall(r"https?://(?:www\.)?([\w.-]{4,80})", content)).most_common(3):
        for known in SCRAPERS:
            if known == host or known.endswith("." + host):
                return f"https://{known}/"
    return ""


def _with_site_rules(node: dict[str, Any], content: str, address: str) -> dict[str, Any]:
    """The site's rules correct the title and lines, and fill in what the JSON-LD lacks."""
    from recipe_scrapers import scrape_html

    scraped = {}
    with warnings.catch_warnings(action="ignore"):
        try:
            scraper = scrape_html(content, address or "https://example.invalid/", supported_only=False)
        except (
            Exception
        ):  # the rules are written for whole pages of a known site, and fail in any way on others
            return node
        for name, method in _SCRAPED.items():
            # The rules would reduce a recipe among the lines to its name.
            is_corrected = name in ("name", "recipeIngredient") and not schema_org.holds_recipe(
                node.get(name)
            )
            if is_corrected or not node.get(name):
                try:
                    scraped[name] = getattr(scraper, method)()
                except Exception:
                    continue
    return node | {name: value for name, value in scraped.items() if value}
