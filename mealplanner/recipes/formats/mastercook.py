"""MasterCook's text (.mxp, .txt), and what its XML shares with it."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from mealplanner.foods.reading.lines import MAX_LINE_LENGTH
from mealplanner.recipes.draft import RecipeDraft
from mealplanner.recipes.formats import line_kinds, mealmaster, values
from mealplanner.recipes.formats.blocks import Block, read_blocks
from mealplanner.recipes.formats.left_out import name_other_text
from mealplanner.recipes.formats.nutrients import set_nutrition
from mealplanner.recipes.formats.results import RecipeFile, Result
from mealplanner.recipes.formats.values import positive_number, text
from mealplanner.recipes.formats.yields import set_yield
from mealplanner.tabular.text import open_text

_START = re.compile(
    r"(?im)^(?P<quote>(?: ?>){0,5})[ \t\xa0]{0,80}\*"
    r"[ \xa0]{0,9}Exported[ \xa0]{1,9}from[ \xa0]{1,9}Master ?Cook"
)
# Mailing lists' archives hold both formats in one file.
_EITHER_START = re.compile(f"{_START.pattern}|{mealmaster.START.pattern}", re.IGNORECASE | re.MULTILINE)
_FOOTER = re.compile(r"(?m)^ *(?:- ){8,}-? *$")
_COLUMN_NAMES = re.compile(r"(?im)^ *Amount +Measure +Ingredient.*\n\s*(?:-{4,}[- ]*$)?")
_FACT = re.compile(r"(?i)\b(Recipe By|Serving Size|Preparation Time|Categories) *:")
_COLUMNS = re.compile(r"(?P<amount>[\d ./\-]{8})  (?P<unit>.{12})  (?P<food>.*\S.*)")
_HEADING = re.compile(r"[*=\-_~]{2,} ?([^\W\d][^*=_~]{0,80}?):? ?[*=\-_~]{2,}")
_OR = re.compile(r"\W*or\W*", re.IGNORECASE)
_UNFINISHED = re.compile(r"(?:,| or| and|&)$", re.IGNORECASE)
_QUOTED_FIELD = re.compile(r'(?m)^ *([A-Z][\w ]{1,30}|[ST]\([^\n]{1,60}\)): *\n *"([^\0]{0,5000}?)" *$')
_AFTERWORD = re.compile(
    r"(?im)^ *(Per serving[^:\n]{0,40}|NOTES|Serving Ideas|Suggested Wine|Nutr\. Assoc\.|_{5}(?= *$)) *:?"
)
_STATED_SERVINGS = re.compile(r"(?i)\b(?:yields|makes|serves) \d+(?:(?: to |-)\d+)?(?: servings|(?=\.))")
_WRAPPED_CHARS = 100


@dataclass
class Recipe:
    """As either format has it. `facts` goes by the text format's labels, in lower case."""

    title: str = ""
    facts: dict[str, str] = field(default_factory=dict)
    categories: list[str] = field(default_factory=list)
    rows: list[tuple[str, str, str]] = field(default_factory=list)  # amount, measure, and the rest
    steps: list[str] = field(default_factory=list)

    def draft(self, file: RecipeFile) -> RecipeDraft:
        facts = {label: value for label, value in self.facts.items() if text(value)}
        author, source = (text(facts.pop(label, "")) for label in ("recipe by", "source"))
        times = [facts.pop(label) for label in list(facts) if label.startswith(("t(", "preparation time"))]
        draft = RecipeDraft(
            title=self.title,
            lines=_lines(self.rows),
            steps=self.steps,
            categories=[name for name in self.categories if name and name != "None"],
            cuisine=text(facts.pop("cuisine", "")),
            minutes=values.total_minutes(facts.pop("start to finish time", None), times),
            source_url=values.link(re.findall(r"https?://[^\s\"]+", f"{source} {author}")),
            credit=", ".join(dict.fromkeys(name for name in (author, source) if name not in ("", "n/a"))),
        )
        self._set_servings(draft, facts)
        for label in [label for label in facts if label.startswith("per serving")]:
            figures = re.sub(r"\([^()]*\)|Exchanges:.*", "", text(facts.pop(label)))
            if "excluding" in label:  # it counts every food that it does not know as nothing
                file.leave_out("MasterCook's nutrition, which excludes the foods that it does not know")
            else:
                set_nutrition(draft, re.sub(r"(?<=[a-z])\.(?= |$)", "", figures))
        if facts.pop("ratings", ""):
            file.leave_out("ratings")
        notes = [facts.pop("description", ""), facts.pop("notes", "")]
        notes += [f"{re.sub(r'^s[(]|[)]$', '', name).capitalize()}: {value}" for name, value in facts.items()]
        draft.description = values.prose(*map(text, notes))
        return draft

    def _set_servings(self, draft: RecipeDraft, facts: dict[str, str]) -> None:
        size = text(facts.pop("serving size", ""))
        if size.strip("0. "):
            set_yield(draft, size)
        else:
            stated = _STATED_SERVINGS.search(" ".join(self.steps))
            set_yield(draft, stated[0] if stated else facts.pop("yield", None))
        if positive_number(size) == 1:
            draft.review_notes.append(
                "MasterCook writes 1 serving where none was entered; check the servings."
            )


