"""HTML and XML as text in the character set that it declares, and HTML as a tree of bounded size."""

import codecs
import io
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import IO, Any, NamedTuple

from mealplanner.recipes.formats import values
from mealplanner.recipes.formats.limits import MAX_BLOCK_CHARS, MAX_PAGE_PARTS
from mealplanner.recipes.formats.results import RecipeFile
from mealplanner.tabular.text import open_text

PASTE_INSTEAD = "copy the recipe's text and paste that."

_FED_CHARS = 64 * 1024
_BLOCKS = frozenset(("p", "div", "br", "li", "ul", "ol", "tr", "section", "h1", "h2", "h3", "h4", "h5", "h6"))
# The parser compares each attribute with all before it.
_CROWDED_TAG = re.compile(
    r"<[a-zA-Z][^\s<>]{0,30}+" r"""(?:\s++[^\s<>="']++(?:=(?:"[^"<]*+"|'[^'<]*+'|[^\s<>]*+))?+){2000}"""
)
_SPACE = re.compile(r"(?! [^\s\x00-\x1f])[\s\x00-\x1f\ufffe\uffff]+")
_MARKDOWN = {"h1": "# ", "h2": "## ", "h3": "### ", "h4": "#### ", "li": "- ", "tr": "- "}
_SET_APART = frozenset((*_MARKDOWN, "p", "div", "br", "ul", "ol", "section"))
_AROUND_CONTENT = frozenset(("head", "script", "style", "nav", "footer", "aside", "form", "noscript"))


def open_markup(file: RecipeFile) -> IO[str]:
    """A page that was pasted or saved again is in UTF-8, whatever it still declares."""
    from w3lib.encoding import html_body_declared_encoding

    sample = file.source.head(file.limits.document_bytes)
    declared = html_body_declared_encoding(sample) or "utf"
    try:
        codecs.getincrementaldecoder("utf-8")().decode(sample)
    except UnicodeDecodeError:
        if not declared.startswith("utf"):
            return io.TextIOWrapper(file.source.open(), declared, "replace")
    return open_text(file.source)


class Page(NamedTuple):
    root: Any
    parts: int  # elements and attributes


def parse_html(content: str) -> Page:
    import lxml.etree
    import lxml.html

    parser = lxml.etree.HTMLPullParser(
        ("start",), encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True
    )
    parser.set_element_class_lookup(lxml.html.HtmlElementClassLookup())
    if _CROWDED_TAG.search(content):
        raise ValueError(f"an element of the page has thousands of attributes; {PASTE_INSTEAD}")
    parts, root = 0, None
    with suppress(lxml.etree.LxmlError):
        for at in range(0, len(content), _FED_CHARS):
            parser.feed(content[at : at + _FED_CHARS].encode(errors="replace"))
            parts += sum(1 + len(element.attrib) for _, element in parser.read_events())
            refuse_over(parts)
        root = parser.close()
    if root is None:
        raise ValueError("the page is empty or is not HTML.")
    if any("depth" in error.message for error in parser.feed_error_log):
        raise ValueError(f"the page's elements are nested too deeply; {PASTE_INSTEAD}")
    return Page(root, parts)


def refuse_over(parts: int) -> None:
    if parts > MAX_PAGE_PARTS:
        raise ValueError(
            f"the page has over {MAX_PAGE_PARTS:,} elements, attributes and values; {PASTE_INSTEAD}"
        )


def classes_of(element: Any) -> list[str]:
    return str(element.get("class", "")).lower().split()


def rows_of(element: Any) -> list[str]:
    """Its text as a browser breaks it into lines."""
    return values.paragraphs("".join(_texts(element)))


def _texts(root: Any) -> Iterator[str]:
    import lxml.etree

    for event, element in lxml.etree.iterwalk(root, events=("start", "end")):
        yield "\n" if element.tag in _BLOCKS else " " if element.tag == "td" else ""
        if event == "start" and element.tag not in ("script", "style"):
            yield _SPACE.sub(" ", element.text or "")
        elif event == "end" and element is not root:
            yield _SPACE.sub(" ", element.tail or "")


def visible_text(root: Any) -> str:
    """As Markdown, without what stands around a page's content."""
    import lxml.etree

    pieces = []
    walk = lxml.etree.iterwalk(root, events=("start", "end"))
    for event, element in walk:
        if element.tag in _AROUND_CONTENT:
            if event == "start":
                walk.skip_subtree()
            else:
                pieces.append(_SPACE.sub(" ", element.tail or ""))
            continue
        is_block = element.tag in _SET_APART and element.getparent().tag != "li"
        if event == "start":
            pieces += ["\n" + _MARKDOWN.get(element.tag, "\n")] * is_block
            pieces.append(_SPACE.sub(" ", element.text or "") + " " * (element.tag == "td"))
        else:
            tail = _SPACE.sub(" ", element.tail or "")
            pieces.append("\n" + tail.lstrip() if is_block else tail)
    if sum(map(len, pieces)) > MAX_BLOCK_CHARS:
        raise ValueError(
            f"the page marks no recipe, and has over {MAX_BLOCK_CHARS:,} characters of text; {PASTE_INSTEAD}"
        )
    return re.sub(r"(?m)^- *$", "", "".join(pieces))
