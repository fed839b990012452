"""Markdown and plain text, as people write, paste or save a recipe."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from mealplanner.recipes.draft import RecipeDraft
from mealplanner.recipes.formats import line_kinds as kinds
from mealplanner.recipes.formats import text_sections, values
from mealplanner.recipes.formats.front_matter import draft_with_facts, split_front_matter
from mealplanner.recipes.formats.results import RecipeFile, Result
from mealplanner.recipes.formats.text_lines import TextLine, text_lines
from mealplanner.recipes.formats.text_recipes import split_recipes
from mealplanner.recipes.formats.values import keyed

_SERVINGS_IN_PROSE = re.compile(
    r"\b(?:serves (?:about |around )?\d+(?:-\d+)?"
    r"|for (?:about )?(?:\d+|one|two|three|four|five|six|eight) "
    r"(?:\w+ ){0,2}(?:portions?|servings|persons?|people))",
    re.IGNORECASE,
)
_BARE_TIME = re.compile(r"(?i)^\W*(prep|cook)(?= \d)")
_ADAPTED_FROM = re.compile(r"Adapted from (https?://\S+)")  # as Copy Me That writes it
_SERVINGS_IN_HEADING = re.compile(r"(?:serves|for) \d+(?:-\d+)?|\d+(?:-\d+)? (?:servings|people)", re.I)
_PART_IN_HEADING = re.compile(r"\bfor (\D{1,40}?)\W*$", re.IGNORECASE)
_NUTRIENT = re.compile(
    r"(?i)\b(?:k?cal|calorie|kj|energy|fat|satura|carb|protein|fib(?:re|er)|sugar|sodium|salt|cholest|vitamin"
    r"|calcium|iron|potass|serving|daily)"
)
_LONGEST_FACT_WORDS = 8
_MOST_LINES_OF_ONE = 10_000


def read_markdown(file: RecipeFile) -> Iterator[Result]:
    yield from read_text(file, file.text())


def read_text(file: RecipeFile, content: str, known: dict[str, Any] | None = None) -> Iterator[Result]:
    facts, body = split_front_matter(content)
    recipes = split_recipes(text_lines(body))
    known = known or {}
    if len(recipes) > 1:  # a page's title and yield are those of only one
        facts.pop("title", None)
        known = {"url": known["url"]} if "url" in known else {}
    for lines in recipes:
        position = f"line {lines[0].number}" if len(recipes) > 1 else ""
        yield file.result(position, _draft, facts | known, lines, file)


@dataclass
class _Recipe:
    facts: dict[str, Any]
    sections: dict[str, list[TextLine]] = field(
        default_factory=lambda: {
            name: [] for name in ("notes", "ingredients", "steps", "nutrition", "equipment")
        }
    )

    def take_title(self, line: TextLine, following: list[TextLine]) -> bool:
        if title := values.text(self.facts.get("title")):
            # Under the title "Eggs", the line "eggs" is an ingredient.
            could_be_food = not line.level and len(title.split()) < 3 and line.text != title
            return title.casefold() == line.text.casefold() and not could_be_food
        text = re.sub(r"(?i)^recipe(?: name)?: +", "", line.text)
        if len(text) > 120 or not (line.level or _is_title(line, following)):
            return False
        self.facts["title"] = text
        return True

    def take_fact(self, line: TextLine) -> bool:
        """Whether the line holds nothing but facts."""
        if line.image:
            self.facts.setdefault("image", line.image)
        if kinds.SERVINGS_ALONE.fullmatch(line.text):
            self.facts.setdefault("servings", line.text)
            return True
        if source := _ADAPTED_FROM.fullmatch(line.text):
            self.facts.setdefault("source", source[1])
            return True
        parts = [kinds.FACT.fullmatch(part.strip()) for part in _fact_parts(line.text)]
        if len(line.text) > 200 or not parts[0] or (parts[0]["key"] and not re.search(r"[\d:]", line.text)):
            return not line.text
        found = keyed(
            {part["key"] or part["label"]: part["value"] for part in parts if part and _is_fact(part)}
        )
        is_all = len(found) == len(parts) and all(
            len(v.split()) <= _LONGEST_FACT_WORDS for v in found.values()
        )
        self.facts = found | self.facts
        return is_all


def _fact_parts(text: str) -> list[str]:
    """Alone, "Cook 25 mins" is a step. In a row of facts, it is one of them."""
    parts = re.split(r" [|·•∙] ", text)
    return [_BARE_TIME.sub(r"\1:", part) for part in parts] if len(parts) > 1 else parts


def _is_fact(part: re.Match[str]) -> bool:
    """ "Cook: 20 minutes" is one, and "Cook: the noodles" is a step."""
    is_time = (part["label"] or "").lower() in ("time", "prep", "cook")
    return (
        not is_time or not part["value"] or (bool(values.minutes(part["value"])) and len(part["value"]) < 40)
    )


def _is_title(line: TextLine, following: list[TextLine]) -> bool:
    after = following[0] if following else None
    if line.marker:  # a picture before a title is no bullet
        return bool(
            after and (after.section or after.marker != line.marker) and not kinds.has_amount(line.text)
        )
    if line.text.lower().startswith("for ") and kinds.is_group_name(line.text):
        return False
    if not kinds.has_amount(line.text) or (after and after.section == "ingredients"):
        return not (kinds.is_instruction(line.text) and kinds.is_sentence(line.text))
    stands_alone = after and after.gap and not all(later.gap for later in following)
    is_name = kinds.is_numbered_title(line.text, after.text if after else "")
    return is_name or bool(stands_alone and not kinds.has_measure(line.text) and len(line.text.split()) > 2)


def _draft(facts: dict[str, Any], lines: list[TextLine], file: RecipeFile) -> RecipeDraft:
    if len(lines) > _MOST_LINES_OF_ONE:
        raise ValueError(f"one recipe's text has over {_MOST_LINES_OF_ONE:,} lines.")
    recipe = _Recipe(dict(facts))
    _sort_into_sections(recipe, lines)
    sections = recipe.sections
    in_front_matter = [values.text(item) for item in values.as_list(facts.get("ingredients"))]
    if not sections["ingredients"] and not any(in_front_matter):
        text_sections.find_unlabelled_ingredients(sections)
    if not sections["ingredients"]:
        sections["ingredients"] = [
            TextLine(0, text, 0, "-", "", False, False, "") for text in in_front_matter if text
        ]
    if not sections["steps"]:
        text_sections.find_unlabelled_steps(sections)
    had_list, has_strays = bool(sections["ingredients"]), text_sections.take_stray_ingredients(sections)
    ingredients, remarks = _ingredients(sections["ingredients"])
    if not any(ingredients):
        raise ValueError("no ingredients were found; put them under the heading Ingredients, one to a line.")
    # All of a step is searched for foods that no line lists, but only some of the description.
    on_servings = [remark for remark in remarks if _SERVINGS_IN_PROSE.search(remark)]
    notes = [line.text for line in _unwrapped(sections["notes"])] + on_servings
    steps = [remark for remark in remarks if remark not in on_servings]
    steps += [
        line.text.rstrip(":") + ":" if line.level else line.text for line in _unwrapped(sections["steps"])
    ]
    if equipment := [line.text for line in sections["equipment"]]:
        notes.append("Equipment: " + ", ".join(equipment))
    recipe.facts["notes"] = notes
    if sections["nutrition"]:
        recipe.facts.setdefault("nutrition", "\n".join(line.text for line in sections["nutrition"]))
    if not recipe.facts.keys() & {"servings", "serves", "serving", "yield", "yields", "makes", "portions"}:
        stated = _SERVINGS_IN_PROSE.search(
            " ".join([values.text(recipe.facts.get("title")), *remarks, *ingredients, *notes, *steps[-1:]])
        )
        recipe.facts["servings"] = stated and stated[0]
    draft = draft_with_facts(recipe.facts, ingredients, steps, file)
    if len(remarks) > len(on_servings):
        draft.review_notes.append(
            "Sentences among the ingredients went to the steps; check that they hide none."
        )
    if had_list and has_strays:
        draft.review_notes.append("A list among the steps or notes was added to the ingredients; check it.")
    return draft


def _sort_into_sections(recipe: _Recipe, lines: list[TextLine]) -> None:
    section, section_level, started = "notes", 0, False
    last_steps_heading = max((at for at, line in enumerate(lines) if line.section == "steps"), default=0)
    for at, line in enumerate(lines):
        if line.section:
            section, section_level, started = line.section, line.level, True
            if section == "ingredients" and (stated := _SERVINGS_IN_HEADING.search(line.text)):
                recipe.facts.setdefault("servings", stated[0])
            elif section == "ingredients" and (part := _PART_IN_HEADING.search(line.text)):
                recipe.sections[section].append(line._replace(text=f"For {part[1]}:", section=""))
            continue
        if _ends_aside(section, line, recipe.sections[section]):
            section = "steps" if kinds.is_instruction(line.text) else "notes"
        in_list = section in ("steps", "nutrition") and (line.marker or section == "nutrition")
        if not (in_list and line.text) and recipe.take_fact(line):
            continue
        at_top = not started and (line.level or not recipe.sections["notes"])
        if at_top and recipe.take_title(line, lines[at + 1 : at + 3]):
            continue
        if started and line.level and line.level <= section_level:
            section = text_sections.section_of_unknown_heading(section, lines[at + 1 : at + 4])
        elif (
            section == "ingredients"
            and recipe.sections[section]
            and at > last_steps_heading
            and text_sections.starts_steps(lines, at)
        ):
            section = "steps"
        recipe.sections[section].append(line)


def _ends_aside(section: str, line: TextLine, so_far: list[TextLine]) -> bool:
    """Nutrition and equipment often have no heading after them, and must not swallow the recipe."""
    if section == "nutrition":
        is_figure = _NUTRIENT.search(line.text) or kinds.is_only_a_measure(line.text)
        has_figure = re.search(r"\d", line.text)
        return kinds.is_instruction(line.text) or not (
            is_figure or (has_figure and not kinds.has_amount(line.text))
        )
    is_apart = line.gap and not line.marker and bool(so_far)
    return section == "equipment" and (is_apart or kinds.is_instruction(line.text))


def _ingredients(lines: list[TextLine]) -> tuple[list[str], list[str]]:
    """The lines, with group names ending in a colon, and the prose that stood among them."""
    bulleted = sum(bool(line.marker) for line in lines) >= min(2, len(lines) / 2)
    lines = _unwrapped(lines, is_list=True) if bulleted else lines
    found: list[str] = []
    remarks: list[str] = []
    for at, line in enumerate(lines):
        text, short = line.text, len(line.text.split()) <= kinds.SHORT_WORDS
        is_apart = line.gap or not at or not lines[at - 1].marker
        before_list = bulleted and is_apart and any(following.marker for following in lines[at + 1 : at + 2])
        is_prose = kinds.is_instruction(text) or kinds.is_remark(text)
        is_long = (
            not short
            if bulleted
            else kinds.is_sentence(text) and len(text.split()) > kinds.LONGEST_ITEM_WORDS
        )
        if line.marker or (kinds.has_amount(text) and not line.level and not text.endswith(":")):
            found.append(text)
        elif line.level or kinds.is_group_name(text) or (short and (before_list or text.endswith(":"))):
            found += values.heading(text)
        elif (is_prose and (kinds.is_sentence(text) or not short)) or is_long or text.endswith(":"):
            remarks.append(text)
        else:
            found.append(text)
    return _one_system_of_units(found), remarks


def _one_system_of_units(lines: list[str]) -> list[str]:
    """A list given twice, in metric and in US units, must count once."""
    names = [line.lower() for line in lines]
    other = next((at for at, name in enumerate(names) if name in ("imperial:", "us:", "us customary:")), None)
    if other is None or "metric:" not in names:
        return lines
    metric = names.index("metric:")
    if other < metric:
        return lines[:other] + lines[metric + 1 :]
    return lines[:metric] + lines[metric + 1 : other] + lines[2 * other - metric :]


def _unwrapped(lines: list[TextLine], is_list: bool = False) -> list[TextLine]:
    """Join lines that an editor wrapped."""
    joined: list[TextLine] = []
    for line in lines:
        previous = joined[-1] if joined else None
        if previous and not (line.gap or line.marker or line.level or previous.level):
            unfinished = not previous.text.endswith((".", "!", ":")) and (
                len(previous.text) > 60 or line.text[0].islower()
            )
            is_next_item = is_list and not line.indented and kinds.has_amount(line.text)
            hangs = line.indented and (previous.marker or not previous.indented)
            if (hangs or unfinished) and not is_next_item:
                joined[-1] = previous._replace(text=f"{previous.text} {line.text}"[:100_000])
                continue
        joined.append(line)
    return joined
