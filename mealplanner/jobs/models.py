from typing import Any

from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils import timezone


class Job(models.Model):
    class Status(models.TextChoices):
        QUEUED = "queued", "Waiting"
        RUNNING = "running"
        DONE = "done"
        FAILED = "failed"
        CANCELLED = "cancelled"

    kind = models.CharField(max_length=60)
    parameters = models.JSONField(default=dict)
    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, null=True, related_name="jobs")
    status = models.CharField(max_length=10, choices=Status, default=Status.QUEUED, db_index=True)
    done = models.BigIntegerField(default=0)
    total = models.BigIntegerField(null=True)
    message = models.CharField(max_length=200, blank=True)
    result = models.JSONField(null=True)
    error = models.TextField(blank=True)
    # Counts up at each start, so that a worker taken for dead cannot overwrite its successor.
    attempt = models.PositiveIntegerField(default=0)
    crashes = models.PositiveIntegerField(default=0)
    created_at = models.DateTimeField(default=timezone.now)
    queued_at = models.DateTimeField(default=timezone.now)
    sent_at = models.DateTimeField(null=True)
    started_at = models.DateTimeField(null=True)
    heartbeat_at = models.DateTimeField(null=True)
    finished_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return self.kind.replace("_", " ").capitalize()

    def get_absolute_url(self) -> str:
        return reverse("jobs:detail", args=[self.pk])

    @classmethod
    def waiting_again(cls) -> dict[str, Any]:
        """The values that put a job back in the queue."""
        cleared = {"sent_at": None, "finished_at": None, "done": 0, "total": None, "message": "", "error": ""}
        return {"status": cls.Status.QUEUED, "queued_at": timezone.now(), **cleared}

    def this_attempt(self) -> models.QuerySet["Job"]:
        """The row while it is this attempt's to run; empty once it has ended or been taken over."""
        return Job.objects.filter(pk=self.pk, attempt=self.attempt, status=self.Status.RUNNING)

    @property
    def is_finished(self) -> bool:
        return self.status not in (self.Status.QUEUED, self.Status.RUNNING)

    @property
    def can_retry(self) -> bool:
        return self.status in (self.Status.FAILED, self.Status.CANCELLED)

    @property
    def percent(self) -> int | None:
        return min(100, 100 * self.done // self.total) if self.total else None
