import hashlib
import json
from collections.abc import Mapping, Sequence
from datetime import datetime

from django.db import models
from django.urls import reverse
from django.utils import timezone

from evaluation.experiments.models import UNDO_PERIOD, Experiment, Participant

LIKERT = ("Strongly disagree", "Disagree", "Neutral", "Agree", "Strongly agree")  # answered as 1 to 5

Questions = Sequence[Mapping[str, str]]


def version_of(questions: Questions) -> str:
    """Differs where the wording, the kinds or the order do."""
    wording = json.dumps([[question["text"], question["kind"]] for question in questions])
    return hashlib.sha256(wording.encode()).hexdigest()[:16]


class Questionnaire(models.Model):
    class Phase(models.TextChoices):
        BEFORE = "before"
        DURING = "during"
        AFTER = "after"

    experiment = models.ForeignKey(Experiment, models.CASCADE, related_name="questionnaires")
    title = models.CharField(max_length=120)
    phase = models.CharField(max_length=10, choices=Phase)
    after_days = models.PositiveSmallIntegerField(default=7)  # in an arm, before a "during" one is asked
    questions = models.JSONField()  # [{"text": ..., "kind": "likert" or "text"}]
    deleted_at = models.DateTimeField(null=True)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return f"{reverse('studies:results', args=[self.experiment_id])}#questionnaire-{self.pk}"

    @property
    def version(self) -> str:
        return version_of(self.questions)

    @property
    def restorable_until(self) -> datetime | None:
        return self.deleted_at + UNDO_PERIOD if self.deleted_at else None


class LastShown(models.Model):
    """The questions that a person last fetched, for a reply that does not say which it answers."""

    questionnaire = models.ForeignKey(Questionnaire, models.CASCADE, related_name="+", db_index=False)
    participant = models.ForeignKey(Participant, models.CASCADE, related_name="+")
    version = models.CharField(max_length=16)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["questionnaire", "participant"], name="one_last_shown")
        ]

    def __str__(self) -> str:
        return self.version


class Reply(models.Model):
    questionnaire = models.ForeignKey(Questionnaire, models.CASCADE, related_name="replies", db_index=False)
    participant = models.ForeignKey(Participant, models.CASCADE, related_name="replies")
    period = models.PositiveIntegerField(default=0)  # a crossover asks a "during" one in each
    arm = models.PositiveSmallIntegerField()
    answers = models.JSONField()  # one for each question; null where it was skipped
    time = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["questionnaire", "participant", "period"], name="one_reply_a_period"
            )
        ]

    def __str__(self) -> str:
        return f"Reply to {self.questionnaire_id}"
