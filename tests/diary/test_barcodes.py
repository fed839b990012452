import datetime as dt
import io

import pytest
from support.barcodes import SPREAD, SPREAD_BARCODE, load_products, photo_of
from support.fooddata import YOGHURT_BARCODE
from support.kitchen import set_diet
from support.pages import form_on, undo_url

from mealplanner.diary.barcode_photos import _agreed, barcode_in
from mealplanner.foods.models import PackagedFood
from mealplanner.foods.packaged import personal
from mealplanner.foods.packaged.barcodes import BarcodeError, read_barcode
from mealplanner.foods.packaged.labels import FIGURES
from mealplanner.measures import STATED_NUTRIENTS
from mealplanner.plans.models import Entry

POT = {"name": "Plain yoghurt", "energy_kj": "343", "salt_g": "0,1", "amount": "150"}


@pytest.fixture
def client(client_for, owner):
    return client_for(owner)


def url_of(user, code, way="add", days=0):
    return f"/diary/{user.today() + dt.timedelta(days)}/{way}/barcode/?meal=lunch&code={code}"


def send(client, url, **fields):
    return client.post(url, form_on(client, url) | fields, follow=True)


@pytest.mark.parametrize(
    ("code", "options"),
    [
        (SPREAD_BARCODE, {"degrees": 40}),
        (SPREAD_BARCODE, {"degrees": 81}),  # one attempt also reads 5112345677900
        (SPREAD_BARCODE, {"degrees": 180, "blur": 2}),
        (YOGHURT_BARCODE, {"kind": "UPCA", "degrees": 90}),
        ("96385074", {"kind": "EAN8"}),
        ("04252614", {"kind": "UPCE"}),
    ],
)
def test_a_photo_gives_the_same_barcode_as_typing(code, options):
    assert barcode_in(photo_of(code, **options)) == read_barcode(code)


@pytest.mark.parametrize(
    ("readings", "codes"),
    [
        ([["8011102143306", "96385074"]] * 6, ["8011102143306"]),
        ([["96385074", "4006381333931"], ["96385074"]], ["96385074"]),
        ([["4006381333931"], []], []),
    ],
    ids=["half of a long one", "a stray long one", "read once"],
)
def test_a_likely_misread_does_not_count(readings, codes):
    assert _agreed({*map(read_barcode, texts)} for texts in readings) == {*map(read_barcode, codes)}


def test_a_photo_of_two_barcodes_is_not_guessed_at():
    with pytest.raises(BarcodeError, match="several"):
        barcode_in(photo_of(SPREAD_BARCODE, "4006381333931"))


def test_a_bad_photo_or_number_says_why_and_keeps_the_number(client, owner):
    url = url_of(owner, "")
    assert "No barcode could be read" in client.post(url, {"photo": photo_of()}).text
    assert 'role="alert"' in client.post(url, {"photo": io.BytesIO(b"text")}).text
    assert "Take a photo of the barcode, or type" in client.post(url).text
    page = client.get(url_of(owner, "036000291453")).text
    assert "may be mistyped" in page
    assert 'value="036000291453"' in page


def test_a_loaded_product_is_logged_once_and_offered_at_its_last_amount(client, owner):
    load_products()
    url = url_of(owner, f"0{YOGHURT_BARCODE}")
    form = form_on(client, url) | {"choice": "1 servings"}
    for _ in range(2):
        client.post(url, form)
    entry = Entry.objects.get()
    assert (entry.title, entry.meal, entry.status) == ("GREEK YOGURT, Hilltop", "lunch", "eaten")
    assert (entry.nutrition["energy_kcal"], entry.nutrition["protein_g"]) == (102, None)
    send(client, url, amount="85", unit="g")
    assert [each.choice for each in client.get(url).context["portions"]] == ["85 g", "1 servings", "100 g"]


def test_an_unknown_barcode_is_remembered_for_that_person_alone(client, owner, client_for, stranger):
    url = url_of(owner, "04252614")
    assert [field.name for field in client.get(url).context["form"].first_figures()] == [
        *("energy_kcal", "energy_kj", "fat_g", "carbohydrate_g", "protein_g")
    ]
    send(client, url, **POT)
    send(client, url_of(owner, "042100005264"), choice="150 g")
    figures = [(round(e.nutrition["energy_kcal"]), e.nutrition["sodium_mg"]) for e in Entry.objects.all()]
    assert figures == [(123, 60)] * 2
    assert "not known here" in client_for(stranger).get(url).text


def test_the_short_form_asks_for_what_the_diet_counts(client, owner):
    set_diet(owner, *({"measure": key, "max": 99} for key in ("potassium_mg", "net_carbohydrate_g")))
    first = {field.name for field in client.get(url_of(owner, "96385074")).context["form"].first_figures()}
    assert {"potassium_mg", "fibre_g"} <= first
    assert "iron_mg" not in first


def test_a_barcode_is_given_to_an_earlier_label_and_undo_takes_it_off(client, owner):
    label = personal.save_label(owner, {"name": "Oat bar", "per": "100g", "energy_kcal": 400, "iron_mg": 3})
    done = send(client, f"{url_of(owner, '96385074')}&like={label.pk}", amount="40")
    found = personal.with_barcode(owner.pk, read_barcode("96385074"))
    assert (found.pk, found.nutrition) == (label.pk, label.nutrition)
    client.post(undo_url(done))
    assert personal.with_barcode(owner.pk, read_barcode("96385074")) is None


