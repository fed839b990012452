"""Stock is conserved through ticks, cooking, undo and two people at once, and is never negative."""

import datetime as dt
import math
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.households import day, move_in, plan
from support.kitchen import make_recipe
from support.people import make_user
from support.races import overlap
from support.stock import have, held

from mealplanner.plans import entries, undoing
from mealplanner.plans.models import Entry
from mealplanner.shopping import ticking
from mealplanner.shopping.carrying_forward import carry_forward
from mealplanner.shopping.dates import Span
from mealplanner.shopping.ledger import Fact, Kind, Label, Ledger, Moment, Use
from mealplanner.shopping.reading import Shopping
from mealplanner.shopping.stock import Stock

SEEDS = 4
PACK = 1000  # of rice, which keeps
DAYS = st.integers(0, 12).map(day)
AMOUNTS = st.integers(0, 40).map(lambda quarters: quarters / 4)


@given(
    st.lists(st.tuples(DAYS, AMOUNTS, st.none() | DAYS, st.sampled_from([0, 1, 6]), st.integers(0, 9))),
    st.lists(st.tuples(DAYS, AMOUNTS, st.booleans()), max_size=8),
    st.none() | st.integers(0, 4),
    st.none() | AMOUNTS,
)
def test_all_that_came_in_is_either_taken_or_left(bought, cookings, opened_days, counted):
    start, today = dt.datetime(2030, 1, 1, tzinfo=dt.UTC), day(6)
    facts = [
        Fact(
            Kind.ADDED,
            start + dt.timedelta(n),
            Moment(min(on, today)),
            amount,
            Label(use_by),
            pack,
            {pot: amount / 2},
        )
        for n, (on, amount, use_by, pack, pot) in enumerate(sorted(bought, key=lambda each: each[0]))
    ]
    uses = [Use(pot, on, amount, eaten or on < today) for pot, (on, amount, eaten) in enumerate(cookings)]
    ledger = Ledger(facts, uses, today, opened_days)
    taken = {pot: sum(taking.amount for taking in takings) for pot, takings in ledger.takings.items()}
    assert all(0 <= taken[use.pot] <= use.amount + 1e-6 for use in uses)
    assert all(0 <= sum(lot.reserved.values()) <= lot.amount + 1e-6 for lot in (*ledger.now, *ledger.lots))
    came_in = pytest.approx(sum(fact.amount for fact in facts), abs=1e-4)
    assert sum(taken.values()) + sum(lot.amount for lot in ledger.lots) == came_in
    assert (
        sum(taken[use.pot] for use in uses if use.is_cooked) + sum(lot.amount for lot in ledger.now)
        == came_in
    )
    if counted is not None:
        count = Fact(Kind.COUNTED, start + dt.timedelta(999), Moment(today, range(9)), counted)
        now = Ledger([*facts, count], uses, today, opened_days).now
        assert sum(lot.amount for lot in now) == pytest.approx(counted, abs=1e-4)


class Household:
    """Two people act at random. `rice` is what a scale in their kitchen would say."""

    def __init__(self, people, go_to, seed):
        self.people, self.go_to, self.random = people, go_to, random.Random(seed)
        self.dish, self.today, self.rice = make_recipe("Rice", ["150 g rice"]), 0, 0
        self.waiting = []
        go_to(0)

    @property
    def someone(self):
        return self.random.choice(self.people)

    @property
    def span(self):
        return Span.week_from(day(self.today))

    def listed(self):
        return [
            (item.display, item.checked, item.more) for item in Shopping.load(self.someone, self.span).items
        ]

    def plan(self):
        on, servings = day(self.today + self.random.randrange(7)), self.random.randint(1, 5)
        self.waiting.append(entries.add_recipe(self.someone, on, "lunch", self.dish, servings))

    def shop(self):
        """Both tick what they saw."""
        short = sum(150 * entry.servings for entry in self.waiting) - self.rice
        for item in [item for user in self.people for item in Shopping.load(user, self.span).items]:
            ticking.set_ticked(self.someone, self.span, [item.key], True, item.amount)
        self.rice += PACK * max(math.ceil(short / PACK), 0)
        assert all(checked for _, checked, _ in self.listed())

    def eat(self):
        self.shop()
        if self.waiting:
            entry = self.waiting.pop(self.random.randrange(len(self.waiting)))
            entries.set_status(entry, "eaten")
            self.rice -= 150 * entry.servings

    def drop(self):
        if self.waiting:
            entry = self.waiting.pop(self.random.randrange(len(self.waiting)))
            entries.remove(entry) if self.random.random() < 0.5 else entries.set_status(entry, "skipped")

    def change_and_undo(self):
        before, standing = (
            self.listed(),
            list(Entry.objects.filter(removed_at=None, day__gte=day(self.today - 3))),
        )
        if standing:
            entry = self.random.choice(standing)
            with undoing.recording(entry.user) as change:
                entries.set_status(entry, self.random.choice(Entry.Status.values))
            assert held(entry.user).get("rice", 0) >= 0
            if change.pk:
                undoing.undo(change)
        assert self.listed() == before

    def untick_and_undo(self):
        before = self.listed()
        if unticked := ticking.untick_all(self.someone, self.span):
            assert 0 <= held(self.someone).get("rice", 0) <= self.rice
            ticking.tick_again(self.someone, self.span, *unticked)
        assert self.listed() == before

    def count(self):
        self.rice = self.random.choice([0, 200, 450, 1500])
        have(self.someone, f"{self.rice} g rice")

    def let_days_pass(self):
        self.shop()
        self.today += self.random.randint(1, 5)
        self.go_to(self.today)
        self.rice -= sum(150 * entry.servings for entry in self.waiting if entry.day < day(self.today))
        self.waiting = [entry for entry in self.waiting if entry.day >= day(self.today)]

    def carry_forward(self):
        carry_forward(Stock.load(self.someone), self.random.choice([None, day(self.today - 4)]))


@pytest.mark.parametrize("seed", range(SEEDS))
@pytest.mark.many_cases
def test_the_stock_is_what_a_scale_would_say(owner, housemate, go_to, seed):
    home = Household([owner, housemate], go_to, seed)
    acts = [home.plan] * 4 + [home.shop, home.eat, home.drop, home.change_and_undo, home.untick_and_undo]
    acts += [home.count, home.let_days_pass, home.carry_forward]
    for step in range(40):
        (act := home.random.choice(acts))()
        assert held(home.someone).get("rice", 0) == home.rice, (step, act.__name__)


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize("second", ["tick", "count", "eat", "carry"])
def test_two_people_at_once(second):
    one = make_user("one")
    other, dish = move_in(one, make_user("other")).user, plan(one, "300 g rice")
    have(one, "100 g rice")
    span = Span.week_from(dish.day)
    act, grams = {
        "tick": (lambda: ticking.set_ticked(other, span, ["rice"], True, 200), 1100),
        "count": (lambda: have(other, "50 g more rice"), 1150),
        "eat": (lambda: entries.set_status(dish, "eaten"), 800),
        "carry": (lambda: move_in(other, make_user("third")), 1100),
    }[second]
    overlap(lambda: ticking.set_ticked(one, span, ["rice"], True, 200), act)
    assert held(other) == {"rice": grams}
