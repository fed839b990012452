"""The trust rule. A line's allergens are known only when every part of it is plausible for its food.

That needs a head noun that is a food, qualifiers and a form that it takes (`names`), a unit that it comes in
(`units`), and remarks in words that name no other food (`words`). Whatever lacks such evidence is a gap.
"""

from mealplanner.foods.findings import Findings
from mealplanner.foods.food import Food
from mealplanner.foods.language.wordlists import grammar, pattern
from mealplanner.foods.reading.clauses import Clause, Role, name_position
from mealplanner.foods.reading.evidence.gaps import WORDS, Gap, kind_in
from mealplanner.foods.reading.evidence.names import name_gaps
from mealplanner.foods.reading.evidence.units import is_weighed, unit_gaps
from mealplanner.foods.reading.evidence.words import word_gaps
from mealplanner.foods.reading.kinds import labels_of
from mealplanner.foods.reading.parsing import ParsedLine
from mealplanner.foods.reading.vocabulary import Vocabulary

__all__ = ["Gap", "home_baking", "kind_in", "line_gaps", "name_gaps", "unit_gaps", "word_gaps"]

_ANOTHER_RECIPE, _FOREIGN_LINK = pattern("another_recipe"), pattern("foreign_link")
_MADE_THINGS = grammar("allergens")["purposes"]
_POINTER = pattern("pointer")
_NOT_LINKED = "The line refers to another recipe, which is not linked"


def line_gaps(vocabulary: Vocabulary, line: ParsedLine, food: Food | None) -> list[Gap]:
    """`food` is what the line is read as, which may say what a vague head is: "dressing, ranch"."""
    name = line.name
    explained = name.head if name and food and food.allergens is not None else None
    gaps = word_gaps(vocabulary, line.clauses, line.proper_names, is_weighed(line), explained)
    if _FOREIGN_LINK.search(line.text):
        gaps.insert(0, Gap(_NOT_LINKED, role=Role.CHOICE))
    if _follows_a_recipe(line) and not _is_baked(food):
        gaps.append(Gap(_NOT_LINKED))
    is_named = name is not None and any(not phrase.term.describes for phrase in name.phrases)
    if not is_named or _is_only_a_filling(vocabulary, line.clauses):
        gaps.append(Gap("The line names no food", name.words if name else ()))
    elif food:
        gaps += unit_gaps(vocabulary, line, food)
    return gaps


def home_baking(line: ParsedLine, food: Food | None) -> Findings:
    """A sauce from another recipe could hold anything, but a pie crust only what home baking does."""
    if food is None or not _is_baked(food) or not _follows_a_recipe(line):
        return Findings()
    return Findings.of((), {f"homemade-{food.key}": WORDS["in_home_baking"]}, known=True)


def _follows_a_recipe(line: ParsedLine) -> bool:
    if _ANOTHER_RECIPE.search(line.text):
        return True
    if line.name is None or not (line.has_address or _POINTER.search(line.text)):
        return False
    food = line.name.head and line.name.head.term.food
    is_made = kind_in(line.name).name in ("made", "bread") or line.name.words[-1] in _MADE_THINGS
    return is_made and not (food and food.staple)


def _is_baked(food: Food | None) -> bool:
    return food is not None and not WORDS["baked"].isdisjoint(labels_of(food))


def _is_only_a_filling(vocabulary: Vocabulary, clauses: list[Clause]) -> bool:
    """In "4 triangles with spinach" the food is not what is counted."""
    position = name_position(clauses)
    if not position or clauses[position].joined_by[-1] not in WORDS["filling"]:
        return False
    last, lists = clauses[position - 1].words[-1], vocabulary.lists
    return not (last in lists.cuts or lists.brands.get(last) or last in WORDS["serving"])
