"""The kitchen as the solver sees it: how dishes keep, what they take, and the pots that there are."""

import datetime as dt
import math
from collections.abc import Collection, Iterator, Sequence

import numpy as np
from scipy import sparse

from mealplanner.accounts.models import User
from mealplanner.diets.compliance import monday_of
from mealplanner.diets.fitting import Floats
from mealplanner.foods.current import current_table
from mealplanner.foods.shop.needs import need_of_food
from mealplanner.households.sharing import kitchen_of
from mealplanner.measures import MEASURE_INDEX
from mealplanner.plans.freezer import spare_on, spare_pots
from mealplanner.plans.models import Entry
from mealplanner.plans.pots import Pot, pots_cooked
from mealplanner.recipes.pairing import goes_with, wants_side
from mealplanner.shopping.supplies import Supply, supplies_for
from mealplanner.weeks.planning.available_dishes import AvailableDishes, helping_grams
from mealplanner.weeks.solver.household import Cookery, StandingPot, Things
from mealplanner.weeks.solver.potting import whole
from mealplanner.weeks.solver.problem import Indexes
from mealplanner.weeks.week import A_DAY

_SIDES_PAIRED = 45  # the best liked. Pairing reads titles, which takes too long for a whole large catalogue
_MAINS_PAIRED = 1200
_UNPAIRED = 0.3


def cookery_and_things(available: AvailableDishes, user: User, shop_day: dt.date) -> tuple[Cookery, Things]:
    catalogue, table = available.candidates.catalogue, current_table()
    columns = dict(catalogue.grocery_columns)
    needs = [need_of_food(food, helping_grams(food), table) for food in available.foods]
    at = [columns.setdefault(need.key, len(columns)) for need in needs]
    of_foods = sparse.csr_array(
        ([need.grams for need in needs], (range(len(at)), at)), shape=(len(at), len(columns))
    )
    of_recipes = catalogue.groceries.copy()
    of_recipes.resize((len(catalogue), len(columns)))
    supplies = supplies_for(user, columns, shop_day)
    bought = [key for key in columns if not supplies[key].is_staple]
    groceries = sparse.vstack([of_recipes, of_foods], format="csr")[:, [columns[key] for key in bought]]

    welcome, is_side = available.candidates.for_meal("lunch"), catalogue.of_course("side")
    welcome = welcome | available.candidates.for_meal("dinner")
    sides = _best_liked(available, np.flatnonzero(welcome & is_side), _SIDES_PAIRED)
    mains = _best_liked(available, np.flatnonzero(welcome & ~is_side), _MAINS_PAIRED)
    pairing = np.full((len(available.dishes), len(sides)), _UNPAIRED, dtype=np.float32)
    pairing[mains] = goes_with(catalogue, mains, sides)
    plain = dict(_plain_sides(available))
    wanting = np.zeros(len(available.dishes))
    wanting[mains] = wants_side(catalogue, mains)
    cookery = Cookery(
        keeps=available.padded(catalogue.keeps_days.astype(np.int64), 0),
        freezes=available.padded(catalogue.freezes, False),
        batch=available.padded(catalogue.batch_servings, 0),
        groceries=groceries,
        titles=np.append(catalogue.titles, [food.name for food in available.foods]),
        wants_side=wanting,
        sides=np.append(sides, list(plain)).astype(np.int64),
        pairing=np.column_stack([pairing, *plain.values()]).astype(np.float32),
    )
    return cookery, _things([supplies[key] for key in bought])


def _plain_sides(available: AvailableDishes) -> Iterator[tuple[int, Floats]]:
    """Bread, or a plain vegetable, suits a dish that has little of its food group."""
    for dish, food in enumerate(available.foods, len(available.candidates.catalogue)):
        if food.group in ("bread", "vegetable"):
            units = available.dishes.amounts[MEASURE_INDEX[f"{food.group}_units"]]
            yield dish, np.interp(np.nan_to_num(units, nan=1), (0.3, 1.2), (0.55, 0.05))


def _best_liked(available: AvailableDishes, among: Indexes, count: int) -> Indexes:
    return among[np.argsort(-available.dishes.liking[among], kind="stable")[:count]]


def _things(supplies: Sequence[Supply]) -> Things:
    rows = [
        (
            each.pack_grams,
            math.nan if each.price_per_gram is None else each.price_per_gram,
            math.inf if each.keeps_days is None else each.keeps_days,
            _spoiling(each),
            each.stock_grams,
            each.use_by.toordinal() if each.use_by else math.inf,
        )
        for each in supplies
    ]
    return Things(*np.array(rows, dtype=float).reshape(len(rows), 6).T)


def _spoiling(supply: Supply) -> float:
    """What keeps a little longer may still be used next week."""
    keeps, opened = (math.inf if days is None else days for days in (supply.keeps_days, supply.opened_days))
    if keeps <= 7:
        return 1.0
    return 0.5 if opened <= 7 else 0.2 if min(keeps, opened) <= 14 else 0.0


def pots_around(user: User, monday: dt.date, first_day: dt.date) -> list[Pot]:
    """Those of the week and the Sunday before it, and older ones with something to spare."""
    lately = pots_cooked(kitchen_of(user.pk), monday - A_DAY, monday + 6 * A_DAY)
    return list({pot.id: pot for pot in (*spare_pots(user.pk, first_day), *lately)}.values())


def standing_pots(
    available: AvailableDishes, user: User, pots: Sequence[Pot], leaving: Collection[int], first_day: dt.date
) -> Iterator[StandingPot]:
    """As they will be once the entries in `leaving` are taken out."""
    for pot in pots:
        rest = Pot(pot.id, [entry for entry in pot.entries if entry.pk not in leaving], pot.table)
        if not rest.portions:
            continue
        first, has_shrunk = rest.first, len(rest.entries) < len(pot.entries)
        servings = pot.cooked_servings if pot.is_cooked else rest.cooked_servings
        if has_shrunk and pot.batch_servings and not pot.is_cooked:
            servings = whole(rest.eaten_servings, pot.batch_servings)
        freed = pot.eaten_servings - rest.eaten_servings - (pot.cooked_servings - servings)
        spare = spare_on(pot, max(first_day, first.day)) + freed
        is_mine = any(entry.user_id == user.pk for entry in rest.entries)
        is_frozen = pot.frozen_until is not None and (pot.freezes_spare or pot.fresh_until < first_day)
        may_eat = _is_as_its_recipe(first) and is_mine and bool(pot.keeps_days)
        yield StandingPot(
            pot.id,
            available.dish_of(first),
            first.day,
            servings,
            max(spare, 0),
            rest.fresh_until,
            usable_until=((is_frozen and pot.frozen_until) or rest.fresh_until) if may_eat else first.day,
            is_cooked=pot.is_cooked,
            may_grow=not pot.is_cooked and first.day >= monday_of(first_day) - A_DAY,
            is_own_amount=not pot.batch_servings and not first.automatic,
            is_housemates=not is_mine,
        )


def _is_as_its_recipe(entry: Entry) -> bool:
    """A recipe that has lost an allergen since does not make what was cooked from it any safer."""
    return entry.recipe is not None and entry.findings == entry.recipe.findings
