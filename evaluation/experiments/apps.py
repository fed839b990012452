from django.apps import AppConfig


class ExperimentsConfig(AppConfig):
    name = "evaluation.experiments"

    def ready(self) -> None:
        from evaluation.experiments import assigning
        from recommender.experiment_hook import register_experiments

        register_experiments(assigning.RunningExperiment())
