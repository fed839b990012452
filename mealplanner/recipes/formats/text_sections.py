"""Which lines of a recipe's text are its ingredients, its steps and its notes.

In doubt a line is an ingredient: a wrong one shows as not recognised, while a lost one hides its allergens.
"""

import re
from collections.abc import Iterator
from functools import partial
from itertools import groupby

from mealplanner.recipes.formats import line_kinds as kinds
from mealplanner.recipes.formats.limits import MAX_LINES
from mealplanner.recipes.formats.text_lines import TextLine

Sections = dict[str, list[TextLine]]

_LOOK_AHEAD = 40
_WRAPPED_CHARS = 50
_COOKWARE = re.compile(r"(?i)\W*(?:cookware|bakeware|utensils|(?:special|kitchen) (?:equipment|tools))\W*")


def starts_steps(lines: list[TextLine], at: int) -> bool:
    """Whether the steps start here, in a list of ingredients that no heading ends."""
    line = lines[at]
    if line.level or kinds.has_amount(line.text) or kinds.is_group_name(line.text):
        return False
    continues_list = at > 0 and line.marker and line.marker == lines[at - 1].marker and not line.gap
    if kinds.is_instruction(line.text):
        return not (continues_list and any(kinds.has_amount(x.text) for x in _rest_of_list(lines, at)))
    if line.marker == "-" or (continues_list and _length(line) <= kinds.LONGEST_ITEM_WORDS):
        return False
    # No telling word, as in other languages: the shape must do, unless what follows settles it.
    for later in lines[at + 1 : at + _LOOK_AHEAD]:
        if later.section or kinds.is_instruction(later.text):
            if _length(line) <= kinds.SHORT_WORDS and not line.marker and (later.gap or not line.gap):
                return False
            break
        if kinds.has_amount(later.text) and _length(line) <= kinds.LONGEST_ITEM_WORDS:
            return False
    if line.marker:
        return at == 0 or lines[at - 1].marker != "1" or kinds.is_sentence(line.text)
    if line.gap:
        return kinds.is_sentence(line.text) or _length(line) > kinds.SHORT_WORDS
    is_last_paragraph = not any(later.gap for later in lines[at + 1 : at + _LOOK_AHEAD])
    return is_last_paragraph and kinds.is_sentence(line.text) and _length(line) > 8


def _rest_of_list(lines: list[TextLine], at: int) -> Iterator[TextLine]:
    for line in lines[at + 1 : at + _LOOK_AHEAD]:
        if line.gap or line.marker != lines[at].marker:
            return
        yield line


def section_of_unknown_heading(current: str, following: list[TextLine]) -> str:
    items = [line for line in following if line.marker == "-" and not kinds.is_instruction(line.text)]
    listed = bool(following) and kinds.has_amount(following[0].text)
    if current == "ingredients":
        return "ingredients" if items or listed else "steps"
    if items and all(kinds.has_amount(line.text) for line in items):
        return "ingredients"
    return "steps" if any(x.marker == "1" or kinds.is_instruction(x.text) for x in following) else "notes"


def find_unlabelled_ingredients(sections: Sections) -> None:
    """Without a heading, they are the first run of bullets, or of short lines of which some have amounts."""
    lines = sections["notes"]
    method = next((at for at, line in enumerate(lines) if kinds.is_instruction(line.text)), len(lines))
    items = [at for at, line in enumerate(lines) if _is_item(line)]
    marked, early = [at for at in items if _is_marked(lines[at])], [at for at in items if at < method]
    is_list_without_amounts = len(early) > 1 and not (marked and marked[0] < method)
    first = next(iter(early if is_list_without_amounts else marked or items), None)
    if first is None:
        return
    start = first
    while start and _leads_into(lines[start - 1], lines[start]):
        start -= 1
    end = next((at for at in range(first + 1, len(lines)) if starts_steps(lines, at)), len(lines))
    run = lines[start:end]
    is_followed_by_steps = sections["steps"] or any(kinds.is_instruction(line.text) for line in lines[end:])
    if (len(run) > 1 and any(map(_is_marked, run))) or (run and is_followed_by_steps):
        sections["ingredients"], sections["notes"] = run, lines[:start]
        sections["steps"] = sorted([*sections["steps"], *lines[end:]], key=_place)


