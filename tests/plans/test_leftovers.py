import pytest
from support.households import NEXT_WEEK, day, listed, plan

from mealplanner.plans import cooking, entries
from mealplanner.plans.days import load_day
from mealplanner.plans.models import Entry
from recommender.models import Event


@pytest.fixture
def stew(owner):
    """Sunday's dinner."""
    return plan(owner, "200 g rice", serves=2, on=6, nutrition={"energy_kcal": 400})


@pytest.fixture
def leftover(stew):
    return cooking.add_leftover(stew, day(7), "lunch", 1.5)


def labels(user):
    return list(cooking.labels(user, Entry.objects.of(user.pk).order_by("pk")).values())


def test_leftovers_count_when_eaten_and_are_bought_once_when_cooked(owner, leftover):
    assert [load_day(owner, day(offset)).totals["energy_kcal"] for offset in (6, 7)] == [400, 600]
    assert (list(listed(owner)), list(listed(owner, NEXT_WEEK))) == (["250 g rice"], [])
    assert labels(owner) == ["Cook 2½\u00a0servings", "Leftovers from Sunday"]


def test_leftovers_come_out_of_what_is_spare_before_the_pot_grows(owner, stew, leftover):
    cooking.set_cooked_servings(stew, 4)
    assert list(listed(owner)) == ["400 g rice"]
    assert cooking.add_leftover(leftover, day(8), "lunch", 2).cooked_with == stew
    assert list(listed(owner)) == ["450 g rice"]


@pytest.mark.parametrize(
    ("drop", "undo"),
    [
        (entries.remove, entries.restore),
        (
            lambda entry: entries.set_status(entry, "skipped"),
            lambda entry: entries.set_status(entry, "planned"),
        ),
    ],
)
def test_without_the_cooked_meal_its_leftover_is_cooked_instead(owner, stew, leftover, drop, undo):
    drop(stew)
    assert (list(listed(owner)), list(listed(owner, NEXT_WEEK)), labels(owner)) == ([], ["150 g rice"], [])
    undo(stew)
    assert (list(listed(owner)), list(listed(owner, NEXT_WEEK))) == (["250 g rice"], [])


def test_a_meal_moved_past_its_leftover_becomes_the_leftover(owner, stew, leftover):
    entries.change(stew, day=day(9))
    assert list(listed(owner, NEXT_WEEK)) == ["250 g rice"]
    assert cooking.labels(owner, [stew]) == {stew.pk: "Leftovers from Monday"}


def test_a_leftover_is_not_logged_as_a_new_choice(leftover):
    assert Event.objects.filter(kind="add").count() == 1


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ({"date": day(6), "meal": "lunch"}, "after the cooking"),
        ({"date": "9999-01-01", "meal": "lunch"}, "2200"),
        ({"date": day(7), "meal": "lunch", "servings": 0}, "more than 0"),
    ],
)
def test_a_bad_leftover_is_refused_with_its_cause(api_for, owner, stew, body, cause):
    answer = api_for(owner).post(f"/api/v1/entries/{stew.pk}/leftovers/", body)
    assert (answer.status_code, cause in answer.text) == (400, True)


def test_an_entry_with_bad_cooked_servings_is_not_stored(api_for, owner, stew):
    body = {"meal": "lunch", "recipe": stew.recipe_id, "cooked_servings": 1e9}
    assert api_for(owner).post(f"/api/v1/days/{day(0)}/entries/", body).status_code == 400
    assert Entry.objects.count() == 1


def test_the_page_plans_a_leftover_once_and_can_undo_it(client_for, owner, stew):
    site, url = client_for(owner), f"/shopping/cooking/{stew.pk}/"
    fields = {"action": "leftover", "day": day(12), "meal": "lunch", "servings": 1, "request_key": "once"}
    site.post(url, fields)
    page = site.post(url, fields, follow=True)
    assert "freeze it" in page.text
    assert "Leftovers from Sunday" in site.get(f"/days/{day(12)}/").text
    site.post(next(iter(page.context["messages"])).extra_tags.removeprefix("undo:"))
    assert list(Entry.objects.of(owner.pk)) == [stew]


def test_the_page_scales_the_recipe_to_what_is_cooked(client_for, owner, stew):
    fields = {"action": "cook", "cooked_servings": 6}
    assert "600 g rice" in client_for(owner).post(f"/shopping/cooking/{stew.pk}/", fields, follow=True).text


@pytest.mark.parametrize(("asked", "kept"), [("/week/?from=here", True), ("//example.org/", False)])
def test_the_page_leads_back_only_within_the_site(client_for, owner, stew, asked, kept):
    page = client_for(owner).get(f"/shopping/cooking/{stew.pk}/", {"next": asked})
    assert (f'href="{asked}"' in page.text) is kept
