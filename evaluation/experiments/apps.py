from django.apps import AppConfig


class ExperimentsConfig(AppConfig):
    name = "evaluation.experiments"
