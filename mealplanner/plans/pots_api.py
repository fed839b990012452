"""The freezer, and what housemates have done to a person's plan."""

from typing import Any

from django.urls import path
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from mealplanner.accounts.requests import user_of
from mealplanner.plans import freezer, notices

_KEY = OpenApiParameter("key", str, many=True, description="Of the notices that you saw. By default, all.")


class FrozenSchema(serializers.Serializer[Any]):
    title = serializers.CharField()
    entry = serializers.IntegerField(
        source="entry.pk", allow_null=True, help_text="One of yours in its pot; null if it was not shared."
    )
    spare_servings = serializers.FloatField(source="spare")
    planned_servings = serializers.FloatField(source="planned")
    cooked_on = serializers.DateField(source="pot.first.day")
    is_cooked = serializers.BooleanField(source="pot.is_cooked")
    use_by = serializers.DateField(source="until")


class FreezerSchema(serializers.Serializer[Any]):
    items = FrozenSchema(many=True)


class PlanNoticeSchema(serializers.Serializer[Any]):
    text = serializers.CharField()
    date = serializers.DateField(source="day")
    keys = serializers.ListField(child=serializers.CharField())
    replaced = serializers.ListField(
        child=serializers.IntegerField(), help_text="Entries that you can restore."
    )


class FreezerView(APIView):
    @extend_schema(responses=FreezerSchema)
    def get(self, request: Request) -> Response:
        """What is in your kitchen's freezer, or will go into it."""
        return Response({"items": FrozenSchema(freezer.in_freezer(user_of(request)), many=True).data})


class NoticesView(APIView):
    @extend_schema(responses=PlanNoticeSchema(many=True))
    def get(self, request: Request) -> Response:
        """Your portions that a housemate has moved, swapped or taken away."""
        return Response(PlanNoticeSchema(notices.notices_for(user_of(request)), many=True).data)

    @extend_schema(parameters=[_KEY], responses={204: None})
    def delete(self, request: Request) -> Response:
        """Put them away."""
        user = user_of(request)
        keys = request.query_params.getlist("key")
        notices.put_away(user, keys or [key for notice in notices.notices_for(user) for key in notice.keys])
        return Response(status=204)


urlpatterns = [
    path("freezer/", FreezerView.as_view(), name="freezer"),
    path("notices/", NoticesView.as_view(), name="notices"),
]
