"""What was remembered of a name, carried in the address of an undo."""

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpRequest
from django.utils.http import urlencode

from mealplanner.foods import store
from mealplanner.foods.models import RememberedName

_GRAMS_OF = "one "


def query_of(row: RememberedName) -> str:
    weights = {_GRAMS_OF + label: grams for label, grams in row.weights.items()}
    return urlencode({"name": row.name, "food": row.food_key, "piece": row.piece_grams or "", **weights})


def put_back(request: HttpRequest) -> None:
    """A name of which the address says nothing is forgotten."""
    given = request.GET.dict()
    name, food_key = given.get("name", ""), given.get("food", "")
    try:
        piece = float(text) if (text := given.get("piece") or given.get("piece_grams")) else None
        weights = {
            key.removeprefix(_GRAMS_OF): float(given[key]) for key in given if key.startswith(_GRAMS_OF)
        }
        if food_key or weights:
            store.remember_name(name, food_key, piece, weights)
        else:
            store.forget_name(name)
    except ValidationError as error:
        messages.error(request, error.messages[0])
    except ValueError:
        messages.error(request, "The weight of a piece must be a number.")
