import json
from dataclasses import dataclass
from typing import Any

from django import forms

from evaluation.offline import EvaluationError, own_metrics
from evaluation.offline.diet_file import checked_diet
from evaluation.offline.settings import HALVES, MOST_SEEDS, TOP_K_PROTOCOLS, Settings
from evaluation.offline.summary import is_baseline
from evaluation.runs.labels import OPTION_PROTOCOLS, PROTOCOL_LABELS, setting_text
from evaluation.runs.models import DataSet, Run
from evaluation.runs.record import options_of
from evaluation.runs.runner import STUDY_ALGORITHMS
from mealplanner.recipes.courses import MEALS
from recommender.algorithms import registry, rerankers
from recommender.algorithms.samplers import SAMPLERS
from recommender.fold import LIVE

READY = DataSet.objects.filter(deleted_at=None, finished_at__isnull=False).exclude(file="")

_SHOWN = ("folds", "test_users", "start", "until", "established")
_FOLDED = {
    "Parameters and tuning": ("more_algorithms", "sweep_parameter", "sweep_values", "tune", "tune_on"),
    "The list as served, and a diet": ("as_served", "reranker", "meal", "diet"),
    "Seeds, users and history": ("seed", "seeds", "half", "history", "history_window", "refit", "repeats"),
    "Metrics": ("k", "beta", "gamma", "relevant", "resamples", "metrics"),
}
_OPTIONS = ("metrics", *(name for name in Settings.__dataclass_fields__ if name != "protocol"))
_DATE = {"type": "date"}
_CODE = {"rows": 2, "spellcheck": "false"}
_DIET = '{"rules": [{"measure": "energy_kcal", "per": "meal", "meal": "dinner", "max": 600}]}'

# A field, and the protocols under which it shows where that is not all of them.
Fields = list[tuple[forms.BoundField, str]]


@dataclass(frozen=True)
class Fold:
    title: str
    fields: Fields
    protocols: str
    open: bool


class _Numbers(forms.CharField):
    """One number or several, each read by `each`."""

    def __init__(self, each: forms.Field, **arguments: Any) -> None:
        self._each = each
        super().__init__(required=False, max_length=200, **arguments)

    def clean(self, value: Any) -> Any:
        return [self._each.clean(word) for word in super().clean(value).replace(",", " ").split()] or None


def _algorithms() -> list[tuple[str, str]]:
    return [(name, name) for name in registry.available() if not is_baseline(name)]


def _parameters() -> list[tuple[str, str]]:
    classes: list[Any] = [*registry.available().values(), *rerankers.available().values(), *SAMPLERS.values()]
    names = dict.fromkeys(name for cls in classes for name in cls.Parameters.__dataclass_fields__)
    return [("", "Nothing"), *((name, name) for name in names)]


def _rerankers() -> list[tuple[str, str]]:
    return [("", "Each one's own"), *((name, name) for name in rerankers.available())]


def _own_metrics() -> list[tuple[str, str]]:
    return [(name, name) for name in own_metrics.available()]


def _zeta_field() -> forms.CharField:
    return forms.CharField(
        label="ζ, the stars that events are worth", required=False, max_length=200, help_text=f"Empty: {LIVE}"
    )


