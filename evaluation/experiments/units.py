"""Housemates eat the same meals, so they are assigned together and count as one unit."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime

from evaluation.experiments.models import Experiment, Participant
from evaluation.online.allocation import first_arm
from mealplanner.households.models import Member


def new_place(experiment: Experiment, user_id: int) -> Participant:
    """Unsaved. It follows the first housemate who has a place, or else the household's host.

    Both depend only on the household, so two housemates who arrive at the same moment agree.
    """
    present = Member.objects.present()
    home = present.filter(household__in=present.filter(user=user_id).values("household"))
    housemates = list(home.values_list("user_id", flat=True)) or [user_id]
    placed = experiment.participants.filter(user__in=housemates).order_by("pk").first()
    unit = placed.unit if placed else housemates[0]
    weights = [1.0] if experiment.is_interleaved else [arm.weight for arm in experiment.arm_list]
    arm = placed.first_arm if placed else first_arm(experiment.salt, unit, weights)
    return Participant(experiment=experiment, user_id=user_id, first_arm=arm, assigned_as=unit)


def who_moved(places: Sequence[Participant], until: datetime) -> list[int]:
    """Which of these began or ceased to live with someone while they took part."""
    stays = defaultdict(list)
    for member in Member.objects.filter(joined_at__lte=until):
        stays[member.household_id].append(member)
    where = {place.user_id: at for at, place in enumerate(places)}
    moved = set()
    for members in stays.values():
        for member in members:
            if (at := where.get(member.user_id)) is None or not (since := places[at].enrolled_at):
                continue
            changes = (time for time in (member.joined_at, member.left_at) if time and since < time <= until)
            if any(changes) and any(other.user_id != member.user_id for other in members):
                moved.add(at)
    return sorted(moved)
