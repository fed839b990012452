import hashlib
from typing import Any

from django.db import transaction
from django.shortcuts import get_object_or_404
from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from mealplanner.accounts.requests import user_of
from mealplanner.households import eaters
from mealplanner.households.models import MAX_NAME_LENGTH, Eater
from mealplanner.households.representation import eater_json
from mealplanner.measures import ALLERGENS
from mealplanner.recipes.api import StrictFloatField
from mealplanner.recipes.courses import MEALS
from mealplanner.web.strict_api import IF_MATCH, NoUnknownKeys, check_if_match


class EaterSerializer(NoUnknownKeys):
    id = serializers.IntegerField(read_only=True)
    name = serializers.CharField(max_length=MAX_NAME_LENGTH)
    portion = StrictFloatField(
        required=False,
        help_text=f"Servings of each dish, from {eaters.MIN_PORTION} to {eaters.MAX_PORTION}. At first 1.",
    )
    meals = serializers.ListField(
        child=serializers.ChoiceField(MEALS), required=False, help_text="At first, all of them."
    )
    exclude = serializers.ListField(child=serializers.ChoiceField(ALLERGENS), required=False)
    dislikes = serializers.ListField(child=serializers.CharField(), required=False)


def _given(request: Request, *, partial: bool = False) -> dict[str, Any]:
    body = EaterSerializer(data=request.data, partial=partial)
    body.is_valid(raise_exception=True)
    return dict(body.validated_data)


def _present(request: Request, pk: int) -> Eater:
    return get_object_or_404(eaters.eaters_of(user_of(request).pk).present(), pk=pk)


def _etag(eater: Eater) -> str:
    state = eater_json(eater) | {"portion": float(eater.portion)}
    return f'"{hashlib.sha256(repr(state).encode()).hexdigest()[:16]}"'


def _answer(eater: Eater, status: int = 200) -> Response:
    return Response(eater_json(eater), status, headers={"ETag": _etag(eater)})


class EatersView(APIView):
    @extend_schema(responses=EaterSerializer(many=True))
    def get(self, request: Request) -> Response:
        """Those at your table who have no account."""
        return Response([eater_json(eater) for eater in eaters.eaters_of(user_of(request).pk).present()])

    @extend_schema(request=EaterSerializer, responses={201: EaterSerializer})
    def post(self, request: Request) -> Response:
        """Add someone who has no account. This starts a household if there is none."""
        return _answer(eaters.add(user_of(request), **_given(request)), 201)


class EaterView(APIView):
    @extend_schema(responses=EaterSerializer)
    def get(self, request: Request, pk: int) -> Response:
        return _answer(_present(request, pk))

    @extend_schema(request=EaterSerializer, responses=EaterSerializer, parameters=[IF_MATCH])
    def patch(self, request: Request, pk: int) -> Response:
        """What is left out stays as it is, and a list that is given replaces the stored one.

        With `If-Match`, someone who has been changed since gives a 412.
        """
        user, seen = user_of(request), eaters.fields_of(_present(request, pk))
        given = _given(request, partial=True)
        with transaction.atomic():
            current = eaters.locked(user, pk)
            check_if_match(request, _etag(current), current.name)
            return _answer(eaters.change(user, pk, seen, given).eater)

    @extend_schema(responses={204: None})
    def delete(self, request: Request, pk: int) -> Response:
        eaters.remove(user_of(request), _present(request, pk).pk)
        return Response(status=204)


class RestoreEaterView(APIView):
    @extend_schema(request=None, responses=EaterSerializer)
    def post(self, request: Request, pk: int) -> Response:
        """Undo a removal of the last 30 days."""
        user = user_of(request)
        return _answer(eaters.restore(user, get_object_or_404(eaters.eaters_of(user.pk), pk=pk).pk))


urlpatterns = [
    path("household/eaters/", EatersView.as_view(), name="household_eaters"),
    path("household/eaters/<int:pk>/", EaterView.as_view(), name="household_eater"),
    path("household/eaters/<int:pk>/restore/", RestoreEaterView.as_view(), name="restore_household_eater"),
]
