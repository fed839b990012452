"""What the planner's pictures and its first load cost."""

import gzip

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from support.kitchen import make_recipe
from support.planner import plan

from mealplanner.recipes.pictures.picture import Picture
from mealplanner.recipes.pictures.single_foods import food_drawing

GZIP = {"Accept-Encoding": "gzip, br"}


@pytest.mark.parametrize("path", ["/", "/diary/", "{search}?q=stew", "{tree}?grouping=course&key=dinner"])
def test_more_pictures_take_no_more_queries(owner, client_for, path):
    client, path = client_for(owner), path.format(search=reverse("panel:search"), tree=reverse("panel:tree"))

    def pictures_and_queries(added):
        for number in added:
            plan(owner, "dinner", make_recipe(f"Stew {number}"))
        client.get(path)
        with CaptureQueriesContext(connection) as queries:
            return client.get(path).text.count('class="picture'), len(queries)

    few, before = pictures_and_queries(range(2))
    many, after = pictures_and_queries(range(2, 7))
    assert many >= few + 5
    assert after == before


@pytest.mark.parametrize(
    ("key", "form"), [("apple", "fruit"), ("cheddar", "side"), ("beer", "glass"), ("ready-latte", "mug")]
)
def test_a_single_food_is_drawn(key, form):
    assert Picture.from_code(food_drawing(key)).form == form


@pytest.mark.parametrize("key", ["", "salt", "usda-01001"])
def test_a_food_of_unknown_looks_is_not(key):
    assert food_drawing(key) == ""


def test_the_page_is_compressed(owner, client_for):
    assert b"Your day" in gzip.decompress(client_for(owner).get("/", headers=GZIP).content)


@pytest.mark.parametrize("path", ["/static/css/planner.css", "/static/django_htmx/htmx-2.min.js"])
def test_static_text_is_compressed_on_request_and_still_revalidates(client, db, path):
    plain = client.get(path)
    content = plain.getvalue()
    assert "Content-Encoding" not in plain
    for _ in range(2):
        packed = client.get(path, headers=GZIP)
        body = packed.getvalue()
        assert gzip.decompress(body) == content
        assert int(packed["Content-Length"]) == len(body) < len(content) / 2
    assert "Accept-Encoding" in plain["Vary"]
    assert client.get(path, headers=GZIP | {"If-None-Match": packed["ETag"]}).status_code == 304
    assert client.get(path, headers=GZIP | {"Range": "bytes=0-9"}).getvalue() == content[:10]
