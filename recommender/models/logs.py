from django.conf import settings
from django.db import models


class Pool(models.Model):
    """What a sampled list was drawn from. `recommender.pools` writes and reads it."""

    id = models.CharField(max_length=32, primary_key=True)  # a hash of the rest
    user = models.ForeignKey(settings.AUTH_USER_MODEL, on_delete=models.CASCADE, related_name="+")
    time = models.DateTimeField(db_index=True)  # when it was first served
    items = models.JSONField()  # best first, beginning with the list as it would be without sampling
    share = models.FloatField()
    request = models.JSONField()
    candidates = models.TextField()  # all that fitted, packed

    def __str__(self) -> str:
        return self.id


class Impression(models.Model):
    """One list, shown to one person at one time."""

    list_id = models.CharField(max_length=32, unique=True)
    # The list's own id or, for a repeat, the id of the showing that it repeats. Only first showings count.
    first_list_id = models.CharField(max_length=32)
    user = models.ForeignKey(
        settings.AUTH_USER_MODEL, on_delete=models.CASCADE, related_name="+", db_index=False
    )
    time = models.DateTimeField(db_index=True)
    context = models.CharField(max_length=40)  # where it was shown, such as a day and a meal
    items = models.JSONField()
    algorithm = models.CharField(max_length=200)
    fallback = models.BooleanField(default=False)  # another algorithm placed some of the items
    model_version = models.BigIntegerField()
    arm = models.CharField(max_length=100, blank=True)
    client = models.PositiveSmallIntegerField(default=0, db_default=0)  # a `recommender.clients.Client`
    # One for each item. Lists from before these were logged have none.
    sources = models.JSONField(null=True)  # the scorer or fallback that placed it
    teams = models.JSONField(null=True)  # if interleaved: 0 for the first ranker, 1 for its rival
    probabilities = models.JSONField(null=True)  # if sampled: that this item got this place
    # With no constraint, since the tasks that write the two may run in either order.
    pool = models.ForeignKey(Pool, models.DO_NOTHING, null=True, db_constraint=False, related_name="+")

    class Meta:
        indexes = [models.Index(fields=["user", "time"])]

    def __str__(self) -> str:
        return self.list_id


class Event(models.Model):
    """One thing that a person did with an item. The list's fields are empty unless it came from a list."""

    class Kind(models.TextChoices):
        VIEW = "view"
        PRINT = "print"
        ADD = "add"
        EAT = "eat"
        RATE = "rate"
        DISMISS = "dismiss"
        REMOVE = "remove"

    key = models.CharField(max_length=32, unique=True)  # a task that is delivered twice logs once
    user = models.ForeignKey(
        settings.AUTH_USER_MODEL, on_delete=models.CASCADE, related_name="+", db_index=False
    )
    item_id = models.BigIntegerField()
    kind = models.CharField(max_length=10, choices=Kind)
    value = models.FloatField(null=True, blank=True)
    time = models.DateTimeField(db_index=True)
    list_id = models.CharField(max_length=32, blank=True)
    position = models.PositiveSmallIntegerField(null=True, blank=True)  # from 1
    algorithm = models.CharField(max_length=200, blank=True)
    model_version = models.BigIntegerField(null=True, blank=True)
    arm = models.CharField(max_length=100, blank=True)
    client = models.PositiveSmallIntegerField(default=0, db_default=0)  # a `recommender.clients.Client`

    class Meta:
        indexes = [models.Index(fields=["user", "time"])]

    def __str__(self) -> str:
        return f"{self.kind} of item {self.item_id}"


class WaitingLog(models.Model):
    """A pool, an impression or an event that a worker has yet to store. See `recommender.logbook`."""

    user = models.ForeignKey(
        settings.AUTH_USER_MODEL, on_delete=models.CASCADE, related_name="+", db_index=False
    )
    time = models.DateTimeField()
    kind = models.CharField(max_length=10)  # "event", "impression" or "pool"
    fields = models.JSONField()

    def __str__(self) -> str:
        return f"Waiting {self.kind}"


class DailyTotal(models.Model):
    """What is left of impressions and events after their retention: a count, with no person in it."""

    day = models.DateField()  # in UTC
    algorithm = models.CharField(max_length=200, blank=True)
    arm = models.CharField(max_length=100, blank=True)
    kind = models.CharField(max_length=10)  # "shown", "fallback" (also counted as shown) or an event's
    count = models.PositiveBigIntegerField(default=0)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["day", "algorithm", "arm", "kind"], name="one_total_a_day")
        ]

    def __str__(self) -> str:
        return f"{self.day}: {self.count} {self.kind}"
