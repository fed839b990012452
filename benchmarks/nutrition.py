"""Computed against published kcal, and lines resolved, on public recipes.

    python -m benchmarks.nutrition

The food table and the rules were tuned on two thirds of each set. The held-out third was only ever scored.
Where ingredient-parser-nlp is installed, it splits the same lines as a peer, with the same food table.
It is about as accurate but too slow for large imports, so it is no dependency.
"""

import re
import statistics
import time
import zlib
from collections.abc import Callable
from fractions import Fraction
from importlib.util import find_spec
from typing import Any

from benchmarks.support import data_path, print_table
from mealplanner.foods.reading.lines import read_line
from mealplanner.foods.table import FoodTable
from mealplanner.foods.whole_recipe.analysis import analyse
from mealplanner.recipes.draft import RecipeDraft
from mealplanner.recipes.formats import Found, read_path

PARTS = {"tuning": True, "held out": False}


def recipes(name: str) -> list[RecipeDraft]:
    return [result.draft for result in read_path(data_path(name)) if isinstance(result, Found)]


def is_in(part: str, key: str) -> bool:
    return (zlib.crc32(key.encode()) % 3 > 0) == PARTS[part]


def part_of(drafts: list[RecipeDraft], part: str) -> list[RecipeDraft]:
    """Web recipes are split by site, since one site's lines are much alike."""
    return [draft for draft in drafts if is_in(part, draft.external_id.split("/")[0])]


def accuracy(drafts: list[RecipeDraft], rewrite: Callable[[str], str] = str) -> dict[str, float]:
    """Every recipe counts, complete or not. One whose yield cannot be read counts as one serving."""
    analyses = [analyse(map(rewrite, draft.lines), draft.servings) for draft in drafts]
    errors = [
        abs((analysis.nutrition["energy_kcal"] or 0) / draft.published_nutrition["energy_kcal"] - 1)
        for draft, analysis in zip(drafts, analyses, strict=True)
    ]
    # Any digit makes a line quantified, so that an amount that the reader overlooks counts against it.
    pairs = (
        pair for d, a in zip(drafts, analyses, strict=True) for pair in zip(d.lines, a.lines, strict=True)
    )
    quantified = [line for text, line in pairs if line.quantified or re.search(r"[\d¼½¾⅓⅔⅛]", text)]
    return {
        "error": statistics.median(errors),
        "resolved": statistics.fmean(bool(line.food and line.grams is not None) for line in quantified),
        "complete": statistics.fmean(analysis.complete for analysis in analyses),
    }


def lines_a_second(read: Callable[[str], object], lines: list[str]) -> str:
    read("1 cup of a first lnie, to load what is loaded once")
    started = time.process_time()
    for line in lines:
        read(line)
    return f"{len(lines) / (time.process_time() - started):,.0f}"


def peer() -> Callable[[str], str]:
    """Rewrites a line as the library splits it. Its tagger is replaced by rules: it would download one."""
    from ingredient_parser import parse_ingredient
    from ingredient_parser.en import preprocess

    small_words = {"or": "CC", "and": "CC", "a": "DT", "the": "DT", "to": "TO"}
    small_words |= dict.fromkeys(("of", "in", "into", "for", "with", "as", "from", "about", "if"), "IN")
    patterns = (
        (r"[\d#].*", "CD"),
        (r"\W+", ""),
        (r".+ed", "VBN"),
        (r".+ly", "RB"),
        (r".+s", "NNS"),
        (".*", "NN"),
    )

    def tag(token: str) -> str:
        return small_words.get(token) or next(t for p, t in patterns if re.fullmatch(p, token, re.S)) or token

    def amount_text(amount: Any) -> str:
        if parts := getattr(amount, "amounts", None):
            return " plus ".join(map(amount_text, parts))
        if not isinstance(amount.quantity, Fraction):
            return str(amount.text)
        return f"{float(amount.quantity + amount.quantity_max) / 2:g} {amount.unit}"

    def rewrite(line: str) -> str:
        parsed = parse_ingredient(line, string_units=True)
        amounts = [amount_text(amount) for amount in parsed.amount[:2]]
        food = [part.text for part in (parsed.size, *parsed.name[:1]) if part]
        notes = [part.text for part in (parsed.preparation, parsed.comment, parsed.purpose) if part]
        return ", ".join([" ".join([*amounts[:1], *(f"({text})" for text in amounts[1:]), *food]), *notes])

    preprocess.pos_tag = lambda tokens: [(token, tag(token)) for token in tokens]
    return rewrite


def main() -> None:
    sets = {"MyPlate": recipes("nutrition/myplate.json"), "Web": recipes("nutrition/web.json")}
    parts = [(name, part, part_of(drafts, part)) for name, drafts in sets.items() for part in PARTS]
    print_table(
        ["Set", "Part", "Recipes", "Median kcal error", "Lines resolved", "Complete"],
        [[name, part, str(len(d)), *(f"{x:.1%}" for x in accuracy(d).values())] for name, part, d in parts],
    )

    lines = sorted({line for drafts in sets.values() for draft in drafts for line in draft.lines})
    held_out = [part_of(drafts, "held out") for drafts in sets.values()]
    table = FoodTable()
    readers = [("Mealplanner", lambda line: read_line(line, table), str)]
    if find_spec("ingredient_parser"):
        readers.append(("ingredient-parser-nlp", peer(), peer()))
    rows = []
    for name, read, rewrite in readers:
        speed, scores = lines_a_second(read, lines), [accuracy(drafts, rewrite) for drafts in held_out]
        rows.append(
            [name, speed, *(f"{score[key]:.1%}" for key in ("error", "resolved") for score in scores)]
        )
    print()
    columns = [f"{name} {figure}" for figure in ("error", "resolved") for name in sets]
    print_table(["Held out", "Distinct lines a CPU second", *columns], rows)


if __name__ == "__main__":
    main()
