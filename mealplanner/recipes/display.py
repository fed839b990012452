"""A recipe laid out for its pages."""

import re
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlsplit

from mealplanner.foods.current import current_table
from mealplanner.foods.findings import UNKNOWN
from mealplanner.foods.nutrition import Nutrition
from mealplanner.foods.reading.amounts import read_quantity
from mealplanner.foods.reading.bullets import split_bullet
from mealplanner.foods.reading.lines import scale_line, split_line
from mealplanner.foods.reading.links import LINK, link_to, linked_keys
from mealplanner.measures import ALLERGEN_LABELS, MAIN_NUTRIENTS, MEASURES, MICRONUTRIENTS, NUTRIENTS
from mealplanner.recipes.editing import MAX_SERVINGS, MIN_SERVINGS
from mealplanner.recipes.exclusions import Avoided, allergen_words, product_name
from mealplanner.recipes.link_display import ShownLink, pieces_of, shown_links
from mealplanner.recipes.linking import as_part
from mealplanner.recipes.models import Recipe
from mealplanner.recipes.rulings import place_of, wording_of

# Stands in for a link while its line is scaled.
_LINKED = "dish\ue000"
_BATCHES = re.compile(rf"^([\d\s.,/¼-¾⅐-⅞–-]*[\d¼-¾⅐-⅞])\s*[x×]?\s*(?={_LINKED})")


@dataclass(frozen=True)
class NutritionRow:
    measure: str
    used: float | None
    published: float | None
    computed: float | None
    at_least: float | None  # from the lines that were read, where some were not
    at_most: float | None = None  # where `computed` is the low end of a range

    @property
    def is_micronutrient(self) -> bool:
        return self.measure in MICRONUTRIENTS


def nutrition_rows(recipe: Recipe) -> list[NutritionRow]:
    """Every nutrient, and the food groups that the recipe has some of."""
    rows, computed = [], Nutrition.of(recipe.computed_nutrition)
    published = Nutrition.stated(recipe.published_nutrition)
    for measure in dict.fromkeys((*MAIN_NUTRIENTS, "net_carbohydrate_g", *MEASURES)):
        used = recipe.nutrition.get(measure)
        if measure in NUTRIENTS or (used or 0) >= 0.05:
            whole = computed[measure] if recipe.complete else None
            part = None if whole is not None else computed.at_least(measure) or None
            most = None if whole is None or computed.is_exact(measure) else computed.at_most(measure)
            rows.append(NutritionRow(measure, used, published[measure], whole, part, most))
    return rows


def days(count: int) -> str:
    return f"{count} day{'s' * (count != 1)}"


def keeping_rows(recipe: Recipe, user_id: int) -> list[dict[str, str]]:
    """How it keeps and freezes, each with who says so."""
    own = "Your word" if recipe.owner_id == user_id else "Its owner’s word"
    sources = {"estimate": "Cautious estimate", "model": "Model-labelled", "owner": own}
    said = {name: sources[source] for name, source in recipe.keeping_sources.items()}
    keeps = f"Keeps {days(recipe.keeps_days)} after cooking" if recipe.keeps_days else "Eat it at once"
    not_frozen = "Does not freeze" if recipe.stated_freezes is False else "Not known to freeze"
    return [
        {"icon": "refrigerator", "text": keeps, "source": said["keeps_days"]},
        {"icon": "snowflake", "text": "Freezes" if recipe.freezes else not_frozen, "source": said["freezes"]},
    ]


def is_heading(line: str) -> bool:
    return line.rstrip().endswith(":")


def scaled_lines(
    recipe: Recipe, servings: float, links: dict[str, ShownLink] | None = None
) -> list[dict[str, Any]]:
    factor, rows = servings / recipe.serves, []
    for place, line in enumerate(recipe.lines):
        reading = recipe.readings[place] if place < len(recipe.readings) else {}
        text = line if is_heading(line) else scaled_line(line, factor)
        link = (links or {}).get(reading["links"][0]) if reading.get("batches") else None
        needed = reading["batches"] * factor * link.part.serves if link and link.part else 0
        opens_at = needed if MIN_SERVINGS <= needed <= MAX_SERVINGS else None
        rows.append(
            {"text": text, "pieces": pieces_of(text, links or {}, opens_at), "heading": is_heading(line)}
        )
    return rows


def scaled_line(line: str, factor: float) -> str:
    """Numbers in a link's title are no amount, and a link without an amount is one batch."""
    if not LINK.search(line):
        return scale_line(line, factor)
    links = iter([found[0] for found in LINK.finditer(line)])
    bullet, bare = split_bullet(LINK.sub(_LINKED, line.replace(_LINKED, "")))
    if factor != 1 and read_quantity(bare).main is None:
        bare = f"1 {bare}"
    scaled = _BATCHES.sub(r"\1 × ", scale_line(bare, factor))
    return bullet + re.sub(_LINKED, lambda _: next(links), scaled)


