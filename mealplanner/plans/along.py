"""What goes along when an entry is moved, removed or restored: housemates' portions, and the pot's amount.

Each function is called under the kitchen's lock, before the entry itself is written, and notes in `change`
who followed and who did not.
"""

import datetime as dt
from collections.abc import Collection, Iterator

from django.db.models import Q

from mealplanner.diets.store import current_version
from mealplanner.plans import entries, portions
from mealplanner.plans.cooking import objection_for
from mealplanner.plans.models import Change, Entry, EntryQuerySet
from mealplanner.plans.pots import sitting


def move(entry: Entry, day: dt.date, meal: str, change: Change, but: Collection[int] = ()) -> None:
    for portion in _followers(entry, change, but):
        if portions.can_follow(portion, day, meal) and entries.has_room(portion.user_id, day):
            _follow(portion, change, day=day, meal=meal)
        else:
            _stays(portion, change, f"they cannot join {day:%A}’s {meal}")


def remove(entry: Entry, when: dt.datetime, change: Change, but: Collection[int] = ()) -> None:
    for portion in _followers(entry, change, but):
        _follow(portion, change, removed_at=when)


def restore(entry: Entry, change: Change) -> None:
    """Those that were removed with it, which is to say at the very same time."""
    assert entry.removed_at is not None
    for portion in _rest_of_pot(entry).filter(removed_at=entry.removed_at, shared_by=entry.user_id, edits=0):
        if reason := why_not_back(portion, portion.day, portion.meal, entry.removed_at):
            _note(change, f"{portion.user.username}’s portion is not back. {reason}")
        else:
            _follow(portion, change, removed_at=None)


def why_not_back(
    portion: Entry, day: dt.date, meal: str, since: dt.datetime, but: Collection[int] = ()
) -> str:
    """Why a housemate's portion cannot return to where it was until then; empty if it can."""
    person = portion.user
    if day < person.today():
        return "That day has passed."
    if objection := objection_for(person, current_version(person).exclusions, portion):
        return objection
    if portion.shared_by_id and not any(
        member.user_id == person.pk and meal in member.meals
        for member in portions.housemates_of(portion.shared_by_id)
    ):
        return f"They no longer eat {meal} with the household."
    in_meal = Entry.objects.of(person.pk).filter(day=day, meal=meal).exclude(pk__in=[portion.pk, *but])
    own_choice = in_meal.filter(Q(shared_by=None) | Q(edits__gt=0), changed_at__gt=since)
    if own_choice.exists() or in_meal.filter(Q(pk=portion.pot_id) | Q(cooked_with=portion.pot_id)).exists():
        return f"They have planned that {meal} since."
    return "" if entries.has_room(person.pk, day) else "Their day is full."


def pass_amount_on(entry: Entry) -> None:
    """Once the entry and its followers are gone. It keeps its own figure too, for when it comes back."""
    if not (entry.cooked_servings or entry.batch_servings or entry.freezes_spare):
        return
    rest = list(_rest_of_pot(entry).filter(removed_at=None))
    if not rest:
        return
    heir = min(rest, key=lambda each: (each.user_id != entry.user_id, sitting(each.day, each.meal), each.pk))
    # It was this person's word: a housemate who keeps a portion is not left to cook for eight.
    amount = (entry.cooked_servings or 0) if heir.user_id == entry.user_id else 0
    entries.rewrite(
        heir,
        cooked_servings=max(amount, heir.cooked_servings or 0) or None,
        batch_servings=heir.batch_servings or entry.batch_servings,
        freezes_spare=heir.freezes_spare or entry.freezes_spare,
    )


def take_amount_back(entry: Entry) -> None:
    if entry.cooked_servings:
        for heir in _rest_of_pot(entry).filter(removed_at=None, cooked_servings=entry.cooked_servings):
            entries.rewrite(heir, cooked_servings=None)


def _followers(entry: Entry, change: Change, but: Collection[int]) -> Iterator[Entry]:
    """What becomes of a meal that the person has eaten or skipped is a matter for their diary alone."""
    if entry.status != Entry.Status.PLANNED or len(entries.lock_plans(entry.user_id)) == 1:
        return
    beside = _rest_of_pot(entry).filter(day=entry.day, meal=entry.meal, removed_at=None)
    others = list(beside.exclude(user=entry.user_id).exclude(pk__in=but))
    following = {portion.pk for portion in portions.followers(entry)} if others else ()
    for portion in others:
        if portion.pk in following:
            yield portion
        elif portion.counts:
            _stays(portion, change, _why_theirs(portion, entry))


def _why_theirs(portion: Entry, entry: Entry) -> str:
    if portion.status == Entry.Status.EATEN:
        return "they have eaten it"
    if portion.shared_by_id != entry.user_id:
        return "you did not plan it"
    return "that day has passed" if portion.day < portion.user.today() else "they have changed it"


def _rest_of_pot(entry: Entry) -> EntryQuerySet:
    pot = Entry.objects.filter(Q(pk=entry.pot_id) | Q(cooked_with=entry.pot_id)).exclude(pk=entry.pk)
    return pot.filter(user__in=entries.lock_plans(entry.user_id)).select_related("user").order_by("pk")


def _follow(portion: Entry, change: Change, **fields: object) -> None:
    entries.rewrite(portion, **fields)
    if portion.user.username not in change.followed:
        change.followed.append(portion.user.username)


def _stays(portion: Entry, change: Change, reason: str) -> None:
    place = f"{portion.day:%A}’s {portion.meal}"
    _note(change, f"{portion.user.username} keeps {portion.title} for {place}: {reason}.")


def _note(change: Change, sentence: str) -> None:
    if sentence not in change.notes:
        change.notes.append(sentence)
