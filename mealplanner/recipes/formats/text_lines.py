"""Lines of Markdown or plain text without their markup, each with the part that it plays."""

import re
from typing import NamedTuple

from mealplanner.recipes.formats.line_kinds import has_amount, is_only_a_measure
from mealplanner.recipes.formats.values import text

MAX_LINES = 100_000
# For programs written against the first release. The reader now asks `line_kinds.has_amount`.
AMOUNT_FIRST = re.compile(r"[\d¼-¾⅐-⅞]|an? (?:pinch|dash|handful|few|bunch)\b", re.IGNORECASE)

_HEADING = re.compile(r"(#{1,6})\s*(.*)")
_MARKER = re.compile(
    r"(?:(?P<bullet>[-*+–—]\s|[•·‣⁃\u25a0-\u27bf\u2b50\uf0b7\U0001f300-\U0001faff]\ufe0f?+(?! ?:|[★☆])"
    r"|[-–](?=\w)|\[[ x]?\] )"
    r"|(?:step )?\d{1,2}[.)](?:\s|(?=[a-z]{3}))|step \d{1,2}[:.]?(?:\s|$)|\d\ufe0f?\u20e3)"
    r"\s*(?:\[[ x]?\] )?",
    re.I,
)
_RULE = re.compile(r"[-=_*|: ]{3,}|```\w*")
_IMAGE = re.compile(r"!\[[^\[\]]{0,300}\]\(([^()\s]{0,500})[^()]{0,200}\)")
_LINK = re.compile(r"\[([^\[\]]{0,300})\]\([^()]{0,500}\)")
_EMPHASIS = re.compile(r"(?<![\w\\*])(\*{1,3}|_{1,3}|`)(?=[^\s*_])([^*_`]{1,500})\1")
_LABELS = r"(?:ingredients|you(?:['’]ll| will)? need|method|directions|instructions|steps)"
_LABEL_IN_A_PARAGRAPH = re.compile(
    rf"(?i)(?<=[\w).!]{{2}}[.!;]) +(?={_LABELS}:)|(?<=\w) (?=(?-i:Ingredients): +\S)"
)
_LABEL_AND_CONTENT = re.compile(rf"(?im)^[ \t]*\**({_LABELS})(?::\**|\*\*:) +(?![(*])(\S.*)")
_GROUP_AND_CONTENT = re.compile(r"(?im)^[ \t]*((?:for|to) [^\d:.\n]{1,30}:) +([\d¼-¾].*)")
_SEPARATOR = re.compile(r"[,;] +(?![^()]{0,100}\))")
_SECTION_WORDS = {
    "ingredients": r"ingr[eé]dients?(?: list)?|ingredient(?:es|i)|ingrediënten|zutaten|ingredienser"
    r"|(?:what )?you(?:['’]ll| will)? need|shopping list",
    "steps": r"directions?|instructions?|method|steps|pr[eé]paration|procedure|what to do"
    r"|how to(?: make| cook)?(?: it)?|zubereitung|preparación",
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
    body = _LABEL_IN_A_PARAGRAPH.sub("\n", re.sub("\r\n?|[\u2028\u2029]", "\n", body))
    body = _GROUP_AND_CONTENT.sub(_group_on_separate_lines, body)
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
            elif not gap and lines and "|" in content and not has_amount(lines[-1].text):
                lines.pop()  # the row above was a table's header
            gap = True
            continue
        level, marker = 0, ""
        if heading := _HEADING.fullmatch(content):
            level, content = len(heading[1]), heading[2].rstrip("# ")
        elif found := _MARKER.match(content):
            marker, content = "-" if found["bullet"] else "1", content[found.end() :]
        elif content.startswith("|"):
            marker, content = "-", content.replace("|", " ")
        image, content = image_in(content), unmarked(content)
        # A picture before a heading is no bullet.
        section = section_named(content) if not marker or not row.lstrip()[0].isascii() else ""
        if (
            lines
            and content
            and not (gap or marker or level or section)
            and is_only_a_measure(lines[-1].text)
        ):
            # Copied from a page that sets the amount apart from the food.
            lines[-1] = lines[-1]._replace(text=f"{lines[-1].text} {content}")
        elif content or image:
            lines.append(TextLine(number, content, level, marker, section, gap, row[0].isspace(), image))
        gap = False
    return lines


def unmarked(content: str) -> str:
    """Without Markdown's emphasis, links and pictures."""
    content = _EMPHASIS.sub(r"\2", _LINK.sub(r"\1", _IMAGE.sub("", content)))
    return text(re.sub(r"\\([*_#.\-\[\]()])", r"\1", content))


def image_in(content: str) -> str:
    image = _IMAGE.search(content)
    return image[1] if image else ""


def _on_separate_lines(found: re.Match[str]) -> str:
    if section_named(found[1]) != "ingredients":
        return f"{found[1]}\n{found[2]}"
    listed, *sentences = re.split(r"(?<=\w{3}\.) +(?=[A-Z])", found[2], maxsplit=1)
    return "\n".join([found[1], _SEPARATOR.sub("\n", listed), *sentences])


def _group_on_separate_lines(found: re.Match[str]) -> str:
    return f"{found[1]}\n" + _SEPARATOR.sub("\n", found[2]) if has_amount(found[2]) else found[0]


def section_named(content: str) -> str:
    if len(content) > 80:
        return ""
    return next((name for name, form in _SECTIONS.items() if form.fullmatch(content)), "")
