"""Merged copies of one dish, of which one is shown: the kept one or, while that is gone, the next.

`Merge` rows make a tree of the copies, and are all that an admin decides. Which copy is shown follows from
them, and `Recipe.replaced_by` leads to it from every other. It holds people's opinions of the dish.
"""

from collections.abc import Iterator
from dataclasses import dataclass

from django.db.models import Q, QuerySet

from mealplanner.accounts.models import User
from mealplanner.imports import references
from mealplanner.imports.models import CarriedOpinion, Merge
from mealplanner.imports.opinions import Stars
from mealplanner.recipes.models import Recipe
from mealplanner.recipes.store import update_recipes, writing

_STATE = ("archived", "removal", "replaced_by", "collection__hidden")


@dataclass
class _Copies:
    recipes: list[Recipe]  # the kept one first, and each before those that were merged into it

    @classmethod
    def of(cls, pk: int) -> "_Copies":
        pks = list(_tree(_way_up(pk)[-1]))
        found = Recipe.objects.select_related("collection").only(*_STATE).in_bulk(pks)
        return cls([found[each] for each in pks])

    @property
    def pks(self) -> list[int]:
        return [recipe.pk for recipe in self.recipes]

    @property
    def holder(self) -> Recipe | None:
        """The copy that was shown last. None in a part that has just been cut off from it."""
        return next((recipe for recipe in self.recipes if recipe.replaced_by_id is None), None)

    @property
    def present(self) -> list[Recipe]:
        """Whoever deletes the copy that is shown means the dish."""
        if self.holder and self.holder.is_deleted:
            return []
        return [recipe for recipe in self.recipes if not recipe.removal]

    @property
    def shown(self) -> Recipe:
        findable = (recipe for recipe in self.present if not recipe.is_hidden)
        return next(findable, None) or next(iter(self.present), None) or self.holder or self.recipes[0]

    @property
    def is_findable(self) -> bool:
        return self.shown in self.present and not self.shown.is_hidden

    @property
    def unarchived(self) -> set[int]:
        """A hidden collection keeps its own copy while another stands in."""
        return {self.present[0].pk, self.shown.pk} if self.present else set()

    @property
    def others(self) -> list[int]:
        shown = self.shown.pk
        return [pk for pk in self.pks if pk != shown]

    @property
    def leads_to(self) -> dict[int, int]:
        shown, unarchived = self.shown.pk, self.unarchived
        return {pk: shown if unarchived and pk not in unarchived else pk for pk in self.pks}


def _way_up(pk: int) -> list[int]:
    way = [pk]
    while kept := Merge.objects.filter(duplicate=way[-1]).values_list("kept", flat=True).first():
        way.append(kept)
    return way


def _tree(pk: int) -> Iterator[int]:
    yield pk
    for duplicate in Merge.objects.filter(kept=pk).order_by("pk").values_list("duplicate", flat=True):
        yield from _tree(duplicate)


@writing()
def join(kept: int, duplicate: int) -> None:
    """Each is the shown copy of its own dish."""
    finish_earlier_merges()
    # A copy that only stands in has to head its tree first.
    way = Merge.objects.filter(duplicate__in=_way_up(duplicate))
    turned = [Merge(pk=each.pk, duplicate_id=each.kept_id, kept_id=each.duplicate_id) for each in way]
    way.delete()
    Merge.objects.bulk_create(turned)
    Merge.objects.create(duplicate_id=duplicate, kept_id=kept)
    for opinion in references.opinions():
        opinion.fill(kept, [duplicate])
    update_recipes(Recipe.objects.filter(pk=duplicate), replaced_by=kept)
    _settle(_Copies.of(kept))


@writing()
def separate(merges: QuerySet[Merge]) -> int:
    """An opinion goes back only to a copy that can be found, and only if its owner has not changed it."""
    finish_earlier_merges()
    pending = list(merges.order_by("-pk"))
    for merge in pending:
        merge.delete()
        parts = [_Copies.of(merge.duplicate_id), _Copies.of(merge.kept_id)]
        for part in parts:
            _pass_opinions_on(part)
        _show(*parts)
        for part, other in (parts, parts[::-1]):
            for opinion in references.opinions() if other.is_findable else ():
                people = opinion.take_back(part.pks, other.shown.pk)
                opinion.fill(part.shown.pk, part.others, people)
            if not part.others:
                CarriedOpinion.objects.filter(recipe=part.shown).delete()
    return len(pending)


@writing()
def follow(recipes: QuerySet[Recipe]) -> None:
    """After these were removed, hidden or brought back: show the right copy of each that is merged."""
    touched = Merge.objects.filter(Q(kept__in=recipes) | Q(duplicate__in=recipes))
    if kept := list(touched.values_list("kept", flat=True)):
        finish_earlier_merges()
    settled: set[int] = set()
    for pk in kept:
        if pk not in settled:
            _settle(copies := _Copies.of(pk))
            settled.update(copies.pks)


@writing()
def bring_back(pk: int) -> None:
    """A copy that is restored by hand is meant to be seen, so it leaves whichever merge keeps it away."""
    for merges in (Merge.objects.filter(duplicate=pk), Merge.objects.filter(kept=pk)):
        if Recipe.objects.filter(pk=pk, archived=True).exists():
            separate(merges)


def finish_earlier_merges() -> None:
    """Earlier releases carried only stars, and let no copy stand in."""
    if not (earlier := Merge.objects.filter(copied_ratings__isnull=False)).exists():
        return
    with writing():
        merges = list(earlier.order_by("pk"))
        earlier.update(copied_ratings=None)
        people = set(User.objects.values_list("pk", flat=True))
        CarriedOpinion.objects.bulk_create(
            [
                CarriedOpinion(user_id=user, recipe_id=merge.kept_id, kind=Stars.kind, value=stars)
                for merge in merges
                for user, stars in merge.copied_ratings or ()
                if user in people
            ],
            ignore_conflicts=True,
        )
        for root in {_way_up(merge.kept_id)[-1] for merge in merges}:
            copies = _Copies.of(root)
            for opinion in references.opinions():
                opinion.catch_up(root, copies.pks[1:])
            _settle(copies)


def _settle(copies: _Copies) -> None:
    _pass_opinions_on(copies)
    _show(copies)


def _pass_opinions_on(copies: _Copies) -> None:
    for opinion in references.opinions():
        if copies.holder is None:
            opinion.catch_up(copies.shown.pk, copies.others)
        elif copies.holder != copies.shown:
            opinion.hand_over(copies.holder.pk, copies.shown.pk)


def _show(*dishes: _Copies) -> None:
    """Copies come back before links move, and go after, so that no dish lacks its part in between."""
    wanted = {
        recipe: (recipe.pk not in copies.unarchived, None if recipe == copies.shown else copies.shown.pk)
        for copies in dishes
        for recipe in copies.recipes
    }

    def write(going: bool) -> None:
        for recipe, (archived, shown) in wanted.items():
            if archived == going and (archived, shown) != (recipe.archived, recipe.replaced_by_id):
                update_recipes(Recipe.objects.filter(pk=recipe.pk), archived=archived, replaced_by=shown)

    write(going=False)
    references.repoint({pk: to for copies in dishes for pk, to in copies.leads_to.items()})
    write(going=True)
