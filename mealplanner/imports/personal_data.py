from mealplanner.accounts.models import User
from mealplanner.accounts.personal_data import owns_files
from mealplanner.imports.models import Change
from mealplanner.imports.runs import stored_files


@owns_files
def import_files(user: User) -> list[str]:
    states = Change.objects.filter(run__owner=user).values_list("other_state", flat=True)
    replaced_photos = [state["photo"] for state in states if state]
    return [name for run in user.imports.all() for name in stored_files(run)] + replaced_photos
