"""Plans and habits that release 0.1.0 stored, through every later migration."""

from contextlib import contextmanager

from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from support.households import MONDAY, day, plan
from support.people import make_user

from mealplanner.plans import entries, portions
from mealplanner.plans.notices import notices_for
from mealplanner.weeks.models import Habits


@contextmanager
def as_released(*migration):
    """The models as they were then. Afterwards the database is upgraded."""
    try:
        yield MigrationExecutor(connection).migrate([migration]).apps
    finally:
        executor = MigrationExecutor(connection)
        executor.migrate(executor.loader.graph.leaf_nodes())


def test_whoever_has_used_auto_plan_keeps_varied_weeks(transactional_db):
    planned, set_up, copied, new = (make_user(name).pk for name in ("ada", "bo", "cy", "di"))
    with as_released("weeks", "0001_initial") as released:
        changes = released.get_model("weeks", "Change").objects
        changes.create(user_id=planned, autoplan_of=MONDAY)
        changes.create(user_id=copied)
        released.get_model("weeks", "Habits").objects.create(user_id=set_up, leftover_days=[2])

    efforts = [Habits.of(pk).effort for pk in (planned, set_up, copied, new)]
    assert efforts == ["varied", "varied", "usual", "usual"]
    assert Habits.of(set_up).leftover_days == [2]


def test_a_portion_that_was_shared_before_the_upgrade_tells_when_it_moves(transactional_db, owner, housemate):
    stew = plan(owner, "1 leek")
    portions.share(stew)
    with as_released("plans", "0005_automatic_entries"):
        pass

    assert notices_for(housemate) == []
    entries.change(stew, day=day(1))
    [notice] = notices_for(housemate)
    assert notice.day == day(1)
    assert "Stew" in notice.text
