from django.contrib.staticfiles import finders
from PIL import Image


def test_the_manifest_needs_no_sign_in_and_its_icons_are_what_it_says(client, db):
    assert (
        '<link rel="manifest" href="/manifest.webmanifest">'
        in client.get("/account/sign-in/", follow=True).text
    )
    icons = client.get("/manifest.webmanifest").json()["icons"]
    assert {icon["sizes"] for icon in icons} == {"192x192", "512x512"}
    for icon in icons:
        with Image.open(finders.find(icon["src"].removeprefix("/static/"))) as image:
            assert (image.format, f"{image.width}x{image.height}") == ("PNG", icon["sizes"])
