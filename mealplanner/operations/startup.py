"""What makes an installation, and then each web process, ready to serve."""

import gc
import tempfile
from collections.abc import Callable

from django.conf import settings
from django.db import connection
from django.urls import get_resolver

from mealplanner.accounts import people
from mealplanner.restore_gate import using_data
from mealplanner.web.database import prepare_database


@using_data()
def prepare(note: Callable[[str], None]) -> None:
    note("Preparing the database…")
    prepare_database(migrate_postgresql=True)

    from mealplanner.imports import upgrading
    from mealplanner.recipes.starter import load_starter_if_empty, update_starter
    from recommender.training import ensure_model

    note("Preparing the recipes and the recommender…")
    load_starter_if_empty()
    update_starter()
    ensure_model()
    if job := upgrading.start_if_needed():
        note(f"Older recipes will be read again in the background: see {job.get_absolute_url()}")


def warm_up() -> None:
    """Loads the views, the catalogue, its indexes and the live model, so that no visitor waits for them."""
    from mealplanner.foods.current import current_table
    from mealplanner.recipes.catalogue import current_catalogue
    from mealplanner.recipes.derived import build_indexes
    from recommender.live_algorithm import live_spec
    from recommender.loaded import model_for
    from recommender.source import current_items

    tempfile.gettempdir()  # Python chooses it once, by writing, and on a full disk would choose another.
    _ = get_resolver().reverse_dict
    _ = current_table().names
    # These stay, so no collection need look through them again. Catalogues and models are replaced.
    gc.collect()
    gc.freeze()
    build_indexes(current_catalogue())
    with model_for(live_spec(), current_items().items):
        connection.close()


def first_admin_advice(address: str) -> str:
    """How to become the admin of a site that has none."""
    if settings.LOCAL_INSTALL and not people.people().exists() and not people.admins().exists():
        return "Open it and sign up: the first account is the admin."
    path = people.invite_first_admin()
    return f"The site has no admin yet. This link makes one, and works once:\n{address}{path}" if path else ""
