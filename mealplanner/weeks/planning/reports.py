"""What an auto-plan or a swap has stored, in words."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from mealplanner.plans.models import Change, Entry
from mealplanner.plans.pots import sitting
from mealplanner.weeks.planning.wishes import Meal, Wish
from mealplanner.weeks.planning.wording import counted, listed

_MEALS_NAMED = 3


class Report(NamedTuple):
    message: str
    what: str  # for the Undo button


def report_of(change: Change, wish: Wish) -> Report:
    new = [edit["entry"] for edit in change.edits if edit["before"].get("removed")]
    added = list(Entry.objects.filter(pk__in=new).select_related("user").order_by("pk"))
    own = [entry for entry in added if entry.user_id == change.user_id]
    if not own:
        return Report("Your own meals stay as they are.", change.what)
    meals: dict[Meal, list[Entry]] = defaultdict(list)
    for entry in sorted(own, key=lambda entry: sitting(entry.day, entry.meal)):
        meals[entry.day, entry.meal].append(entry)
    first = _named(next(iter(meals)))
    if wish.is_swap or len(meals) == 1:
        report = Report(_one_meal(meals), f"{'Swapped' if wish.is_swap else 'Auto-planned'} {first}")
    else:
        report = _many_meals(own, len(meals), is_afresh=bool(wish.replacing))
    portions = _portions([entry for entry in added if entry not in own])
    return report._replace(message=" ".join([report.message, *portions]))


def _one_meal(meals: dict[Meal, list[Entry]]) -> str:
    """The later meals had the leftovers of what was swapped."""
    (first, dishes), *later = meals.items()
    pots = {entry.pot_id for entry in dishes}
    leftovers = [meal for meal, own in later if any(entry.pot_id in pots for entry in own)]
    others = [(meal, own) for meal, own in later if meal not in leftovers]
    source = ", from another meal’s cooking" * all(entry.cooked_with_id for entry in dishes)
    rest = f", with leftovers for {_all_named(leftovers)}" if leftovers else ""
    sentences = [f"{_named(first)} is now {_titles(dishes)}{source}{rest}."]
    if len(others) == 1:
        sentences.append(f"{_named(others[0][0])}, which had the leftovers, is now {_titles(others[0][1])}.")
    elif others:
        sentences.append(
            f"The old leftovers are replaced too, at {_all_named([meal for meal, _ in others])}."
        )
    return " ".join(sentences)


def _many_meals(own: Sequence[Entry], count: int, *, is_afresh: bool) -> Report:
    cookings = sum(bool(entry.recipe_id) and entry.cooked_with_id is None for entry in own)
    batched = f", with {counted(cookings, 'cooking')}" if 0 < cookings < count else ""
    if is_afresh:
        return Report(f"Planned {count} meals afresh{batched}.", f"Tried another plan for {count} meals")
    return Report(f"Planned {count} meals{batched}.", f"Auto-planned {count} meals")


def _portions(theirs: Sequence[Entry]) -> list[str]:
    meals: dict[str, set[Meal]] = defaultdict(set)
    for entry in theirs:
        meals[entry.user.username].add((entry.day, entry.meal))
    names: dict[int, list[str]] = defaultdict(list)
    for name, own in meals.items():
        names[len(own)].append(name)
    return [
        f"There is a portion for {listed(each)}{f' at {count} meals' if count > 1 else ''}."
        for count, each in names.items()
    ]


def _named(meal: Meal) -> str:
    return f"{meal[0]:%A}’s {meal[1]}"


def _all_named(meals: Sequence[Meal]) -> str:
    return listed(list(map(_named, meals))) if len(meals) <= _MEALS_NAMED else f"{len(meals)} more meals"


def _titles(dishes: Sequence[Entry]) -> str:
    return listed([entry.title for entry in dishes])
