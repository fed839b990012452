import pytest
from support.kitchen import energy, set_diet
from support.weeks import MONDAY, stock


@pytest.fixture
def on_monday(time_machine):
    """Ask for it first, or a session that began before it will have expired."""
    time_machine.move_to(f"{MONDAY} 12:00Z")


@pytest.fixture
def kitchen(owner):
    set_diet(owner, energy(1400, 1600))
    return stock()


@pytest.fixture
def api(owner, api_for):
    return api_for(owner)


@pytest.fixture
def act(owner, client_for):
    """Posts an action as the week page does, and gives the answer."""
    client = client_for(owner)

    def act_(action=None, status=200, **fields):
        response = client.post(f"/week/{MONDAY}/change/", {"action": action, **fields})
        assert response.status_code == status, response.json().get("error")
        return response.json()

    return act_
