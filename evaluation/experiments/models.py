import secrets
from dataclasses import dataclass, fields
from datetime import datetime, timedelta
from typing import Any

from django.conf import settings
from django.db import models
from django.db.models import Q
from django.urls import reverse
from django.utils import timezone

from evaluation.online.metrics import METRICS, Metric
from evaluation.online.schedule import Schedule
from evaluation.runs.models import Run
from mealplanner.accounts.models import User

# What people do for this long after the end still answers the lists that they were shown.
SETTLING = timedelta(days=1)
UNDO_PERIOD = timedelta(days=7)
HISTORY_DAYS = 28
INTERLEAVED = "interleaved"  # the one group of an interleaving test, whose arms are its two rankers


def random_name() -> str:
    return secrets.token_hex(8)


@dataclass(frozen=True)
class Arm:
    name: str
    algorithm: str | None  # None shows no panel
    weight: float
    length: int | None = None  # of the list; None leaves it to the person
    reasons: bool = True
    stars: bool = False

    def stored(self) -> dict[str, Any]:
        """Without what it leaves as usual."""
        values = ((field, getattr(self, field.name)) for field in fields(self))
        return {field.name: value for field, value in values if value != field.default}

    @property
    def interface(self) -> str:
        """How its panel differs from the usual one."""
        parts = (
            self.length and f"lists of {self.length}",
            not self.reasons and "no reasons",
            self.stars and "predicted stars",
        )
        return ", ".join(part for part in parts if isinstance(part, str))


class Experiment(models.Model):
    """Change it through `lifecycle`. Every researcher may read it."""

    class Status(models.TextChoices):
        DRAFT = "draft"
        RUNNING = "running"
        PAUSED = "paused"
        ENDED = "ended"

    class Enrolment(models.TextChoices):
        CONSENT = "consent", "People who agree"
        EVERYONE = "everyone", "Everyone, unless they withdraw"

    class Kind(models.TextChoices):
        AB = "ab", "A/B test or crossover"
        INTERLEAVING = "interleaving", "Interleaving"

    name = models.CharField(max_length=120)
    description = models.TextField(max_length=2000, blank=True)  # what people are told
    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    simulated = models.BooleanField(default=False)
    arms = models.JSONField(default=list)  # the fields of `Arm`: the control, then the others by name
    salt = models.CharField(max_length=32, default=random_name)
    enrolment = models.CharField(max_length=10, choices=Enrolment, default=Enrolment.CONSENT)
    period_days = models.PositiveSmallIntegerField(null=True, blank=True)  # makes it a crossover
    metric = models.CharField(max_length=20, default="ctr")
    assumptions = models.JSONField(default=dict)  # the fields of `sample_size.Assumptions`
    status = models.CharField(max_length=10, choices=Status, default=Status.DRAFT, db_index=True)
    holds_panel = models.BooleanField(null=True, unique=True)  # True while running or paused, otherwise null
    created_at = models.DateTimeField(default=timezone.now)
    started_at = models.DateTimeField(null=True)
    ended_at = models.DateTimeField(null=True)
    deleted_at = models.DateTimeField(null=True)
    pauses = models.JSONField(default=list)  # [since, until], the last one's until null while it lasts
    replaced_algorithm = models.CharField(max_length=200, blank=True)  # the default before an arm became it
    membership_changes = models.PositiveIntegerField(default=0)  # each one outdates the stored reports
    logs_pruned = models.BooleanField(default=False)
    offline_runs = models.ManyToManyField(Run, related_name="+")
    kind = models.CharField(max_length=12, choices=Kind, default=Kind.AB)
    history_days = models.PositiveSmallIntegerField(default=HISTORY_DAYS)  # before the start, for CUPED

    class Meta:
        ordering = ["-pk"]
        constraints = [
            models.UniqueConstraint(
                fields=["name"], condition=Q(deleted_at=None), name="one_experiment_a_name"
            )
        ]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("experiments:detail", args=[self.pk])

    @property
    def arm_list(self) -> list[Arm]:
        return [Arm(**arm) for arm in self.arms]

    @property
    def control(self) -> str:
        return str(self.arms[0]["name"])

    @property
    def is_interleaved(self) -> bool:
        return self.kind == self.Kind.INTERLEAVING

    @property
    def groups(self) -> list[str]:
        """What people are assigned to, as `Participant.first_arm` numbers it."""
        return [INTERLEAVED] if self.is_interleaved else [arm.name for arm in self.arm_list]

    @property
    def decided_on(self) -> str:
        return "preference" if self.is_interleaved else self.deciding_metric.label

    @property
    def history_from(self) -> datetime:
        return (self.started_at or timezone.now()) - timedelta(days=self.history_days)

    @property
    def restorable_until(self) -> datetime | None:
        return self.deleted_at and self.deleted_at + UNDO_PERIOD

    @property
    def algorithms(self) -> list[str]:
        return list(dict.fromkeys(arm.algorithm for arm in self.arm_list if arm.algorithm))

    @property
    def deciding_metric(self) -> Metric:
        return METRICS[self.metric]

    @property
    def origin(self) -> str:
        """Whose accounts take part: simulated and real people never meet, and imported raters never count."""
        return User.Origin.SIMULATED if self.simulated else User.Origin.PERSON

    def schedule(self) -> Schedule:
        end = self.ended_at or timezone.now()
        pauses = [
            (datetime.fromisoformat(since), datetime.fromisoformat(until) if until else end)
            for since, until in self.pauses
        ]
        period = timedelta(days=self.period_days) if self.period_days else None
        return Schedule(self.started_at or end, end, pauses, period, len(self.groups))

    def horizon(self) -> datetime:
        """The last moment that counts."""
        return min(timezone.now(), self.ended_at + SETTLING) if self.ended_at else timezone.now()

    def may_be_changed_by(self, user: User) -> bool:
        return user.is_admin or self.owner_id in (None, user.pk)


