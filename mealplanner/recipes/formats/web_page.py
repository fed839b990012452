"""An HTML page: its JSON-LD, then recipe-scrapers' rules for the site, then its visible text."""

import json
import re
import warnings
from collections import Counter
from collections.abc import Iterator
from typing import Any

from mealplanner.recipes.draft import RecipeDraft
from mealplanner.recipes.formats import schema_org, values
from mealplanner.recipes.formats.markdown import read_text
from mealplanner.recipes.formats.references import Links
from mealplanner.recipes.formats.results import Failure, Found, RecipeFile, Result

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
_SAVED_FROM = re.compile(r"saved from url=\(\d+\)(\S+)")
_MARKUP = {"h1": "# ", "h2": "## ", "h3": "### ", "h4": "#### ", "li": "- ", "tr": "- "}
_BLOCKS = (*_MARKUP, "p", "div", "br", "ul", "ol", "section")


def looks_like_html(sample: str) -> bool:
    return bool(
        re.match(r"(?:```\w*)?\s*<", sample)
        and re.search(r"<(?:!doctype html|html|head|body|script|div|h1|meta)", sample, re.I)
    )


def read_web_page(file: RecipeFile) -> Iterator[Result]:
    import lxml.etree
    import lxml.html

    content = file.text()
    try:
        page = lxml.html.document_fromstring(
            content.encode(errors="replace"), lxml.html.HTMLParser(encoding="utf-8")
        )
    except lxml.etree.LxmlError:
        raise ValueError("the page is empty or is not HTML.") from None
    address = values.link([file.name, *map(str, page.xpath(_ADDRESS)), *_SAVED_FROM.findall(content[:2000])])
    nodes = schema_org.recipes_in(_json_ld(page))
    if len(nodes) <= 1:
        site = address or ("" if nodes else _likely_site(content))
        nodes = [_with_site_rules(nodes[0] if nodes else {}, content, site)]
    results = []
    for number, node in enumerate(nodes, 1):
        position, links = f"recipe {number}" if len(nodes) > 1 else "", Links()
        results.append(file.result(position, _draft, node, address, links, links=links))
    if not any(isinstance(result, Found) for result in results):
        title = values.text(next((h1.text_content() for h1 in page.iter("h1")), ""))
        visible = _visible_text(page)
        results = list(read_text(file, visible, {"url": address} | ({"title": title} if title else {})))
        if not re.search(r"(?im)^\W*ingr", visible) or isinstance(results[0], Failure):
            results = [
                Failure(file.name, "", "no recipe was found on this page; copy its text and paste that.")
            ]
    yield from results


def _draft(node: dict[str, Any], address: str, links: Links) -> RecipeDraft:
    draft = schema_org.draft_from_node(node, links)
    draft.source_url = address or draft.source_url
    draft.external_id = ""  # one site's number means nothing beside another's
    return draft


def _json_ld(page: Any) -> list[Any]:
    documents = []
    for script in page.xpath('//script[contains(translate(@type, "LDJSON", "ldjson"), "ld+json")]'):
        source = script.text or ""
        start = re.search(r"[\[{]", source)
        for attempt in (source, re.sub(r",(?=\s{0,200}[\]}])", "", source)) if start else ():
            try:
                documents.append(
                    json.JSONDecoder(strict=False).raw_decode(attempt, start.start() if start else 0)[0]
                )
                break
            except (ValueError, RecursionError):
                continue
    return documents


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


def _visible_text(page: Any) -> str:
    for element in page.xpath(
        "//head | //script | //style | //nav | //footer | //aside | //form | //noscript"
    ):
        element.drop_tree()
    for element in page.iter():
        element.tail = element.tail and re.sub(r"[\s\x00-\x1f\ufffe\uffff]+", " ", element.tail)
        if isinstance(element.tag, str):
            inner = re.sub(r"[\s\x00-\x1f\ufffe\uffff]+", " ", element.text or "")
            if element.tag in _BLOCKS and element.getparent().tag != "li":
                inner = "\n" + _MARKUP.get(element.tag, "\n") + inner
                element.tail = "\n" + (element.tail or "").lstrip()
            element.text = inner + (" " if element.tag == "td" else "")
    return re.sub(r"(?m)^- *$", "", page.text_content())
