import datetime as dt
import random

import pytest
from django.core.exceptions import ValidationError
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.test.utils import CaptureQueriesContext
from django.utils import timezone
from support.households import day, plan
from support.kitchen import make_recipe, set_diet
from support.undoing import Planner, standing

from mealplanner.accounts.personal_data import erase
from mealplanner.diary.models import Weight
from mealplanner.diary.views.undo import announce
from mealplanner.households import membership
from mealplanner.plans import cooking, entries, portions, undoing
from mealplanner.plans.models import Change, Entry
from mealplanner.plans.recording import state_of
from mealplanner.plans.tasks import prune_changes
from mealplanner.weeks import changes
from mealplanner.weeks.changes import Edits
from mealplanner.weeks.items import Item
from recommender.models import Event, Feedback


@pytest.fixture
def act(owner, client_for):
    return Planner(client_for(owner))


@pytest.fixture
def stew(owner):
    return plan(owner, "2 eggs")


def swap(user, old, title="Curry", **item):
    new = Item(old.day, old.meal, title, 1, make_recipe(title).pk, pot=1)
    theirs = [Item(**vars(new) | item)] if item else []
    return changes.apply(user, Edits([new, *theirs], [old.pk]))


@pytest.mark.parametrize("page", ["/", "/week/", "/diary/"])
def test_the_last_change_is_offered_on_every_page_in_any_session(act, owner, stew, client_for, page):
    act("resize", stew, servings=2)
    moved = act("move", stew, meal="lunch")
    other = client_for(owner)
    assert 'title="Undo: Moved Stew to Monday’s lunch"' in other.get(page).text
    assert other.post(f"/undo/{moved['change']}/", {"next": page}).url == page
    assert 'title="Undo: Resized Stew in Monday’s dinner"' in other.get(page).text
    assert standing(owner) == [(day(0), "dinner", "Stew", 2)]


def test_twice_is_once(act, owner, stew):
    first, again = (act("remove", stew, key="one") for _ in range(2))
    assert first["change"] == again["change"]
    assert act.undo(first) == "Undone: Removed Stew from Monday’s dinner."
    act("remove", stew)
    assert "undone already" in act.undo(first)
    assert standing(owner) == []


def test_what_changes_nothing_or_fails_leaves_nothing_to_undo(act, owner, stew):
    assert act("move", stew, meal="dinner")["change"] is None

    def half_done():
        with undoing.recording(owner):
            entries.change(stew, servings=3)
            entries.change(stew, meal="tea")

    with pytest.raises(ValidationError):
        half_done()
    assert (standing(owner, "servings"), undoing.latest(owner)) == ([(1,)], None)


@pytest.mark.parametrize(
    ("since", "word"),
    [
        (lambda entry: entries.set_status(entry, "eaten"), "eaten"),
        (lambda entry: entries.change(entry, day=day(3)), "changed"),
        (entries.remove, "removed"),
    ],
)
def test_what_has_happened_since_stays_and_is_named(act, owner, stew, since, word):
    moved = act("move", stew, meal="lunch")
    left = state_of(since(stew))
    told = act.undo(moved)
    assert told.startswith("Not undone. Stew on ")
    assert f"has been {word} since" in told
    assert state_of(Entry.objects.get()) == left
    assert undoing.latest(owner) is None


def test_a_later_change_of_something_else_about_it_is_kept(act, owner, stew):
    moved = act("move", stew, meal="lunch")
    act("resize", stew, servings=2)
    act.undo(moved)
    assert standing(owner) == [(day(0), "dinner", "Stew", 2)]


def test_the_old_dish_does_not_return_beside_its_eaten_replacement(owner, stew, go_to):
    go_to(0)
    change = swap(owner, stew)
    entries.set_status(Entry.objects.get(title="Curry"), "eaten")
    assert undoing.undo(change).left == ["Curry on Monday has been eaten since, so it stays as it is."]
    assert standing(owner, "title") == [("Curry",)]


def test_a_full_day_is_named_and_the_rest_is_undone(act, owner, stew, monkeypatch):
    plan(owner, "1 leek", on=1, title="Soup")
    cleared = act("clear", span="week")
    plan(owner, "1 leek", title="Pie")
    monkeypatch.setattr(entries, "MAX_ENTRIES_A_DAY", 1)
    assert act.undo(cleared) == "Undone in part: Removed 2 dishes. Monday is full, so Stew is not back."
    assert standing(owner, "title") == [("Pie",), ("Soup",)]