class ParticipantQuerySet(models.QuerySet["Participant"]):
    def counted(self) -> "ParticipantQuerySet":
        return self.filter(enrolled_at__isnull=False, withdrawn_at=None)

    def recoverable(self) -> "ParticipantQuerySet":
        """Those who count, and those who would again if they undid their withdrawal."""
        return self.exclude(enrolled_at=None).exclude(withdrawn_at__lt=timezone.now() - UNDO_PERIOD)


class Participant(models.Model):
    """One person's place in an experiment, or their refusal of one."""

    experiment = models.ForeignKey(Experiment, models.CASCADE, related_name="participants", db_index=False)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    pseudonym = models.CharField(max_length=32, default=random_name)
    first_arm = models.PositiveSmallIntegerField()
    enrolled_at = models.DateTimeField(null=True)  # null for someone who declined
    informed_at = models.DateTimeField(null=True)  # when they first answered the notice
    consented_at = models.DateTimeField(null=True)  # questionnaires and weight need it
    withdrawn_at = models.DateTimeField(null=True)
    assigned_as = models.BigIntegerField(
        null=True
    )  # the id of the person whose arm they share; null: their own

    objects = ParticipantQuerySet.as_manager()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["experiment", "user"], name="one_place_a_person")]

    def __str__(self) -> str:
        return self.pseudonym

    @property
    def unit(self) -> int:
        """Housemates have the same. It never changes, so whoever moves keeps their arm."""
        return self.assigned_as or self.user_id


class Summary(models.Model):
    """The experiment's logs, digested, so that no page has to read them."""

    experiment = models.OneToOneField(Experiment, models.CASCADE, related_name="+")
    digest = models.BinaryField()  # an `evaluation.online.digest.Digest`, whose people are participants
    as_of = models.DateTimeField()
    stamp = models.CharField(max_length=200)  # equal stamps mean that nothing new was logged
    final = models.BooleanField(default=False)

    def __str__(self) -> str:
        return f"Summary as of {self.as_of}"


class StoredReport(models.Model):
    summary = models.ForeignKey(Summary, models.CASCADE, related_name="reports", db_index=False)
    key = models.CharField(max_length=200)
    document = models.JSONField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["summary", "key"], name="one_report_a_key")]

    def __str__(self) -> str:
        return self.key
