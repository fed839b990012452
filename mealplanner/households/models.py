from django.conf import settings
from django.db import models
from django.db.models import Q
from django.utils import timezone

from mealplanner.recipes.courses import MEALS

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