def test_a_label_with_another_barcode_is_not_overwritten(client, owner):
    send(client, url_of(owner, "96385074"), **POT)
    assert "has another barcode" in send(client, url_of(owner, "04252614"), **POT).text
    assert (PackagedFood.objects.get().printed_barcode, Entry.objects.count()) == ("96385074", 1)


def test_a_product_of_open_food_facts_is_credited_and_kept_when_added(food_facts, client, owner):
    set_diet(owner, exclude=["peanut"])
    personal.save_label(owner, {"name": "Hazelnut spread, Nutkin", "per": "100g", "energy_kcal": 1})
    food_facts.products[SPREAD_BARCODE] = SPREAD | {"product_name_en": "Hazelnut spread"}
    url = url_of(owner, SPREAD_BARCODE)
    page = client.get(url).text
    assert "Open Database License" in page
    assert "Allergens unknown" in page
    send(client, url, choice="1 servings")
    assert Entry.objects.get().nutrition["energy_kcal"] == 81
    assert sorted(row.nutrition["energy_kcal"] for row in PackagedFood.objects.all()) == [1, 540]
    assert "Open Database License" in client.get("/foods/mine/").text


def test_a_product_s_name_stays_text(food_facts, client, owner):
    food_facts.products[SPREAD_BARCODE] = SPREAD | {"product_name": "<b>Nuts</b>\0"}
    assert "&lt;b&gt;Nuts&lt;/b&gt;, Nutkin" in client.get(url_of(owner, SPREAD_BARCODE)).text


def test_a_corrected_product_keeps_its_credit_and_is_found_first(food_facts, client, owner):
    send(client, f"{url_of(owner, SPREAD_BARCODE)}&correct=1", protein_g="6", amount="30")
    product = client.get(url_of(owner, SPREAD_BARCODE)).context["product"]
    assert (product.source, product.food.per_100g["protein_g"]) == ("own_label", 6)
    assert (product.food.findings.seen, product.credit[:15]) == ({"tree_nut", "milk"}, "Open Food Facts")


def test_when_open_food_facts_is_down_the_label_can_still_be_typed(food_facts, client, owner):
    food_facts.fault = 500, b""
    assert "Ask again" in client.get(url_of(owner, SPREAD_BARCODE)).text
    send(client, url_of(owner, SPREAD_BARCODE), **POT)
    assert (Entry.objects.get().title, PackagedFood.objects.get().credit) == ("Plain yoghurt", "")


def test_a_scanned_product_is_planned_and_shopped_for(food_facts, client, owner, api_for):
    day = owner.today() + dt.timedelta(2)
    refused = send(client, url_of(owner, SPREAD_BARCODE, days=2), choice="2 servings")
    assert ("still to come" in refused.text, PackagedFood.objects.count()) == (True, 0)
    done = send(client, url_of(owner, SPREAD_BARCODE, "plan", 2), choice="2 servings")
    assert done.redirect_chain[-1][0].startswith(f"/days/{day}/")
    assert (Entry.objects.get().status, Entry.objects.get().nutrition["energy_kcal"]) == ("planned", 162)
    [item] = api_for(owner).get(f"/api/v1/shopping-list/?from={day}&to={day}").json()["items"]
    assert (item["food"].lower(), item["grams"]) == ("hazelnut spread, nutkin", 30)


def test_a_label_by_the_serving_is_planned_without_its_weight(client, owner):
    bar = {"name": "Bar", "per": "serving", "energy_kcal": "190", "amount": "2", "unit": "servings"}
    assert "Bar" in send(client, url_of(owner, "96385074", "plan", 1), **bar).text
    assert (Entry.objects.get().status, Entry.objects.get().nutrition["energy_kcal"]) == ("planned", 380)


def test_the_api_looks_up_keeps_and_tells_a_miss_from_a_fault(food_facts, api_for, owner):
    api, url = api_for(owner), f"/api/v1/barcodes/{SPREAD_BARCODE}/"
    found = api.get(url).json()
    assert (found["food"], found["allergens_complete"], found["nutrition"]["iron_mg"]) == (None, False, None)
    assert api.post(url).json()["food"] == api.post(url).json()["food"] == PackagedFood.objects.get().key
    assert [api.get(f"/api/v1/barcodes/{code}/").status_code for code in ("96385074", "123")] == [404, 400]
    food_facts.fault = 503, b""
    assert api.get("/api/v1/barcodes/4006381333931/").status_code == 503


@pytest.mark.parametrize(("includes_fibre", "net"), [(False, 5), (True, 3)])
def test_the_api_s_label_takes_every_measure(includes_fibre, net, api_for, owner):
    figures = dict.fromkeys(STATED_NUTRIENTS, 2) | {"carbohydrate_g": 5}
    label = {"name": "All", "per": "100g", "carbohydrate_includes_fibre": includes_fibre, **figures}
    stored = api_for(owner).post("/api/v1/packaged-foods/", label, format="json").json()["nutrition"]
    assert stored.items() >= (figures | {"net_carbohydrate_g": net}).items()


def test_the_form_has_every_measure_and_refuses_a_percentage(client, owner):
    url = url_of(owner, "96385074")
    page = client.get(url).text
    assert [key for key in FIGURES if page.count(f'name="{key}"') != 1] == []
    assert "Give the amount in mg" in send(client, url, **POT, calcium_mg="15%").text
    send(client, url, **POT, calcium_mg="0.12 g", vitamin_d_ug="80 IU")
    assert PackagedFood.objects.get().nutrition.items() >= {"calcium_mg": 120, "vitamin_d_ug": 2}.items()
