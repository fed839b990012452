from typing import Any

from django.shortcuts import get_object_or_404
from django.urls import path, reverse
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.exceptions import NotFound
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from mealplanner.accounts.requests import user_of
from mealplanner.households import eaters_api, membership
from mealplanner.households.models import MAX_NAME_LENGTH, Member
from mealplanner.households.representation import household_json
from mealplanner.measures import ALLERGENS
from mealplanner.recipes.courses import MEALS


class HouseholdMealsSerializer(serializers.Serializer[Any]):
    meals = serializers.ListField(
        child=serializers.ChoiceField(MEALS),
        max_length=len(MEALS),
        default=list(membership.USUAL_MEALS),
        help_text="Those that you eat with the household.",
    )


class NewHouseholdSerializer(HouseholdMealsSerializer):
    name = serializers.CharField(max_length=MAX_NAME_LENGTH)


class HouseholdChangeSerializer(NewHouseholdSerializer):
    servings = serializers.FloatField(
        allow_null=True,
        min_value=membership.MIN_SERVINGS,
        max_value=membership.MAX_SERVINGS,
        help_text="Your portion of a shared dish. Null: what fits your diet.",
    )


class JoinHouseholdSerializer(HouseholdMealsSerializer):
    secret = serializers.CharField(max_length=100)


class HouseholdInvitationSerializer(serializers.Serializer[Any]):
    id = serializers.IntegerField(read_only=True)
    note = serializers.CharField(max_length=MAX_NAME_LENGTH, allow_blank=True, default="")
    expires_at = serializers.DateTimeField(read_only=True)


class NewHouseholdInvitationSchema(HouseholdInvitationSerializer):
    secret = serializers.CharField()
    url = serializers.CharField()


class HousemateSchema(HouseholdMealsSerializer):
    id = serializers.IntegerField()
    name = serializers.CharField()
    is_you = serializers.BooleanField()
    is_host = serializers.BooleanField()
    exclude = serializers.ListField(child=serializers.ChoiceField(ALLERGENS))


class HouseholdSchema(HouseholdChangeSerializer):
    members = HousemateSchema(many=True)
    eaters = eaters_api.EaterSerializer(many=True)
    invitations = HouseholdInvitationSerializer(many=True)


def _own(request: Request) -> Member:
    member = membership.member_of(user_of(request))
    if member is None:
        raise NotFound("You are not in a household.")
    return member


def _valid(body: serializers.Serializer[Any]) -> dict[str, Any]:
    body.is_valid(raise_exception=True)
    return dict(body.validated_data)


class HouseholdView(APIView):
    @extend_schema(responses=HouseholdSchema)
    def get(self, request: Request) -> Response:
        return Response(household_json(_own(request)))

    @extend_schema(request=NewHouseholdSerializer, responses={201: HouseholdSchema})
    def post(self, request: Request) -> Response:
        """Start a household."""
        member = membership.start(user_of(request), **_valid(NewHouseholdSerializer(data=request.data)))
        return Response(household_json(member), status=201)

    @extend_schema(request=HouseholdChangeSerializer, responses=HouseholdSchema)
    def patch(self, request: Request) -> Response:
        member = _own(request)
        now: dict[str, Any] = {
            "name": member.household.name,
            "meals": member.meals,
            "servings": member.servings,
        }
        membership.change(member, **now | _valid(HouseholdChangeSerializer(data=request.data, partial=True)))
        return Response(household_json(member))

    @extend_schema(responses={204: None})
    def delete(self, request: Request) -> Response:
        """Leave the household."""
        membership.leave(_own(request))
        return Response(status=204)


class InvitationsView(APIView):
    @extend_schema(request=HouseholdInvitationSerializer, responses={201: NewHouseholdInvitationSchema})
    def post(self, request: Request) -> Response:
        """Make a link for one person. Its secret is shown only now."""
        member = _own(request)
        invitation, secret = membership.invite(
            member, **_valid(HouseholdInvitationSerializer(data=request.data))
        )
        url = request.build_absolute_uri(reverse("households:join", args=[secret]))
        return Response({**HouseholdInvitationSerializer(invitation).data, "secret": secret, "url": url}, 201)


class InvitationView(APIView):
    @extend_schema(responses={204: None})
    def delete(self, request: Request, pk: int) -> Response:
        """Revoke an invitation."""
        invitation = get_object_or_404(membership.open_invitations(_own(request).household), pk=pk)
        invitation.revoked = True
        invitation.save(update_fields=["revoked"])
        return Response(status=204)


class JoinView(APIView):
    @extend_schema(request=JoinHouseholdSerializer, responses={201: HouseholdSchema})
    def post(self, request: Request) -> Response:
        member = membership.join(user_of(request), **_valid(JoinHouseholdSerializer(data=request.data)))
        return Response(household_json(member), status=201)


urlpatterns = [
    path("household/", HouseholdView.as_view(), name="household"),
    path("household/invitations/", InvitationsView.as_view(), name="household_invitations"),
    path("household/invitations/<int:pk>/", InvitationView.as_view(), name="household_invitation"),
    path("household/join/", JoinView.as_view(), name="join_household"),
    *eaters_api.urlpatterns,
]
