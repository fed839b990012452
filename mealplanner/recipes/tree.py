"""The tree of recipes: groupings, their branches with counts, and each branch's recipes."""

from dataclasses import dataclass

from mealplanner.accounts.models import User
from mealplanner.recipes.catalogue import Catalogue, current_catalogue
from mealplanner.recipes.courses import COURSE_LABELS
from mealplanner.recipes.listing import RecipeList, by_title, facet
from mealplanner.recipes.models import Collection
from recommender.algorithms.data import Mask

GROUPINGS = {
    "course": "Course",
    "ingredient": "Main ingredient",
    "cuisine": "Cuisine",
    "collection": "Collection",
}
MINE = "mine"
OTHER = "-"

_FIELDS = {"ingredient": "main_ingredient", "cuisine": "cuisine", "collection": "collection_id"}


@dataclass(frozen=True)
class Branch:
    key: str
    label: str
    count: int


def branches(user: User, grouping: str) -> list[Branch]:
    """Those that hold a recipe which this person can see; none for an unknown grouping."""
    catalogue = current_catalogue()
    visible = catalogue.visible_to(user.pk)

    def counted(key: str, label: str) -> Branch:
        return Branch(key, label, int((visible & members(catalogue, user, grouping, key)).sum()))

    if grouping == "course":
        found = [counted(course, label) for course, label in COURSE_LABELS.items()]
    elif grouping == "collection":
        counts = facet(catalogue, "collection_id").counts(visible)
        names = Collection.objects.values_list("pk", "name")
        named = [Branch(str(pk), name, counts.get(str(pk), 0)) for pk, name in names]
        named.sort(key=lambda branch: branch.label.casefold())
        found = [counted(MINE, "My recipes"), *named, counted(OTHER, "Shared by others")]
    elif grouping in _FIELDS:
        counts = facet(catalogue, _FIELDS[grouping]).counts(visible)
        named = [Branch(key, key.title(), counts[key]) for key in sorted(counts) if key not in ("", OTHER)]
        found = [*named, counted(OTHER, "Other")]
    else:
        found = []
    return [branch for branch in found if branch.count]


def recipes_in(user: User, grouping: str, key: str) -> RecipeList:
    """From A to Z; none for an unknown grouping or key."""
    catalogue = current_catalogue()
    among = catalogue.visible_to(user.pk) & members(catalogue, user, grouping, key)
    return RecipeList(user.pk, catalogue.ids[by_title(catalogue, among)])


def members(catalogue: Catalogue, user: User, grouping: str, key: str) -> Mask:
    """A branch's recipes, whoever may see them."""
    if grouping == "course" and key in COURSE_LABELS:
        return catalogue.of_course(key)
    if grouping not in _FIELDS:
        return catalogue.ids < 0
    values = facet(catalogue, _FIELDS[grouping])
    if grouping == "collection" and key in (MINE, OTHER):
        mine = facet(catalogue, "owner_id").having(str(user.pk))
        return mine if key == MINE else values.having("") & ~mine
    return values.having(key) | values.having("") if key == OTHER else values.having(key.lower())
