import json
from io import BytesIO
from zipfile import ZipFile

import pytest
from support.households import move_in
from support.pages import form_on, undo_url
from support.people import make_user

from mealplanner.accounts.personal_data import erase, write_archive
from mealplanner.costs import changes
from mealplanner.costs.models import PriceList
from mealplanner.costs.shop import Shop
from mealplanner.foods.models import PackagedFood
from mealplanner.foods.table import builtin_table
from mealplanner.households import membership

RICE, EGG, CHICKPEAS = map(builtin_table().get, ("rice", "egg", "chickpeas"))
PAGE = "/prices/rice/"


def save(client, url=PAGE, page=None, **typed):
    return client.post(url, (page or form_on(client, url)) | typed, follow=True)


def rice_of(user):
    return Shop.of(user).buying(RICE)


def leave(user):
    membership.leave(membership.member_of(user))


@pytest.mark.parametrize(
    ("time_zone", "units", "currency"),
    [
        ("UTC", "metric", "GBP"),
        ("UTC", "us", "USD"),
        ("Europe/London", "us", "GBP"),
        ("Europe/Paris", "metric", "EUR"),
        ("America/Chicago", "metric", "USD"),
        ("Australia/Perth", "metric", "AUD"),
    ],
)
def test_the_currency_starts_from_the_time_zone_or_the_units(db, time_zone, units, currency):
    assert Shop.of(make_user("ada", time_zone=time_zone, units=units)).currency == currency


def test_housemates_count_in_one_currency_with_packs_in_their_own_units(db, django_assert_num_queries):
    host, guest = make_user("ada", time_zone="Europe/Paris"), make_user("bob", units="us")
    move_in(host, guest)
    with django_assert_num_queries(1):
        shop = Shop.of(guest)
        assert (shop.currency, shop.buying(RICE).pack_label) == ("EUR", "1 lb bag")


def test_a_settled_currency_does_not_travel_with_the_time_zone(owner):
    changes.settle_currency(owner)
    owner.time_zone = "Asia/Tokyo"
    owner.save()
    assert Shop.of(owner).currency == "GBP"


def test_the_level_scales_estimates_and_not_own_prices(owner, client_for):
    client, before = client_for(owner), Shop.of(owner).cost(EGG, 300)
    save(client, price="2")
    save(client, "/prices/", level="150")
    shop = Shop.of(owner)
    assert shop.cost(EGG, 300).amount == pytest.approx(before.amount * 1.5)
    assert (shop.cost(RICE, 1000).amount, shop.cost(RICE, 1000).note) == (2, "At your own prices.")


def test_an_own_pack_time_and_price_replace_the_estimates_and_a_reset_can_be_undone(owner, client_for):
    client, estimate = client_for(owner), rice_of(owner)
    page = save(client, pack="5 kg sack", price="£7,50", keeps_days="40", freezes="yes")
    assert "Saved rice: 5 kg sack; £7.50 per 5 kg sack; keeps 40 days; freezes." in page.text
    own = rice_of(owner)
    assert (own.pack_grams, own.price_per_kg, own.keeps_days, own.opened_days) == (5000, 1.5, 40, 40)

    reset = save(client, reset="1")
    assert rice_of(owner) == estimate
    client.post(undo_url(reset))
    assert rice_of(owner) == own


def test_a_price_stays_that_of_its_amount_when_the_pack_changes(owner, client_for):
    client = client_for(owner)
    save(client, price="2")
    save(client, pack="500 g")
    assert (rice_of(owner).pack_grams, rice_of(owner).price_per_kg) == (500, 2)


