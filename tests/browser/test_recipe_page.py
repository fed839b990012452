import io

from PIL import Image
from playwright.sync_api import expect
from support.kitchen import make_recipe

from recommender.feedback import stars_of


def choose(phone, button, content):
    with phone.expect_file_chooser() as chooser:
        phone.get_by_label(button).tap()
    chooser.value.set_files({"name": "dish.jpg", "mimeType": "image/jpeg", "buffer": content})


def test_a_photo_a_rating_and_a_search_on_a_phone(phone, owner, sign_in, console_errors):
    recipe, photo = make_recipe("Rice", ["100 g rice", "5 g zorblax"], owner=owner), io.BytesIO()
    Image.new("RGB", (40, 30), "orange").save(photo, "JPEG")
    sign_in(phone, owner)
    phone.goto(recipe.get_absolute_url())

    expect(phone.get_by_label("Add a photo")).to_be_in_viewport()
    choose(phone, "Add a photo", b"\0\0\0\x18ftypheic" + bytes(99))
    expect(phone.get_by_text("HEIC format")).to_be_visible()
    choose(phone, "Add a photo", photo.getvalue())
    shown = phone.locator(".recipe-photo img:not(.is-drawn)")
    expect(shown).not_to_have_js_property("naturalWidth", 0)
    # `srcset` scales the natural width, so the file's own is read from a bitmap.
    assert shown.evaluate("async (image) => (await createImageBitmap(image)).width") == 40
    phone.get_by_role("button", name="Undo").tap()
    expect(phone.locator(".recipe-photo .is-drawn")).to_be_visible()

    phone.get_by_role("button", name="Change 5 g zorblax").first.tap()
    phone.get_by_label("Find the food").fill("carrot")
    phone.keyboard.press("Enter")
    expect(phone.locator("#food-choices input").first).to_be_focused()
    phone.keyboard.press("Escape")

    a_little, a_lot = phone.get_by_label("A little"), phone.get_by_label("A lot")
    with phone.expect_response("**/rate/"):
        a_little.tap()
    phone.context.set_offline(True)
    a_lot.tap()
    expect(phone.get_by_text("Your rating was not saved")).to_be_visible()
    expect(a_little).to_be_checked()
    phone.context.set_offline(False)
    with phone.expect_response("**/rate/"):
        a_lot.tap()
    assert stars_of(owner.pk, [recipe.pk]) == {recipe.pk: 5}

    assert [
        error
        for error in console_errors
        if "/rate/" not in error and "/photo/add/" not in error and "htmx" not in error
    ] == []
    console_errors.clear()
