"""Reading again the recipes that an earlier release read, after an upgrade or a restore."""

from collections.abc import Callable
from datetime import timedelta

from django.db.models import Q, QuerySet
from django.template.defaultfilters import pluralize
from django.utils import timezone

from mealplanner.imports.models import Merge
from mealplanner.jobs.models import Job
from mealplanner.jobs.queue import enqueue
from mealplanner.plans.models import Entry
from mealplanner.recipes.models import Link, Recipe
from mealplanner.recipes.store import READER_VERSION

JOB_KIND = "reread_recipes"
PAUSE_AFTER_A_STOP = timedelta(minutes=10)


def outdated() -> QuerySet[Recipe]:
    return Recipe.objects.filter(reader_version__lt=READER_VERSION)


def start_if_needed(pause: timedelta = timedelta()) -> Job | None:
    """`pause` is how long to wait after such a job has failed or was cancelled."""
    _finish_earlier_merges()
    if not outdated().exists():
        return None
    jobs = Job.objects.filter(kind=JOB_KIND).exclude(status=Job.Status.DONE)
    return jobs.filter(Q(finished_at=None) | Q(finished_at__gt=timezone.now() - pause)).first() or enqueue(
        JOB_KIND
    )


def _finish_earlier_merges() -> None:
    if Merge.objects.filter(copied_ratings__isnull=False).exists():
        from mealplanner.imports.merged import finish_earlier_merges

        finish_earlier_merges()


def advice() -> str:
    """For whoever runs a command, since without a server no job runs."""
    if not (count := outdated().count()):
        return ""
    return (
        f"{count:,} stored recipe{pluralize(count, ' has,s have')} the allergens and nutrition that an "
        "earlier release read. A running server reads them again by itself; "
        "`mealplanner reread_recipes` does it now."
    )


def reread(progress: Callable[[int, int], None]) -> int:
    """Each recipe records which reader read it, so an interrupted run goes on where it stopped."""
    # Every command asks for `advice`, and need not load these.
    from mealplanner.imports import binding, recomputing
    from mealplanner.plans.following import follow_foods
    from mealplanner.recipes.retraining import request_retrain

    # People's own recipes and what is planned come first: they are few, and are about to be eaten.
    planned = Entry.objects.filter(day__gte=timezone.now().date() - timedelta(days=1)).values("recipe")
    urgent = outdated().filter(Q(owner__isnull=False) | Q(pk__in=planned))
    rest = outdated().order_by("archived", "pk")
    pks = list(dict.fromkeys([*urgent.values_list("pk", flat=True), *rest.values_list("pk", flat=True)]))
    _finish_earlier_merges()
    follow_foods()
    recomputing.rewrite(pks, progress=progress)
    # Paprika's links were stored as they came, before links were followed.
    homes = Link.objects.filter(part=None).values_list("dish__owner", "dish__collection").distinct()
    for owner, collection in list(homes):
        binding.bind_waiting(Recipe.objects.filter(owner=owner, collection=collection), owner)
    if pks:
        request_retrain()
    return len(pks)
