import re

import pytest
from django.urls import resolve, reverse
from support.households import WEEK, day, keeping, listed, plan
from support.kitchen import make_recipe
from support.pages import undo_url

from mealplanner.plans import cooking, entries, portions
from mealplanner.plans.models import Entry
from mealplanner.plans.notices import notices_for, put_away
from mealplanner.weeks.changes import Edits, apply, undo
from mealplanner.weeks.items import Item


@pytest.fixture
def stew(owner, housemate):
    """Monday's dinner, shared."""
    entry = keeping(plan(owner, "100 g rice"), 3)
    portions.share(entry)
    return entry


def plan_of(user):
    return [
        (each.title, (each.day - day(0)).days) for each in Entry.objects.of(user.pk).order_by("day", "pk")
    ]


def told(user):
    return [re.sub(r"on \w+day \d+ \w+", "DAY", notice.text) for notice in notices_for(user)]


def test_an_untouched_portion_follows_and_its_owner_is_told(api_for, client_for, owner, housemate, stew):
    api, url, site = api_for(owner), f"/api/v1/entries/{stew.pk}/", client_for(housemate)
    assert told(housemate) == []
    api.patch(url, {"date": day(2)})
    assert (plan_of(housemate), told(housemate)) == (
        [("Stew", 2)],
        ["owner moved Stew from your dinner DAY to dinner DAY."],
    )
    [seen] = notices_for(housemate)
    api.delete(url)
    site.post("/notices/", {"keys": " ".join(seen.keys)})
    assert (plan_of(housemate), listed(housemate)) == ([], {})
    assert "owner took Stew out of your dinner" in site.get("/").text
    assert api_for(housemate).delete("/api/v1/notices/").status_code == 204
    assert told(housemate) == []
    api.post(f"{url}restore/")
    assert api_for(housemate).get("/api/v1/notices/").json()[0]["text"].startswith("owner put Stew back")


def test_a_move_that_is_undone_leaves_nothing_to_tell(api_for, owner, housemate, stew):
    moved = api_for(owner).patch(f"/api/v1/entries/{stew.pk}/", {"date": day(2)})
    api_for(owner).post(f"/api/v1/changes/{moved['Change-Id']}/undo/")
    assert (plan_of(housemate), told(housemate)) == ([("Stew", 0)], [])


def swap(owner, housemate, title):
    """Monday's dinner, for both."""
    dish = make_recipe(title, ["1 leek"])
    new = [Item(day(0), "dinner", title, 1, dish.pk, pot=1, housemate_id=pk) for pk in (None, housemate.pk)]
    return apply(owner, Edits(add=new, remove=[Entry.objects.of(owner.pk).get(day=day(0)).pk]))


def test_swaps_are_told_as_the_difference_from_what_was_last_seen(owner, housemate, stew):
    undo(swap(owner, housemate, "Pie"))
    assert told(housemate) == []
    swap(owner, housemate, "Soup")
    last = swap(owner, housemate, "Curry")
    assert (plan_of(housemate), told(housemate)) == (
        [("Curry", 0)],
        ["owner swapped Stew for Curry in your dinner DAY."],
    )
    put_away(housemate, notices_for(housemate)[0].keys)
    assert told(housemate) == []
    undo(last)
    assert told(housemate) == ["owner swapped Curry for Soup in your dinner DAY."]


def test_whoever_is_left_with_only_a_leftover_is_told_and_cooks_for_one(owner, housemate, stew):
    cooking.add_leftover(Entry.objects.get(user=housemate), day(1), "lunch")
    cooking.set_cooked_servings(stew, 8)
    entries.remove(stew)
    assert told(housemate) == [
        "owner took Stew out of your dinner DAY. Stew is now cooked for your lunch DAY."
    ]
    assert list(listed(housemate)) == ["100 g rice"]


def test_a_portion_that_carries_auto_plans_amount_is_still_untouched(owner, housemate, stew):
    apply(owner, Edits(recook={Entry.objects.get(user=housemate).pk: (4, 2)}))
    entries.remove(stew)
    assert plan_of(housemate) == []


def test_a_portion_that_its_owner_changed_does_not_follow_and_is_no_news(housemate, stew):
    entries.change(Entry.objects.get(user=housemate), day=day(1))
    entries.remove(stew)
    assert (plan_of(housemate), told(housemate)) == ([("Stew", 1)], [])


def test_leftovers_of_a_shared_dinner_are_for_everyone_and_a_retry_adds_none(api_for, owner, housemate, stew):
    def ask():
        url, body = f"/api/v1/entries/{stew.pk}/leftovers/", {"date": day(1), "meal": "dinner"}
        answer = api_for(owner).post(url, body, headers={"Idempotency-Key": "once"})
        return (
            answer.status_code,
            answer.json()["id"],
            answer.json()["shared_with"],
            answer.json()["pot_servings"],
        )

    first = ask()
    assert (first[0], first[2:], ask()) == (201, (["housemate"], 4), first)
    assert plan_of(owner) == plan_of(housemate) == [("Stew", 0), ("Stew", 1)]


