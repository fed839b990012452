from typing import Any

from django.apps import AppConfig


class HouseholdsConfig(AppConfig):
    name = "mealplanner.households"

    def ready(self) -> None:
        from mealplanner.accounts.signals import access_withdrawn, signed_up

        signed_up.connect(_on_signing_up)
        access_withdrawn.connect(_end_invitations)


def _on_signing_up(request: Any, **_signal: Any) -> None:
    from mealplanner.households.invited import accept_waiting

    accept_waiting(request)


def _end_invitations(user: Any, **_signal: Any) -> None:
    from mealplanner.households.models import Invitation

    Invitation.objects.filter(inviter__user=user, used_at=None).delete()
