from playwright.sync_api import expect
from support.households import day, keeping, plan

from mealplanner.households.models import Eater
from mealplanner.plans import cooking, entries


def test_a_batch_goes_into_the_freezer_and_onto_a_housemates_plate(page, phone, sign_in, owner, housemate):
    Eater.objects.create(user=owner, name="Mia", portion=0.5, meals=["dinner"])
    stew = keeping(plan(owner, "200 g lentils", "1 onion", title="Lentil stew", serves=2), 2, freezes=True)
    cooking.set_cooked_servings(stew, 8)
    plan(housemate, "1 leek", title="Leek pie")
    sign_in(page, owner)
    sign_in(phone, housemate)

    page.goto(f"/shopping/cooking/{stew.pk}/")
    page.get_by_role("button", name="Replace it").click()
    page.get_by_role("button", name="Send to the freezer").click()
    expect(page.get_by_text("freeze 5½")).to_be_visible()

    entries.set_status(stew, "eaten")
    page.goto("/freezer/")
    page.get_by_role("link", name="Plan it").click()
    page.get_by_label("Day", exact=True).fill(str(day(5)))
    page.get_by_role("button", name="Plan leftovers").click()
    expect(page.get_by_text("for you and housemate")).to_be_visible()

    phone.goto(f"/days/{day(4)}/")
    expect(phone.get_by_text("2½ servings of Lentil stew for Saturday’s dinner")).to_be_visible()
    phone.get_by_role("button", name="Bring mine back").click()
    expect(phone.get_by_text("Brought back Leek pie.").first).to_be_visible()

    page.goto("/freezer/")
    page.get_by_role("button", name="All is gone").click()
    expect(page.get_by_text("to spare")).to_have_count(0)
    page.get_by_role("button", name="Undo", exact=True).click()
    expect(page.get_by_text("4 servings to spare")).to_be_visible()
