"""Cooklang: steps with @ingredients{1%cup}, #cookware{} and ~timers{5%minutes} marked in them."""

import posixpath
import re
from collections.abc import Iterator

from mealplanner.recipes.draft import RecipeDraft
from mealplanner.recipes.formats.front_matter import draft_with_facts, split_front_matter
from mealplanner.recipes.formats.left_out import SECTION_NAMES
from mealplanner.recipes.formats.limits import MAX_BLOCK_CHARS
from mealplanner.recipes.formats.references import Links, Names, plain_path
from mealplanner.recipes.formats.results import RecipeFile, Result
from mealplanner.recipes.formats.values import keyed, text

_MARKED = re.compile(
    r"(?<![\w\\])(?P<kind>[@#~])(?P<flags>[&?+\-@]{0,3})"
    r"(?:(?P<name>(?:[^\s@#~{}][^@#~{}\n]{0,100}?)?)\{(?P<amount>[^{}\n]{0,100})\}"
    r"|(?P<word>(?<=@)(?:\.\.?[/\\])+[\w/\\-]+|[\w\U0001f300-\U0001faff]+))"
    r"(?:\((?P<note>[^()\n]{0,200})\))?"
)
_OLD_FACT = re.compile(r"^>>([^:\n]+):(.*)$", re.MULTILINE)
_LINE_COMMENT = re.compile(r"(?<!-)--(?!-).*")
_NOTE = re.compile(r"^>(.*)$", re.MULTILINE)
_SECTION = re.compile(r"^=.*$", re.MULTILINE)
_LINE_BREAK = re.compile(r"\\[ \t]*$", re.MULTILINE)
_ESCAPED = re.compile(r"\\([@#~{}])")
_PATH = re.compile(r"\.\.?/")
_SIGN = re.compile(r"(?<!\w)@(?:\w|\.\.?/)[^@{}\n]{0,60}\{[^{}\n]{0,40}\}")


def looks_like_cooklang(sample: str) -> bool:
    return bool(_SIGN.search(sample))


def read_cooklang(file: RecipeFile) -> Iterator[Result]:
    links = Links(Names(path=plain_path(file.name, ".cook")))
    yield file.result("", _draft, file, links, links=links)


def _draft(file: RecipeFile, links: Links) -> RecipeDraft:
    facts, body = split_front_matter(file.text())
    if len(body) > MAX_BLOCK_CHARS:
        raise ValueError(f"the recipe runs on for over {MAX_BLOCK_CHARS:,} characters.")
    facts |= keyed(dict(_OLD_FACT.findall(body)))
    body = _LINE_COMMENT.sub("", _without_block_comments(_OLD_FACT.sub("", body)))
    facts["notes"] = _NOTE.findall(body)
    if isinstance(facts.get("servings"), str):  # "2|4|8" offers scalings; the first is as written
        facts["servings"] = facts["servings"].split("|")[0]
    lines: list[str] = []

    def unmark(found: re.Match[str]) -> str:
        name = (found["name"] or found["word"] or "").split("|")[0].strip()
        if found["kind"] == "@" and name:
            name = _link(name, "@" in found["flags"], links) or name
        quantity, _, unit = (found["amount"] or "").partition("%")
        quantity = re.sub(r" ?/ ?", "/", quantity.split("|")[0].strip(" =*"))
        if found["kind"] == "~":
            return f"{quantity} {unit.strip()}" if quantity else name
        if found["kind"] == "@" and name and (quantity or "&" not in found["flags"]):
            remarks = [found["note"], "optional" if "?" in found["flags"] else ""]
            lines.append(text(", ".join(filter(None, [f"{_spaced(quantity)} {unit} {name}", *remarks]))))
        return name

    paragraphs = re.split(r"\n[ \t]*\n", _SECTION.sub("", _LINE_BREAK.sub("", _NOTE.sub("", body))))
    unmarked = (_ESCAPED.sub(r"\1", _MARKED.sub(unmark, text(paragraph))) for paragraph in paragraphs)
    steps = list(filter(None, map(text, unmarked)))
    if any(name.strip("= ") for name in _SECTION.findall(body)):
        file.leave_out(SECTION_NAMES)
    return draft_with_facts(facts, lines, steps, file)


def _link(name: str, is_marked_as_recipe: bool, links: Links) -> str:
    """From "@./sauces/Pesto", or from an extension's "@@Pesto"."""
    path = name.replace("\\", "/")
    if not (is_marked_as_recipe or _PATH.match(path)):
        return ""
    title = posixpath.basename(path).removesuffix(".cook")
    return links.to(title, Names(path=plain_path(path, ".cook")) if "/" in path else None)


def _spaced(quantity: str) -> str:
    """People leave out the % and write "3tsp" or "1,1/2cups"."""
    return re.sub(r"(?<=\d)(?=[a-zA-Z])", " ", re.sub(r"(?<=\d),(?=\d/\d)", " ", quantity))


def _without_block_comments(body: str) -> str:
    kept, *rest = body.split("[-")
    return kept + "".join(part.partition("-]")[2] if "-]" in part else "[-" + part for part in rest)
