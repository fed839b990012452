"""Markdown and plain text, as people write, paste or save a recipe."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from mealplanner.recipes.draft import RecipeDraft
from mealplanner.recipes.formats import values
from mealplanner.recipes.formats.front_matter import draft_with_facts, split_front_matter
from mealplanner.recipes.formats.results import RecipeFile, Result
from mealplanner.recipes.formats.text_lines import AMOUNT_FIRST, TextLine, text_lines
from mealplanner.recipes.formats.values import keyed

_FACT = re.compile(
    r"\W*(?:(?P<key>servings?|serves|yields?|makes|portions"
    r"|(?:prep|preparation|cook|cooking|bake|total) time)\b *:? *"
    r"|(?P<label>title|time|prep|cook|ready in|source|author|course|category|cuisine|tags|calories) *: *)"
    r"(?P<value>.*)",
    re.IGNORECASE,
)
_SERVINGS_ALONE = re.compile(
    r"\W*(?:for )?\d+(?: ?(?:-|–|to) ?\d+)? (?:servings?|portions?|people|persons)\W*", re.I
)
_SERVINGS_IN_PROSE = re.compile(
    r"\b(?:serves (?:about |around )?\d+(?:-\d+)?"
    r"|for (?:about )?(?:\d+|one|two|three|four|five|six|eight) "
    r"(?:\w+ ){0,2}(?:portions?|servings|persons?|people))",
    re.IGNORECASE,
)
_SERVINGS_IN_HEADING = re.compile(r"(?:serves|for) \d+(?:-\d+)?|\d+(?:-\d+)? (?:servings|people)", re.I)
_SHORT_WORDS = 6


def read_markdown(file: RecipeFile) -> Iterator[Result]:
    yield from read_text(file, file.text())


def read_text(file: RecipeFile, content: str, known: dict[str, Any] | None = None) -> Iterator[Result]:
    facts, body = split_front_matter(content)
    recipes = _split_recipes(text_lines(body))
    if len(recipes) > 1:
        facts.pop("title", None)
    for lines in recipes:
        position = f"line {lines[0].number}" if len(recipes) > 1 else ""
        yield file.result(position, _draft, facts | (known or {}), lines, file)


def _split_recipes(lines: list[TextLine]) -> list[list[TextLine]]:
    """A document is several recipes where titles of one level each have their own ingredients and steps."""
    for level in (1, 2, 3):
        starts = [at for at, line in enumerate(lines) if line.level == level and not line.section]
        parts = [lines[start:end] for start, end in zip(starts, [*starts[1:], None], strict=False)]
        recipes = [part for part in parts if any(line.section == "ingredients" for line in part)]
        before = lines[: starts[0]] if starts else []
        if len(recipes) > 1 and not any(line.section for line in before):
            return recipes
        if any(line.level == level and line.section for line in lines):
            break
    return [lines]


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
            return title.casefold() == line.text.casefold()
        stands_alone = line.level or any(after.gap or after.section for after in following)
        if line.marker or len(line.text) > 120 or (AMOUNT_FIRST.match(line.text) and not stands_alone):
            return False
        self.facts["title"] = line.text
        return True

    def take_fact(self, line: TextLine) -> bool:
        if line.image:
            self.facts.setdefault("image", line.image)
        if _SERVINGS_ALONE.fullmatch(line.text):
            self.facts.setdefault("servings", line.text)
            return True
        parts = [_FACT.fullmatch(part.strip()) for part in re.split(r" [|·•] ", line.text)]
        if len(line.text) > 200 or not parts[0] or (parts[0]["key"] and not re.search(r"[\d:]", line.text)):
            return not line.text
        found = {part["key"] or part["label"]: part["value"] for part in parts if part}
        self.facts = keyed(found) | self.facts
        return True


def _draft(facts: dict[str, Any], lines: list[TextLine], file: RecipeFile) -> RecipeDraft:
    recipe = _Recipe(dict(facts))
    _sort_into_sections(recipe, lines)
    sections = recipe.sections
    if not sections["ingredients"]:
        _find_unlabelled_ingredients(sections)
    ingredients, remarks = _ingredients(sections["ingredients"])
    ingredients = ingredients or [values.text(item) for item in values.as_list(facts.get("ingredients"))]
    if not any(ingredients):
        raise ValueError("no ingredients were found; put them under the heading Ingredients, one to a line.")
    notes = [line.text for line in _unwrapped(sections["notes"])] + remarks
    if equipment := [line.text for line in sections["equipment"]]:
        notes.append("Equipment: " + ", ".join(equipment))
    recipe.facts["notes"] = notes
    if sections["nutrition"]:
        recipe.facts.setdefault("nutrition", "\n".join(line.text for line in sections["nutrition"]))
    steps = [line.text for line in _unwrapped(sections["steps"]) if not line.level]
    if not recipe.facts.keys() & {"servings", "serves", "serving", "yield", "yields", "makes", "portions"}:
        stated = _SERVINGS_IN_PROSE.search(
            " ".join([values.text(recipe.facts.get("title")), *remarks, *ingredients, *notes, *steps[-1:]])
        )
        recipe.facts["servings"] = stated and stated[0]
    draft = draft_with_facts(recipe.facts, ingredients, steps, file)
    if remarks:
        draft.review_notes.append(
            "Sentences among the ingredients went to the description; check that they hide none."
        )
    return draft


def _sort_into_sections(recipe: _Recipe, lines: list[TextLine]) -> None:
    section, section_level, started = "notes", 0, False
    has_steps_heading = any(line.section == "steps" for line in lines)
    for at, line in enumerate(lines):
        if line.section:
            section, section_level, started = line.section, line.level, True
            if section == "ingredients" and (stated := _SERVINGS_IN_HEADING.search(line.text)):
                recipe.facts.setdefault("servings", stated[0])
            continue
        in_list = section in ("steps", "nutrition") and (line.marker or section == "nutrition")
        if not (in_list and line.text) and recipe.take_fact(line):
            continue
        at_top = not started and (line.level or not recipe.sections["notes"])
        if at_top and recipe.take_title(line, lines[at + 1 : at + 2]):
            continue
        if started and line.level and line.level <= section_level:
            section = _section_of_unknown_heading(section, lines[at + 1 : at + 4])
        elif (
            section == "ingredients"
            and recipe.sections[section]
            and not has_steps_heading
            and _starts_steps(lines, at)
        ):
            section = "steps"
        recipe.sections[section].append(line)


def _starts_steps(lines: list[TextLine], at: int) -> bool:
    """In doubt a line stays an ingredient, since a lost one would hide its allergens."""
    line = lines[at]
    if line.marker == "-" or any(not x.marker and AMOUNT_FIRST.match(x.text) for x in lines[at : at + 3]):
        return False
    length, is_sentence = len(line.text.split()), line.text.endswith((".", "!"))
    if line.marker:
        return not AMOUNT_FIRST.match(line.text) and (is_sentence or lines[at - 1].marker != "1")
    return (is_sentence and (length > 2 or line.gap)) or (line.gap and length > _SHORT_WORDS)


def _section_of_unknown_heading(current: str, following: list[TextLine]) -> str:
    bullets = [line for line in following if line.marker == "-"]
    if bullets and (current == "ingredients" or all(AMOUNT_FIRST.match(line.text) for line in bullets)):
        return "ingredients"
    return "steps" if current == "ingredients" or any(line.marker == "1" for line in following) else "notes"


def _find_unlabelled_ingredients(sections: dict[str, list[TextLine]]) -> None:
    """Without a heading, they are the first run of bullets, or of short lines of which some have amounts."""
    lines = sections["notes"]

    def fits(line: TextLine) -> bool:
        short = len(line.text.split()) <= _SHORT_WORDS and not line.text.endswith((".", "!"))
        return line.marker == "-" or (not line.marker and (short or bool(AMOUNT_FIRST.match(line.text))))

    start = next((at for at, line in enumerate(lines) if fits(line)), len(lines))
    end = next((at for at in range(start, len(lines)) if _starts_steps(lines, at)), len(lines))
    run = lines[start:end]
    if len(run) > 1 and any(AMOUNT_FIRST.match(line.text) or line.marker for line in run):
        sections["ingredients"], sections["notes"] = run, lines[:start]
        sections["notes" if sections["steps"] else "steps"] += lines[end:]


def _ingredients(lines: list[TextLine]) -> tuple[list[str], list[str]]:
    """The lines, with group names ending in a colon, and the prose that stood among them."""
    bulleted = sum(bool(line.marker) for line in lines) >= min(2, len(lines) / 2)
    lines = _unwrapped(lines) if bulleted else lines
    found: list[str] = []
    remarks: list[str] = []
    for at, line in enumerate(lines):
        short = len(line.text.split()) <= _SHORT_WORDS
        before_list = bulleted and any(following.marker for following in lines[at + 1 : at + 2])
        if line.marker or (AMOUNT_FIRST.match(line.text) and not line.level):
            found.append(line.text)
        elif line.level or (short and (before_list or line.text.endswith(":"))):
            found += values.heading(line.text)
        elif short or not (bulleted or line.text.endswith((".", ":"))):
            found.append(line.text)
        else:
            remarks.append(line.text)
    return _one_system_of_units(found), remarks


def _one_system_of_units(lines: list[str]) -> list[str]:
    """A list given twice, in metric and in US units, must count once."""
    names = [line.lower() for line in lines]
    other = next((at for at, name in enumerate(names) if name in ("imperial:", "us:", "us customary:")), None)
    if other is None or "metric:" not in names:
        return lines
    metric = names.index("metric:")
    return lines[: min(metric, other)] + lines[metric + 1 : other if other > metric else None]


def _unwrapped(lines: list[TextLine]) -> list[TextLine]:
    """Join lines that an editor wrapped."""
    joined: list[TextLine] = []
    for line in lines:
        previous = joined[-1] if joined else None
        if previous and not (line.gap or line.marker or line.level or previous.level):
            unfinished = not previous.text.endswith((".", "!", ":")) and (
                len(previous.text) > 60 or line.text[0].islower()
            )
            if line.indented or unfinished:
                joined[-1] = previous._replace(text=f"{previous.text} {line.text}"[:100_000])
                continue
        joined.append(line)
    return joined
