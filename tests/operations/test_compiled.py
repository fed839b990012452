import datetime as dt

import pytest
from django.db import connection, transaction
from django.db.models import Exists, OuterRef
from django.db.transaction import TransactionManagementError

from mealplanner.accounts.models import User
from mealplanner.plans.models import Entry
from mealplanner.web.compiled import compiled
from mealplanner.web.quick_select import quick_select
from recommender.sql import rows

MONDAY = dt.date(2031, 3, 10)
NOON = dt.datetime(2031, 3, 10, 12, tzinfo=dt.UTC)


@pytest.fixture
def entries(db):
    people = [User.objects.create(username=name) for name in ("first", "second")]
    return [
        Entry.objects.create(
            user=people[number % 2],
            day=MONDAY + dt.timedelta(number),
            meal="lunch",
            title=f"100% dish {number}",
            base_nutrition={"energy_kcal": number},
            created_at=NOON + dt.timedelta(hours=number),
            removed_at=NOON if number == 4 else None,
        )
        for number in range(6)
    ]


def fields_of(instance):
    return {name: value for name, value in vars(instance).items() if name != "_state"}


def test_it_gives_what_the_orm_gives_for_any_values(entries):
    def build(people, first, since):
        found = Entry.objects.standing().filter(user__in=people, day__gte=first, created_at__gte=since)
        return found.order_by("pk")

    run, people = compiled(build), [entries[0].user_id, entries[1].user_id]
    in_tokyo = (NOON + dt.timedelta(hours=3)).astimezone(dt.timezone(dt.timedelta(hours=9)))
    cases = [
        ((people, MONDAY, NOON), 5),
        (({people[0]}, MONDAY + dt.timedelta(1), NOON), 1),
        ((people, MONDAY, in_tokyo), 2),
        (([], MONDAY, NOON), 0),
    ]
    for values, count in cases:
        assert len(run(*values)) == count
        assert list(map(fields_of, run(*values))) == list(map(fields_of, build(*values)))


def test_it_builds_once_and_reads_anew(entries):
    built = []

    @compiled
    def meals(title):
        built.append(title)
        return Entry.objects.filter(title=title).values_list("meal", "day")

    assert meals("100% dish 0") == [("lunch", MONDAY)]
    Entry.objects.update(meal="dinner")
    assert meals("100% dish 0") == [("dinner", MONDAY)]
    assert meals("' OR ''='") == []
    assert len(built) == 1


def test_related_rows_and_annotations_come_in_the_same_query(entries, django_assert_num_queries):
    @compiled
    def with_owner(pk):
        later = Entry.objects.filter(pk__gt=OuterRef("pk"))
        return Entry.objects.filter(pk=pk).select_related("user").annotate(has_later=Exists(later))

    with django_assert_num_queries(2):
        (first,), (last,) = with_owner(entries[0].pk), with_owner(entries[-1].pk)
        assert (first.user.username, first.has_later) == ("first", True)
        assert (last.user.username, last.has_later) == ("second", False)


def test_ids_can_be_too_large_or_very_many(entries):
    one = compiled(lambda pk: Entry.objects.filter(pk=pk))
    many = compiled(lambda pks: Entry.objects.filter(pk__in=pks).values_list("pk", flat=True))
    assert one(10**400) == one(-(10**30)) == []
    assert many([10**30, entries[0].pk, *range(-70_000, 0)]) == [entries[0].pk]


def test_what_it_cannot_do_is_refused(db):
    with pytest.raises(TypeError, match="cannot take None"):
        compiled(lambda when: Entry.objects.filter(removed_at=when))(None)
    with pytest.raises(TypeError, match="values_list"):
        compiled(lambda: Entry.objects.values("pk"))()


def test_a_lock_needs_a_transaction_each_time(transactional_db):
    locked = compiled(lambda pk: User.objects.filter(pk=pk).select_for_update())
    with transaction.atomic():
        assert locked(0) == []
    if connection.features.has_select_for_update:
        with pytest.raises(TransactionManagementError):
            locked(0)


def test_postgresql_keeps_the_plan_of_a_statement_that_recurs(entries):
    titles = compiled(lambda ids: Entry.objects.filter(pk__in=ids).values_list("title", "grams"))
    for entry in entries:
        assert titles([entry.pk]) == [(entry.title, None)]
    if connection.vendor == "postgresql":
        plans = "SELECT generic_plans > 0, custom_plans FROM pg_prepared_statements WHERE statement LIKE %s"
        assert rows(plans, '%AS "grams" FROM%= ANY%') == [(True, 0)]


def test_quick_select_still_works(entries):
    (found,) = quick_select(Entry, "id = %s", [entries[1].pk], only=("id", "day"))
    assert fields_of(found) == {"id": entries[1].pk, "day": entries[1].day}
