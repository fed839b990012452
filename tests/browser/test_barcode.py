from playwright.sync_api import expect
from support.barcodes import load_products, photo_of
from support.fooddata import YOGHURT_BARCODE

from mealplanner.plans.models import Entry


def test_a_known_barcode_is_logged_in_two_taps_after_the_photo(phone, sign_in, owner):
    load_products()
    sign_in(phone, owner)
    phone.goto(f"/diary/{owner.today()}/add/?meal=snack")
    phone.get_by_role("link", name="Scan a barcode").tap()
    photo = photo_of(YOGHURT_BARCODE, kind="UPCA", degrees=8).read()
    camera = phone.get_by_label("Take a photo of the barcode")
    camera.click(trial=True)  # Unlike setting files, this waits until the page is ready.
    camera.set_input_files({"name": "photo.jpg", "mimeType": "image/jpeg", "buffer": photo})

    serving = phone.get_by_role("button", name="1 serving")
    expect(serving).to_be_in_viewport()
    phone.get_by_role("radio", name="Lunch").tap()
    serving.tap()

    expect(phone.locator("#toasts")).to_contain_text("Added GREEK YOGURT, Hilltop to lunch")
    entry = Entry.objects.get()
    assert (entry.meal, entry.status, entry.grams) == ("lunch", "eaten", 170)
