import random

import pytest
from support.households import day, keeping, plan
from support.pages import undo_url

from mealplanner.accounts.personal_data import erase
from mealplanner.households import membership
from mealplanner.households.models import Eater
from mealplanner.households.signals import eaters_changing
from mealplanner.plans import cooking, entries, freezer, portions
from mealplanner.plans.pots import pot_of


@pytest.fixture
def stew(owner):
    """Monday's dinner, which keeps until Wednesday and freezes."""
    return keeping(plan(owner, "100 g rice"), 2, freezes=True)


def note(entry):
    return cooking.pot_notes(entry.user, [entry])[entry.pk]


def size(entry):
    pot = pot_of(entry)
    return pot.cooked_servings, pot.spare_servings


def frozen(user):
    return [(each.title, each.spare, each.planned) for each in freezer.in_freezer(user)]


def test_a_late_leftover_is_frozen_on_the_day_and_thawed_the_day_before(client_for, owner, stew):
    fresh, late = (cooking.add_leftover(stew, day(offset), "lunch", 1.5) for offset in (2, 3))
    assert [note(entry)[:2] for entry in (stew, fresh, late)] == [
        ("Cook 4\u00a0servings, freeze 1½", ""),
        ("Leftovers from Monday", ""),
        ("From the freezer, thaw on Wednesday", ""),
    ]
    told = [
        "from the freezer to the fridge" in client_for(owner).get(f"/days/{day(n)}/").text for n in (1, 2, 3)
    ]
    assert told == [False, True, False]


@pytest.mark.parametrize(
    ("days", "freezes", "on", "meal", "warning"),
    [
        (2, False, 3, "lunch", "keeps 2 days, until Wednesday, and its recipe does not"),
        (0, False, 0, "snack", "should be eaten at once"),
        (2, True, 91, "lunch", "keeps 90 days in the freezer"),
    ],
)
def test_a_leftover_past_its_time_warns(api_for, owner, stew, days, freezes, on, meal, warning):
    keeping(stew, days, freezes)
    added = (
        api_for(owner).post(f"/api/v1/entries/{stew.pk}/leftovers/", {"date": day(on), "meal": meal}).json()
    )
    assert (warning in added["warnings"][0], added["from_freezer"]) == (True, False)


def test_what_was_not_frozen_in_time_does_not_come_from_the_freezer(stew, go_to):
    cooking.set_cooked_servings(stew, 4)
    go_to(5)
    assert freezer.spare_pots(stew.user_id, day(5)) == []
    late = cooking.add_leftover(stew, day(6), "lunch")
    assert "was not frozen in time" in note(late).warning


def test_spare_servings_are_offered_while_they_are_good(owner, stew):
    cooking.set_cooked_servings(stew, 4)

    def offered():
        return [offset for offset in (-1, 0, 2, 3, 90, 91) if freezer.spare_pots(owner.pk, day(offset))]

    assert offered() == [0, 2]
    freezer.freeze_spare(stew)
    assert offered() == [0, 2, 3, 90]


@pytest.mark.parametrize("how", ["eaten", "passed"])
def test_a_cooked_pot_neither_shrinks_nor_grows(owner, stew, go_to, how):
    leftover = cooking.add_leftover(stew, day(2), "lunch")
    entries.set_status(stew, "eaten") if how == "eaten" else go_to(1)
    entries.remove(leftover)
    assert size(stew) == (2, 1)
    enough, too_much = (cooking.add_leftover(stew, day(2), meal) for meal in ("lunch", "dinner"))
    assert (size(stew), note(enough).warning) == ((2, 0), "")
    assert "1\u00a0serving short" in note(too_much).warning
    cooking.set_cooked_servings(stew, 4)
    assert (size(stew), note(too_much).warning) == ((4, 1), "")


