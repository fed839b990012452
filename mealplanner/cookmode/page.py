"""All that cook mode shows of one entry."""

import zlib
from collections import Counter
from collections.abc import Iterable
from typing import Any

from mealplanner.cookmode import serving
from mealplanner.cookmode.steps import food_words, pieces_of_step
from mealplanner.foods.current import current_table
from mealplanner.foods.reading.bullets import split_bullet
from mealplanner.foods.reading.lines import read_line
from mealplanner.foods.table import FoodTable
from mealplanner.plans.days import load_day_alone
from mealplanner.plans.models import Entry
from mealplanner.plans.pot_notes import day_in_words, notes_on
from mealplanner.plans.pots import Pot, method_of, pot_of
from mealplanner.recipes.sheets import Sheet, sheets_of


def page_of(entry: Entry, *, with_method: bool = False) -> dict[str, Any]:
    """A leftover is not cooked again, so it shows its method only when that is asked for."""
    pot, method, table = pot_of(entry), method_of(entry), current_table()
    is_reheated = pot.is_leftover(entry) and not with_method
    amount = pot.cooked_servings or entry.servings
    written_out = sheets_of(method, amount, table) if method and not is_reheated else []
    sheets = [_laid_out(sheet, table) for sheet in written_out]
    day = load_day_alone(entry.user, entry.day)
    note = notes_on(entry.user, [entry], {entry.pk: pot}).get(entry.pk)
    plates = serving.plates(entry, pot)
    page = {
        "entry": entry,
        "recipe": entry.readable_recipe,
        "pot": pot,
        "method": method,
        "amount": amount,
        "sheets": sheets,
        "has_scaled_steps": any(
            piece.written for sheet in sheets for step in sheet["steps"] for piece in step["pieces"]
        ),
        "keeping_source": serving.keeping_source(pot),
        "is_scaled": bool(method and abs(amount / method.serves - 1) > 0.005),
        "warnings": list(filter(None, [day.allergen_warning(entry), note and note.warning])),
        "plates": plates,
        "served": sum(servings for _, servings in plates),
        "beside": [
            other for other in day.meals[entry.meal] if other != entry and other.counts and is_dish(other)
        ],
        "is_ahead": entry.day > entry.user.today(),
        "is_reheated": is_reheated,
    }
    return page | (_reheating(entry, pot) if is_reheated else _putting_away(entry, pot))


def is_dish(entry: Entry) -> bool:
    """Not a single food, nor only a figure in the diary."""
    return not entry.food_key and (entry.recipe_id is not None or not entry.off_plan)


def _reheating(entry: Entry, pot: Pot) -> dict[str, Any]:
    return {
        "is_thawed": pot.is_thawed(entry),
        "cooked_on": day_in_words(pot.first.day, entry.day),
        "reheating": serving.reheating_advice(entry, pot),
    }


def _putting_away(entry: Entry, pot: Pot) -> dict[str, Any]:
    rest = [] if pot.is_leftover(entry) else serving.the_rest(pot)
    is_stored = any(place.is_stored for place in rest)
    return {"rest": rest, "cooling": serving.cooling_advice(pot) if is_stored else ""}


def _laid_out(sheet: Sheet, table: FoodTable) -> dict[str, Any]:
    method = sheet.method
    foods = food_words(read_line(line, table).name for line in method.lines)
    steps = zip(_keys(f"{method.title} step", method.steps), sheet.steps, strict=True)
    lines = zip(_keys(f"{method.title} line", method.lines), sheet.lines, strict=True)
    return {
        "title": method.title,
        "share": sheet.share,
        "lines": [
            {"key": key, "heading": line.heading, "parts": split_bullet(line.text)} for key, line in lines
        ],
        "steps": [{"key": key, "pieces": pieces_of_step(step, sheet.count, foods)} for key, step in steps],
    }


def _keys(kind: str, texts: Iterable[str]) -> list[str]:
    """A tick follows its words, so that an edit of the recipe never moves it to another line."""
    seen: Counter[str] = Counter()
    keys = []
    for text in texts:
        seen[text] += 1
        keys.append(f"{zlib.crc32(f'{kind} {seen[text]} {text}'.encode(errors='replace')):08x}")
    return keys
