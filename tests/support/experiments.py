"""Experiments, and people who use the planner during them."""

from itertools import count

from evaluation.experiments import design, lifecycle, results
from evaluation.experiments.models import Experiment
from evaluation.online.allocation import first_arm
from mealplanner.accounts.models import User
from mealplanner.panel.suggestions import suggest
from mealplanner.plans.days import load_day
from recommender.logbook import log_impression
from recommender.tokens import read_token

_names = count()


def start_experiment(owner=None, arms=(("a", "popular"), ("b", "cb")), **fields):
    fields = {"name": "Test", "enrolment": "everyone"} | fields
    arms = [dict(zip(("name", "algorithm", "weight"), arm, strict=False)) for arm in arms]
    experiment = design.save_design(design.draft(owner), arms=arms, **fields)
    lifecycle.start(experiment)
    return experiment


def person_in(experiment, arm, **fields):
    """A new person whom the hash puts first into the arm with this number."""
    weights = [arm.weight for arm in experiment.arm_list]
    while True:
        user = User.objects.create_user(
            f"person-{next(_names)}", onboarded_at=experiment.created_at, **fields
        )
        if first_arm(experiment.salt, user.pk, weights) == arm:
            return user


def offered(user, day=None, meal="dinner"):
    return suggest(load_day(user, day or user.today()), meal).items


def shown(user, day=None, meal="dinner"):
    items = offered(user, day, meal)
    log_impression(read_token(items[0].token, user.pk).served)
    return items


def report_of(experiment, **options):
    experiment = Experiment.objects.get(pk=experiment.pk)
    return results.report_of(experiment, results.summarise(experiment), **options)


def exported(client, experiment, file):
    return client.get(f"/research/online/{experiment.pk}/export/{file}.csv").getvalue().decode()


def by_arm(report, key):
    return [arm[key] for arm in report["arms"]]