def test_a_correction_of_what_was_cooked_can_be_undone(client_for, owner, stew):
    entries.remove(
        cooking.add_leftover(
            entries.set_status(cooking.set_cooked_servings(stew, 3), "eaten"), day(1), "lunch"
        )
    )
    site = client_for(owner)
    page = site.post(f"/shopping/cooking/{stew.pk}/", {"action": "cook", "cooked_servings": 6}, follow=True)
    assert size(stew) == (6, 5)
    site.post(undo_url(page))
    assert size(stew) == (3, 2)


def test_a_pot_that_was_not_cooked_after_all_follows_its_portions_again(stew, go_to):
    leftover = cooking.add_leftover(stew, day(2), "lunch")
    entries.set_status(stew, "eaten")
    entries.set_status(stew, "planned")
    entries.change(leftover, servings=2)
    go_to(1)
    assert size(stew) == (3, 0)
    entries.set_status(stew, "skipped")
    go_to(3)
    assert size(leftover) == (2, 0)


def test_a_change_of_eaters_leaves_a_cooked_pot_as_it_was(owner, stew, go_to):
    mia = Eater.objects.create(user=owner, name="Mia", portion=1, meals=["dinner"])
    cooking.add_leftover(stew, day(2), "dinner")
    go_to(1)
    eaters_changing.send(None, user_id=owner.pk)
    mia.delete()
    assert size(stew) == (4, 1)


@pytest.mark.parametrize("days_later", [1, 5])
def test_whoever_leaves_takes_their_portions_and_no_more(owner, housemate, stew, go_to, days_later):
    portions.share(cooking.set_cooked_servings(stew, 5))
    freezer.freeze_spare(stew)
    go_to(days_later)
    membership.leave(membership.member_of(housemate))
    assert (frozen(owner), frozen(housemate)) == ([("Stew", 3, 0)], [])


def test_what_a_child_ate_with_the_leaver_does_not_become_spare(owner, housemate, stew, go_to):
    Eater.objects.create(user=housemate, name="Mia", portion=0.5, meals=["lunch"])
    [portion] = portions.share(cooking.set_cooked_servings(stew, 5)).given
    cooking.add_leftover(portion, day(1), "lunch")
    freezer.freeze_spare(stew)
    go_to(2)
    membership.leave(membership.member_of(housemate))
    assert frozen(owner) == [("Stew", 1.5, 0)]


@pytest.mark.parametrize("is_private", [False, True])
@pytest.mark.parametrize("is_cook", [False, True])
def test_a_deleted_account_leaves_the_spare_and_its_uneaten_portions(
    owner, housemate, go_to, is_cook, is_private
):
    stew = keeping(plan(owner, "100 g rice", owner=owner if is_private else None), 2, freezes=True)
    [portion] = portions.share(cooking.set_cooked_servings(stew, 6)).given
    leaver, heir = (stew, portion) if is_cook else (portion, stew)
    cooking.add_leftover(leaver, day(9), "lunch")
    freezer.freeze_spare(stew)
    go_to(4)
    assert frozen(heir.user) == [("Stew", 3, 1)]
    erase(leaver.user)
    assert frozen(heir.user) == [("Stew", 4, 0)]
    heir.refresh_from_db()
    later = cooking.add_leftover(heir, day(10), "dinner")
    assert (pot_of(later).is_thawed(later), frozen(heir.user)) == (True, [("Stew", 3, 1)])


def test_a_pot_stays_cooked_when_the_only_one_who_has_eaten_is_gone(owner, housemate, stew, go_to):
    go_to(0)
    [portion] = portions.share(cooking.set_cooked_servings(stew, 5)).given
    freezer.freeze_spare(entries.set_status(stew, "eaten"))
    erase(owner)
    portion.refresh_from_db()
    assert (pot_of(portion).is_cooked, frozen(housemate)) == (True, [("Stew", 3, 0)])


def test_a_frozen_portion_that_is_dropped_stays_in_the_freezer(owner, stew, go_to):
    late = cooking.add_leftover(stew, day(9), "lunch", 2)
    go_to(8)
    assert frozen(owner) == [("Stew", 0, 2)]
    entries.remove(late)
    assert frozen(owner) == [("Stew", 2, 0)]
    again = cooking.add_leftover(stew, day(20), "lunch")
    assert (pot_of(stew).is_thawed(again), frozen(owner)) == (True, [("Stew", 1, 1)])


