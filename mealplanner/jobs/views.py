from collections.abc import Callable

from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST, require_safe
from django_htmx.http import HttpResponseClientRefresh

from mealplanner.accounts.requests import UserRequest
from mealplanner.jobs.access import jobs_of
from mealplanner.jobs.models import Job


@require_safe
def job_list(request: UserRequest) -> HttpResponse:
    page = Paginator(jobs_of(request.user).select_related("owner"), 50).get_page(request.GET.get("page"))
    return render(request, "jobs/list.html", {"page": page})


@require_safe
def detail(request: UserRequest, pk: int) -> HttpResponse:
    job = get_object_or_404(jobs_of(request.user), pk=pk)
    if not request.htmx:
        return render(request, "jobs/detail.html", {"job": job})
    if job.is_finished:
        return HttpResponseClientRefresh()
    return render(request, "jobs/progress.html#bar", {"job": job})


@require_POST
def act(request: UserRequest, pk: int, action: Callable[[Job], None]) -> HttpResponse:
    job = get_object_or_404(jobs_of(request.user), pk=pk)
    action(job)
    return HttpResponseClientRefresh() if request.htmx else redirect(job)
