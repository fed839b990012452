import json
import os
import subprocess
import sys

import pytest
from django.core.management import CommandError, call_command

from evaluation.experiments.demo import story
from evaluation.experiments.models import Experiment
from evaluation.off_policy.models import SiteEstimate
from mealplanner.accounts.models import User


def demo(folder, real):
    environment = os.environ | {
        "MEALPLANNER_DEMO_DIR": str(folder),
        "MEALPLANNER_DATA_DIR": str(real),
        "DATABASE_URL": "postgresql://real.invalid/real",
    }
    command = [sys.executable, "-m", "mealplanner", "demo", "--no-serve", "--dieters=1", "--json"]
    return subprocess.run(command, env=environment, capture_output=True, text=True)


@pytest.mark.processes
def test_the_demo_keeps_to_its_own_folder_and_has_no_default_password(tmp_path):
    first, second = (json.loads(demo(tmp_path / "demo", tmp_path / "real").stdout) for _ in range(2))
    assert first["password"] != second["password"]
    assert [path.name for path in tmp_path.iterdir()] == ["demo"]


@pytest.mark.processes
def test_the_demo_refuses_a_real_installs_folder(tmp_path):
    (tmp_path / "mealplanner.sqlite3").write_text("precious")
    assert "not a demo's" in demo(tmp_path, tmp_path).stderr
    assert (tmp_path / "mealplanner.sqlite3").read_text() == "precious"


def test_the_demo_does_not_run_under_an_installs_own_settings():
    with pytest.raises(CommandError, match="a folder of its own"):
        call_command("demo")


def test_the_story_fills_every_dashboard_and_labels_it(db, settings, client_for):
    settings.DEMO = True
    client = client_for(guest := story.guest("guest"))
    story.play(guest, 8, lambda *progress: None)
    assert not User.objects.exclude(origin="simulated").exists()
    first = Experiment.objects.last()
    named = {one.name: one.get_absolute_url() for one in Experiment.objects.all()}
    assert all(estimate.simulated and estimate.report for estimate in SiteEstimate.objects.all())
    assert SiteEstimate.objects.count() == 3
    filled = {
        "/research/offline/": "lloo",
        first.get_absolute_url(): "1 as robots by agent",
        f"/research/online/{first.pk}/offline/": "Best by recall@K",
        "/research/online/model-selection/": "Recall@K under",
        f"/studies/research/{first.pk}/": "Strongly agree",
        named["A short list with stars"]: "joined or left a household",
        named["Personal or random, interleaved"]: "Whose suggestions were taken",
    }
    for url, sign in filled.items():
        page = client.get(url).text
        assert sign in page
        assert "All people and activity here are simulated" in page