def find_unlabelled_steps(sections: Sections) -> None:
    """Such as those that stand before the ingredients."""
    lines = sections["notes"]
    starts = (at for at, line in enumerate(lines) if kinds.is_instruction(line.text) or line.marker == "1")
    start = next(starts, len(lines))
    sections["notes"], sections["steps"] = lines[:start], lines[start:]


def _leads_into(line: TextLine, following: TextLine) -> bool:
    if line.level or kinds.is_group_name(line.text):
        return True
    if line.marker != following.marker or kinds.is_instruction(line.text):
        return False
    # Across an empty line, only where every line is set apart.
    return not following.gap or (line.gap and _length(line) <= 2 and _is_item(line))


def take_stray_ingredients(sections: Sections) -> bool:
    """Move lists among the steps or notes to the ingredients. Says whether there were any."""
    listed = [_food_words(line.text) for line in sections["ingredients"][:MAX_LINES]]
    moved: list[TextLine] = []
    for name in ("notes", "steps"):
        lines, stays = sections[name], []
        for is_list, places in groupby(range(len(lines)), key=partial(_could_be_listed, lines)):
            run = [lines[at] for at in places]
            stray = _strays(run, listed, name == "steps") if is_list else []
            moved += stray
            taken = set(stray)
            stays += [line for line in run if line not in taken]
        sections[name] = stays
    sections["ingredients"] += [line._replace(marker="" if _names_group(line) else "-") for line in moved]
    return bool(moved)


def _could_be_listed(lines: list[TextLine], at: int) -> bool:
    line, before = lines[at], lines[at - 1]
    if _names_group(line):
        return True
    follows_on = before.number + 1 == line.number and not line.marker
    if follows_on and len(before.text) > _WRAPPED_CHARS and before.text[-1] not in ".!:":
        return False  # the rest of a wrapped sentence
    return _is_item(line) and (line.marker != "1" or kinds.has_amount(line.text))


def _strays(run: list[TextLine], listed: list[set[str]], is_in_steps: bool) -> list[TextLine]:
    """A step often repeats what it needs from the list; under a group's name, a line is meant in addition."""
    strays: list[TextLine] = []
    starts = [
        at for at, line in enumerate(run) if at == 0 or _names_group(line) or _breaks(run[at - 1], line)
    ]
    for start, end in zip(starts, [*starts[1:], None], strict=True):
        name, items = (
            ([run[start]], run[start + 1 : end]) if _names_group(run[start]) else ([], run[start:end])
        )
        is_named_part = bool(name) and not kinds.is_instruction(name[0].text.rstrip(":"))
        new = [line for line in items if not any(map(_food_words(line.text).issubset, listed))]
        counted = [line for line in items if kinds.has_amount(line.text)]
        is_list = (
            any(kinds.has_measure(line.text) and _length(line) <= 8 for line in counted)
            or len(counted) > 1
            or (bool(counted) and is_named_part)
            or (is_in_steps and is_named_part and all(_length(line) <= 4 for line in items))
        )
        if is_list and new and not (name and _COOKWARE.fullmatch(name[0].text)):
            strays += name + items if is_named_part else new
    return strays


def _breaks(line: TextLine, following: TextLine) -> bool:
    return following.gap and not _names_group(line) and not kinds.has_amount(following.text)


def _names_group(line: TextLine) -> bool:
    return bool(line.level) or (not line.marker and kinds.is_group_name(line.text))


def _is_item(line: TextLine) -> bool:
    text = line.text
    if line.level or kinds.is_instruction(text) or kinds.is_remark(text) or text.endswith(":"):
        return False
    if kinds.has_amount(text):
        return (
            _length(line) <= kinds.LONGEST_ITEM_WORDS
            or not kinds.is_sentence(text)
            or kinds.has_measure(text[:20])
        )
    return line.marker == "-" or (_length(line) <= kinds.SHORT_WORDS and not text[0].isdigit())


def _is_marked(line: TextLine) -> bool:
    return line.marker == "-" or kinds.has_amount(line.text)


def _food_words(text: str) -> set[str]:
    named = re.split("[,(]", kinds.without_measures(text).lower())[0]
    return {word.removesuffix("s") for word in re.findall(r"[^\W\d_]+", named)} - {"of", "the", "a"}


def _length(line: TextLine) -> int:
    return len(line.text.split())


def _place(line: TextLine) -> int:
    return line.number
