from typing import Any

from django.apps import AppConfig

from mealplanner.accounts.signals import access_withdrawn


class WeeksConfig(AppConfig):
    name = "mealplanner.weeks"

    def ready(self) -> None:
        access_withdrawn.connect(_end_feed)


def _end_feed(user: Any, **_signal: Any) -> None:
    from mealplanner.weeks.models import Feed

    Feed.objects.filter(user=user).delete()
