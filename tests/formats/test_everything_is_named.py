"""What is in a table, a workbook or a zip is either imported or named."""

import base64
import io

import openpyxl
import pytest
from openpyxl.comments import Comment
from openpyxl.drawing.image import Image
from support.recipe_files import PHOTO, SAMPLES, draft, node, picture, results, workbook, workbook_of, zipped

from mealplanner.recipes.formats import Failure, Found, ImportLimits, read_path

HEADER = ["Title", "Ingredients"]
OTHER_PHOTO = picture((30, 20))


def outcome(content, name="upload", **options):
    """The recipes, the places that failed, and what was passed over."""
    unread = []
    read = results(content, name, on_unread=unread.append, **options)
    failed = [result.position for result in read if isinstance(result, Failure)]
    return [result for result in read if isinstance(result, Found)], failed, [each.where for each in unread]


def test_an_unclosed_quote_leaves_the_other_rows():
    rows = [f"Dish {n},{chr(34) * (n == 3)}200 g rice|1 onion,2" for n in range(1, 11)]
    found, failed, _ = outcome("\n".join(["title,ingredients,servings", *rows]), "a.csv")
    assert [each.draft.title for each in found] == [f"Dish {n}" for n in range(1, 11) if n != 3]
    assert failed == ["row 4"]


def test_rows_are_counted_as_a_spreadsheet_shows_them():
    found, failed, _ = outcome('title,ingredients\nA,"rice\nsalt\noil"\n\n,"rice\nsalt"\nC,rice\n', "a.csv")
    assert ([each.position for each in found], failed) == (["row 2", "row 5"], ["row 4"])


def test_every_sheet_is_read_or_named():
    sheets = {
        "About": [["Our recipes"], ["Typed in 2020"]],
        "Mains": [[*HEADER, "Id"], ["Stew", "1 leek", 1], ["", "1 egg", 2]],
        "Empty": [],
        "Cakes": [["Cakes"], ["Id", "Zutaten", "Name"], [1, "2 eggs", "Sponge"]],
        "Best": [[*HEADER, "Id"], ["Stew", "1 leek", 1]],
        "Odd": [["What", "Ingredients"], ["Tea", "tea"]],
    }
    found, failed, unread = outcome(workbook_of(sheets), "a.xlsx")
    assert [(each.position, each.draft.title, each.draft.external_id) for each in found] == [
        ("sheet “Mains”, row 2", "Stew", "1"),
        ("sheet “Cakes”, row 3", "Sponge", "Cakes 1"),
        ("sheet “Best”, row 2", "Stew", "1"),
    ]
    assert (failed, unread) == (["sheet “Mains”, row 3", "sheet “Odd”"], ["a.xlsx, sheet “About”"])


def test_there_may_be_a_sheet_for_each_letter():
    sheets = {f"Sheet {n}": [HEADER, [f"Dish {n}", "rice"]] for n in range(26)}
    assert len(outcome(workbook_of(sheets))[0]) == 26


def test_pictures_and_comments_in_a_workbook_are_named():
    book = openpyxl.load_workbook(io.BytesIO(workbook(HEADER, ["Stew", "1 leek"])))
    book.active.add_image(Image(io.BytesIO(PHOTO)), "C2")
    book.active["B2"].comment = Comment("and peanuts", "")
    book.save(saved := io.BytesIO())
    results(saved.getvalue(), on_unread=(unread := []).append)
    assert [each.reason.split()[0] for each in unread] == ["pictures", "comments"]


def test_columns_that_are_not_read_are_named_where_they_hold_something():
    header = [*HEADER, "Rating", "Calories (per 100 g)", "Blank"]
    first, second = outcome(workbook(header, ["A", "rice", 5, 90], ["B", "rice", *[None] * 6, "a note"]))[0]
    assert first.left_out == ("the column “Rating”", "the column “Calories (per 100 g)”")
    assert (first.draft.published_nutrition, second.left_out) == ({}, ("column 9, which has no name",))


def test_any_number_of_numbered_columns_is_joined():
    lines = [f"{n} g rice" for n in range(1, 61)]
    assert (
        draft(workbook(["Title", *(f"Ingredient {n}" for n in range(1, 61))], ["A", *lines])).lines == lines
    )
    mapping = {"title": "Was", "ingredients": "Zutat1"}
    assert draft("Was;Zutat1;Zutat2\nA;Reis;Salz\n", mapping=mapping).lines == ["Reis", "Salz"]


