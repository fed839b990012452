from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar, cast

from django.shortcuts import get_object_or_404
from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from mealplanner.accounts.requests import user_of
from mealplanner.plans import undoing
from mealplanner.plans.models import Change

CHANGE_ID = "Change-Id"
_LISTED = 50

Method = TypeVar("Method", bound=Callable[..., Response])


def recorded(method: Method) -> Method:
    """For a view's method that edits plans: all of it or none is stored, and a header names the change."""

    @wraps(method)
    def recording_method(view: APIView, request: Request, *args: Any, **kwargs: Any) -> Response:
        with undoing.recording(user_of(request)) as change:
            response = method(view, request, *args, **kwargs)
        if change.pk:
            response[CHANGE_ID] = str(change.pk)
        return response

    return cast(Method, recording_method)


class PlanChangeSchema(serializers.ModelSerializer[Change]):
    followed = serializers.ListField(child=serializers.CharField(), help_text="Whose portions went along.")
    notes = serializers.ListField(child=serializers.CharField(), help_text="What was not done as wished.")

    class Meta:
        model = Change
        fields = ("id", "what", "followed", "notes", "created_at")


class UndoneSchema(serializers.Serializer[Any]):
    id = serializers.IntegerField()
    what = serializers.CharField()
    undone = serializers.BooleanField(help_text="Whether this request took anything back.")
    left = serializers.ListField(child=serializers.CharField(), help_text="What stays as it is, and why.")


class ChangesView(APIView):
    @extend_schema(responses=PlanChangeSchema(many=True))
    def get(self, request: Request) -> Response:
        """Your last changes of the past day that are not undone, the latest first."""
        return Response(PlanChangeSchema(undoing.offered(user_of(request))[:_LISTED], many=True).data)


class UndoView(APIView):
    @extend_schema(request=None, responses=UndoneSchema)
    def post(self, request: Request, pk: int) -> Response:
        """Undo a change. What has been changed or eaten since stays."""
        change = get_object_or_404(user_of(request).plan_changes.all(), pk=pk)
        undone = undoing.undo(change)
        return Response({"id": pk, "what": change.what, "undone": undone.is_done, "left": undone.left})


urlpatterns = [
    path("changes/", ChangesView.as_view(), name="changes"),
    path("changes/<int:pk>/undo/", UndoView.as_view(), name="undo_change"),
]
