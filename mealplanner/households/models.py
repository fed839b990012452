from collections.abc import Collection

from django.conf import settings
from django.db import models
from django.db.models import Q
from django.utils import timezone

from mealplanner.recipes.courses import MEALS
from mealplanner.recipes.exclusions import Exclusions

MAX_NAME_LENGTH = 60


class Household(models.Model):
    name = models.CharField(max_length=MAX_NAME_LENGTH)
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.name


class MemberQuerySet(models.QuerySet["Member"]):
    def present(self) -> "MemberQuerySet":
        """Longest-standing first."""
        return self.filter(left_at=None).order_by("pk")


class Member(models.Model):
    household = models.ForeignKey(Household, on_delete=models.CASCADE, related_name="members")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, on_delete=models.CASCADE, related_name="memberships")
    meals = models.JSONField(default=list)  # those that this person eats with the household
    servings = models.FloatField(null=True, blank=True)  # of a shared dish; None: what fits their diet
    joined_at = models.DateTimeField(default=timezone.now)
    left_at = models.DateTimeField(null=True, blank=True)  # the row stays, so that leaving can be undone
    was_removed = models.BooleanField(default=False)

    objects = MemberQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["user"], condition=Q(left_at=None), name="one_household_at_a_time"
            )
        ]

    def __str__(self) -> str:
        return self.name

    @property
    def name(self) -> str:
        return self.user.username

    @property
    def meals_in_order(self) -> list[str]:
        return [meal for meal in MEALS if meal in self.meals]


class InvitationQuerySet(models.QuerySet["Invitation"]):
    def open(self) -> "InvitationQuerySet":
        return self.filter(used_at=None, revoked=False, expires_at__gt=timezone.now(), inviter__left_at=None)


class Invitation(models.Model):
    """A link that lets one person join. It holds only while whoever made it is in the household."""

    inviter = models.ForeignKey(Member, on_delete=models.CASCADE, related_name="invitations")
    digest = models.CharField(max_length=64, unique=True)
    note = models.CharField(max_length=MAX_NAME_LENGTH, blank=True)
    created_at = models.DateTimeField(default=timezone.now)
    expires_at = models.DateTimeField()
    used_at = models.DateTimeField(null=True, blank=True)
    revoked = models.BooleanField(default=False)

    objects = InvitationQuerySet.as_manager()

    def __str__(self) -> str:
        return self.note or "Invitation"


class EaterQuerySet(models.QuerySet["Eater"]):
    def present(self) -> "EaterQuerySet":
        """In the order in which they were added."""
        return self.filter(removed_at=None).order_by("pk")


class Eater(models.Model):
    """Someone at the table who has no account, such as a child. They count from `added_at` to `removed_at`.

    They belong to a person and not to a household, so that they go wherever that person goes.
    """

    user = models.ForeignKey(settings.AUTH_USER_MODEL, on_delete=models.CASCADE, related_name="eaters")
    name = models.CharField(max_length=MAX_NAME_LENGTH)
    portion = models.FloatField(default=1)  # servings of each dish
    meals = models.JSONField(default=list)
    exclude = models.JSONField(default=list)
    dislikes = models.JSONField(default=list)
    added_at = models.DateTimeField(default=timezone.now)
    removed_at = models.DateTimeField(null=True, blank=True)  # the row stays, so that this can be undone
    # Whoever added them has gone, and nobody has said yet whether they still eat here.
    is_left_behind = models.BooleanField(default=False)
    copy_of = models.ForeignKey(
        "self", on_delete=models.SET_NULL, null=True, blank=True, related_name="copies"
    )

    objects = EaterQuerySet.as_manager()

    def __str__(self) -> str:
        return self.name

    @property
    def exclusions(self) -> Exclusions:
        return Exclusions(self.exclude)

    def eats_with(self, user_id: int, shared_meals: Collection[str]) -> list[str]:
        """The meals at which they count for this person of their household, who shares those meals."""
        return [
            meal for meal in MEALS if meal in self.meals and (user_id == self.user_id or meal in shared_meals)
        ]