def test_a_swap_for_the_table_is_undone_for_the_table(owner, housemate, stew):
    portions.share(stew)
    change = swap(owner, stew, housemate_id=housemate.pk)
    assert standing(housemate, "title", "shared_by") == [("Curry", owner.pk)]
    assert change.added == [Entry.objects.get(user=owner, title="Curry").pk]
    undoing.undo(change)
    assert standing(owner, "title") == standing(housemate, "title") == [("Stew",)]


@pytest.mark.parametrize(
    ("since", "cause"),
    [
        (lambda person: set_diet(person, exclude=["egg"]), "which housemate excludes"),
        (lambda person: plan(person, "1 leek", title="Own"), "planned that dinner since"),
        (lambda person: membership.leave(membership.member_of(person)), "no longer in your household"),
    ],
)
def test_a_portion_is_not_brought_back_against_a_housemate(act, owner, housemate, stew, since, cause):
    portions.share(stew)
    removed = act("remove", stew)
    since(housemate)
    assert cause in act.undo(removed)
    assert standing(owner, "title") == [("Stew",)]
    assert ("Stew",) not in standing(housemate, "title")


def test_a_portion_that_followed_and_was_then_changed_stays(act, owner, housemate, stew):
    (theirs,) = portions.share(stew).given
    moved = act("move", stew, day=day(1))
    entries.change(theirs, servings=3)
    assert "housemate’s portion of Stew has been changed since" in act.undo(moved)
    assert (standing(owner, "day"), standing(housemate, "day")) == ([(day(0),)], [(day(1),)])


def test_portions_stay_with_a_dish_that_stays(owner, housemate, stew, go_to):
    go_to(0)
    portions.share(stew)
    with undoing.recording(owner) as moved:
        entries.change(stew, day=day(1))
    go_to(1)
    entries.set_status(stew, "eaten")
    undoing.undo(moved)
    assert standing(owner, "day") == standing(housemate, "day") == [(day(1),)]


def test_a_portion_shared_after_the_change_follows_its_undo(act, owner, housemate, stew):
    moved = act("move", stew, day=day(1))
    portions.share(stew)
    assert "housemate’s portion followed" in act.undo(moved)
    assert standing(housemate, "day") == [(day(0),)]


def test_a_deleted_housemate_leaves_no_name_in_a_change_that_can_still_be_undone(act, owner, housemate, stew):
    portions.share(stew)
    removed = act("remove", stew)
    assert Change.objects.get().followed == ["housemate"]
    erase(housemate)
    assert "housemate" not in str(Change.objects.values().get())
    act.undo(removed)
    assert standing(owner, "title") == [("Stew",)]


def test_the_recommender_forgets_what_is_undone(act, owner, housemate, django_capture_on_commit_callbacks):
    with django_capture_on_commit_callbacks(execute=True):
        added = act("add", meal="dinner", recipe=make_recipe().pk)
        entry = Entry.objects.get()
        portions.share(entry)
        eaten, unmarked = act("mark", entry, status="eaten"), act("mark", entry, status="planned")
        counts = []
        for answer in (unmarked, eaten, added):
            act.undo(answer)
            counts.append(list(Feedback.objects.filter(planned__gt=0).values_list("planned", "eaten")))
    assert counts == [[(1, 1)], [(1, 0)], []]
    logged = list(Event.objects.order_by("pk").values_list("user", "kind"))
    assert logged == [(owner.pk, kind) for kind in ("add", "eat", "remove")]


def test_what_edits_no_entry_is_undone_the_same_way(act, owner, stew):
    first, again = (act("dismiss", recipe=stew.recipe_id, key="one") for _ in range(2))
    assert first["change"] == again["change"] == undoing.latest(owner).pk
    act.undo(first)
    assert not Feedback.objects.get().dismissed
    assert undoing.latest(owner) is None


def test_a_later_weight_is_not_overwritten_and_no_figure_is_on_show(owner, client_for):
    site = client_for(owner)
    for weight in (70, 71):
        site.post(f"/diary/{owner.today()}/weight/", {"weight": weight, "unit": "kg"})
    first = Change.objects.order_by("pk")[0]
    assert "70" not in first.what
    assert "changed since" in site.post(f"/undo/{first.pk}/", follow=True).text
    assert Weight.objects.get().kilograms == 71


