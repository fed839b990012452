from datetime import timedelta

from django.db.models import QuerySet
from django.utils import timezone
from rest_framework import authentication
from rest_framework.exceptions import AuthenticationFailed

from mealplanner.accounts.models import ApiToken, User, digest
from mealplanner.web.compiled import compiled
from mealplanner.web.disk import unless_full

# Noting every use would turn each read into a write.
LAST_USE_PRECISION = timedelta(hours=1)


@compiled
def _tokens_with(key_digest: str) -> QuerySet[ApiToken]:
    return ApiToken.objects.filter(digest=key_digest).select_related("user")


class TokenAuthentication(authentication.TokenAuthentication):
    def authenticate_credentials(self, key: str) -> tuple[User, ApiToken]:
        token = next(iter(_tokens_with(digest(key))), None)
        if token is None or token.revoked_at or not token.user.can_sign_in:
            raise AuthenticationFailed("This token is unknown or has been revoked.")
        now = timezone.now()
        if token.last_used_at is None or now - token.last_used_at > LAST_USE_PRECISION:
            with unless_full("a token's use"):
                ApiToken.objects.filter(pk=token.pk).update(last_used_at=now)
        timezone.activate(token.user.zone)
        return token.user, token
