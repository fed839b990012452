"""Lines of Markdown or plain text without their markup, each with the part that it plays."""

import re
from typing import NamedTuple

from mealplanner.recipes.formats.values import text

MAX_LINES = 100_000
AMOUNT_FIRST = re.compile(r"[\d¼-¾⅐-⅞]|an? (?:pinch|dash|handful|few|bunch)\b", re.IGNORECASE)

_HEADING = re.compile(r"(#{1,6})\s*(.*)")
_MARKER = re.compile(
    r"(?:(?P<bullet>[-*+–]\s|[•·▢□☐◦▪‣]|-(?=\w))|(?:step )?\d{1,2}[.)]\s|step \d{1,2}:?\s)\s*(?:\[[ x]?\] )?",
    re.I,
)
_RULE = re.compile(r"[-=_*|: ]{3,}|```\w*")
_IMAGE = re.compile(r"!\[[^\[\]]{0,300}\]\(([^()\s]{0,500})[^()]{0,200}\)")
_LINK = re.compile(r"\[([^\[\]]{0,300})\]\([^()]{0,500}\)")
_EMPHASIS = re.compile(r"(?<![\w\\*])(\*{1,3}|_{1,3}|`)(?=[^\s*_])([^*_`]{1,500})\1")
_LABEL_AND_CONTENT = re.compile(r"(?im)^(ingredients|method|directions|instructions): +(?![(*])(\S.*)")
_SECTION_WORDS = {
    "ingredients": r"ingr[eé]dients?(?: list)?|ingredient(?:es|i)|ingrediënten|zutaten"
    r"|(?:what )?you(?:['’]ll| will)? need",
    "steps": r"directions?|instructions?|method|steps|pr[eé]paration|procedure|how to make it"
    r"|zubereitung|preparación",
    "notes": r"(?:recipe |cook['’]s )?notes?|tips?|variations?",
    "nutrition": r"nutrition(?:al)?(?: facts| information| info)?",
    "equipment": r"equipment|tools",
}
_SECTIONS = {
    name: re.compile(rf"\W*(?:{words})(?: ?\(.*\)| (?:for|per) .{{1,40}})?\W*", re.IGNORECASE)
    for name, words in _SECTION_WORDS.items()
}


class TextLine(NamedTuple):
    number: int
    text: str
    level: int  # of a heading; 0 for any other line
    marker: str  # "-" for a bullet, "1" for a numbered item
    section: str  # the section that this line opens
    gap: bool  # an empty line comes before it
    indented: bool
    image: str


def text_lines(body: str) -> list[TextLine]:
    rows = _LABEL_AND_CONTENT.sub(_on_separate_lines, body).split("\n")
    if len(rows) > MAX_LINES:
        raise ValueError(f"the text has over {MAX_LINES:,} lines.")
    lines: list[TextLine] = []
    gap = True
    for number, row in enumerate(rows, 1):
        content = row.strip().lstrip(">").strip()
        if not content or _RULE.fullmatch(content):
            if not gap and lines and not lines[-1].marker and content[:3] in ("===", "---"):
                lines[-1] = lines[-1]._replace(level=1 if content[0] == "=" else 2)
            elif not gap and lines and "|" in content:  # the row above was a table's header
                lines.pop()
            gap = True
            continue
        level, marker = 0, ""
        if heading := _HEADING.fullmatch(content):
            level, content = len(heading[1]), heading[2].rstrip("# ")
        elif found := _MARKER.match(content):
            marker, content = "-" if found["bullet"] else "1", content[found.end() :]
        elif content.startswith("|"):
            marker, content = "-", content.replace("|", " ")
        image = _IMAGE.search(content)
        content = _EMPHASIS.sub(r"\2", _LINK.sub(r"\1", _IMAGE.sub("", content)))
        content = text(re.sub(r"\\([*_#.\-\[\]()])", r"\1", content))
        section = "" if marker else section_named(content)
        if content or image:
            lines.append(
                TextLine(
                    number, content, level, marker, section, gap, row[0].isspace(), image[1] if image else ""
                )
            )
        gap = False
    return lines


def _on_separate_lines(found: re.Match[str]) -> str:
    is_list = found[1].lower() == "ingredients"
    return f"{found[1]}\n" + (re.sub(r"[,;] +(?![^()]{0,100}\))", "\n", found[2]) if is_list else found[2])


def section_named(content: str) -> str:
    if len(content) > 80:
        return ""
    return next((name for name, form in _SECTIONS.items() if form.fullmatch(content)), "")
