from django.conf import settings
from django.db import models


class Feedback(models.Model):
    """All that one person has told us about one item. Write it through `recommender.feedback`."""

    user = models.ForeignKey(
        settings.AUTH_USER_MODEL, on_delete=models.CASCADE, related_name="+", db_index=False
    )
    item_id = models.BigIntegerField(db_index=True)
    stars = models.FloatField(null=True, blank=True)
    dismissed = models.BooleanField(default=False)
    printed = models.BooleanField(default=False)
    planned = models.PositiveIntegerField(default=0)  # entries, eaten ones included
    eaten = models.PositiveIntegerField(default=0)
    value = models.FloatField(null=True, blank=True)  # the fields above, folded by `fold.zeta`
    # Seconds since the epoch, because a million rows become an array at each training. Null: undated.
    time = models.FloatField(null=True, blank=True)
    written_at = models.FloatField(db_index=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["user", "item_id"], name="one_feedback_per_item")]

    def __str__(self) -> str:
        return f"User {self.user_id} on item {self.item_id}: {self.value}"


class TasteCorrection(models.Model):
    """A person's own word on an ingredient, from -1 (dislike) to 1 (like)."""

    user = models.ForeignKey(
        settings.AUTH_USER_MODEL, on_delete=models.CASCADE, related_name="+", db_index=False
    )
    feature = models.CharField(max_length=200)
    strength = models.FloatField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["user", "feature"], name="one_correction_per_feature")]

    def __str__(self) -> str:
        return f"{self.feature}: {self.strength}"