def _lines(rows: Iterable[tuple[str, str, str]]) -> list[str]:
    """A long ingredient goes on in the next row, and "or" may have a row to itself."""
    lines: list[str] = []
    for amount, measure, rest in rows:
        unit = "" if measure.lower() == "each" else mealmaster.UNITS.get(measure, measure)
        line = text(re.sub(r"[ \-]{0,20}(?: --|-- ) *", ", ", f"{amount} {unit} {rest}".strip()))
        before = lines[-1] if lines and not lines[-1].endswith(":") else ""
        if len(before) > MAX_LINE_LENGTH:  # the recipe is refused for it
            break
        if before and _OR.fullmatch(line):
            lines[-1] = f"{before} or"
        elif group := _HEADING.fullmatch(text(f"{amount} {measure} {rest}")):
            lines += values.heading(group[1].capitalize())
        elif not re.search(r"\w", line):
            continue
        elif before.lower().endswith(" or") or (
            before and not amount and (line[0] in ",-=(" or _UNFINISHED.search(before))
        ):
            joint = ", " if line[0] == "," and before[-1] != "," else " "
            lines[-1] = before + joint + line.lstrip(",-= ")
        else:
            lines.append(line.strip(", ") if line[0] == "," else line)
    return [line.rstrip(",") for line in lines] if any(not line.endswith(":") for line in lines) else []


def looks_like_mastercook(sample: str) -> bool:
    return bool(_START.search(sample))


def read_mastercook(file: RecipeFile) -> Iterator[Result]:
    """Also any Meal-Master recipes among them."""

    def read(block: Block) -> Iterator[Result]:
        if opening := _START.match(block.text):
            yield file.result(block.position, _draft, block, opening["quote"], file)
        else:
            yield from mealmaster.read_block(file, block)

    return read_blocks(file, open_text(file.source), _EITHER_START, read)


def _draft(block: Block, quote: str, file: RecipeFile) -> RecipeDraft:
    rows = (row.removeprefix(quote) for row in block.rows())
    body, *rest = _FOOTER.split("\n".join(rows).partition("\n")[2] + "\n")
    head, *below = _COLUMN_NAMES.split(body, maxsplit=1)
    title, *facts = _FACT.split(head)
    recipe = Recipe(text(title))
    recipe.facts = {label.lower(): value for label, value in zip(facts[::2], facts[1::2], strict=True)}
    recipe.categories = [text(name) for name in re.split(r"\n| {2,}", recipe.facts.pop("categories", ""))]
    method = _take_rows(recipe, "".join(below).removeprefix("\n").split("\n"))
    recipe.facts |= {label.lower(): value for label, value in _QUOTED_FIELD.findall(method)}
    method, *rated = re.split(r"(?m)^ *Ratings +:", _QUOTED_FIELD.sub("", method), maxsplit=1)
    recipe.facts["ratings"] = "".join(rated)
    recipe.steps = _steps(method)
    unlabelled, *afterwords = _AFTERWORD.split("\n".join(rest))
    for label, value in zip(map(str.lower, afterwords[::2]), afterwords[1::2], strict=True):
        if label.startswith(("per", "nutr")):
            value, _, more = value.partition("\n\n")
            unlabelled += more
        if label.startswith("_"):
            unlabelled += value
        elif not label.startswith("nutr"):  # numbers in MasterCook's own table of foods
            recipe.facts[label] = f"{recipe.facts.get(label, '')} {value}"
    name_other_text(file, unlabelled)
    return recipe.draft(file)


def _take_rows(recipe: Recipe, rows: list[str]) -> str:
    """Move the ingredients to the recipe, and give the text after them."""
    is_apart, is_aligned = False, False
    for at, row in enumerate(rows):
        cells = _COLUMNS.fullmatch(row)
        if not row:
            is_apart = True
        elif cells and (cells["amount"].strip() or cells["unit"].strip() or not is_apart or row[24] != " "):
            recipe.rows.append((text(cells["amount"]), text(cells["unit"]), cells["food"]))
            is_apart, is_aligned = False, True
        elif not _is_listed(row.strip()) and (
            is_apart or (is_aligned and row[0] != " " and len(row.split()) > 6)
        ):
            return "\n".join(rows[at:])
        else:  # a web page or an e-mail has moved the columns
            amount = re.match(r"[\d ./]*", row)
            recipe.rows.append((text(amount[0]), "", row[amount.end() :]) if amount else ("", "", row))
    return ""


def _is_listed(row: str) -> bool:
    is_step = re.match(r"\d+[.)] ", row) or len(row.split()) > line_kinds.LONGEST_ITEM_WORDS
    return row[0].isdigit() and line_kinds.has_amount(row) and not is_step


def _steps(method: str) -> list[str]:
    """Early versions wrap a paragraph, and later ones give each a line."""
    steps = [""]
    for row in method.split("\n"):
        if not row or re.match(r" *\d{1,2}[.)] ", row):
            steps.append("")
        steps[-1] += f" {row}"
        if len(row) > _WRAPPED_CHARS and row.endswith((".", "!", ")")):
            steps.append("")
    return [step for paragraph in steps for step in values.steps_in(paragraph)]
