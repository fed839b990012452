"""The live spec, as the fields of the admin's form."""

from contextlib import suppress
from typing import Any

from django import forms

from recommender.algorithms import rerankers, specs
from recommender.algorithms.samplers import Sampled
from recommender.algorithms.stage import name_in

_DEFAULTS = Sampled.Parameters()
_LIMITS = {name: field.metadata for name, field in Sampled.Parameters.__dataclass_fields__.items()}


class AlgorithmForm(forms.Form):
    algorithm = forms.CharField()
    parameters = forms.CharField(
        required=False,
        help_text="Optional, as key=value separated by commas. Leave it empty for the defaults.",
        widget=forms.TextInput({"autocomplete": "off", "spellcheck": "false"}),
    )
    reranker = forms.CharField(required=False)
    reranker_parameters = forms.CharField(
        required=False,
        label="Parameters of the reranker",
        widget=forms.TextInput({"autocomplete": "off", "spellcheck": "false"}),
    )
    sampling = forms.BooleanField(required=False, label="Sample among the best recipes")
    share = forms.FloatField(
        required=False,
        min_value=100 * _LIMITS["share"]["min"],
        max_value=100 * _LIMITS["share"]["max"],
        label="Share of places, in %",
        help_text="More gives answers sooner, and worse lists.",
    )
    pool = forms.IntegerField(
        required=False,
        min_value=_LIMITS["pool"]["min"],
        max_value=_LIMITS["pool"]["max"],
        label="Drawn from the best",
        help_text="More reaches algorithms that differ more, but needs more lists.",
    )

    @classmethod
    def of(cls, spec: str) -> "AlgorithmForm":
        scorer, *later = specs.split(spec)
        values: dict[str, Any] = {"algorithm": name_in(scorer), "parameters": scorer.partition(":")[2]}
        sampling = _DEFAULTS
        for stage in later:
            if name_in(stage) in rerankers.available():
                values |= {"reranker": name_in(stage), "reranker_parameters": stage.partition(":")[2]}
        with suppress(ValueError):
            if isinstance(sampler := specs.stages(later)[1], Sampled):
                sampling, values["sampling"] = sampler.parameters, True
        return cls(initial=values | {"share": f"{100 * sampling.share:g}", "pool": sampling.pool})

    def clean(self) -> None:
        if self.cleaned_data.get("reranker_parameters") and not self.cleaned_data.get("reranker"):
            self.add_error("reranker_parameters", "Choose the reranker that these are for, or remove them.")

    def spec(self) -> str:
        """The amount of sampling is always written out, so that it stays what the admin was shown."""
        given = self.cleaned_data
        stages = [
            (given["algorithm"], given["parameters"]),
            (given["reranker"], given["reranker_parameters"]),
        ]
        if given["sampling"]:
            share = given["share"] / 100 if given["share"] else _DEFAULTS.share
            stages.append((Sampled.name, f"share={share:g},pool={given['pool'] or _DEFAULTS.pool}"))
        return "+".join(f"{name}:{parameters}" if parameters else name for name, parameters in stages if name)
