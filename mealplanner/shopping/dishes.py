"""What a dish takes, with the recipes inside it opened into their own ingredients."""

from collections.abc import Iterator
from dataclasses import replace

from mealplanner.foods.lines import read_line
from mealplanner.foods.links import LINK, link_key, link_to
from mealplanner.foods.table import FoodTable
from mealplanner.plans.methods import Batch, Method
from mealplanner.recipes.models import LinkProblem
from mealplanner.shopping.needs import Need, need_as_written, needs_of_readings

_WHY: dict[str, str] = {
    LinkProblem.MISSING: "its recipe is missing",
    LinkProblem.DELETED: "its recipe has been deleted",
    LinkProblem.PRIVATE: "its recipe is private",
    LinkProblem.CIRCULAR: "its recipe leads back to this one",
}


def needs_of_dish(method: Method, servings: float, table: FoodTable) -> list[Need]:
    needs = []
    for batch in method.batches_for(servings, table):
        via = "" if batch.method is method else batch.method.title
        plain = (line for line in batch.readings if not line.links or line.ignored)
        for need in (*needs_of_readings(plain, batch.count, table), *_unopened_links(batch, method, table)):
            needs.append(replace(need, via=via, optional=need.optional or batch.optional))
    return needs


def _unopened_links(batch: Batch, dish: Method, table: FoodTable) -> Iterator[Need]:
    """Each stays on the list as a plain item."""
    for line in batch.readings:
        if not line.links or line.ignored:
            continue
        if line.text in batch.opened:
            if read_line(LINK.sub(" , ", line.text), table).food:
                yield need_as_written(
                    line.text, batch.count, "only its linked recipe’s ingredients are listed"
                )
            others = (title for title in LINK.findall(line.text) if link_key(title) != line.links[0])
            texts = {link_key(title): link_to(title) for title in others}
        else:
            texts = {line.links[0]: line.text}
        for key, text in texts.items():
            yield replace(need_as_written(text, batch.count, _why(batch, dish, key)), optional=line.optional)
    for key, title in batch.loose_links.items():
        yield need_as_written(link_to(title), 0, _why(batch, dish, key))


def _why(batch: Batch, dish: Method, key: str) -> str:
    if key not in batch.method.links:
        reason = _WHY[batch.method.link_problems.get(key, LinkProblem.MISSING)]
    elif dish.parts[batch.method.links[key]].lines:
        reason = "how much of its recipe this takes is not known"
    else:
        reason = "its recipe has none"
    return f"ingredients not listed: {reason}"
