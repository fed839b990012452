from django.apps import AppConfig
from django.conf import settings
from django.core.exceptions import ImproperlyConfigured


class RunsConfig(AppConfig):
    name = "evaluation.runs"

    def ready(self) -> None:
        if settings.OWN_METRICS:
            from evaluation.offline import EvaluationError, own_metrics

            try:
                own_metrics.register_paths(settings.OWN_METRICS)
            except EvaluationError as error:
                raise ImproperlyConfigured(str(error)) from None
