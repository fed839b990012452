"""Many dishes' needs as one list, set against what has been ticked. Plain Python."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

from mealplanner.costs.cost import Cost
from mealplanner.foods.food import AISLES, Food
from mealplanner.foods.reading.links import without_markup
from mealplanner.foods.reading.scaling import scale_line
from mealplanner.foods.shop.buying import aisle_of
from mealplanner.foods.shop.needs import OTHER_AISLE, Need
from mealplanner.foods.shop.shop_measures import describe, measure_of, quantity, size_note, to_buy

_AMOUNT = re.compile(
    r"[\d.,]+ (?:(?:k?g|ml|L|oz|lb|tbsp|qt|(?:cup|can|head|stalk)s?|bunch(?:es)?|loaf|loaves) )?"
)


@dataclass(frozen=True)
class Total:
    """One thing to buy, with what each cooking needs of it."""

    key: str
    needs: list[tuple[int, Need]]  # by the id of the cooking

    @property
    def food(self) -> Food | None:
        return self.needs[0][1].food

    @property
    def line(self) -> str:
        return self.needs[0][1].line

    @cached_property
    def amounts(self) -> dict[int, float]:
        amounts: dict[int, float] = defaultdict(float)
        for source, need in self.needs:
            amounts[source] += need.amount
        return dict(amounts)

    @property
    def amount(self) -> float:
        return sum(self.amounts.values())

    def of_pots(self, pots: Collection[int]) -> "Total":
        return Total(self.key, [(pot, need) for pot, need in self.needs if pot in pots])

    def under(self, food: Food) -> "Total":
        """With the food under another name."""
        (pot, first), *rest = self.needs
        return Total(self.key, [(pot, replace(first, food=food)), *rest])

    def cut_to(self, amount: float) -> "Total":
        share = amount / self.amount if self.amount else 1
        needs = [(pot, replace(n, amount=n.amount * share, grams=n.grams * share)) for pot, n in self.needs]
        return self if abs(share - 1) < 1e-9 else Total(self.key, needs)

    def is_covered_by(self, ticked: float) -> bool:
        """Whoever ticked off a part of a can has bought all of it."""
        if self.food is None or self.line:
            return ticked >= self.amount - 1e-6
        measure = measure_of(self.food)
        return to_buy(ticked, measure) >= to_buy(self.amount, measure)


@dataclass(frozen=True)
class Item:
    key: str
    name: str
    display: str
    aisle: str
    checked: bool
    grams: float | None = None
    amount: float = 0.0
    notes: list[str] = field(default_factory=list)
    more: str = ""  # what is still to buy, where the amount has grown since it was ticked
    used_in: list[str] = field(default_factory=list)
    food_key: str = ""
    is_own: bool = False
    purposes: list[str] = field(default_factory=list)  # `used_in`, with the linked recipe that takes it
    reminders: list[str] = field(default_factory=list)
    table_name: str = ""  # the food table's own spelling of `name`
    packs: str = ""  # "2 × 500 g bag", where `display` does not say it
    bought_grams: float | None = None
    keeps_days: int | None = None
    cost: Cost = field(default_factory=lambda: Cost(unpriced=1))
    advice: str = ""  # on what will not keep until it is cooked
    in_stock: str = ""  # what the kitchen has towards it

    @property
    def display_parts(self) -> tuple[str, str]:
        """The amount and the name apart. A line as written, or an own item, is all name."""
        found = _AMOUNT.match(self.display) if self.bought_grams or self.grams else None
        return (found[0].rstrip(), self.display[found.end() :]) if found else ("", self.display)


def merge(needs: Iterable[tuple[int, Need]]) -> dict[str, Total]:
    grouped = defaultdict(list)
    for source, need in needs:
        if need.is_bought:
            grouped[need.key].append((source, need))
    return {key: Total(key, parts) for key, parts in grouped.items()}


def item_of(
    total: Total,
    ticked: float | None,
    dishes: Mapping[int, str],
    *,
    us: bool = False,
    is_met: bool | None = None,
) -> Item:
    """`ticked` is the amount that was ticked off, or None without a tick. `is_met`: it is enough."""
    food, needs = total.food, [need for _, need in total.needs]
    grams = sum(need.grams for need in needs)
    notes = [need.note for need in needs]
    if food is None or total.line:
        display, times = _scaled(total.line, total.amount)
        notes.append(times)
    else:
        display = describe(food, total.amount, us=us)
        notes.append(size_note(food, grams, us=us))
        if total.amount and not all(need.amount for need in needs):
            notes.append("plus some that is not measured")
    if all(need.optional for need in needs):
        notes.append("optional")
    checked = ticked is not None and (total.is_covered_by(ticked) if is_met is None else is_met)
    return Item(
        key=total.key,
        name=food.name if food else without_markup(total.line),
        display=without_markup(display),
        aisle=aisle_of(food) if food else OTHER_AISLE,
        checked=checked,
        grams=round(grams, 2) if grams else None,
        amount=total.amount,
        notes=list(dict.fromkeys(filter(None, notes))),
        more="" if checked or ticked is None else _still_to_buy(total, ticked, us),
        used_in=list(dict.fromkeys(dishes[source] for source in total.amounts)),
        food_key=food.key if food else "",
        purposes=_purposes(total, dishes),
        reminders=list(dict.fromkeys(need.reminder for need in needs if need.reminder)),
    )


def in_shop_order(items: Iterable[Item]) -> list[Item]:
    return sorted(
        items,
        key=lambda item: (AISLES.index(item.aisle), item.name.casefold().removeprefix("canned "), item.key),
    )


def by_aisle(items: Iterable[Item]) -> dict[str, list[Item]]:
    aisles = defaultdict(list)
    for item in in_shop_order(items):
        aisles[item.aisle].append(item)
    return dict(aisles)


def as_text(heading: str, items: Iterable[Item], to_check: Iterable[Item] = ()) -> str:
    """What is still to buy, for a message or a notes app, and what to look at of what the kitchen has."""
    blocks = [heading]
    for aisle, waiting in by_aisle(item for item in items if not item.checked).items():
        blocks.append("\n".join([aisle, *map(_text_line, waiting)]))
    if lines := [_text_line(replace(item, notes=[])) for item in to_check]:
        blocks.append("\n".join(["Already in your kitchen", *lines]))
    return "\n\n".join(blocks) + "\n"


def _purposes(total: Total, dishes: Mapping[int, str]) -> list[str]:
    takers: dict[str, list[str]] = defaultdict(list)
    for source, need in total.needs:
        takers[dishes[source]].append(need.via)
    purposes = []
    for dish, vias in takers.items():
        parts = ", ".join(dict.fromkeys(filter(None, vias)))
        purposes.append(f"{dish} ({'and its ' * ('' in vias)}{parts})" if parts else dish)
    return purposes


def _text_line(item: Item) -> str:
    remarks = "; ".join(filter(None, [*item.reminders, item.more, item.advice, *item.notes]))
    return f"- {item.display} ({remarks})" if remarks else f"- {item.display}"


def _scaled(line: str, times: float) -> tuple[str, str]:
    """The line for this many batches and, if its amount cannot be rewritten, a note that says so."""
    if times == 0 or abs(times - 1) < 0.01:
        return line, ""
    scaled = scale_line(line, times)
    return scaled, f"{times:.3g} times this" if scaled == line else ""


def _still_to_buy(total: Total, ticked: float, us: bool) -> str:
    if total.food is None or total.line:
        return "more than when it was ticked"
    measure = measure_of(total.food)
    missing = to_buy(total.amount, measure) - to_buy(ticked, measure) or total.amount - ticked
    return f"{quantity(missing, measure, us=us)} more since it was ticked"