@pytest.mark.parametrize(
    ("key", "typed", "grams"),
    [
        ("rice", "1,5kg", 1500),
        ("rice", "1,000 g", 1000),
        ("rice", "2 lbs bag", 907.2),
        ("rice", "4 x 125 g", 500),
        ("rice", "Loose", None),
        ("egg", "12", 600),
        ("egg", "box of 10", 500),
        ("egg", "a dozen", 600),
        ("egg", "15 eggs", 750),
        ("egg", "6 pack", 300),
        ("onion", "each", 110),
        ("chickpeas", "800 g tin", 504),
        ("sparkling-water", "2 litres", 2003),
        ("sparkling-water", "2 pints", 1138),
    ],
)
def test_packs_are_read_as_labels_give_them(owner, client_for, key, typed, grams):
    assert "Saved" in save(client_for(owner), f"/prices/{key}/", pack=typed).text
    assert Shop.of(owner).buying(builtin_table().get(key)).pack_grams == (
        grams and pytest.approx(grams, rel=0.002)
    )


@pytest.mark.parametrize(
    ("typed", "says"),
    [
        ({"pack": "500"}, "Give a number and a unit"),
        ({"pack": "big"}, "Give a number and a unit"),
        ({"pack": "0 g"}, "is not between"),
        ({"pack": "900 kg"}, "is not between"),
        ({"price": "-1"}, "A price is from 0"),
        ({"price": "nan"}, "is not a price in GBP"),
        ({"price": "$2"}, "is not a price in GBP"),
        ({"price_for": "1 kg"}, "Say what that much costs"),
        ({"opened_days": "0"}, "greater than or equal to 1"),
    ],
)
def test_bad_input_is_named_and_nothing_is_lost(owner, client_for, typed, says):
    page = save(client_for(owner), keeps_days="33", **typed)
    assert says in page.text
    assert 'value="33"' in page.text
    assert Shop.of(owner).own == {}


def test_two_housemates_edit_at_once(owner, housemate, client_for):
    mine, theirs = client_for(owner), client_for(housemate)
    stale = form_on(theirs, PAGE)
    save(mine, price="2")
    save(theirs, page=stale, keeps_days="30")
    assert (rice_of(owner).price_per_kg, rice_of(owner).keeps_days) == (2, 30)

    refused = save(theirs, page=stale, price="3")
    assert "Someone has changed this to “2.00”" in refused.text
    assert rice_of(owner).price_per_kg == 2
    save(theirs, page=refused.context["form"].data)
    assert (rice_of(owner).price_per_kg, rice_of(owner).keeps_days) == (3, 30)


def test_a_price_typed_under_another_currency_is_not_saved_unasked(owner, housemate, client_for):
    stale = form_on(client_for(housemate), PAGE)
    changes.set_market(owner, currency="JPY")
    assert "changed the currency to JPY" in save(client_for(housemate), page=stale, price="2").text
    assert Shop.of(owner).own == {}


def test_undo_leaves_what_a_housemate_has_changed_since(owner, housemate, client_for):
    client = client_for(owner)
    undo = undo_url(save(client, price="2"))
    changes.set_own(housemate, RICE, {"price": 3})
    assert "has been changed since" in client.post(undo, follow=True).text
    assert rice_of(owner).price_per_kg == 3


def test_a_new_currency_sets_own_prices_aside_until_the_old_one_is_back(owner, client_for):
    client = client_for(owner)
    save(client, price="2")
    page = save(client, "/prices/", currency="EUR")
    assert "A weekly budget keeps its figure" in page.text
    assert "set aside: £2.00 per 1 kg bag (GBP)" in page.text
    assert Shop.of(owner).cost(RICE, 1).is_estimate
    save(client, keeps_days="30")
    save(client, "/prices/", currency="GBP")
    assert rice_of(owner).price_per_kg == 2


def test_a_wrong_currency_is_put_right_with_its_figures_kept(owner, client_for):
    client = client_for(owner)
    save(client, price="2")
    page = save(client, "/prices/", currency="EUR", keep_figures="on")
    assert (Shop.of(owner).money(2), rice_of(owner).price_per_kg) == ("€2.00", 2)
    client.post(undo_url(page))
    assert (Shop.of(owner).currency, rice_of(owner).price_per_kg) == ("GBP", 2)


