"""The package, installed away from the checkout."""

import subprocess
import sys

import pytest
from support.journeys import plan_a_day

from benchmarks.support import ROOT

pytestmark = [pytest.mark.installs, pytest.mark.processes]
ASSETS = [
    "/static/css/theme.css",
    "/static/fonts/inter.ttf",
    "/static/fonts/inter-latin.woff2",
    "/account/sign-up/",
]


def pip(python, *arguments):
    subprocess.run([python, "-m", "pip", "--quiet", "--disable-pip-version-check", *arguments], check=True)


@pytest.fixture(scope="module")
def programs(tmp_path_factory):
    """Of an environment with only what the product needs to run."""
    folder = tmp_path_factory.mktemp("environment")
    subprocess.run([sys.executable, "-m", "venv", folder], check=True)
    pip(folder / "bin/python", "install", "--require-hashes", "--requirement", ROOT / "requirements.txt")
    return folder / "bin"


def wheel(folder):
    pip(sys.executable, "wheel", "--no-deps", "--no-build-isolation", "--wheel-dir", folder, ROOT)
    return next(folder.glob("*.whl"))


def git_url(folder):
    return f"git+{ROOT.as_uri()}"


@pytest.mark.parametrize("source", [wheel, git_url])
def test_it_plans_a_day(programs, source, new_site, tmp_path):
    pip(programs / "python", "uninstall", "--yes", "mealplanner")
    pip(programs / "python", "install", source(tmp_path))
    site = new_site(program=[programs / "mealplanner"]).serve()
    assert {path: site.api().send("GET", path)[0] for path in ASSETS} == dict.fromkeys(ASSETS, 200)
    assert plan_a_day(site.api(site.create_user("ada")))["totals"]["energy_kcal"] > 0
