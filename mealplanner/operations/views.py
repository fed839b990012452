from typing import Any

from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe
from rest_framework.request import Request
from rest_framework.views import APIView

from mealplanner import __version__
from mealplanner.accounts.permissions import IsAdmin, role_required
from mealplanner.jobs.models import Job
from mealplanner.operations import metrics, vitals
from mealplanner.web.broker import redis_fault


@login_not_required
@require_safe
@never_cache
def health(request: HttpRequest) -> HttpResponse:
    """The process is alive."""
    return JsonResponse({"status": "ok"})


@login_not_required
@require_safe
@never_cache
def readiness(request: HttpRequest) -> HttpResponse:
    """The process can serve people, which it does without the broker, or room for photos, too."""
    database = vitals.database_state()
    answer = {
        "ready": database == "ok",
        "database": database,
        "broker": vitals.broker_state(),
        "disk": vitals.disks(database).state,
    }
    return JsonResponse(answer, status=200 if answer["ready"] else 503)


class Metrics(APIView):
    permission_classes = [IsAdmin]
    schema = None

    def perform_content_negotiation(self, request: Request, force: bool = False) -> Any:
        return super().perform_content_negotiation(request, force=True)  # Prometheus does not accept JSON.

    def get(self, request: Request) -> HttpResponse:
        return HttpResponse(metrics.exposition(), content_type="text/plain; version=0.0.4; charset=utf-8")


@role_required("admin")
@require_safe
def status(request: HttpRequest) -> HttpResponse:
    database = vitals.database_state()
    silence = vitals.seconds_since_pulse()
    jobs = Job.objects.select_related("owner").order_by("-pk")
    context = {
        "version": __version__,
        "embedded_database": settings.EMBEDDED_DATABASE,
        "embedded_worker": settings.EMBEDDED_WORKER,
        "broker_is_up": vitals.broker_state() == "ok",
        "broker_fault": redis_fault(),
        "database_is_full": database == vitals.DISK_FULL,
        "disks": vitals.disks(database),
        "worker_is_silent": silence is None or silence > vitals.LONGEST_SILENCE,
        "job_backlog": vitals.job_backlog(),
        "event_backlog": vitals.event_backlog(),
        "models": vitals.serving_models(),
        "failed_count": vitals.job_counts()[Job.Status.FAILED],
        "failed": jobs.filter(status=Job.Status.FAILED)[:20],
        "active": jobs.filter(status__in=[Job.Status.QUEUED, Job.Status.RUNNING])[:20],
        "free_bytes": vitals.free_bytes()["data"],
    }
    return render(request, "operations/status.html", context)
