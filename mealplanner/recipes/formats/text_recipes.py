"""Where one recipe of a text ends and the next begins.

In doubt a part stays with the recipe above it: split off, it would take that dish's allergens with it.
"""

import re
from itertools import pairwise

from mealplanner.recipes.formats import line_kinds as kinds
from mealplanner.recipes.formats.text_lines import TextLine

_LONGEST_RECIPE_LINES = 1000
_LINES_ABOVE_A_LIST = 10
_LOOKED_AT_STEPS = 60
_LONGEST_TITLE_WORDS = 12
_PART = re.compile(
    r"(?i)^(?:for|to|the) |\b(?:topping|filling|sauce|marinade|glaze|dressing|mixture|batter|coating|crust"
    r"|frosting|icing|dough|seasoning|paste|base|gravy|streusel|pastry|rub|stuffing|syrup|garnish|layer"
    r"|ganache|buttercream|cream|custard|vinaigrette|assembly|variation|version)s?$"
)


def split_recipes(lines: list[TextLine]) -> list[list[TextLine]]:
    return [recipe for part in _by_headings(lines) for recipe in _by_lists(part)]


def _by_headings(lines: list[TextLine]) -> list[list[TextLine]]:
    """A document is several recipes where titles of one level each have their own ingredients and steps."""
    for level in (1, 2, 3):
        starts = [at for at, line in enumerate(lines) if line.level == level and not line.section]
        parts = [lines[start:end] for start, end in zip(starts, [*starts[1:], None], strict=False)]
        before = lines[: starts[0]] if starts else []
        recipes: list[list[TextLine]] = []
        for part in parts:
            if any(line.section == "ingredients" for line in part):
                recipes.append(part)
            else:  # such as a topping, under a heading of its own
                (recipes[-1] if recipes else before).extend(part)
        if len(recipes) > 1 and not any(line.section or kinds.has_measure(line.text) for line in before):
            return recipes
        if any(line.level == level and line.section for line in lines):
            break
    return [lines]


def _by_lists(lines: list[TextLine]) -> list[list[TextLine]]:
    """Without such titles, a recipe starts where a title and a new list follow the steps of another."""
    lists = _lists(lines)
    starts, first_steps = [0], lists[0][1] if lists else 0
    for (_, steps_above), (start, steps) in pairwise(lists):
        if start - starts[-1] > _LONGEST_RECIPE_LINES:
            break
        title = _title_above(lines, start, steps_above)
        if title and _is_own_dish(
            lines[starts[-1] : first_steps], lines[first_steps:title], lines[title : start + 1]
        ):
            starts.append(title)
            first_steps = steps
    return [lines[start:end] for start, end in pairwise([*starts, len(lines)])]


def _lists(lines: list[TextLine]) -> list[tuple[int, int]]:
    """Where each list of ingredients starts, and the steps that follow it."""
    lists, start = [], None
    for at, line in enumerate(lines):
        if start is None:
            is_listed = line.marker != "1" and kinds.has_amount(line.text) and not _states_servings(line)
            start = at if line.section == "ingredients" or is_listed else None
        elif line.section == "steps" or (not line.level and kinds.is_instruction(line.text)):
            lists.append((start, at))
            start = None
        elif line.section == "ingredients" and not lines[start].section:
            start = at
    return lists


def _title_above(lines: list[TextLine], start: int, steps_above: int) -> int | None:
    places = range(start - 1, max(steps_above, start - 1 - _LINES_ABOVE_A_LIST), -1)
    titles = [at for at in places if _could_be_title(lines[at])]
    return next((at for at in titles if lines[at].level), next(iter(titles), None))


def _could_be_title(line: TextLine) -> bool:
    text = line.text
    if not text or line.section or line.marker or len(text.split()) > _LONGEST_TITLE_WORDS:
        return False
    is_prose = kinds.is_sentence(text) or ":" in text or kinds.FACT.match(text) or _states_servings(line)
    return bool(line.level) or (line.gap and not is_prose and not kinds.has_measure(text))


def _is_own_dish(top: list[TextLine], method: list[TextLine], head: list[TextLine]) -> bool:
    """`top` and `method` are the recipe above. `head` runs from the new title to its list."""
    title, first = head[0], top[0]
    has_servings = any(map(_states_servings, head))
    has_heading = bool(head[-1].section) and any(line.section == "ingredients" for line in top)
    if not (has_servings or has_heading or title.level == first.level == 1):
        return False
    if kinds.is_group_name(title.text) or (_PART.search(title.text) and not has_servings):
        return False
    # A page's own title stands above those of its recipes.
    levels = {line.level for line in top if not line.section and line.level}
    if levels and title.level not in levels:
        return False
    words = _words([title])
    is_called_for = words <= _words(method[:_LOOKED_AT_STEPS]) and not words <= _words(top)
    return not is_called_for and any(kinds.has_amount(line.text) for line in top)


def _states_servings(line: TextLine) -> bool:
    return bool(
        kinds.SERVINGS_ALONE.fullmatch(line.text) or re.match(r"(?i)\W*(?:serves|servings)\W+\d", line.text)
    )


def _words(lines: list[TextLine]) -> set[str]:
    return {word for line in lines for word in re.findall(r"[^\W\d]{3,}", line.text.casefold())}
