"""A person's own decisions about an experiment. One that cannot be made raises ValidationError."""

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import F
from django.utils import timezone

from evaluation.experiments.models import UNDO_PERIOD, Experiment, Participant
from evaluation.experiments.units import new_place
from mealplanner.accounts.models import User


def open_to(user: User) -> Experiment | None:
    running = Experiment.objects.filter(status=Experiment.Status.RUNNING).first()
    return running if running and running.origin == user.origin else None


@transaction.atomic
def take_part(experiment: Experiment, user: User, *, consent: bool) -> Participant:
    """Join, stay, or undo a withdrawal. Without `consent`, whatever was agreed before stands."""
    place, now = _place(experiment, user), timezone.now()
    is_open = open_to(user) == experiment
    may_return = place.enrolled_at and (not place.withdrawn_at or now - place.withdrawn_at < UNDO_PERIOD)
    if not (is_open or may_return):
        raise ValidationError("This study is not taking people now.")
    if consent:
        place.consented_at = place.consented_at or now
    elif experiment.enrolment == Experiment.Enrolment.CONSENT and not place.consented_at:
        raise ValidationError("This study takes only people who agree to it.")
    if place.withdrawn_at or consent:
        outdate_reports(experiment.pk)
    # Someone who comes back after their data was erased starts afresh, in the same arm.
    place.enrolled_at = place.enrolled_at if may_return else now
    place.informed_at, place.withdrawn_at = place.informed_at or now, None
    place.save()
    return place


@transaction.atomic
def withdraw(experiment: Experiment, user: User) -> Participant:
    """Or decline. They get the default suggestions, and leave results and exports at once."""
    place, now = _place(experiment, user), timezone.now()
    place.informed_at, place.withdrawn_at = place.informed_at or now, place.withdrawn_at or now
    place.save()
    outdate_reports(experiment.pk)
    return place


def outdate_reports(experiment_id: int) -> None:
    Experiment.objects.filter(pk=experiment_id).update(membership_changes=F("membership_changes") + 1)


def _place(experiment: Experiment, user: User) -> Participant:
    places = Participant.objects.select_for_update().filter(experiment=experiment, user=user)
    if place := places.first():
        return place
    if open_to(user) != experiment:
        raise ValidationError("This study is not taking people now.")
    Participant.objects.bulk_create([new_place(experiment, user.pk)], ignore_conflicts=True)
    return places.get()
