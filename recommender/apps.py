from django.apps import AppConfig
from django.conf import settings
from django.core.signals import request_finished, request_started
from django.db.backends.signals import connection_created


class RecommenderConfig(AppConfig):
    name = "recommender"

    def ready(self) -> None:
        from recommender import current_client, sql

        request_started.connect(current_client.note)
        request_finished.connect(current_client.forget)
        connection_created.connect(sql.keep_plans)
        if settings.OWN_ALGORITHMS:
            from recommender.own_algorithms import register_paths

            register_paths(settings.OWN_ALGORITHMS)
