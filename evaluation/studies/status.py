"""Where a person stands with each study. It never tells them their arm."""

from dataclasses import dataclass

from django.utils import timezone

from evaluation.experiments import participation
from evaluation.experiments.models import UNDO_PERIOD, Experiment, Participant
from evaluation.studies.answering import Due, due_for
from evaluation.studies.models import Questionnaire
from mealplanner.accounts.models import User


@dataclass(frozen=True)
class StudyStatus:
    experiment: Experiment
    place: Participant | None
    is_open: bool
    due: list[Due]

    @property
    def state(self) -> str:
        """invited, included (without being asked), agreed, declined or withdrawn."""
        if self.place is None:
            return "included" if self.experiment.enrolment == Experiment.Enrolment.EVERYONE else "invited"
        if self.place.withdrawn_at:
            return "withdrawn" if self.place.enrolled_at else "declined"
        return "agreed" if self.place.consented_at else "included"

    @property
    def questionnaires(self) -> list[Questionnaire]:
        return [one.questionnaire for one in self.due]

    @property
    def needs_answer(self) -> bool:
        return self.is_open and not (self.place and self.place.informed_at)

    @property
    def can_undo(self) -> bool:
        left_at = self.place and self.place.enrolled_at and self.place.withdrawn_at
        return bool(left_at and timezone.now() - left_at < UNDO_PERIOD)


def statuses(user: User) -> list[StudyStatus]:
    """The study that is open, then those that they were in, newest first."""
    running = participation.open_to(user)
    places = Participant.objects.filter(user=user, experiment__deleted_at=None).select_related("experiment")
    by_experiment: dict[Experiment, Participant | None] = {running: None} if running else {}
    by_experiment |= {place.experiment: place for place in places.order_by("-experiment_id")}
    due = due_for(user) if any(place and place.consented_at for place in by_experiment.values()) else []
    return [
        StudyStatus(experiment, place, experiment == running, [one for one in due if one.place == place])
        for experiment, place in by_experiment.items()
        if experiment == running or (place and place.enrolled_at)
    ]


def status_in(user: User, experiment_id: int) -> StudyStatus | None:
    return next((one for one in statuses(user) if one.experiment.pk == experiment_id), None)


Standing, standings, standing_in = StudyStatus, statuses, status_in  # their names in 0.1.0
