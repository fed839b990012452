import pytest
from support.diary import ago

from mealplanner.diary.notes import MAX_LENGTH, note_on, write_note
from mealplanner.plans import undoing


def test_a_note_is_written_shown_as_text_removed_and_brought_back(owner, client_for):
    client, url = client_for(owner), f"/diary/{owner.today()}/note/"
    page = client.post(url, {"text": " <b>Dizzy</b>\r\nat noon "}, follow=True).text
    assert "&lt;b&gt;Dizzy&lt;/b&gt;\nat noon</textarea>" in page
    client.post(url, {"text": "", "seen": "<b>Dizzy</b>\r\nat noon"})
    assert not owner.day_notes.exists()
    undoing.undo(undoing.latest(owner))
    assert note_on(owner, owner.today()) == "<b>Dizzy</b>\nat noon"


def test_a_second_window_loses_neither_text(owner, client_for):
    client, url = client_for(owner), f"/diary/{owner.today()}/note/"
    client.post(url, {"text": "Ran 5 km"})
    for _ in range(2):
        assert "another window" in client.post(url, {"text": "Glucose 6.1"}, follow=True).text
    assert note_on(owner, owner.today()) == "Ran 5 km\n\nGlucose 6.1"


def test_an_undo_leaves_a_note_that_was_changed_since(owner):
    first = write_note(owner, owner.today(), "One")
    write_note(owner, owner.today(), "Two")
    assert undoing.undo(first).left
    assert note_on(owner, owner.today()) == "Two"


@pytest.mark.parametrize(
    ("back", "text"), [(-1, "Soon"), (0, "x" * (MAX_LENGTH + 1)), (0, "a\0b")], ids=range(3)
)
def test_a_note_that_cannot_be_kept_is_refused(owner, client_for, api_for, back, text):
    day = ago(owner, back)
    assert client_for(owner).post(f"/diary/{day}/note/", {"text": text}).status_code == 400
    assert api_for(owner).put(f"/api/v1/days/{day}/note/", {"text": text}).status_code == 400
    assert not owner.day_notes.exists()


def test_the_api_replaces_a_note(owner, api_for):
    api, url = api_for(owner), f"/api/v1/days/{owner.today()}/note/"
    assert api.get(url).json()["text"] == ""
    api.put(url, {"text": "One"})
    assert api.put(url, {"text": "Two"}).json() == {"date": str(owner.today()), "text": "Two"}