class RunForm(forms.Form):
    data_set = forms.ModelChoiceField(READY, empty_label=None)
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
        label="Algorithms with parameters or stages",
        required=False,
        max_length=4000,
        widget=forms.Textarea(_CODE),
        help_text="One on each line, such as cf:neighbourhood=per_item,neighbours=50 or cb+varied",
    )
    sweep_parameter = forms.ChoiceField(label="Sweep", choices=_parameters, required=False)
    sweep_values = forms.CharField(
        label="Over the values", required=False, max_length=400, help_text="Such as 5, 10, 20, 50"
    )
    name = forms.CharField(label="Name (optional)", required=False, max_length=120)
    k = _Numbers(
        forms.IntegerField(), label="K", initial=str(Settings.k[0]), help_text="One, or several: 10, 20"
    )
    beta = _Numbers(forms.FloatField(), label="β of stratified recall", initial=str(Settings.beta[0]))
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
    established = forms.IntegerField(
        label="Established recipes", required=False, help_text="Only those with this many earlier ratings"
    )
    refit = forms.CharField(
        label="Refit every", required=False, max_length=20, help_text="30d, 2000 (interactions) or never"
    )
    half = forms.ChoiceField(
        label="Users to test",
        choices=[("", "All"), *((half, f"Half {half}") for half in HALVES)],
        required=False,
    )
    seeds = forms.IntegerField(
        label="Number of seeds", initial=Settings.seeds, required=False, help_text=f"Up to {MOST_SEEDS}"
    )
    resamples = forms.IntegerField(initial=Settings.resamples, required=False, help_text="For the intervals")
    tune = forms.BooleanField(
        label="Tune: choose among these values on a validation part, and test only the winner", required=False
    )
    tune_on = forms.CharField(required=False, max_length=80, help_text="Such as ndcg@10. Empty: the headline")
    as_served = forms.BooleanField(label="Score the list that a person would see", required=False)
    reranker = forms.ChoiceField(
        choices=_rerankers, required=False, help_text="For the ticked algorithms, as served"
    )
    meal = forms.ChoiceField(
        label="The diet's meal",
        choices=[("", "Work it out"), *((meal, meal) for meal in MEALS)],
        required=False,
    )
    diet = forms.CharField(
        label="Diet, as JSON",
        required=False,
        max_length=20_000,
        widget=forms.Textarea(_CODE | {"rows": 3}),
        help_text=f"A served list keeps to it; otherwise you see how much breaks it. Such as {_DIET}",
    )
    metrics = forms.MultipleChoiceField(
        label="Your own metrics",
        choices=_own_metrics,
        required=False,
        widget=forms.CheckboxSelectMultiple,
        help_text="An admin adds them, by naming their functions in MEALPLANNER_METRICS.",
    )

    @staticmethod
    def suited_to(data_set: DataSet | None) -> dict[str, Any]:
        """Initial values with a protocol that can run on the data set."""
        if data_set is None:
            return {}
        protocol = (
            "split" if data_set.summary.get("test") else "loo-rating" if data_set.has_ratings else "loo"
        )
        return {"data_set": data_set.pk, "protocol": protocol}

    @staticmethod
    def like(run: Run) -> dict[str, Any]:
        """The initial values that would start this run again."""
        plain = [name for name, _ in _algorithms() if name in run.algorithms]
        return {
            **options_of(run),
            "data_set": run.data_set_id,
            "protocol": run.protocol,
            "algorithms": plain,
            "more_algorithms": "\n".join(spec for spec in run.algorithms if spec not in plain),
            "sweep_parameter": run.sweep.get("parameter"),
            "sweep_values": ", ".join(map(str, run.sweep.get("values", ()))),
            "established": run.options.get("established") or None,
            **{
                name: setting_text(run.options[name])
                for name in ("k", "beta", "diet")
                if run.options.get(name)
            },
            **{name: (run.options[name] or "")[:10] for name in ("start", "until")},
        }

    @property
    def protocol_choices(self) -> list[tuple[Any, str, str]]:
        return [
            (radio, *words) for radio, words in zip(self["protocol"], PROTOCOL_LABELS.values(), strict=True)
        ]

    @property
    def option_fields(self) -> Fields:
        return self._fields(_SHOWN)

    @property
    def folds_of_fields(self) -> list[Fold]:
        """A fold stands open where it holds a mistake, or something other than the default."""
        found = []
        for title, names in _FOLDED.items():
            lists_only = all(OPTION_PROTOCOLS.get(name) == TOP_K_PROTOCOLS for name in names)
            is_open = any(self[name].errors or self._is_set(name) for name in names)
            found.append(Fold(title, self._fields(names), " ".join(TOP_K_PROTOCOLS) * lists_only, is_open))
        return found

    def _fields(self, names: tuple[str, ...]) -> Fields:
        return [(self[name], " ".join(OPTION_PROTOCOLS.get(name, ()))) for name in names]

    def _is_set(self, name: str) -> bool:
        value, field = self[name].value(), self.fields[name]
        return bool(value) and value != "all" and field.has_changed(field.initial, value)

    def clean_diet(self) -> dict[str, Any] | None:
        text = self.cleaned_data["diet"]
        if not text or self.cleaned_data.get("protocol") not in OPTION_PROTOCOLS["diet"]:
            return None
        try:
            return checked_diet(json.loads(text))
        except EvaluationError as error:
            raise forms.ValidationError(str(error)) from None
        except (ValueError, RecursionError) as error:
            raise forms.ValidationError(f"This is not JSON: {error}.") from None

    def clean(self) -> None:
        given = self.cleaned_data
        if not self.errors and not (given["algorithms"] or given["more_algorithms"]):
            self.add_error("algorithms", "Choose at least one algorithm.")
        if given.get("sweep_values") and given.get("sweep_parameter") == "":
            self.add_error("sweep_parameter", "Choose the parameter that these values are for.")
        if given.get("tune") and given.get("sweep_parameter") == "":
            self.add_error("tune", "Choose a parameter to sweep, and the values to choose among.")

    def arguments(self) -> dict[str, Any]:
        """For `start_run`."""
        given, protocol = self.cleaned_data, self.cleaned_data["protocol"]
        applying = [name for name in _OPTIONS if protocol in OPTION_PROTOCOLS.get(name, (protocol,))]
        parameter, values = given["sweep_parameter"], given["sweep_values"].replace(",", " ").split()
        stage = (
            f"+{given['reranker']}" if given["reranker"] and protocol in OPTION_PROTOCOLS["reranker"] else ""
        )
        return {
            "data_set": given["data_set"],
            "protocol": protocol,
            "algorithms": [
                *(name + stage for name in given["algorithms"]),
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
        "or MovieLens's u.data or ratings.csv. Plain interactions need no rating.",
    )
    recipes = forms.FileField(
        label="Recipes (optional)",
        required=False,
        max_length=200,
        help_text="recipe_id, title and ingredients, or Food.com's raw recipes. For the content models; with "
        "nutrition, for diets and healthiness too.",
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
    test = forms.FileField(
        label="Your own test file",
        required=False,
        max_length=200,
        help_text="Laid out like the ratings, which are then all used for fitting.",
    )
    implicit = forms.BooleanField(label="Ignore the stars: every row is a plain interaction", required=False)
    zeta = _zeta_field()

    @property
    def main_fields(self) -> list[forms.BoundField]:
        return [self[name] for name in ("ratings", "recipes", "name")]

    @property
    def more_fields(self) -> list[forms.BoundField]:
        return [
            self[name]
            for name in ("test", "implicit", "zeta", "date_order", "resolve_foods", "skip_bad_rows")
        ]


class SnapshotForm(forms.Form):
    zeta = _zeta_field()


class SimulationForm(forms.Form):
    seed = forms.IntegerField(min_value=0, max_value=2**32 - 1, initial=0)
