from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils import timezone

from mealplanner.accounts.models import User
from mealplanner.jobs.models import Job


class Work(models.Model):
    """Something that a job fills in. Every researcher may read it."""

    name = models.CharField(max_length=120)
    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")
    tracking = models.BooleanField(default=False)  # made by the schedule, not by a person
    created_at = models.DateTimeField(default=timezone.now)
    finished_at = models.DateTimeField(null=True)
    deleted_at = models.DateTimeField(null=True)

    class Meta:
        abstract = True
        ordering = ["-pk"]

    def __str__(self) -> str:
        return self.name

    @property
    def status(self) -> str:
        if self.finished_at:
            return Job.Status.DONE
        return self.job.status if self.job else Job.Status.FAILED

    @property
    def error(self) -> str:
        return self.job.error if self.job and not self.finished_at else ""

    def may_be_changed_by(self, user: User) -> bool:
        return user.is_admin or self.owner_id in (None, user.pk)


class DataSet(Work):
    """Ratings frozen for evaluation."""

    class Kind(models.TextChoices):
        LIVE = "live", "Live snapshot"
        UPLOAD = "upload", "Uploaded"
        SIMULATED = "simulated", "Simulated"

    kind = models.CharField(max_length=10, choices=Kind)
    source = models.JSONField(default=dict)  # the seed, or the uploaded files and how to read them
    file = models.CharField(max_length=200, blank=True)
    summary = models.JSONField(default=dict)

    def get_absolute_url(self) -> str:
        return reverse("runs:data_set", args=[self.pk])

    @property
    def simulated(self) -> bool:
        return self.kind == self.Kind.SIMULATED or bool(self.summary.get("simulated"))

    @property
    def has_ratings(self) -> bool:
        return bool(self.summary.get("has_ratings", True))

    @property
    def rows_are(self) -> str:
        return "ratings" if self.has_ratings else "interactions"


class Run(Work):
    """`options` are those of `evaluation.offline.evaluate`; `report` is its report as JSON."""

    data_set = models.ForeignKey(DataSet, models.CASCADE, related_name="runs")
    protocol = models.CharField(max_length=12)
    algorithms = models.JSONField()
    options = models.JSONField(default=dict)
    sweep = models.JSONField(default=dict)  # {"parameter": "neighbours", "values": ["5", "20"]}
    repeat_of = models.ForeignKey("self", models.SET_NULL, null=True, related_name="+")
    report = models.JSONField(default=dict)
    headline = models.JSONField(default=dict)  # small enough for lists: the main metric of each algorithm
    files = models.JSONField(default=dict)  # the stored names of its lists and per-user results

    def get_absolute_url(self) -> str:
        return reverse("runs:run", args=[self.pk])

    @property
    def sweep_text(self) -> str:
        values = ", ".join(map(str, self.sweep.get("values", ())))
        return f"{self.sweep['parameter']} = {values}" if self.sweep else ""
