"""One food's stock, worked out from what was bought, said and cooked. Plain Python.

No total is stored. Take a fact or a cooking away, and the stock is what it would have been without it.
"""

import datetime as dt
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum

NOISE = 1e-6


class Kind(StrEnum):
    ADDED = "added"  # beside what there is
    COUNTED = "counted"  # all that there is
    KEPT = "kept"  # what is past its time is still good
    GONE = "gone"  # what is past its time is gone


@dataclass(frozen=True, slots=True)
class Use:
    """What one cooking takes. An amount of 0 is "some"."""

    pot: int
    day: dt.date
    amount: float
    is_cooked: bool


@dataclass(frozen=True, slots=True)
class Moment:
    """A place among the cookings: after those of earlier days, and after those that were eaten by then."""

    day: dt.date
    cooked: Collection[int] = ()

    def follows(self, use: Use) -> bool:
        return use.is_cooked and (use.day < self.day or use.pot in self.cooked)


@dataclass(frozen=True, slots=True)
class Label:
    use_by: dt.date | None = None  # None: months or more
    is_estimate: bool = True  # of the date
    is_vague: bool = False  # nobody said how much
    is_frozen: bool = False
    may_freeze: bool = False  # a later cooking may count on it, and is told to freeze it
    remark: str = ""

    def is_past(self, day: dt.date) -> bool:
        return self.use_by is not None and self.use_by < day


@dataclass(frozen=True, slots=True)
class Fact:
    kind: Kind
    at: dt.datetime
    moment: Moment
    amount: float = 0.0
    label: Label = Label()
    pack: float = 0.0
    bought_for: Mapping[int, float] = field(default_factory=dict)  # by pot


@dataclass(slots=True)
class Lot:
    """What is left of one fact. What is `reserved` for a cooking waits for it, whatever its date."""

    source: dt.datetime
    amount: float
    label: Label
    pack: float = 0.0  # 0: weighed out, or already open
    reserved: dict[int, float] = field(default_factory=dict)

    @property
    def free(self) -> float:
        return max(self.amount - sum(self.reserved.values()), 0)

    def good_on(self, day: dt.date) -> float:
        return self.amount - self.free if self.label.is_past(day) else self.amount


@dataclass(frozen=True, slots=True)
class Taking:
    source: dt.datetime
    amount: float
    label: Label


class Ledger:
    """`now` is the stock after what is cooked, and `lots` what the cookings before `until` will leave."""

    def __init__(
        self,
        facts: Iterable[Fact],
        uses: Iterable[Use],
        today: dt.date,
        opened_days: int | None = None,
        until: dt.date = dt.date.max,
    ) -> None:
        self.today, self.opened_days = today, opened_days
        self.lots: list[Lot] = []
        self.takings: dict[int, list[Taking]] = {}  # by pot
        self.touched: set[dt.datetime] = set()  # the sources that are no longer as they came
        self.uses = {use.pot: use for use in sorted(uses, key=lambda use: (use.day, use.pot))}
        ordered = sorted(facts, key=lambda fact: fact.at)
        # A tick may come after its cooking, as from a phone that had no signal.
        last_bought = {pot: index for index, fact in enumerate(ordered) for pot in fact.bought_for}
        for index, fact in enumerate(ordered):
            self._cook(
                u for u in self._waiting() if fact.moment.follows(u) and last_bought.get(u.pot, -1) < index
            )
            self._apply(fact)
        self._cook(use for use in self._waiting() if use.is_cooked)
        self.now = [replace(lot, reserved=dict(lot.reserved)) for lot in self.lots]
        self._cook(use for use in self._waiting() if use.day < until)

    def _waiting(self) -> list[Use]:
        return [use for use in self.uses.values() if use.pot not in self.takings]

    def _apply(self, fact: Fact) -> None:
        if fact.kind is Kind.ADDED:
            reserved = {
                pot: min(amount, self.uses[pot].amount)
                for pot, amount in fact.bought_for.items()
                if pot in self.uses
            }
            self.lots.append(Lot(fact.at, fact.amount, fact.label, fact.pack, reserved))
        else:
            self.touched.update(lot.source for lot in self.lots)
            for lot in self.lots:
                if fact.kind is not Kind.KEPT:
                    lot.amount = lot.good_on(fact.moment.day)
                elif lot.label.is_past(fact.moment.day):
                    _redate(lot, fact.label)
            if fact.kind is Kind.COUNTED:
                self._recount(fact)
        self._tidy()

    def _recount(self, fact: Fact) -> None:
        """A correction of the amount renews no date: it is the oldest that has gone, and a surplus is new."""
        held = sum(lot.amount for lot in self.lots)
        if not (fact.label.is_vague and held > NOISE):
            self._lose(held - fact.amount)
            for lot in self.lots:
                lot.label = replace(lot.label, is_vague=False)
            self.lots.append(Lot(fact.at, fact.amount - held, fact.label, fact.pack))
        for lot in self.lots:
            if not fact.label.is_estimate or fact.label.is_frozen or _is_shortened(lot.label, fact.label):
                _redate(lot, fact.label)

    def _lose(self, missing: float) -> None:
        for lot in self.lots:
            lost = max(min(lot.free, missing), 0)
            lot.amount -= lost
            missing -= lost
        for pot in reversed(self.uses):
            for lot in self.lots:
                if (lost := min(lot.reserved.get(pot, 0), missing)) > 0:
                    lot.reserved[pot] -= lost
                    lot.amount -= lost
                    missing -= lost

    def _cook(self, uses: Iterable[Use]) -> None:
        for use in uses:
            takings = self.takings[use.pot] = []
            wanted = use.amount
            for lot in list(self.lots):
                own = lot.reserved.pop(use.pot, 0)
                available = lot.free if self._keeps(lot, use) else own
                if available <= NOISE or (takings and wanted <= NOISE):
                    continue
                taken = min(available, wanted)
                takings.append(Taking(lot.source, taken, lot.label))
                lot.amount -= taken
                wanted -= taken
                if use.is_cooked:
                    self.touched.add(lot.source)
                self._open(lot, use.day)
            self._tidy()

    def _keeps(self, lot: Lot, use: Use) -> bool:
        label = lot.label
        can_still_freeze = label.may_freeze and not use.is_cooked and not label.is_past(self.today)
        return can_still_freeze or not label.is_past(use.day)

    def _open(self, lot: Lot, day: dt.date) -> None:
        """What is left of the pack that was opened keeps less long than those that are still shut."""
        if not lot.pack or self.opened_days is None or lot.label.is_frozen:
            return
        use_by = day + dt.timedelta(days=self.opened_days)
        if lot.label.is_past(use_by + dt.timedelta(days=1)):
            return
        label = replace(lot.label, use_by=use_by, is_estimate=True, may_freeze=False)
        if lot.amount < lot.pack - NOISE:
            lot.label, lot.pack = label, 0
        elif (spare := (lot.amount + NOISE) % lot.pack - NOISE - sum(lot.reserved.values())) > NOISE:
            lot.amount -= spare
            self.lots.append(Lot(lot.source, spare, label))

    def _tidy(self) -> None:
        """Oldest date first."""
        left = (lot for lot in self.lots if lot.amount > NOISE)
        self.lots = sorted(left, key=lambda lot: (lot.label.use_by or dt.date.max, lot.source))


def _is_shortened(held: Label, said: Label) -> bool:
    """The pack turns out to be open, or older than was thought."""
    return held.is_estimate and not held.is_frozen and said.is_past(held.use_by or dt.date.max)


def _redate(lot: Lot, given: Label) -> None:
    lot.label = replace(given, is_vague=lot.label.is_vague)
