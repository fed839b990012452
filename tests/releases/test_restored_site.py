"""A release's backup, restored in this process, with what was on its way when the site was upgraded."""

from ast import literal_eval

import numpy as np
import pytest
from django.core.management import call_command
from releases import asking, conversions
from releases.recorded import RELEASES, in_backup

from evaluation.runs.models import Run
from mealplanner.accounts.models import User
from mealplanner.celery import app
from mealplanner.jobs import runner
from mealplanner.plans import entries
from mealplanner.plans.notices import notices_for
from mealplanner.weeks.models import Habits
from recommender import serving
from recommender.experiment_hook import Assignment
from recommender.history import History
from recommender.models import Event, Impression, ModelVersion
from recommender.source import current_items
from recommender.tokens import read_token


@pytest.mark.parametrize("release", RELEASES, ids=str)
def test_the_backup_restores_whole_and_the_site_carries_on(
    release, transactional_db, time_machine, settings, tmp_path
):
    """One test, because restoring takes most of its time."""
    time_machine.move_to(release.time)
    settings.JOBS_RUN_INLINE = False
    settings.RATE_LIMITS = dict.fromkeys(settings.RATE_LIMITS)
    settings.SECRET_KEY = (release.unpack(tmp_path) / "secret_key").read_text()
    call_command("restore", release.backup)
    call_command("backup", tmp_path / "again.zip")
    assert (
        conversions.unexplained(release, in_backup(release.backup), in_backup(tmp_path / "again.zip")) == []
    )

    people = User.objects.in_bulk(field_name="username")
    the_old_models_serve(people["ada"])
    broken = "\n".join(broken_requests(release, people))
    assert not broken, broken
    a_shared_portion_tells_when_it_moves(people)
    if release.version == "0.1.0":
        whoever_has_used_auto_plan_keeps_varied_weeks(people)
    queued_work_is_done(release)


def the_old_models_serve(ada):
    newest = dict(ModelVersion.objects.filter(status="ready").order_by("pk").values_list("spec", "pk"))
    assert len(newest) >= 11
    items = current_items().items
    everything = np.ones(len(items), dtype=bool)
    history = History.load(ada.pk, items, everything)
    for spec, version in newest.items():
        listed = serving.recommend(history, Assignment(spec), everything, 5, context="a test")
        assert (len(listed), read_token(listed[0].token, ada.pk).served.model_version) == (5, version), spec


def broken_requests(release, people):
    """Each request of the release's table of every URL."""
    for request, answer in release.read("answers").items():
        name, method, path, body = request.split(maxsplit=3)
        for problem in asking.breaks(answer, asking.ask(people[name], method, path, literal_eval(body))):
            yield f"{request} {problem}"


def a_shared_portion_tells_when_it_moves(people):
    assert notices_for(people["bo"]) == []
    portion = people["bo"].entries.get(shared_by=people["ada"])
    soup = people["ada"].entries.get(day=portion.day, meal=portion.meal)
    entries.change(soup, day=people["ada"].today())
    [notice] = notices_for(people["bo"])
    assert soup.title in notice.text


def whoever_has_used_auto_plan_keeps_varied_weeks(people):
    """Ada saved its settings, and Bo ran it. The stranger has only edited a plan."""
    efforts = [Habits.of(people[name].pk).effort for name in ("ada", "bo", "stranger", "someone")]
    assert efforts == ["varied", "varied", "usual", "usual"]


def queued_work_is_done(release):
    impressions, events = Impression.objects.count(), Event.objects.count()
    for task, arguments in release.site["messages"].items():
        app.tasks[task].apply(arguments, throw=True)
    assert (Impression.objects.count(), Event.objects.count()) == (impressions + 1, events + 1)

    job = Run.objects.get(pk=release.site["waiting_run"]).job
    runner.execute(runner.claim(job.pk))
    job.refresh_from_db()
    assert job.status == "done", job.error