def test_either_of_them_can_plan_the_leftovers_of_a_private_dish(owner, housemate):
    [portion] = portions.share(plan(owner, "1 leek", owner=owner)).given
    leftover, shared = portions.plan_leftovers(portion, day(1), "dinner")
    assert (leftover.has_method, shared.names) == (True, ["owner"])


@pytest.mark.parametrize(
    ("fields", "has_portion", "says"),
    [
        ({"meal": "dinner"}, True, "for you and housemate"),
        ({"meal": "dinner", "only_me": "on"}, False, "Gets a portion of their own"),
        ({"meal": "lunch"}, False, "does not eat lunch"),
    ],
)
def test_the_page_says_who_has_leftovers(client_for, owner, housemate, stew, fields, has_portion, says):
    site, asked = client_for(owner), {"action": "leftover", "day": day(1), "servings": 1}
    page = site.post(f"/shopping/cooking/{stew.pk}/", asked | fields, follow=True)
    assert says in page.text
    assert ("Everyone has a portion" in page.text) is has_portion is (len(plan_of(housemate)) == 2)
    site.post(undo_url(page))
    assert plan_of(owner) == plan_of(housemate) == [("Stew", 0)]


def test_a_resized_portion_does_not_turn_down_the_leftovers(owner, housemate, stew):
    cooking.add_leftover(stew, day(1), "dinner")
    entries.change(Entry.objects.get(user=housemate), servings=2)
    portions.share_days(owner, WEEK.first, WEEK.last)
    assert plan_of(housemate) == [("Stew", 0), ("Stew", 1)]


def test_sharing_with_someone_who_has_a_dinner_offers_to_replace_it(api_for, owner, housemate, go_to):
    go_to(0)
    own = plan(housemate, "1 leek", title="Secret pie")
    url = f"/api/v1/entries/{plan(owner, '100 g rice').pk}/share/"
    answer = api_for(owner).post(url)
    assert (answer.json()["can_replace"][0]["name"], "Secret" in answer.text) == ("housemate", False)
    assert plan_of(housemate) == [("Secret pie", 0)]
    entries.set_status(own, "eaten")
    assert "already eaten" in api_for(owner).post(url, {"if_planned": "replace"}).json()["refused"][0]
    entries.set_status(own, "planned")
    assert api_for(owner).post(url, {"if_planned": "replace"}).json()["shared_with"] == ["housemate"]
    assert (plan_of(housemate), list(listed(owner))) == ([("Stew", 0)], ["200 g rice"])


@pytest.mark.parametrize("who", ["sharer", "housemate"])
def test_either_of_them_can_undo_a_replacement(client_for, owner, housemate, who):
    plan(housemate, "1 leek", title="Secret pie")
    site, url = client_for(owner), f"/shopping/cooking/{plan(owner, '100 g rice').pk}/"
    assert "Replace it" in site.get(url).text
    page = site.post(url, {"action": "share", "if_planned": "replace"}, follow=True)
    assert told(housemate) == ["owner replaced Secret pie with Stew for your dinner DAY."]
    if who == "sharer":
        page = site.post(undo_url(page), follow=True)
    else:
        theirs = client_for(housemate)
        keys = re.search(r'name="bring_back" value="([^"]+)"', theirs.get("/").text)[1]
        theirs.post("/notices/", {"bring_back": keys})
        assert told(housemate) == []
        assert "nothing was brought back" in theirs.post("/notices/", {"bring_back": keys}, follow=True).text
    assert (plan_of(housemate), "Secret" in page.text) == ([("Secret pie", 0)], False)


def test_sharing_the_week_says_whose_dinner_is_in_the_way(client_for, owner, housemate):
    plan(housemate, "1 leek", title="Pie")
    plan(owner, "100 g rice")
    page = client_for(owner).post("/shopping/share/", {"from": day(0)}, follow=True)
    assert ("already has dinner planned on Monday" in page.text, plan_of(housemate)) == (True, [("Pie", 0)])


@pytest.mark.parametrize("page", ["days", "week"])
def test_a_housemates_shared_private_dish_opens(client_for, owner, housemate, page):
    [portion] = portions.share(plan(owner, "100 g rice", steps=["Whisper."], owner=owner)).given
    site = client_for(housemate)
    link = re.search(rf'id="open-{portion.pk}"[^>]* href="([^"]+)"', site.get(f"/{page}/{day(0)}/").text)
    assert "Whisper." in site.get(link[1]).text


def test_the_released_names_of_the_pages_still_work():
    from mealplanner.shopping.views.cooking import cooking_page
    from mealplanner.shopping.views.sharing import share_days

    assert (
        reverse("shopping:cooking", args=[1]) == reverse("plans:cooking", args=[1]) == "/shopping/cooking/1/"
    )
    assert (resolve("/shopping/cooking/1/").func, resolve("/shopping/share/").func) == (
        cooking_page,
        share_days,
    )


def test_a_portion_does_not_follow_into_a_meal_of_their_own(api_for, owner, housemate, stew):
    plan(housemate, "1 leek", on=1, title="Pie")
    api_for(owner).patch(f"/api/v1/entries/{stew.pk}/", {"date": day(1)})
    assert plan_of(housemate) == [("Stew", 0), ("Pie", 1)]