def test_joining_fills_the_households_gaps_and_leaving_gives_ones_own_back(owner, stranger):
    changes.set_own(owner, RICE, {"price": 2})
    changes.set_own(owner, CHICKPEAS, {"price": 1})
    changes.set_own(stranger, RICE, {"price": 9})
    changes.set_own(stranger, EGG, {"price": 3})
    move_in(owner, stranger)
    assert Shop.of(stranger).own == Shop.of(owner).own
    assert (rice_of(stranger).price_per_kg, len(Shop.of(owner).own)) == (2, 3)

    leave(stranger)
    assert (rice_of(stranger).price_per_kg, len(Shop.of(stranger).own)) == (9, 3)
    changes.set_market(owner, level=120)
    leave(owner)
    assert (rice_of(owner).price_per_kg, Shop.of(owner).level, len(Shop.of(owner).own)) == (2, 120, 3)


def test_prices_from_another_country_wait_for_their_owner(owner, stranger):
    changes.set_market(stranger, currency="JPY")
    changes.set_own(stranger, RICE, {"price": 900})
    move_in(owner, stranger)
    assert (Shop.of(stranger).currency, Shop.of(stranger).own) == ("GBP", {})
    leave(stranger)
    assert (Shop.of(stranger).currency, rice_of(stranger).price_per_kg) == ("JPY", 900)


@pytest.mark.parametrize("go", [leave, erase])
def test_a_personal_food_is_priced_in_its_kitchen_and_goes_with_its_owner(owner, housemate, client_for, go):
    food = PackagedFood.objects.create(user=housemate, name="Zork bar", per="100g", nutrition={}).food
    assert Shop.of(owner).cost(food, 100).known is None
    save(client_for(owner), f"/prices/{food.key}/", price="1", price_for="50 g")
    changes.set_own(housemate, RICE, {"price": 2})
    assert Shop.of(housemate).cost(food, 100).known == 2
    go(housemate)
    assert list(Shop.of(owner).own) == ["rice"]


def test_the_download_has_the_households_prices_and_the_last_deletion_takes_them(owner, housemate):
    changes.set_own(housemate, RICE, {"price": 2})
    write_archive(owner, archive := BytesIO())
    assert json.loads(ZipFile(archive).read("prices.json"))["foods"]["rice"]["price"] == 2
    erase(housemate)
    erase(owner)
    assert not PriceList.objects.exists()


def test_a_search_finds_foods_as_they_are_bought_and_named(owner, client_for):
    client = client_for(owner)
    assert '<a href="/prices/zucchini/">Courgette</a>' in client.get("/prices/?search=zucchini").text
    assert '<a href="/prices/rice/">' in client.get("/prices/?search=cooked+rice").text
    assert client.get("/prices/water/").status_code == 404


def test_the_api_sets_and_resets(owner, api_for):
    api = api_for(owner)

    def patch(path, **body):
        return api.patch(f"/api/v1/prices/{path}", body, content_type="application/json")

    assert patch("", currency="USD", level=90).json() == {"currency": "USD", "level": 90, "foods": []}
    rice = patch("rice/", pack_grams=2000, price_per_kg=3).json()
    assert (rice["pack_grams"], rice["price_per_kg"], rice["own"]) == (2000, 3, ["pack", "price"])
    assert patch("rice/", price_per_kg=None).json()["own"] == ["pack"]
    refused = [
        patch("", level=0),
        patch("", currency="?"),
        patch("rice/", price=1),
        patch("rice/", pack_grams=-1),
    ]
    assert [answer.status_code for answer in refused] == [400] * 4
    assert api.delete("/api/v1/prices/rice/").status_code == 204
    assert api.get("/api/v1/prices/").json() == {"currency": "USD", "level": 90, "foods": []}
