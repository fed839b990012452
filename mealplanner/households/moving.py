"""What becomes of eaters when whoever added them comes or goes. No way loses an exclusion."""

from mealplanner.diets.merging import without
from mealplanner.households.models import Eater, Member
from mealplanner.measures import ALLERGENS
from mealplanner.recipes.courses import MEALS


def leave_copies(leaver: Member) -> None:
    """Eaters go with whoever added them. A child may well go on eating in both homes, so those who ate
    with someone who stays also stay, until the household says otherwise."""
    for eater in Eater.objects.present().filter(user=leaver.user_id):
        if heir := _table_companion(eater, leaver):
            eater.copy_of_id, eater.pk = eater.pk, None
            eater.user_id, eater.is_left_behind = heir.user_id, True
            eater.save(force_insert=True)


def reunite(member: Member) -> None:
    """On coming back, each eater and the copy that stayed are one again."""
    housemates = member.household.members.present().exclude(pk=member.pk).values("user")
    own = Eater.objects.present().filter(user=member.user_id)
    for copy in Eater.objects.filter(user__in=housemates, copy_of__in=own):
        absorb(own.get(copies=copy), copy)
        copy.delete()


def hand_over(leaver: Member) -> None:
    """Before an account is deleted."""
    host = leaver.household.members.present().exclude(pk=leaver.pk).first()
    for eater in Eater.objects.present().filter(user=leaver.user_id):
        if heir := _table_companion(eater, leaver) or host:
            eater.user_id, eater.is_left_behind = heir.user_id, True
            eater.save(update_fields=["user", "is_left_behind"])


def absorb(eater: Eater, other: Eater) -> None:
    """The eater keeps their name and portion, and gains the other's meals, exclusions and dislikes."""
    eater.meals = [meal for meal in MEALS if meal in eater.meals + other.meals]
    eater.exclude = [name for name in ALLERGENS if name in eater.exclude + other.exclude]
    eater.dislikes += without(other.dislikes, eater.dislikes)
    eater.save(update_fields=["meals", "exclude", "dislikes"])


def _table_companion(eater: Eater, leaver: Member) -> Member | None:
    staying = leaver.household.members.present().exclude(pk=leaver.pk)
    return next((member for member in staying if eater.eats_with(member.user_id, member.meals)), None)
