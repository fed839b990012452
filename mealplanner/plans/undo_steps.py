from mealplanner.accounts.models import User
from mealplanner.households.sharing import kitchen_of
from mealplanner.plans import undoing
from mealplanner.plans.settling import correct_size


@undoing.step("cooked_size")
def restore_cooked_size(user: User, pot_id: int, servings: float) -> None:
    correct_size(kitchen_of(user.pk), pot_id, servings)
