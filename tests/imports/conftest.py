import io
import json

import pytest
from django.core.management import call_command
from support.recipe_files import as_bytes
from support.web_site import WebSite


@pytest.fixture
def site(monkeypatch):
    with WebSite(monkeypatch) as server:
        yield server
        server.shutdown()


@pytest.fixture(autouse=True)
def _no_training(monkeypatch):
    monkeypatch.setattr("mealplanner.recipes.retraining.enqueue", lambda *arguments, **options: None)


@pytest.fixture
def run_on(db, tmp_path):
    """Runs a command on a file in the folder `kitchen`, and gives its JSON."""

    def run(command, content, *options, name="recipes.json"):
        (path := tmp_path / "kitchen" / name).parent.mkdir(exist_ok=True)
        path.write_bytes(as_bytes(content))
        call_command(
            command, str(path), *options, "--json", stdout=(output := io.StringIO()), stderr=io.StringIO()
        )
        return json.loads(output.getvalue())

    return run


@pytest.fixture
def load(run_on):
    """Imports recipes, and gives (created, updated, unchanged, failed)."""

    def load_(content, *options, **file):
        result = run_on("import_recipes", content, *options, **file)
        return result["created"], result["updated"], result["unchanged"], len(result["failed"])

    return load_
