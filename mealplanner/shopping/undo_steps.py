from mealplanner.accounts.models import User
from mealplanner.plans import undoing
from mealplanner.shopping import stocktaking
from mealplanner.shopping.reading import list_of


@undoing.step("stock_notes")
def take_notes_back(user: User, note_ids: list[int]) -> str | None:
    if stocktaking.take_back(list_of(user), note_ids):
        return None
    return "The kitchen has moved on since. Correct it on its page."