def test_the_api_names_a_change_lists_it_and_undoes_it_once(owner, api_for):
    api = api_for(owner)
    body = {"meal": "snack", "energy_kcal": 200, "title": "Cake"}
    pk = int(api.post(f"/api/v1/days/{owner.today()}/off-plan/", body, format="json")["Change-Id"])
    (listed,) = api.get("/api/v1/changes/").json()
    assert (listed["id"], listed["what"]) == (pk, f"Logged Cake in {owner.today():%A}’s snack")
    assert [api.post(f"/api/v1/changes/{pk}/undo/").json()["undone"] for _ in range(2)] == [True, False]
    assert standing(owner) == api.get("/api/v1/changes/").json() == []


def test_an_old_change_is_no_longer_offered_and_then_forgotten(act, owner, stew):
    act("remove", stew)
    for days, kept in ((2, 1), (31, 0)):
        Change.objects.update(created_at=timezone.now() - dt.timedelta(days=days))
        prune_changes()
        assert (undoing.latest(owner), Change.objects.count()) == (None, kept)


def test_recording_costs_a_drop_two_queries(owner, stew):
    def queries_of(work):
        with CaptureQueriesContext(connection) as queries:
            work()
        return sum("SAVEPOINT" not in query["sql"] for query in queries)

    def add():
        entries.add_recipe(owner, day(1), "lunch", stew.recipe)

    def add_recorded():
        with undoing.recording(owner):
            add()

    assert queries_of(add_recorded) <= queries_of(add) + 2


@pytest.mark.parametrize("seed", range(4))
def test_undoing_everything_in_turn_passes_through_every_earlier_plan(owner, housemate, stew, seed):
    def plans():
        return {entry.pk: state_of(entry) for entry in Entry.objects.filter(removed_at=None)}

    cooking.set_cooked_servings(stew, 8)
    for entry in (stew, cooking.add_leftover(stew, day(2), "dinner"), plan(owner, "1 leek", on=1)):
        portions.share(entry)
    chance, history = random.Random(seed), []
    for _ in range(20):
        entry, before = chance.choice(Entry.objects.filter(user=owner).order_by("pk")), plans()
        edits = [
            lambda each: entries.change(each, day=day(chance.randrange(4))),
            lambda each: entries.change(each, meal=chance.choice(["lunch", "dinner"])),
            lambda each: entries.change(each, servings=chance.choice([1, 2])),
            lambda each: entries.set_status(each, chance.choice(["planned", "eaten", "skipped"])),
            lambda each: swap(owner, each, housemate_id=housemate.pk),
            entries.remove,
        ]
        with undoing.recording(owner) as change:
            (entries.restore if entry.removed_at else chance.choice(edits))(entry)
        if change.pk:
            history.append((change, before))
    assert len(history) > 10
    for change, before in reversed(history):
        assert undoing.undo(change).left == []
        assert plans() == before


def test_a_change_that_the_release_stored_is_migrated_and_undone(transactional_db, owner):
    added, removed, resized, resized_again = (plan(owner, "1 leek", on=n) for n in range(4))
    entries.remove(removed)
    for entry in (resized, resized_again):
        entries.change(entry, servings=2)
    Entry.objects.filter(pk=resized_again.pk).update(changed_at=timezone.now() + dt.timedelta(hours=1))
    released = MigrationExecutor(connection).migrate([("weeks", "0002_cooking_habits")]).apps
    stored = released.get_model("weeks", "Change").objects.create(
        user_id=owner.pk, added=[added.pk], removed=[removed.pk], resized={resized.pk: 1, resized_again.pk: 1}
    )
    executor = MigrationExecutor(connection)
    executor.migrate(executor.loader.graph.leaf_nodes())
    changes.undo(owner.plan_changes.get(pk=stored.pk))
    assert standing(owner, "day", "servings") == [(day(1), 1), (day(2), 1), (day(3), 2)]


def test_steps_in_the_diarys_released_form_are_undone(owner, stew, client_for):
    request = client_for(owner).get("/diary/").wsgi_request
    entries.set_status(stew, "eaten")
    Weight.objects.create(user=owner, day=owner.today(), kilograms=71)
    announce(request, "Done.", "/diary/", ("status", stew.pk, "planned"), ("weight", str(owner.today()), 70))
    undoing.undo(undoing.latest(owner))
    assert (standing(owner, "status"), Weight.objects.get().kilograms) == ([("planned",)], 70)


def test_a_portion_whose_edit_is_undone_follows_again(act, client_for, housemate, stew):
    portions.share(stew)
    theirs = Planner(client_for(housemate))
    theirs.undo(theirs("resize", Entry.objects.of(housemate.pk).get(), servings=3))
    moved = act("move", stew, day=day(1))
    assert standing(housemate, "day") == [(day(1),)]
    assert act.undo(moved).endswith("housemate’s portion followed.")