def reading_rows(recipe: Recipe, links: dict[str, ShownLink] | None = None) -> list[dict[str, Any]]:
    """How each line was read, with what is still open about it. A link in a step alone has a row too."""
    links = links or {}
    rows = [
        _row(line, reading, links, corrected=line in recipe.corrections)
        for line, reading in zip(recipe.lines, recipe.readings, strict=False)
        if reading["matters"] or reading.get("ignored") or not is_heading(line)
    ]
    in_lines = linked_keys(recipe.lines)
    return rows + [_row_of_step(link, links) for key, link in links.items() if key not in in_lines]


def _row(
    line: str, reading: dict[str, Any], links: dict[str, ShownLink], corrected: bool = False
) -> dict[str, Any]:
    own_links = [links[key] for key in reading.get("links", ()) if key in links]
    seen = reading["allergens"] or reading.get("seen", ())
    by_brand = {name for names in reading.get("products", {}).values() for name in names}
    of_link = next(filter(None, (link.explanation for link in own_links)), "")
    problem = of_link or _problem(reading)
    if not problem and reading["matters"] and (part := own_links and own_links[0].part):
        problem = "" if as_part(part).complete else f"The nutrition of “{part.title}” is unknown"
    several = split_line(line, current_table()) if reading["doubt"] else []
    return reading | {
        "text": " ".join(line.split()),
        "pieces": pieces_of(line, links),
        "labels": [ALLERGEN_LABELS[name] for name in seen if name not in by_brand],
        "brand_labels": [ALLERGEN_LABELS[name] for name in seen if name in by_brand],
        "problem": problem,
        "reason": "" if of_link or problem == reading["doubt"] else reading["doubt"],
        "split": several if len(several) > 1 else [],
        "shown_links": own_links,
        "corrected": corrected,
        "correctable": not own_links or corrected or bool(reading["doubt"] and not of_link),
    }


def _row_of_step(link: ShownLink, links: dict[str, ShownLink]) -> dict[str, Any]:
    findings = link.part.findings if link.part and not link.problem else UNKNOWN
    reading = {
        "links": [link.key],
        "food": None,
        "grams": None,
        "allergens": None if findings.allergens is None else sorted(findings.allergens),
        "seen": sorted(findings.seen),
        "products": findings.products,
        "matters": True,
        "doubt": "Only a step names it. Add a line that says how much",
    }
    return _row(link_to(link.written), reading, links) | {"correctable": False}


def _problem(reading: dict[str, Any]) -> str:
    if reading.get("links"):
        return "Allergens unknown" if reading["allergens"] is None else reading["doubt"]
    if reading["food"] is None and (reading["matters"] or reading["allergens"] is None):
        return "Food not recognised"
    if reading["matters"] and reading["grams"] is None:
        return "Weight unknown"
    return "Allergens unknown" if reading["allergens"] is None else reading["doubt"]


def reading_context(recipe: Recipe, user_id: int) -> dict[str, Any]:
    """What the page and the editor both show of how a recipe was read."""
    links = shown_links(recipe, user_id)
    readings = reading_rows(recipe, links)
    return {
        "recipe": recipe,
        "links": links,
        "readings": readings,
        "at_fault": [row for row in readings if row["allergens"] is None],
        "ignored": [row["text"] for row in readings if row.get("ignored")],
        "mentions": _mention_rows(recipe),
        "wording": wording_of(recipe) if recipe.mentions else [],
    }


def _mention_rows(recipe: Recipe) -> list[dict[str, Any]]:
    return [
        mention
        | {
            "where": place_of(mention).capitalize(),
            "words": allergen_words(mention["allergens"]),
            "brand_words": allergen_words(mention.get("brand_allergens", ())),
            "ruled_out": mention["name"] in recipe.not_in_dish,
        }
        for mention in recipe.mentions
    ]


def brand_rows(recipe: Recipe, avoided: Avoided) -> list[dict[str, Any]]:
    """Each product that only in some brands holds an allergen, with what this person has said of theirs."""
    return [
        {
            "product": product,
            "name": product_name(product),
            "allergens": [
                {
                    "key": name,
                    "label": ALLERGEN_LABELS[name],
                    "excluded": name in avoided.exclude,
                    "own_is_free": (product, name) in avoided.own_brands,
                }
                for name in names
            ],
        }
        for product, names in recipe.findings.products.items()
    ]


def source_host(recipe: Recipe) -> str:
    """Empty unless the source is a web address, which alone is safe to link to."""
    try:
        address = urlsplit(recipe.source_url)
    except ValueError:
        return ""
    return (address.hostname or "").removeprefix("www.") if address.scheme in ("http", "https") else ""
