"""Random tidying by an admin, between dieters' doings, against a plain model of who holds what.

`TIDYING_SEEDS=500 pytest tests/imports/test_tidying_property.py` runs more sequences.
"""

import datetime as dt
import os
import random
from itertools import count

import pytest
from support.kitchen import set_diet
from support.tidying import SOUP, bring, dish, redo, undo

from mealplanner.imports import duplicates
from mealplanner.imports.models import Change, Merge
from mealplanner.plans import entries
from mealplanner.plans.models import Entry
from mealplanner.recipes.editing import set_deleted
from mealplanner.recipes.models import Collection, Recipe
from mealplanner.recipes.store import set_collection_hidden
from mealplanner.weeks.favourites import set_favourite
from mealplanner.weeks.items import Item, unsaved_entries
from recommender import feedback
from recommender.models import Event

SEEDS = int(os.environ.get("TIDYING_SEEDS", "3"))
STEPS = 40
KINDS = ["stars", "favourite", "refusal"]
LINES = {"A": SOUP, "B": SOUP, "C": [*SOUP, "20 g peanuts"]}


class Site:
    def __init__(self, chance, people):
        self.chance, self.people, self.days = chance, people, count()
        self.runs, self.live = {}, set()  # a run -> the ids that it holds
        self.restored = set()  # by hand, so that they need no import
        self.opinions = set()  # who, of which recipe, and which kind
        self.taken_back = set()
        self.planned = []

    def one(self, rows):
        return self.chance.choice(rows) if (rows := list(rows)) else None

    def recipes(self, **where):
        return Recipe.objects.filter(**where).order_by("pk")

    def import_(self):
        name, titles = self.one(LINES), self.one([["Soup"], ["Soup"], ["Stew"], ["Soup", "Stew"]])
        minutes = f"PT{self.chance.randint(1, 2)}M"
        run = bring(name, *(dish(title, LINES[name], totalTime=minutes) for title in titles))
        if run.pk:
            self.runs[run] = {each.pk for each in self.recipes(collection__name=name, title__in=titles)}
            self.live.add(run)

    def undo_or_restore_import(self):
        if run := self.one(self.runs):
            (undo if run in self.live else redo)(run)
            self.live ^= {run}

    def hide_or_show(self):
        if collection := self.one(Collection.objects.order_by("pk")):
            set_collection_hidden(collection, not collection.hidden)

    def merge(self):
        if kept := self.one(self.recipes(listed=True)):
            others = self.recipes(title=kept.title, archived=False).exclude(pk=kept.pk)
            duplicates.merge(kept, [each for each in others if self.chance.random() < 0.7])

    def unmerge(self):
        if merge := self.one(Merge.objects.order_by("pk")):
            duplicates.unmerge(merge.kept, self.one([[], [merge.duplicate_id]]))

    def restore_recipe(self):
        if recipe := self.one(self.recipes(archived=True)):
            set_deleted(recipe, False)
            self.restored.add(recipe.pk)
            assert self.recipes(pk=recipe.pk, archived=False)

    def use(self):
        person, kind = self.one(self.people), self.one([*KINDS, "plan"])
        if not (recipe := self.one(self.recipes(listed=True))):
            return
        if kind == "plan":
            entry = entries.add_recipe(
                person, person.today() - dt.timedelta(next(self.days)), "lunch", recipe
            )
            entries.set_status(entry, self.one(["planned", "eaten"]))
            self.planned.append(Item.of(entry))  # as a repeat or a menu holds it
            return
        had = opinion(person, recipe, kind)
        if had and self.chance.random() < 0.3:
            give(person, recipe, kind, None)
            copies = {each.pk for each in self.dishes()[recipe.pk]}
            self.opinions -= {(person, pk, kind) for pk in copies}
            self.taken_back |= {(person, pk, kind) for pk in copies}
        else:
            give(person, recipe, kind, self.chance.randint(1, 5))
            # One that is given again looks as if it had been carried, and may go back with its copy.
            if not had and (person, recipe.pk, kind) not in self.taken_back:
                self.opinions.add((person, recipe.pk, kind))

    def seen(self):
        """For each recipe whose dish can be found, what everyone thinks of the copy that they find."""
        listed = {
            recipe: [opinion(person, recipe, kind) for person in self.people for kind in KINDS]
            for recipe in self.recipes(listed=True)
        }
        return {pk: listed[each] for pk, copies in self.dishes().items() for each in copies if each.listed}

    def dishes(self):
        """For each recipe, all that it is merged with."""
        dishes = {recipe.pk: {recipe} for recipe in self.recipes().select_related("collection")}
        for one, other in Merge.objects.values_list("kept", "duplicate"):
            together = dishes[one] | dishes[other]
            dishes |= {recipe.pk: together for recipe in together}
        return dishes

    def check(self):
        held = {pk for run in self.live for pk in self.runs[run]}
        # An undo leaves alone what a later import had changed by then.
        added = Change.objects.filter(other_state__isnull=True, undone=False)
        spared, shown = self.restored | set(added.values_list("recipe", flat=True)), {}
        for pk, copies in (dishes := self.dishes()).items():
            listed = [each for each in copies if each.listed]
            assert len(listed) <= 1, "a merged dish is listed twice"
            if any(each.pk in held and not each.collection.hidden for each in copies):
                assert listed, "a dish that a live import holds cannot be found"
            assert all(each.pk in held | spared for each in listed), "no import holds it"
            shown[pk] = listed[0] if listed else None
        for person, pk, kind in self.opinions:
            assert not shown[pk] or opinion(person, shown[pk], kind), f"{kind} lost"
        easy, allergic = (unsaved_entries(person, self.planned) for person in self.people)
        for item, one, other in zip(self.planned, easy, allergic, strict=True):
            assert (one and one.recipe) == shown[item.recipe_id], "a repeat does not follow"
            (chosen,) = (each for each in dishes[item.recipe_id] if each.pk == item.recipe_id)
            assert not other or other.recipe.allergens in ([], chosen.allergens), "peanuts were planned"
            if chosen.pk in held and not chosen.collection.hidden:
                assert other, "a repeat pauses although its recipe is held"


