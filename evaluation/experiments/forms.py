from collections.abc import Iterator
from dataclasses import asdict
from string import ascii_lowercase
from typing import Any

from django import forms

from evaluation.experiments.design import LONGEST_PERIOD_DAYS, MOST_ARMS
from evaluation.experiments.models import Experiment
from evaluation.online.metrics import DECIDING_METRICS, METRICS
from evaluation.online.sample_size import Assumptions
from recommender.algorithms import registry

NO_PANEL = "-"
_ARM_PARTS = ("name", "algorithm", "parameters", "weight")
_PERCENTAGES = ("baseline", "lift")


def _number(label: str, least: float, most: float, help_text: str) -> forms.FloatField:
    return forms.FloatField(label=label, min_value=least, max_value=most, help_text=help_text)


class DesignForm(forms.Form):
    name = forms.CharField(
        max_length=120, help_text="People who are invited see it, so do not give the arms away."
    )
    description = forms.CharField(
        label="What people are told",
        max_length=2000,
        required=False,
        widget=forms.Textarea({"rows": 3}),
        help_text="Its purpose, its length and whom to ask. What is logged and how to leave are added.",
    )
    enrolment = forms.ChoiceField(
        label="Who takes part",
        choices=Experiment.Enrolment.choices,
        widget=forms.RadioSelect,
        help_text="Everyone is told. Questionnaires and weight always need a person's agreement.",
    )
    period_days = forms.IntegerField(
        label="Crossover period, in days",
        required=False,
        min_value=1,
        max_value=LONGEST_PERIOD_DAYS,
        help_text="Everyone moves to the next arm after this long. Empty: people stay in one arm.",
    )
    metric = forms.ChoiceField(
        label="Decide on",
        choices=[(key, METRICS[key].label) for key in DECIDING_METRICS],
        help_text="The verdict rests on this alone. All the others are reported too.",
    )
    baseline = _number("Control's rate, %", 0.1, 99, "Of the deciding metric.")
    lift = _number("Lift worth finding, %", 0.5, 1000, "Relative: 20 takes 10% to 12%.")
    per_person = _number(
        "Lists a person", 1, 100_000, "In all. Or suggestions, or days, as the metric counts."
    )
    activity_spread = _number("Spread of activity", 0, 10, "That number's deviation over its mean.")
    correlation = _number("Correlation in a person", 0, 1, "0 if all have the same rate.")

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        algorithms = [(name, f"{cls.label or name} ({name})") for name, cls in registry.available().items()]
        choices = [("", "Not used"), *algorithms, (NO_PANEL, "No panel")]
        for at in range(MOST_ARMS):
            self.fields |= {
                f"name_{at}": forms.CharField(
                    label="Arm", max_length=40, required=False, initial=ascii_lowercase[at]
                ),
                f"algorithm_{at}": forms.ChoiceField(label="Algorithm", choices=choices, required=False),
                f"parameters_{at}": forms.CharField(
                    label="Parameters", required=False, widget=forms.TextInput({"placeholder": "key=value,…"})
                ),
                f"weight_{at}": forms.FloatField(label="Weight", required=False, initial=1),
            }

    @staticmethod
    def values_of(experiment: Experiment) -> dict[str, Any]:
        assumed = asdict(Assumptions(**experiment.assumptions))
        values = {
            name: getattr(experiment, name)
            for name in ("name", "description", "enrolment", "period_days", "metric")
        }
        values |= {
            name: f"{value * (100 if name in _PERCENTAGES else 1):.4g}" for name, value in assumed.items()
        }
        for at, arm in enumerate(experiment.arm_list):
            algorithm, _, parameters = (arm.algorithm or NO_PANEL).partition(":")
            parts = (arm.name, algorithm.strip().lower(), parameters, f"{arm.weight:g}")
            values |= {f"{part}_{at}": value for part, value in zip(_ARM_PARTS, parts, strict=True)}
        return values

    def arm_rows(self) -> Iterator[list[forms.BoundField]]:
        return ([self[f"{part}_{at}"] for part in _ARM_PARTS] for at in range(MOST_ARMS))

    def uses_more_arms(self) -> bool:
        return any(self[f"algorithm_{at}"].value() for at in range(2, MOST_ARMS))

    def assumption_fields(self) -> list[forms.BoundField]:
        return [self[name] for name in asdict(Assumptions())]

    def design(self) -> dict[str, Any]:
        """As `design.save_design` takes it."""
        given, arms = self.cleaned_data, []
        for at in range(MOST_ARMS):
            name, algorithm, parameters, weight = (given[f"{part}_{at}"] for part in _ARM_PARTS)
            if algorithm:
                spec = None if algorithm == NO_PANEL else f"{algorithm}:{parameters}".removesuffix(":")
                arms.append({"name": name, "algorithm": spec, "weight": 1 if weight is None else weight})
        assumptions = {
            name: given[name] / (100 if name in _PERCENTAGES else 1) for name in asdict(Assumptions())
        }
        plain = {name: given[name] for name in ("name", "description", "enrolment", "period_days", "metric")}
        return plain | {"arms": arms, "assumptions": assumptions}
