"""Reading and changing a person's diet."""

import datetime as dt
from dataclasses import dataclass
from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from mealplanner.accounts.models import User
from mealplanner.diets.models import DietVersion
from mealplanner.web.compiled import compiled


@compiled
def _versions(user_id: int) -> QuerySet[DietVersion]:
    return DietVersion.objects.filter(user_id=user_id).order_by("pk")


@compiled
def _newest_version(user_id: int) -> QuerySet[DietVersion]:
    return DietVersion.objects.filter(user_id=user_id).order_by("-pk")[:1]


def current_version(user: User) -> DietVersion:
    """An unsaved, empty one for a person who has no diet."""
    newest = _newest_version(user.pk)
    return newest[0] if newest else DietVersion(user=user)


def locked_version(user: User) -> DietVersion:
    """The current one, which nobody else can change until the transaction ends.

    The lock is on the person, since one who has no diet yet has no row of it to lock.
    """
    list(User.objects.select_for_update(no_key=True).filter(pk=user.pk).values_list("pk"))
    return current_version(user)


@transaction.atomic
def change_diet(user: User, **changes: Any) -> DietVersion:
    """Store a new version with these fields changed. Raises `DietError` for bad rules or exclusions."""
    version = locked_version(user)
    for name, value in changes.items():
        setattr(version, name, value)
    checked = version.diet.as_dict()
    version.rules, version.exclude = checked["rules"], checked["exclude"]
    version.pk, version.created_at, version.starts_on = None, timezone.now(), user.today()
    version.save(force_insert=True)
    return version


@dataclass(frozen=True)
class DietHistory:
    today: dt.date
    versions: list[DietVersion]  # oldest first, never empty

    @classmethod
    def load(cls, user: User, since: dt.date) -> "DietHistory":
        today = user.today()
        versions = _versions(user.pk) if since < today else []
        return cls(today, versions or [current_version(user)])

    @property
    def current(self) -> DietVersion:
        return self.versions[-1]

    def on(self, day: dt.date, first_planned_at: dt.datetime | None) -> DietVersion:
        """A past day keeps the diet that it ended with. One from before any diet keeps the diet under which
        it was first filled in; with none then, it takes the first diet's rules but not its exclusions."""
        if day >= self.today:
            return self.current
        in_force = [version for version in self.versions if version.pk and version.starts_on <= day]
        if in_force:
            return in_force[-1]
        if first_planned_at is None:
            return self.current
        earlier = self.at(first_planned_at)
        return earlier if earlier.pk else DietVersion(rules=self.versions[0].rules)

    def at(self, moment: dt.datetime) -> DietVersion:
        """An unsaved, empty one before the first."""
        earlier = (version for version in reversed(self.versions) if version.created_at <= moment)
        return next(earlier, None) or DietVersion()

    def brands_since(self, day: dt.date) -> list[list[str]]:
        """The own brands of a past day: those that it ended with, and any recorded since."""
        earlier = [version for version in self.versions if version.pk and version.starts_on <= day]
        return [
            brand for version in self.versions[max(len(earlier) - 1, 0) :] for brand in version.own_brands
        ]
