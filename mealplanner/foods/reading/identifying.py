"""Which food a line is, and what it holds. How much of it there is plays no part here."""

import re
from typing import NamedTuple

from mealplanner.foods.findings import UNKNOWN, Findings
from mealplanner.foods.language.units import is_exact
from mealplanner.foods.language.words import words_of
from mealplanner.foods.reading.allergens import stated_findings
from mealplanner.foods.reading.clauses import Role
from mealplanner.foods.reading.evidence import Gap, home_baking, line_gaps
from mealplanner.foods.reading.matching import Match, match_food
from mealplanner.foods.reading.parsing import ParsedLine
from mealplanner.foods.table import FoodTable

_NUMBER = re.compile(r"[\d¼-¾⅐-⅞][\d¼-¾⅐-⅞./ ]*")


class Identity(NamedTuple):
    match: Match
    findings: Findings
    gaps: list[Gap]


def identify(line: ParsedLine, table: FoodTable, food_key: str | None = None) -> Identity:
    """`food_key` is a person's own choice. Lines that differ only in their amounts are worked out once."""
    if food_key:
        return _identify(line, table, food_key)
    wording = (
        line.quantity.description.strip(),
        _NUMBER.sub("0", line.text),
        line.quantity.scale,
        line.has_address,
    )
    return table.cached(wording, lambda: _identify(line, table, ""))


def _identify(line: ParsedLine, table: FoodTable, food_key: str) -> Identity:
    vocabulary = table.vocabulary
    match = match_food(vocabulary, line.clauses, line.quantity)
    guess = match.foods[0] if match.foods else None
    gaps = line_gaps(vocabulary, line, guess)
    if gaps:
        match = match if guess else _respelled(table, line, match)
        match = match._replace(name=_name(line, match, gaps))
        if guess and _is_only_a_flavour(line, gaps):
            match = match._replace(foods=(), others=())

    corrected = table.get(food_key) if food_key else None
    if chosen := corrected or table.remembered(match.name):
        implied = Findings(match.implied.contained) | chosen.findings
        match = match._replace(foods=(chosen,), doubt="")
        gaps = [gap for gap in gaps if not _is_answered(gap, match.name, by_line=corrected is not None)]
    else:
        implied = match.implied | home_baking(line, guess)
    findings = stated_findings(vocabulary, line.clauses, corrected=chosen is not None) | implied
    return Identity(match, findings | UNKNOWN if gaps else findings, gaps)


def _is_only_a_flavour(line: ParsedLine, gaps: list[Gap]) -> bool:
    """A count of chickens is no guess at chicken cubes. Where a weight is given, the food is a fair one."""
    amounts = line.quantity.amounts
    is_only_counted = bool(amounts) and not any(is_exact(amount.unit) for amount in amounts)
    return any(gap.too_much or (gap.misleads and is_only_counted) for gap in gaps)


def _name(line: ParsedLine, match: Match, gaps: list[Gap]) -> str:
    """An answer about "tuna melt" must not be remembered for tuna."""
    doubted = {word for gap in gaps if gap.role is Role.NAME for word in gap.words}
    kept = set(match.name.split())
    if line.name is None or doubted <= kept:
        return match.name
    return " ".join(word for word in line.name.words if word in kept or word in doubted)


def _is_answered(gap: Gap, name: str, by_line: bool) -> bool:
    """Choosing a food says what the line's name means, but not what else the line offers."""
    if gap.role in (Role.CHOICE, Role.ADDITION):
        return False
    return by_line or (bool(gap.words) and set(gap.words) <= set(name.split()))


def _respelled(table: FoodTable, line: ParsedLine, match: Match) -> Match:
    """A guess at a misspelt food gives nutrition, with a doubt. The allergens stay unknown."""
    words = tuple(part for word in words_of(line.quantity.description) for part in table.speller.mend(word))
    guess = match_food(table.vocabulary, table.vocabulary.clauses(words), line.quantity)
    if not guess.foods:
        return match
    return guess._replace(name=match.name, doubt=f"“{match.name}” is read as a misspelling of {guess.name}")
