import pytest
from support.households import WEEK, day, listed, plan
from support.pages import undo_url
from support.stock import asked_about, buy_all, have, held, row

from mealplanner.shopping.checking import to_check
from mealplanner.shopping.reading import Shopping

KITCHEN, CHECK = "/shopping/kitchen/", f"/shopping/check/?{WEEK.query}"


@pytest.fixture
def site(client_for, owner, go_to):
    go_to(0)
    return client_for(owner)


def test_typing_says_what_was_read_keeps_the_rest_and_can_be_undone(site, owner):
    have(owner, "2 eggs")
    page = site.post(KITCHEN, {"text": "half a cabbage, 6 eggs, <i>zorblax</i>"}, follow=True)
    assert "You have ½ head cabbage and 6 eggs (it was 2)." in page.text
    assert "&lt;i&gt;zorblax&lt;/i&gt;” is kept as you wrote it" in page.text
    assert "<i>" not in page.text
    assert list(held(owner).values()) == [450, 300, None]
    site.post(undo_url(page))
    assert held(owner) == {"egg": 100}


def test_words_that_were_not_understood_can_be_put_otherwise(site, owner):
    [note] = have(owner, "zorblax")
    site.post(KITCHEN, {"text": "2 leeks", "instead_of": note.key})
    assert held(owner) == {"leek": 178}


def test_a_form_that_is_sent_twice_counts_once(site, owner):
    for _ in range(2):
        site.post(KITCHEN, {"text": "2 more eggs", "id": "a"})
    assert held(owner) == {"egg": 100}


@pytest.mark.parametrize(
    ("text", "cause"),
    [("egg, " * 201, "over 200 things"), ("x" * 10_001, "10,000"), (" , ", "Say what you have")],
)
def test_refused_text_is_still_in_the_box(site, owner, text, cause):
    page = site.post(KITCHEN, {"text": text})
    assert (page.status_code, cause in page.text, f"{text}</textarea>" in page.text) == (400, True, True)
    assert held(owner) == {}


def test_a_row_changes_only_what_was_edited(site, owner, go_to):
    have(owner, "233 g salmon")
    shown = {"shown_amount:salmon": "235 g", "amount:salmon": "235 g"}
    site.post(KITCHEN, {"answer:salmon": "freeze", **shown})
    go_to(30)
    assert held(owner) == {"salmon": 233}
    assert (
        "not an amount of salmon" in site.post(KITCHEN, {"answer:salmon": "there", "amount:salmon": "x"}).text
    )
    site.post(KITCHEN, {**shown, "answer:salmon": "there", "amount:salmon": "100", "use_by:salmon": day(31)})
    go_to(32)
    assert asked_about(owner) == {"salmon": 100}


def test_the_check_asks_about_what_the_list_counts_on_and_puts_it_right(site, owner, go_to):
    have(owner, "6 eggs, 3 onions, 2 carrots, 1 kg rice, 2 leeks by Tuesday, 200 g spinach by Tuesday")
    plan(owner, "4 eggs", "2 onions", "1 carrot", "1 leek", "100 g spinach", on=4)
    assert "Before you shop" not in site.get(f"/shopping/?{WEEK.query}").text
    go_to(3)
    assert "check 4 things" in site.get(f"/shopping/?{WEEK.query}").text
    assert "2 days past its date" in site.get(CHECK).text
    assert "Rice" not in site.get(CHECK).text
    answers = {"answer:egg": "there", "amount:egg": "1", "answer:onion": "gone", "answer:carrot": "there"}
    page = site.post(CHECK, answers | {"past:leek": "good", "past:spinach": "thrown"}, follow=True)
    assert listed(owner) == {"2 onions": False, "100 g spinach": False, "3 eggs": False}
    assert (asked_about(owner), "Before you shop" in page.text) == ({}, False)


def test_the_check_leaves_out_dry_stores_what_the_packs_cover_and_a_finished_shop(site, owner, go_to):
    have(owner, "1 kg rice, 20 g cheddar, 4 eggs")
    plan(owner, "100 g rice", "100 g cheddar", "2 eggs", on=4)
    go_to(3)
    assert [each.key for each in to_check(Shopping.load(owner, WEEK)).counted_on] == ["egg"]
    buy_all(owner)
    assert not to_check(Shopping.load(owner, WEEK))


def test_meat_past_its_date_comes_with_a_warning_and_all_can_go_at_once(site, owner):
    page = site.post(KITCHEN, {"text": "300 g chicken breast by yesterday, expired milk"}, follow=True)
    assert "You have chicken breast past its time and milk past its time." in page.text
    assert page.text.count("Do not use it past the date on its pack") == 1
    page = site.post(KITCHEN, {"past:milk": "thrown", "past:chicken-breast": "thrown"}, follow=True)
    assert "Still good?" not in page.text


def test_what_the_kitchen_covers_is_not_rounded_up(owner, site):
    have(owner, "half a cabbage")
    plan(owner, "400 g cabbage")
    assert row(owner, "cabbage").display == "½ head cabbage"


def test_the_week_says_what_it_uses_up_but_not_what_was_bought_for_it(site, owner):
    have(owner, "2 zucchini by Friday, 200 g spinach by Wednesday, 1 kg rice, 3 leeks")
    plan(owner, "2 courgettes", "200 g spinach", "100 g rice", "100 g mushrooms", on=1)
    buy_all(owner)
    assert "Uses up your spinach (by Wednesday) and courgettes from" in site.get(f"/week/{day(0)}/").text
