from collections.abc import Iterator
from dataclasses import asdict
from string import ascii_lowercase
from typing import Any

from django import forms

from evaluation.experiments import pipelines
from evaluation.experiments.design import LONGEST_HISTORY_DAYS, LONGEST_LIST, LONGEST_PERIOD_DAYS, MOST_ARMS
from evaluation.experiments.models import HISTORY_DAYS, Arm, Experiment
from evaluation.online.logs import by_name
from evaluation.online.metrics import DECIDING_METRICS, METRICS
from evaluation.online.sample_size import Assumptions
from recommender.algorithms import registry, specs

NO_PANEL = "-"
_ARM_PARTS = ("name", "algorithm", "parameters", "weight")
_ARM_OPTIONS = ("reranker", "length", "reasons", "stars")
_PLAIN = ("name", "description", "enrolment", "kind", "period_days", "metric", "history_days")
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
    kind = forms.ChoiceField(
        label="Kind of test",
        choices=Experiment.Kind.choices,
        widget=forms.RadioSelect,
        required=False,
        help_text="Interleaving mixes two algorithms in every list. It tends to need fewer people than "
        "an A/B test, and tells which is preferred, but not what its CTR would be.",
    )
    control = forms.TypedChoiceField(
        choices=[("", "The first by name"), *((at, f"Arm {at + 1}") for at in range(MOST_ARMS))],
        coerce=int,
        empty_value=None,
        required=False,
        help_text="The others are compared with it.",
    )
    history_days = forms.IntegerField(
        label="History for CUPED, in days",
        required=False,
        min_value=0,
        max_value=LONGEST_HISTORY_DAYS,
        help_text="What people did this long before the start narrows the intervals. 0 turns that off.",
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
    lift = _number("Lift to find, %", 0.5, 1000, "Relative: 20 takes 10% to 12%.")
    per_person = _number(
        "Lists a person", 1, 100_000, "In all. Or suggestions, or days, as the metric counts."
    )
    activity_spread = _number("Spread of activity", 0, 10, "That number's deviation over its mean.")
    correlation = _number("Correlation", 0, 1, "Within a person; 0 if all have the same rate.")

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        algorithms = [(name, f"{cls.label or name} ({name})") for name, cls in registry.available().items()]
        choices = [("", "Not used"), *algorithms, (NO_PANEL, "No panel")]
        for at in range(MOST_ARMS):
            self.fields |= {
                f"name_{at}": forms.CharField(
                    label=f"Arm {at + 1}", max_length=40, required=False, initial=ascii_lowercase[at]
                ),
                f"algorithm_{at}": forms.ChoiceField(label="Algorithm", choices=choices, required=False),
                f"parameters_{at}": forms.CharField(
                    label="Parameters", required=False, widget=forms.TextInput({"placeholder": "key=value,…"})
                ),
                f"weight_{at}": forms.FloatField(label="Weight", required=False, initial=1),
                f"reranker_{at}": forms.CharField(
                    label="Reranker",
                    required=False,
                    widget=forms.TextInput({"placeholder": "As the others", "list": "rerankers"}),
                ),
                f"length_{at}": forms.IntegerField(
                    label="List length",
                    required=False,
                    min_value=1,
                    max_value=LONGEST_LIST,
                    widget=forms.NumberInput({"placeholder": "As usual"}),
                ),
                f"reasons_{at}": forms.ChoiceField(
                    label="Reasons", choices=[("", "Shown"), ("hidden", "Hidden")], required=False
                ),
                f"stars_{at}": forms.ChoiceField(
                    label="Predicted stars", choices=[("", "Hidden"), ("shown", "Shown")], required=False
                ),
            }

    @staticmethod
    def values_of(experiment: Experiment) -> dict[str, Any]:
        assumed = asdict(Assumptions(**experiment.assumptions))
        values = {name: getattr(experiment, name) for name in _PLAIN}
        values |= {
            name: f"{value * (100 if name in _PERCENTAGES else 1):.4g}" for name, value in assumed.items()
        }
        arms = experiment.arm_list
        # An experiment that was saved with different rerankers keeps them, so each arm must name its own.
        spelt_out = bool(experiment.pk) and pipelines.rerankers_differ(arms)
        for at, arm in enumerate(arms):
            values |= {f"{part}_{at}": value for part, value in _values_of_arm(arm, spelt_out).items()}
        is_chosen = bool(experiment.pk and arms) and experiment.control != min(
            (arm.name for arm in arms), key=by_name
        )
        return values | {"control": 0 if is_chosen else ""}

    def arm_rows(self) -> Iterator[list[forms.BoundField]]:
        return ([self[f"{part}_{at}"] for part in _ARM_PARTS] for at in range(MOST_ARMS))

    def arm_sections(self) -> Iterator[tuple[list[forms.BoundField], list[forms.BoundField], bool]]:
        """Each arm's row, its further options, and whether any of those is set."""
        for at, row in enumerate(self.arm_rows()):
            options = [self[f"{part}_{at}"] for part in _ARM_OPTIONS]
            yield row, options, any(option.value() for option in options)

    def uses_more_arms(self) -> bool:
        return any(self[f"algorithm_{at}"].value() for at in range(2, MOST_ARMS))

    def clean_control(self) -> int | None:
        at: int | None = self.cleaned_data["control"]
        if at is not None and not self[f"algorithm_{at}"].value():
            raise forms.ValidationError(f"Arm {at + 1} is not used.")
        return at

    def assumption_fields(self) -> list[forms.BoundField]:
        return [self[name] for name in asdict(Assumptions())]

    def design(self) -> dict[str, Any]:
        """As `design.save_design` takes it."""
        given = self.cleaned_data
        arms = [self._arm(at) for at in range(MOST_ARMS) if given[f"algorithm_{at}"]]
        design = {name: given[name] for name in _PLAIN} | {
            "kind": given["kind"] or Experiment.Kind.AB,
            "history_days": HISTORY_DAYS if given["history_days"] is None else given["history_days"],
            "control": "" if given["control"] is None else given[f"name_{given['control']}"],
            "arms": arms,
            "assumptions": {
                name: given[name] / (100 if name in _PERCENTAGES else 1) for name in asdict(Assumptions())
            },
        }
        if design["kind"] == Experiment.Kind.INTERLEAVING:  # the page hides these fields
            design |= {"period_days": None, "metric": "ctr", "arms": [arm | {"weight": 1} for arm in arms]}
        return design

    def _arm(self, at: int) -> dict[str, Any]:
        given = {part: self.cleaned_data[f"{part}_{at}"] for part in (*_ARM_PARTS, *_ARM_OPTIONS)}
        scorer = f"{given['algorithm']}:{given['parameters']}".removesuffix(":")
        spec = "+".join(filter(None, [scorer, given["reranker"].lstrip("+")]))
        return {
            "name": given["name"],
            "algorithm": None if given["algorithm"] == NO_PANEL else spec,
            "weight": 1 if given["weight"] is None else given["weight"],
            "length": given["length"],
            "reasons": not given["reasons"],
            "stars": bool(given["stars"]),
        }


def _values_of_arm(arm: Arm, names_reranker: bool) -> dict[str, str]:
    scorer, *later = specs.split(arm.algorithm or NO_PANEL)
    if arm.algorithm and names_reranker:
        stages = pipelines.stages_of(arm.algorithm)
        later = [stage for stage in (stages.reranker, stages.sampler) if stage not in ("", "top")]
    algorithm, _, parameters = scorer.partition(":")
    return {
        "name": arm.name,
        "algorithm": algorithm.strip().lower(),
        "parameters": parameters,
        "weight": f"{arm.weight:g}",
        "reranker": "+".join(later),
        "length": str(arm.length or ""),
        "reasons": "" if arm.reasons else "hidden",
        "stars": "shown" if arm.stars else "",
    }
