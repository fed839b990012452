from typing import Any

from django.db.models import QuerySet
from django.urls import path
from django.utils import timezone
from drf_spectacular.utils import extend_schema
from rest_framework import generics, serializers
from rest_framework.request import Request
from rest_framework.response import Response

from mealplanner.accounts.models import ApiToken, User
from mealplanner.accounts.requests import user_of


class AccountSerializer(serializers.ModelSerializer[User]):
    class Meta:
        model = User
        fields = ["id", "username", "role", "email", "time_zone", "units", "energy_unit"]
        # Whoever could change the email could take the account, so a token is not enough for that.
        read_only_fields = ["username", "role", "email"]


class TokenSerializer(serializers.ModelSerializer[ApiToken]):
    class Meta:
        model = ApiToken
        fields = ["id", "name", "prefix", "created_at", "last_used_at"]
        read_only_fields = ["prefix", "created_at", "last_used_at"]


class IssuedTokenSerializer(TokenSerializer):
    token = serializers.CharField(read_only=True, help_text="Shown this once.")

    class Meta(TokenSerializer.Meta):
        fields = [*TokenSerializer.Meta.fields, "token"]


class Account(generics.RetrieveUpdateAPIView[User]):
    """Your account and its preferences."""

    serializer_class = AccountSerializer
    http_method_names = ["get", "patch", "head", "options"]

    def get_object(self) -> User:
        return user_of(self.request)


class _OwnTokens(generics.GenericAPIView[ApiToken]):
    """Your API tokens."""

    serializer_class = TokenSerializer
    queryset = ApiToken.objects.none()

    def get_queryset(self) -> QuerySet[ApiToken]:
        return user_of(self.request).api_tokens.filter(revoked_at=None).order_by("pk")


class Tokens(_OwnTokens, generics.ListAPIView[ApiToken]):
    @extend_schema(responses={201: IssuedTokenSerializer})
    def post(self, request: Request, *args: Any, **kwargs: Any) -> Response:
        asked = TokenSerializer(data=request.data)
        asked.is_valid(raise_exception=True)
        token, secret = ApiToken.issue(user_of(request), asked.validated_data["name"])
        return Response({**TokenSerializer(token).data, "token": secret}, status=201)


class Token(_OwnTokens, generics.DestroyAPIView[ApiToken]):
    def perform_destroy(self, instance: ApiToken) -> None:
        instance.revoked_at = timezone.now()
        instance.save(update_fields=["revoked_at"])


urlpatterns = [
    path("account/", Account.as_view()),
    path("tokens/", Tokens.as_view()),
    path("tokens/<int:pk>/", Token.as_view()),
]
