from typing import Any

from django import forms

from evaluation.offline.settings import DATED_PROTOCOLS, TOP_K_PROTOCOLS, Settings
from evaluation.offline.summary import is_baseline
from evaluation.runs.labels import PROTOCOL_LABELS
from evaluation.runs.models import DataSet, Run
from evaluation.runs.runner import STUDY_ALGORITHMS
from recommender.algorithms import registry

# A hidden field keeps its value when the protocol changes, so each option counts only where it applies.
OPTION_PROTOCOLS = {
    "folds": ("kfold",),
    "test_users": ("loo", "lloo"),
    "start": ("replay",),
    "until": ("replay",),
    "history": TOP_K_PROTOCOLS,
    "history_window": DATED_PROTOCOLS,
    "repeats": DATED_PROTOCOLS,
}
_OPTIONS = ("k", "beta", "gamma", "relevant", "seed", *OPTION_PROTOCOLS)
_DATE = {"type": "date"}


def _algorithms() -> list[tuple[str, str]]:
    return [(name, name) for name in registry.available() if not is_baseline(name)]


def _parameters() -> list[tuple[str, str]]:
    classes = registry.available().values()
    names = dict.fromkeys(name for cls in classes for name in cls.Parameters.__dataclass_fields__)
    return [("", "Nothing"), *((name, name) for name in names)]


class RunForm(forms.Form):
    data_set = forms.ModelChoiceField(
        DataSet.objects.filter(deleted_at=None, finished_at__isnull=False).exclude(file=""), empty_label=None
    )
    protocol = forms.ChoiceField(
        choices=[(name, name) for name in PROTOCOL_LABELS], initial="loo-rating", widget=forms.RadioSelect
    )
    algorithms = forms.MultipleChoiceField(
        choices=_algorithms,
        initial=list(STUDY_ALGORITHMS),
        required=False,
        widget=forms.CheckboxSelectMultiple,
        help_text="The trivial baselines are always added.",
    )
    more_algorithms = forms.CharField(
        label="Algorithms with parameters",
        required=False,
        max_length=4000,
        widget=forms.Textarea({"rows": 2, "spellcheck": "false"}),
        help_text="One on each line, such as cf:neighbourhood=per_item,neighbours=50",
    )
    sweep_parameter = forms.ChoiceField(label="Sweep", choices=_parameters, required=False)
    sweep_values = forms.CharField(
        label="Over the values", required=False, max_length=400, help_text="Such as 5, 10, 20, 50"
    )
    name = forms.CharField(label="Name (optional)", required=False, max_length=120)
    k = forms.IntegerField(label="K", initial=Settings.k[0], required=False)
    beta = forms.FloatField(label="β of stratified recall", initial=Settings.beta[0], required=False)
    gamma = forms.FloatField(label="γ of the F-score", initial=Settings.gamma, required=False)
    relevant = forms.FloatField(label="Relevant from", initial=Settings.relevant, required=False)
    seed = forms.IntegerField(initial=Settings.seed, required=False)
    folds = forms.IntegerField(initial=Settings.folds, required=False)
    test_users = forms.FloatField(label="Share of test users", initial=Settings.test_users, required=False)
    start = forms.DateField(
        label="Test from", required=False, widget=forms.DateInput(_DATE), help_text="Empty: the last fifth"
    )
    until = forms.DateField(label="Test before", required=False, widget=forms.DateInput(_DATE))
    history = forms.ChoiceField(
        label="The profile holds",
        choices=[("all", "All ratings"), ("relevant", "Relevant ones")],
        required=False,
    )
    history_window = forms.CharField(required=False, max_length=20, help_text="30d, or the last 20")
    repeats = forms.BooleanField(label="Repeats are targets too", required=False)

    @staticmethod
    def like(run: Run) -> dict[str, Any]:
        """The initial values that would start this run again."""
        plain = [name for name, _ in _algorithms() if name in run.algorithms]
        return {
            **run.options,
            "data_set": run.data_set_id,
            "protocol": run.protocol,
            "algorithms": plain,
            "more_algorithms": "\n".join(spec for spec in run.algorithms if spec not in plain),
            "sweep_parameter": run.sweep.get("parameter"),
            "sweep_values": ", ".join(map(str, run.sweep.get("values", ()))),
            "k": run.options["k"][0],
            "beta": run.options["beta"][0],
            **{name: (run.options[name] or "")[:10] for name in ("start", "until")},
        }

    @property
    def protocol_choices(self) -> list[tuple[Any, str, str]]:
        return [
            (radio, *words) for radio, words in zip(self["protocol"], PROTOCOL_LABELS.values(), strict=True)
        ]

    @property
    def option_fields(self) -> list[tuple[forms.BoundField, str]]:
        return [(self[name], " ".join(OPTION_PROTOCOLS.get(name, ()))) for name in _OPTIONS]

    def clean(self) -> None:
        given = self.cleaned_data
        if not self.errors and not (given["algorithms"] or given["more_algorithms"]):
            self.add_error("algorithms", "Choose at least one algorithm.")
        if given.get("sweep_values") and given.get("sweep_parameter") == "":
            self.add_error("sweep_parameter", "Choose the parameter that these values are for.")

    def arguments(self) -> dict[str, Any]:
        """For `start_run`."""
        given, protocol = self.cleaned_data, self.cleaned_data["protocol"]
        applying = [name for name in _OPTIONS if protocol in OPTION_PROTOCOLS.get(name, (protocol,))]
        parameter, values = given["sweep_parameter"], given["sweep_values"].replace(",", " ").split()
        return {
            "data_set": given["data_set"],
            "protocol": protocol,
            "algorithms": [
                *given["algorithms"],
                *filter(None, map(str.strip, given["more_algorithms"].splitlines())),
            ],
            "options": {name: given[name] for name in applying if given[name] != ""},
            "sweep": {"parameter": parameter, "values": values} if parameter else None,
            "name": given["name"],
        }


class UploadForm(forms.Form):
    ratings = forms.FileField(
        max_length=200,
        help_text="user_id, recipe_id, rating and perhaps date; Food.com's raw interactions; "
        "or MovieLens's u.data or ratings.csv.",
    )
    recipes = forms.FileField(
        label="Recipes (optional)",
        required=False,
        max_length=200,
        help_text="recipe_id, title and ingredients, or Food.com's raw recipes. For cb and the hybrids.",
    )
    name = forms.CharField(label="Name (optional)", required=False, max_length=120)
    date_order = forms.TypedChoiceField(
        label="Dates such as 01/02/2024",
        choices=[("", "Work it out"), ("day-first", "Day first"), ("month-first", "Month first")],
        required=False,
        empty_value=None,
    )
    resolve_foods = forms.BooleanField(label="Replace each ingredient line by its food", required=False)
    skip_bad_rows = forms.BooleanField(label="Skip bad rows instead of stopping", required=False)


class SimulationForm(forms.Form):
    seed = forms.IntegerField(min_value=0, max_value=2**32 - 1, initial=0)