def test_my_recipe_box():
    recipe = draft(
        "title,description,preparationTime,cookingTime,totalTime,quantity,ingredients,instructions,notes,"
        "nutrition,categories,tags,source,video,originalPicture\n"
        'Stew,Warming,10,50,,6 servings,"1 leek\n2 carrots","Chop.\nBoil.",Top with peanuts,'
        '"Calories: 300\nSaturatedFat: 2 g",Main;Soup,easy,https://example.com/a,,https://example.com/a.jpg\n'
    )
    assert (recipe.servings, recipe.minutes, recipe.review_notes) == (6, 60, [])
    assert (recipe.description, recipe.categories) == ("Warming\nTop with peanuts", ["Main", "Soup"])
    assert recipe.published_nutrition == {"energy_kcal": 300, "saturated_fat_g": 2}
    assert recipe.photo_url == "https://example.com/a.jpg"


def test_a_quantity_is_no_yield_beside_a_unit_or_a_yield():
    assert draft("title,ingredients,quantity,unit\nA,rice,200,g\n").servings is None
    assert draft("title,ingredients,quantity,serves\nA,rice,200,4\n").servings == 4


def test_a_time_in_hours():
    assert draft("title,ingredients,Time (hours)\nA,rice,1.5\n").minutes == 90


@pytest.mark.parametrize(
    ("cell", "path"),
    [
        ("stew.png", "stew.png"),
        ("images/1.png", "images/1.png"),
        ("images\\1.png", "images/1.png"),
        ("Pot.PNG", "photos/pot.png"),
        ("C:\\Users\\Ann\\Pictures\\pot.png", "pot.png"),
        ("", "photos/leek_stew.png"),
        ("", "7.png"),
    ],
)
@pytest.mark.parametrize("is_workbook", [False, True])
def test_photos_beside_a_table(cell, path, is_workbook, tmp_path):
    rows = [[*HEADER, "Id", "Photo"], ["Leek stew", "1 leek", "7", cell], ["Tea", "tea", "8", "gone.png"]]
    table = workbook(*rows) if is_workbook else "\n".join(map(",".join, rows)).encode()
    files = {"book/table": table, f"book/{path}": PHOTO, "book/cat.png": OTHER_PHOTO}
    (stew, tea), failed, unread = outcome(zipped(files), "a.zip")
    assert (stew.draft.photo, stew.left_out, failed, unread) == (PHOTO, (), [], ["a.zip/book/cat.png"])
    assert (tea.draft.photo, tea.left_out) == (None, ("photos that did not come with the file",))
    for name, content in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(content)
    unread = []
    assert [each.draft.photo for each in read_path(tmp_path, on_unread=unread.append)] == [PHOTO, None]
    assert [each.file for each in unread] == [str(tmp_path / "book" / "cat.png")]


def test_of_two_photos_with_one_name_neither_is_guessed():
    files = {"a.csv": "title,ingredients\nStew,leek\n", "x/stew.png": PHOTO, "y/stew.png": OTHER_PHOTO}
    (stew,), _, unread = outcome(zipped(files))
    assert (stew.draft.photo, len(unread)) == (None, 2)


def test_a_photo_over_the_limit_is_named():
    content = zipped({"a.csv": "title,ingredients,photo\nStew,leek,a.png\n", "a.png": PHOTO})
    assert draft(content, limits=ImportLimits(photo_bytes=len(PHOTO))).photo == PHOTO
    (stew,), _, unread = outcome(content, limits=ImportLimits(photo_bytes=len(PHOTO) - 1))
    assert (stew.left_out, unread) == ((f"photos over {len(PHOTO) - 1} bytes",), [])


def test_an_inline_photo_is_kept_or_costs_its_own_row():
    small, large = (base64.b64encode(photo).decode() for photo in (PHOTO, bytes(900_000)))
    cells = (f'"data:image/png;base64,{large}"', f'"data:image/png;base64,{small}"', "")
    found, failed, _ = outcome("title,ingredients,image\n" + "".join(f"A,rice,{cell}\n" for cell in cells))
    assert ([each.draft.photo for each in found], failed) == ([PHOTO, None], ["row 2"])


def test_a_file_that_another_of_its_path_hides_is_named():
    found, failed, _ = outcome(zipped({"a/b.json": node(), "a\\b.json": node(name="Tea")}))
    assert (len(found), len(failed)) == (1, 1)


def test_loose_files_are_named_but_not_an_apps_own_thumbnails():
    files = {
        "a/recipe.json": node(),
        "a/full.jpg": PHOTO,
        "a/thumb.jpg": PHOTO,
        "README.md": "Hi",
        "a.css": "",
    }
    results(zipped(files), "a.zip", on_unread=(unread := []).append)
    assert [(each.where, each.reason) for each in unread] == [
        ("a.zip", "files that are no recipes: README.md, a.css.")
    ]
    assert outcome(SAMPLES["tandoor export"])[2] == []
