from django.shortcuts import get_object_or_404
from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response

from mealplanner.accounts.requests import user_of
from mealplanner.jobs import queue
from mealplanner.jobs.access import jobs_of
from mealplanner.jobs.models import Job


class JobSerializer(serializers.ModelSerializer[Job]):
    status = serializers.CharField(help_text="queued, running, done, failed or cancelled")

    class Meta:
        model = Job
        fields = ["id", "kind", "status", "done", "total", "message", "error", "created_at", "finished_at"]


@extend_schema(responses=JobSerializer)
@api_view(["GET"])
def job(request: Request, id: int) -> Response:
    """How far a job has come."""
    return Response(JobSerializer(get_object_or_404(jobs_of(user_of(request)), pk=id)).data)


@extend_schema(request=None, responses=JobSerializer)
@api_view(["POST"])
def cancel_job(request: Request, id: int) -> Response:
    """Stops a job. One that has ended stays as it is."""
    found = get_object_or_404(jobs_of(user_of(request)), pk=id)
    queue.cancel(found)
    return Response(JobSerializer(found).data)


urlpatterns = [path("jobs/<int:id>/", job), path("jobs/<int:id>/cancel/", cancel_job)]
