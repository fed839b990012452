from django.db.models import QuerySet

from mealplanner.accounts.models import User
from mealplanner.jobs.models import Job


def jobs_of(user: User) -> QuerySet[Job]:
    """The jobs whose progress a person may see and control: their own, or all for an admin."""
    return (Job.objects.all() if user.is_admin else Job.objects.filter(owner=user)).order_by("-pk")