def test_spare_is_sent_to_the_freezer_and_struck_off_with_an_undo(client_for, owner, stew, go_to):
    cooking.set_cooked_servings(stew, 4)
    go_to(1)
    site, url = client_for(owner), f"/freezer/{stew.pk}/"
    assert "3\u00a0servings to spare" in site.post(url, {"freeze": "true"}, follow=True).text
    site.post(url, {"left": 2})
    site.post(url, {"left": 2}, follow=True)
    assert frozen(owner) == [("Stew", 2, 0)]
    page = site.post(url, {"left": 0}, follow=True)
    assert (frozen(owner), freezer.spare_pots(owner.pk, day(2)), size(stew)) == (
        [],
        [],
        (4, 0),
    )
    site.post(undo_url(page))
    assert frozen(owner) == [("Stew", 2, 0)]


def test_what_is_past_its_time_in_the_freezer_stays_listed(client_for, owner, stew, go_to):
    freezer.freeze_spare(cooking.set_cooked_servings(stew, 4))
    go_to(100)
    page = client_for(owner).get("/freezer/").text
    assert ("Past its time" in page, "Plan it" in page) == (True, False)


def test_the_freezer_does_not_name_a_dish_that_was_not_shared(api_for, housemate, stew):
    freezer.freeze_spare(cooking.set_cooked_servings(stew, 4))
    [item] = api_for(housemate).get("/api/v1/freezer/").json()["items"]
    assert (item["title"], item["entry"], item["spare_servings"]) == ("A dish of owner’s", None, 3)


@pytest.mark.parametrize(
    ("status", "body", "cause"),
    [
        ("planned", {"freezes_spare": True}, "does not say that it freezes"),
        ("planned", {"spare_servings": 0}, "not cooked yet"),
        ("eaten", {"spare_servings": 9}, "Between 0 and 3"),
        ("eaten", {"spare_servings": "nan"}, "spare_servings"),
    ],
)
def test_a_bad_word_on_what_is_spare_is_refused(api_for, owner, stew, status, body, cause):
    entries.set_status(cooking.set_cooked_servings(keeping(stew, 2), 4), status)
    answer = api_for(owner).patch(f"/api/v1/entries/{stew.pk}/", body)
    assert (answer.status_code, cause in answer.text, size(stew)) == (400, True, (4, 3))


def test_a_portion_that_went_off_in_the_fridge_is_not_in_the_freezer(owner, stew, go_to):
    forgotten = cooking.add_leftover(stew, day(1), "lunch")
    freezer.freeze_spare(cooking.set_cooked_servings(stew, 4))
    go_to(6)
    entries.set_status(forgotten, "skipped")
    assert (frozen(owner), freezer.spare_on(pot_of(stew), day(7))) == ([("Stew", 2, 0)], 2)


@pytest.mark.parametrize("seed", range(3))
def test_no_edit_of_its_leftovers_changes_what_was_cooked(owner, housemate, stew, go_to, seed):
    chance = random.Random(seed)
    Eater.objects.create(user=owner, name="Mia", portion=0.5, meals=["dinner"])
    portions.share(stew)
    leftovers = [portions.plan_leftovers(stew, day(offset), "dinner")[0] for offset in (2, 5)]
    edits = [
        entries.remove,
        entries.restore,
        lambda entry: entries.change(entry, day=day(chance.randint(1, 9))),
        lambda entry: entries.change(entry, servings=chance.choice([0.5, 1, 3])),
        lambda entry: entries.set_status(entry, chance.choice(["planned", "skipped"])),
    ]
    for today in (1, 1, 2, 2, 3, 3, 4, 6, 6, 8):
        go_to(today)
        chance.choice(edits)(chance.choice(leftovers))
        pot = pot_of(stew)
        assert pot.cooked_servings == 7.5 == pot.eaten_servings + pot.spare_servings - pot.short_servings
