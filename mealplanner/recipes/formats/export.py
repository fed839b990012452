"""Drafts as schema.org JSON that reads back exactly."""

import base64
import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import fields, replace
from typing import Any

from mealplanner.measures import MEASURE_BY_KEY, MICRONUTRIENTS
from mealplanner.recipes.draft import RecipeDraft
from mealplanner.recipes.formats.limits import MAX_LINES
from mealplanner.recipes.formats.references import NOWHERE, Links, Names
from mealplanner.recipes.formats.results import Found
from mealplanner.recipes.formats.schema_org import draft_from_node
from mealplanner.recipes.formats.values import storable
from mealplanner.recipes.formats.yields import MAX_SERVINGS
from mealplanner.recipes.keeping import MAX_KEEPS_DAYS

# Holds only what the standard properties would lose, so that editing those in the file still has its effect.
EXTENSION = "mealplanner"

_NUTRIENT_PROPERTIES = {
    "energy_kcal": "calories",
    "protein_g": "proteinContent",
    "fat_g": "fatContent",
    "saturated_fat_g": "saturatedFatContent",
    "carbohydrate_g": "carbohydrateContent",
    "sugar_g": "sugarContent",
    "fibre_g": "fiberContent",
    "sodium_mg": "sodiumContent",
    # Of these schema.org has only cholesterolContent. The others follow its pattern, as recipe sites do.
    **{key: MEASURE_BY_KEY[key].noun.replace(" ", "") + "Content" for key in MICRONUTRIENTS},
}
_FIELDS = [field.name for field in fields(RecipeDraft) if field.name != "photo"]
_LISTS = ("lines", "steps", "categories", "tags", "review_notes", "model_labelled")
_NUMBER_LIMITS = {"servings": MAX_SERVINGS, "minutes": 10**6}


def node_of(
    draft: RecipeDraft,
    corrections: dict[str, dict[str, Any]] | None = None,
    not_in_dish: Sequence[str] = (),
    address: str = "",
    references: Mapping[str, Names] | None = None,
) -> dict[str, Any]:
    nutrition = {
        name: f"{draft.published_nutrition[measure]:.10g} {MEASURE_BY_KEY[measure].unit}"
        for measure, name in _NUTRIENT_PROPERTIES.items()
        if measure in draft.published_nutrition
    }
    node: dict[str, Any] = {
        "@context": "https://schema.org",
        "@type": "Recipe",
        "identifier": draft.external_id,
        "name": draft.title,
        "description": draft.description,
        "author": draft.credit and {"@type": "Person", "name": draft.credit},
        "url": draft.source_url,
        "image": [draft.photo_url] if draft.photo_url else [],
        "recipeYield": draft.yield_text or (draft.servings and f"{draft.servings:g}"),
        "totalTime": draft.minutes and f"PT{draft.minutes}M",
        "recipeCategory": draft.categories,
        "recipeCuisine": draft.cuisine,
        "keywords": ", ".join(draft.tags),
        "recipeIngredient": draft.lines,
        "recipeInstructions": [{"@type": "HowToStep", "text": step} for step in draft.steps],
        "nutrition": nutrition and {"@type": "NutritionInformation", **nutrition},
    }
    read_back = draft_from_node(node)
    lost = {
        name: getattr(draft, name) for name in _FIELDS if getattr(draft, name) != getattr(read_back, name)
    }
    node[EXTENSION] = lost | settled(corrections, not_in_dish, address, references)
    if draft.photo:
        kind = "webp" if draft.photo.startswith(b"RIFF") else "png" if b"PNG" in draft.photo[:4] else "jpeg"
        node["image"].append(f"data:image/{kind};base64,{base64.b64encode(draft.photo).decode()}")
    return {key: value for key, value in node.items() if value}


def settled(
    corrections: dict[str, dict[str, Any]] | None,
    not_in_dish: Sequence[str],
    address: str,
    references: Mapping[str, Names] | None,
) -> dict[str, Any]:
    """What people have settled about a recipe, as it stands under `EXTENSION`."""
    targets = {key: target.as_dict() for key, target in (references or {}).items() if target}
    more = {
        "corrections": corrections,
        "not_in_dish": list(not_in_dish),
        "address": address,
        "links": targets,
    }
    return {name: value for name, value in more.items() if value}


def json_list(nodes: Iterable[dict[str, Any]]) -> Iterator[str]:
    """A JSON list in pieces, one recipe to a line."""
    yield "["
    for index, node in enumerate(nodes):
        yield ("," if index else "") + "\n" + json.dumps(node, ensure_ascii=False)
    yield "\n]\n"


def restore_exact(draft: RecipeDraft, extension: dict[str, Any]) -> None:
    """Put back what `node_of` kept aside. The file may have been edited, so each value is checked."""
    for name in _FIELDS:
        if name in extension:
            if not _is_valid(name, extension[name]):
                raise ValueError(f"{EXTENSION}.{name} holds a value of the wrong kind.")
            setattr(draft, name, extension[name])


def restore_links(links: Links, extension: dict[str, Any]) -> None:
    if (address := extension.get("address")) and _is_text(address):
        links.own = replace(links.own, address=address)
    given = extension.get("links")
    for key, target in given.items() if isinstance(given, dict) else ():
        is_valid = (
            isinstance(target, dict)
            and target.keys() <= vars(Names()).keys()
            and all(map(_is_text, target.values()))
        )
        links.targets[key] = Names(**target) if is_valid else Names(NOWHERE)


def with_rulings(found: Found, extension: dict[str, Any]) -> Found:
    """With what people had settled about its lines and steps."""
    ruled_out = extension.get("not_in_dish")
    return replace(
        found,
        corrections=corrections_in(extension, found.draft.lines),
        not_in_dish=list(filter(_is_text, ruled_out))[:MAX_LINES] if isinstance(ruled_out, list) else [],
    )


def corrections_in(extension: dict[str, Any], lines: list[str]) -> dict[str, dict[str, Any]]:
    given = extension.get("corrections")
    return {
        line: fix
        for line, fix in (given.items() if isinstance(given, dict) else ())
        if line in lines
        and isinstance(fix, dict)
        and fix.keys() <= {"food_key", "grams", "ignored"}
        and (fix.get("ignored", False) is False or (fix["ignored"] is True and not fix.get("food_key")))
        and _is_text(fix.get("food_key") or "")
        and _is_amount(fix.get("grams") or 0, 10**6)
    }


def _is_valid(name: str, value: Any) -> bool:
    if name in _LISTS:
        return isinstance(value, list) and all(map(_is_text, value))
    if name in _NUMBER_LIMITS:
        return value is None or _is_amount(value, _NUMBER_LIMITS[name])
    if name == "keeps_days":
        return value is None or (type(value) is int and 0 <= value <= MAX_KEEPS_DAYS)
    if name == "freezes":
        return value is None or isinstance(value, bool)
    if name == "published_nutrition":
        return isinstance(value, dict) and all(
            key in MEASURE_BY_KEY and _is_amount(amount, 10**6) for key, amount in value.items()
        )
    return _is_text(value) and (not name.endswith("_url") or value[:4].lower() in ("", "http"))


def _is_text(value: Any) -> bool:
    return isinstance(value, str) and storable(value)


def _is_amount(value: Any, limit: float) -> bool:
    return type(value) in (int, float) and 0 <= value <= limit
