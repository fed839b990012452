from django.db import models
from django.utils import timezone


class LiveAlgorithm(models.Model):
    """At most one row: the admin's choice. Without it the default algorithm serves."""

    spec = models.CharField(max_length=200)

    def __str__(self) -> str:
        return self.spec


class ModelVersion(models.Model):
    """One training of one algorithm. The newest ready version of a spec serves it."""

    class Status(models.TextChoices):
        TRAINING = "training"
        READY = "ready"
        FAILED = "failed"
        RETIRED = "retired"

    spec = models.CharField(max_length=200)
    status = models.CharField(max_length=10, choices=Status, default=Status.TRAINING)
    file = models.FileField(upload_to="models/", blank=True, max_length=200)
    data_stamp = models.CharField(max_length=64, blank=True)  # equal stamps mean equal training data
    user_count = models.PositiveIntegerField(default=0)
    item_count = models.PositiveIntegerField(default=0)
    feedback_count = models.PositiveIntegerField(default=0)
    error = models.TextField(blank=True)
    started_at = models.DateTimeField(default=timezone.now)
    finished_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        indexes = [models.Index(fields=["status", "spec"])]

    def __str__(self) -> str:
        return f"{self.spec} version {self.pk}"
