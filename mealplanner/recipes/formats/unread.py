"""Formats that are not read, so that they are refused by name and never taken for a typed recipe."""

import re

_ADVICE = "Export the recipes in a format that is, such as schema.org JSON, HTML, CSV, Meal-Master or text."
_ROOT = re.compile(
    r"(?:\s+|```\w*|<\?[^>]*>|<!--.*?-->|<!DOCTYPE(?:[^>\[]|\[[^\]]*\])*+>)*+<([A-Za-z_][\w:.-]{0,60})[\s/>]",
    re.DOTALL | re.IGNORECASE,
)
_BY_ROOT = {
    "cookbook": "Cookmate", "recipeml": "RecipeML", "fdx": "Living Cookbook", "gourmetdoc": "Gourmet",
    "krecipes": "Krecipes", "cookml": "CookML", "en-export": "Evernote", "plist": "an Apple property list",
    "rss": "a news feed", "feed": "a news feed", "workbook": "Excel 2003",
}  # fmt: skip
_BY_SIGN = {
    r"\A%PDF": "a PDF",
    r"\A\s*\{\\rtf": "rich text (RTF)",
    r"\ASQLite format 3": "an SQLite database",
    r"\Abplist0": "an Apple property list, such as a web archive",
    r"(?im)\A(?:From|MIME-Version):[\s\S]{0,3000}?^Content-Type: multipart/": "an e-mail or MHTML",
    r"(?m)^\\(?:documentclass|begin\{(?:document|recipe)\})": "LaTeX",
    r"(?im)^={5,}.{0,40}rezkonv": "a Rezkonv export",
    r"(?m)^@{5}(?: Now You're Cooking.*)?$": "Now You're Cooking's or MasterCook's generic text",
    r"(?im)^={2,4} ?ingredients ?={2,4}$[^=]{0,3000}?(?:\[\[|\{\{)": "wiki markup",
    r"(?im)^#\+title:": "an Org file",
    r"(?im)^\*{5}AccuChef": "an AccuChef export",
    r"(?m)^(?:\[\[?(?:recipes?|ingredients)\]\]?\n+\w+ = |ingredients = \[)": "TOML",
}


def root_element(sample: str) -> str:
    """The first element of a text that opens with markup, in lower case."""
    found = _ROOT.match(sample[:8000])
    return found[1].lower() if found else ""


def refuse_other_xml(sample: str) -> None:
    from lxml.html.defs import tags

    root = root_element(sample)
    is_declared = sample.lstrip().startswith("<?xml")
    if root in ("", "html") or (not is_declared and (root in tags or root in ("main", "picture"))):
        return
    has_html = (
        re.search(r"<(?:html|body|script)\b", sample, re.IGNORECASE) or "-" in root
    )  # a site's own element
    if is_declared or root in _BY_ROOT or ("</" in sample and not has_html):
        source = f", as {_BY_ROOT[root]} has it" if root in _BY_ROOT else ""
        raise ValueError(f"this is XML (<{root}>{source}), a format that is not read. {_ADVICE}")


def refuse_other_formats(sample: str) -> None:
    for sign, name in _BY_SIGN.items():
        if re.search(sign, sample):
            raise ValueError(f"this is {name}, a format that is not read. {_ADVICE}")
