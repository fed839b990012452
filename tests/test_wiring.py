"""What import-linter cannot see: the direction of templates, and modules that are loaded by name."""

import re
import tomllib
from pathlib import Path

import pytest
from django.conf import settings
from django.template.loader import get_template

from recommender import experiment_hook
from recommender.experiment_hook import Assignment, register_experiments
from recommender.live_algorithm import assignment_for

ROOT = Path(__file__).parents[1]
RESEARCH_APPS = ["off_policy | studies", "experiments", "runs"]


def app_levels():
    """0 is the top. The shared templates are `web`'s."""
    contracts = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["importlinter"]["contracts"]
    [layers] = [contract["layers"] for contract in contracts if contract["name"] == "Apps import one way"]
    levels = {
        app: level for level, apps in enumerate(RESEARCH_APPS + layers) for app in re.findall(r"\w+", apps)
    }
    return levels | {"base.html": levels["web"], "components": levels["web"]}


def test_no_template_uses_a_higher_apps_templates_or_tags():
    levels, upward = app_levels(), []
    libraries = {path.stem: path.parts[-3] for path in ROOT.glob("[me]*/*/templatetags/*.py")}
    for path in (ROOT / "templates").rglob("*.html"):
        own, text = path.relative_to(ROOT / "templates").parts[0], path.read_text()
        used = re.findall(r'{% (?:include|extends) "(\w+)/', text)
        loaded = " ".join(re.findall(r"{% load ([^%]+)%}", text)).split()
        used += [libraries[name] for name in loaded if name in libraries]
        is_shared = levels[own] == levels["web"]
        upward += [(path.name, app) for app in used if app != own and levels[app] <= levels[own] - is_shared]
    assert upward == []


def test_every_slot_is_used_and_filled():
    texts = (path.read_text() for path in (ROOT / "templates").rglob("*.html"))
    used = {name for text in texts for name in re.findall(r'"(\w+)"\|slot', text)}
    assert used == {name for name, template in settings.TEMPLATE_SLOTS.items() if get_template(template)}


@pytest.mark.parametrize("name", ["page_actions", "undo_steps"])
def test_every_such_module_is_in_its_table(name):
    found = {".".join(path.with_suffix("").parts[-3:]) for path in ROOT.glob(f"[me]*/*/{name}.py")}
    assert found == set(getattr(settings, name.upper()))


def test_the_manual_lists_every_file_that_is_found_by_name():
    sources = "".join(path.read_text() for path in (ROOT / "mealplanner").rglob("*.py"))
    names = set(re.findall(r'autodiscover_modules\("(\w+)"\)', sources))
    assert names
    assert names <= set(re.findall(r"`(\w+)\.py`", (ROOT / "docs/architecture.md").read_text()))


def test_a_program_can_put_its_own_in_a_settings_place(settings):
    class Own:
        def assignment(self, user_id):
            return Assignment("cf", arm="own")

    settings.EXPERIMENTS = None  # so that it is put back afterwards
    register_experiments(Own())
    assert assignment_for(1).arm == "own"
    assert [type(each) for each in experiment_hook.registered] == [Own]
