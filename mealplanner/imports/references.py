"""All that refers to a recipe, and what a merge does with it. A test fails for a column that is missing."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from enum import Enum

from mealplanner.imports.moved_links import relink
from mealplanner.imports.opinions import Favourites, Opinion, Refusals, Stars


@dataclass(frozen=True)
class Carried:
    """Copied to the recipe that is shown."""

    opinions: tuple[Opinion, ...]


@dataclass(frozen=True)
class Repointed:
    """Rewritten by a function, which is told what each copy now leads to."""

    move: Callable[[Mapping[int, int]], None]


class Left(Enum):
    FOLLOWED = "Followed when it is used, by `recipes.replacements.plannable`."
    SHOWN = "It stays with its copy, and `recipes.own_photos.photos_of` shows it on the kept one too."
    RECORD = "It says what was planned, eaten, shown or done, so it is never rewritten."
    OWN = "It is about that one copy."
    DERIVED = "It is worked out from another column."


REFERENCES: dict[str, Carried | Repointed | Left] = {
    "recommender.Feedback.item_id": Carried((Stars(), Refusals())),
    "weeks.Favourite.recipe": Carried((Favourites(),)),
    "recipes.Recipe.links": Repointed(relink),
    "weeks.Repeat.item": Left.FOLLOWED,
    "weeks.Menu.items": Left.FOLLOWED,
    "weeks.Offer.edits": Left.FOLLOWED,
    "recipes.OwnPhoto.recipe": Left.SHOWN,
    "recipes.PhotoChange.recipe": Left.OWN,
    "plans.Entry.recipe": Left.RECORD,
    "plans.Entry.token": Left.RECORD,
    "plans.Entry.kept_ingredients": Left.RECORD,
    "plans.Change.edits": Left.RECORD,
    "plans.Change.steps": Left.RECORD,
    "recommender.Event.item_id": Left.RECORD,
    "recommender.Impression.items": Left.RECORD,
    "recommender.Pool.items": Left.RECORD,
    "recommender.Pool.candidates": Left.RECORD,
    "recommender.Pool.request": Left.RECORD,
    "recommender.WaitingLog.fields": Left.RECORD,
    "jobs.Job.parameters": Left.RECORD,
    "jobs.Job.result": Left.RECORD,
    "imports.ImportRun.summary": Left.OWN,
    "imports.Change.recipe": Left.OWN,
    "imports.Change.other_state": Left.OWN,
    "imports.Origin.recipe": Left.OWN,
    "imports.Origin.names": Left.OWN,
    "imports.Origin.references": Left.OWN,
    "imports.BulkEdit.before": Left.OWN,
    "imports.Merge.duplicate": Left.OWN,
    "imports.Merge.kept": Left.OWN,
    "imports.CarriedOpinion.recipe": Left.OWN,
    "imports.MovedLink.dish": Left.OWN,
    "imports.MovedLink.chosen": Left.OWN,
    "recipes.Link.dish": Left.DERIVED,
    "recipes.Link.part": Left.DERIVED,
    "recipes.Recipe.replaced_by": Left.DERIVED,
}


def opinions() -> list[Opinion]:
    return [each for how in REFERENCES.values() if isinstance(how, Carried) for each in how.opinions]


def repoint(leads_to: Mapping[int, int]) -> None:
    for how in REFERENCES.values():
        if isinstance(how, Repointed):
            how.move(leads_to)
