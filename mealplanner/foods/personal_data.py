from mealplanner.accounts.models import User
from mealplanner.accounts.personal_data import before_deletion
from mealplanner.foods.models import PackagedFood
from mealplanner.foods.packaged.personal import announce_change


@before_deletion
def withdraw_personal_foods(user: User) -> None:
    """An admin may have used them in recipes that belong to nobody, which stay and are read again."""
    rows = PackagedFood.objects.filter(user=user)
    withdrawn = [PackagedFood(pk=pk) for pk in rows.values_list("pk", flat=True)]
    rows.delete()
    announce_change(user.pk, withdrawn)