def give(person, recipe, kind, stars):
    """Without stars it is taken back."""
    if kind == "favourite":
        set_favourite(person, recipe, bool(stars))
    elif kind == "stars":
        feedback.rate(person.pk, recipe.pk, stars)
    elif stars:
        feedback.record(person.pk, recipe.pk, "dismiss")
    else:
        feedback.undismiss(person.pk, recipe.pk)


def opinion(person, recipe, kind):
    if kind == "favourite":
        return person.favourites.filter(recipe=recipe).exists()
    if kind == "refusal":
        return recipe.pk in feedback.dismissed_items(person.pk)
    return feedback.stars_of(person.pk, [recipe.pk]).get(recipe.pk)


def records():
    return list(Entry.objects.order_by("pk").values()), list(Event.objects.order_by("pk").values())


@pytest.mark.parametrize("seed", range(SEEDS))
def test_tidying_loses_no_dish_and_nothing_of_anyones(owner, stranger, seed):
    set_diet(stranger, exclude=["peanut"])
    site = Site(chance := random.Random(seed), [owner, stranger])
    tidying = [site.import_, site.merge, site.undo_or_restore_import] * 2
    tidying += [site.merge, site.hide_or_show, site.unmerge, site.restore_recipe]
    for step in [site.import_] * 4 + chance.choices(tidying, k=STEPS):
        site.use()
        before, seen = records(), site.seen()
        step()
        assert records() == before, "a plan or a log was rewritten"
        site.check()
        if step in (site.import_, site.undo_or_restore_import, site.hide_or_show):
            assert all(seen.get(pk, now) == now for pk, now in site.seen().items()), "an opinion changed"
