"""A kitchen's stock: its ticks, notes and pots, read into a ledger for each food."""

import datetime as dt
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from django.db.models import Q
from django.db.models.functions import Coalesce
from django.utils import timezone

from mealplanner.accounts.models import User
from mealplanner.costs.shop import Shop
from mealplanner.foods.current import current_table
from mealplanner.foods.food import Food
from mealplanner.foods.shop.shop_measures import measure_of
from mealplanner.foods.table import FoodTable
from mealplanner.households.models import Member
from mealplanner.households.sharing import household_members
from mealplanner.plans.models import Entry
from mealplanner.plans.pots import Pot, load_pots, pots_with
from mealplanner.shopping.dates import Span
from mealplanner.shopping.dishes import amounts_of_pot
from mealplanner.shopping.ledger import Fact, Kind, Label, Ledger, Moment, Use
from mealplanner.shopping.models import ShoppingList, StockNote, Tick
from mealplanner.shopping.packing import pack_of, whole_packs

PLANNED_AHEAD = dt.timedelta(days=35)  # of the plan is set against the stock, where no days are asked for


@dataclass(frozen=True)
class Stock:
    """As `user` sees it, with the cookings that are planned up to the end of `span`."""

    user: User
    stored: ShoppingList
    kitchen: list[int]
    span: Span
    as_of: dt.datetime | None = None  # for a change that was made earlier than it arrived
    _ledgers: dict[str, Ledger] = field(default_factory=dict, init=False, compare=False)

    @classmethod
    def load(cls, user: User, last: dt.date | None = None) -> "Stock":
        members = household_members(user.pk)
        return cls.ahead(
            user, list_for(user, members), [member.user_id for member in members] or [user.pk], last
        )

    @classmethod
    def ahead(
        cls, user: User, stored: ShoppingList, kitchen: list[int], last: dt.date | None = None
    ) -> "Stock":
        today = user.today()
        return cls(user, stored, kitchen, Span(today, max(last or today + PLANNED_AHEAD, today)))

    @cached_property
    def today(self) -> dt.date:
        return timezone.localdate(self.as_of, self.user.zone)

    @cached_property
    def shop(self) -> Shop:
        return Shop.of(self.user)

    @cached_property
    def table(self) -> FoodTable:
        return current_table()

    @cached_property
    def ticks(self) -> list[Tick]:
        """Those that are stock, and those that may tick these days' list."""
        days = (self.span.first, self.span.last)
        entries = Entry.objects.filter(user_id__in=self.kitchen, day__range=days)
        pots = entries.annotate(pot=Coalesce("cooked_with_id", "pk", output_field=Entry._meta.pk)).values(
            "pot"
        )
        # Each of the three has its index, and none is used for all of them joined by OR.
        standing = Tick.objects.filter(shopping_list=self.stored, unticked_at=None)
        tests = Q(is_settled__in=[False]), Q(day__range=days), Q(pot__in=pots)
        first, *others = (standing.filter(test) for test in tests)
        return sorted(first.union(*others), key=lambda tick: tick.pk)

    @cached_property
    def notes(self) -> dict[str, list[StockNote]]:
        notes = defaultdict(list)
        for note in self.stored.stock_notes.order_by("noted_at", "pk"):
            notes[note.key].append(note)
        return dict(notes)

    @cached_property
    def purchases(self) -> dict[str, dict[dt.datetime, list[Tick]]]:
        purchases: dict[str, dict[dt.datetime, list[Tick]]] = defaultdict(lambda: defaultdict(list))
        for tick in self.ticks:
            if not tick.is_settled:
                purchases[tick.key][tick.ticked_at].append(tick)
        return dict(purchases)

    @cached_property
    def foods(self) -> dict[str, Food]:
        """Those of which anything is known."""
        keys = sorted({*self.notes, *self.purchases})
        return {key: food for key in keys if (food := self.table.get(key))}

    @cached_property
    def pots(self) -> dict[int, Pot]:
        """All that are cooked in the span, may have taken from the stock, or have a tick."""
        first, last = self.span.first, self.span.last
        days = [tick.ticked_on for tick in self.ticks if not tick.is_settled]
        days += [note.noted_on for notes in self.notes.values() for note in notes]
        wanted = Q(day__range=(first, last)) | Q(day__gte=self.today, status=Entry.Status.EATEN)
        if days:
            start = min(max(min(days), self.stored.settled.day), self.today)
            wanted |= Q(day__range=(start, max(last, self.today)))
            first = min(first, start)
        pots = {pot.id: pot for pot in pots_with(self.kitchen, Q(day__gte=min(first, self.today)) & wanted)}
        if absent := {tick.pot for tick in self.ticks}.difference(pots):
            pots |= {pot.id: pot for pot in load_pots(self.kitchen, absent).values() if pot.portions}
        return pots

    def is_cooked(self, pot: Pot) -> bool:
        """As `Pot.is_cooked`, but by this reader's today."""
        return pot.first.day < self.today or is_eaten(pot)

    @cached_property
    def moment(self) -> Moment:
        """Now, for a fact that is about to be stored."""
        ahead = (pot for pot in self.pots.values() if pot.first.day >= self.today)
        return Moment(self.today, sorted(pot.id for pot in ahead if self.is_cooked(pot)))

    def ledger(self, key: str) -> Ledger | None:
        if key in self.foods and key not in self._ledgers:
            self._ledgers[key] = self.ledger_of(key, self.facts(key), self.uses(key))
        return self._ledgers.get(key)

    def ledger_of(
        self, key: str, facts: Iterable[Fact], uses: Iterable[Use], until: dt.date = dt.date.max
    ) -> Ledger:
        return Ledger(facts, uses, self.today, self.shop.buying(self.foods[key]).opened_days, until)

    def uses(self, key: str) -> list[Use]:
        bought_for = {tick.pot for ticks in self.purchases.get(key, {}).values() for tick in ticks}
        settled = self.stored.settled
        return [use for use in self._uses.get(key, ()) if use.pot in bought_for or not settled.follows(use)]

    def facts(self, key: str) -> list[Fact]:
        food = self.foods[key]
        grams, pack = measure_of(food).grams, pack_of(food, self.shop.buying(food))
        noted = (
            Fact(
                Kind(n.kind), n.noted_at, Moment(n.noted_on, n.already_cooked), n.grams / grams, n.label, pack
            )
            for n in self.notes.get(key, ())
        )
        return [*noted, *(self._purchase(food, ticks) for ticks in self.purchases.get(key, {}).values())]

    def _purchase(self, food: Food, ticks: list[Tick]) -> Fact:
        first, keeps = ticks[0], self.shop.buying(food).keeps_days
        bought_for = {tick.pot: tick.amount for tick in ticks}
        return Fact(
            Kind.ADDED,
            first.ticked_at,
            Moment(first.ticked_on, first.already_cooked),
            whole_packs(sum(bought_for.values()), first.pack, measure_of(food)).amount,
            Label(None if keeps is None else first.ticked_on + dt.timedelta(days=keeps)),
            first.pack,
            bought_for,
        )

    @cached_property
    def _uses(self) -> dict[str, list[Use]]:
        uses = defaultdict(list)
        for pot in self.pots.values():
            is_cooked = self.is_cooked(pot)
            day = min(pot.first.day, self.today) if is_cooked else pot.first.day
            for key, amount in amounts_of_pot(pot, self.table).items():
                if key in self.foods:
                    uses[key].append(Use(pot.id, day, amount, is_cooked))
        return uses

    def afresh(self) -> "Stock":
        return replace(self)


def is_eaten(pot: Pot) -> bool:
    return any(entry.status == Entry.Status.EATEN for entry in pot.portions)


def list_for(user: User, members: Sequence[Member]) -> ShoppingList:
    """`members` are those of the person's household, if they have one."""
    if members:
        return ShoppingList.objects.get_or_create(household_id=members[0].household_id)[0]
    return ShoppingList.objects.get_or_create(user=user)[0]
