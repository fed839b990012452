"""Carrying people's stars, refusals and favourites from one copy of a dish to another, and taking them back.

Nothing here logs an event: nobody did anything.
"""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Mapping
from datetime import UTC, datetime
from typing import Any, ClassVar

from django.apps import apps
from django.db.models import QuerySet

from mealplanner.imports.models import CarriedOpinion
from recommender import feedback
from recommender.models import Feedback

Changes = Mapping[int, float | None]  # by user id; None takes the opinion away


class Opinion(ABC):
    """One kind of opinion. Recipes and people are given by id."""

    kind: ClassVar[str]

    @abstractmethod
    def read(self, recipe: int) -> dict[int, float]: ...

    @abstractmethod
    def write(self, recipe: int, changes: Changes, source: int) -> None:
        """`source` is the recipe that they come from."""

    def fill(self, recipe: int, sources: Iterable[int], only: Collection[int] | None = None) -> None:
        """For people who have none of the recipe, theirs of the first source that has one."""
        for source in sources:
            own = self.read(recipe)
            theirs = self.read(source).items()
            missing = {u: value for u, value in theirs if u not in own and (only is None or u in only)}
            self._carry(recipe, own, missing, source)

    def catch_up(self, recipe: int, sources: Iterable[int]) -> None:
        """As `fill`, except for people who have taken back what was carried to it."""
        sources = list(sources)
        people = {user for source in sources for user in self.read(source)}
        self.fill(recipe, sources, people - set(self._carried(recipe).values_list("user", flat=True)))

    def hand_over(self, old: int, new: int) -> None:
        """The old one has people's last word, also where that was to take an opinion back."""
        own, last = self.read(new), self.read(old)
        self._carry(new, own, {u: last.get(u) for u in own | last if own.get(u) != last.get(u)}, old)

    def take_back(self, recipes: Iterable[int], shown_on: int) -> set[int]:
        """What was carried to them, has not been changed since, and `shown_on` has too. Says whose it was."""
        safe, people = self.read(shown_on), set[int]()
        for recipe in recipes:
            own = self.read(recipe)
            rows = [r for r in self._carried(recipe) if r.value == own.get(r.user_id) == safe.get(r.user_id)]
            self.write(recipe, {row.user_id: row.before for row in rows}, recipe)
            CarriedOpinion.objects.filter(pk__in=[row.pk for row in rows]).delete()
            people |= {row.user_id for row in rows}
        return people

    def _carried(self, recipe: int) -> QuerySet[CarriedOpinion]:
        return CarriedOpinion.objects.filter(recipe=recipe, kind=self.kind)

    def _carry(self, recipe: int, own: Mapping[int, float], changes: Changes, source: int) -> None:
        if not changes:
            return
        carried = (row for row in self._carried(recipe) if row.value == own.get(row.user_id))
        before = {**own, **{row.user_id: row.before for row in carried}}
        CarriedOpinion.objects.bulk_create(
            [
                CarriedOpinion(user_id=u, recipe_id=recipe, kind=self.kind, value=value, before=before.get(u))
                for u, value in changes.items()
            ],
            update_conflicts=True,
            unique_fields=["recipe", "kind", "user"],
            update_fields=["value", "before"],
        )
        self.write(recipe, changes, source)


class Stars(Opinion):
    kind = "stars"

    def read(self, recipe: int) -> dict[int, float]:
        rows = Feedback.objects.filter(item_id=recipe).values_list("user", "stars")
        return {user: stars for user, stars in rows if stars is not None}

    def write(self, recipe: int, changes: Changes, source: int) -> None:
        """With their dates, which evaluations split by."""
        times = Feedback.objects.filter(item_id=source).values_list("user", "time")
        dates = {user: datetime.fromtimestamp(time, UTC) for user, time in times if time is not None}
        feedback.import_ratings(
            (user, recipe, stars, dates.get(user)) for user, stars in sorted(changes.items()) if stars
        )
        for user in (user for user, stars in changes.items() if stars is None):
            feedback.rate(user, recipe, None)


class Refusals(Opinion):
    kind = "refusal"

    def read(self, recipe: int) -> dict[int, float]:
        refusing = Feedback.objects.filter(item_id=recipe, dismissed=True)
        return dict.fromkeys(refusing.values_list("user", flat=True), 1)

    def write(self, recipe: int, changes: Changes, source: int) -> None:
        for user, value in changes.items():
            feedback.set_dismissed(user, recipe, bool(value))


class Favourites(Opinion):
    kind = "favourite"

    def read(self, recipe: int) -> dict[int, float]:
        return dict.fromkeys(self._rows().filter(recipe=recipe).values_list("user", flat=True), 1)

    def write(self, recipe: int, changes: Changes, source: int) -> None:
        rows = self._rows()
        rows.filter(recipe=recipe, user__in=[user for user, value in changes.items() if not value]).delete()
        added = [rows.model(user_id=user, recipe_id=recipe) for user, value in changes.items() if value]
        rows.bulk_create(added, ignore_conflicts=True)

    def _rows(self) -> Any:
        return apps.get_model("weeks.Favourite").objects  # features do not import each other
