"""What the checks report but was changed on purpose, and why. An entry that no longer applies fails."""

_EXCLUSIONS = "gives Exclusions, not frozenset[str]"
_BY_MEAL = "gives dict[str, Exclusions], not dict[str, frozenset[str]]"
_ALGORITHMS = "takes Algorithms for algorithms, not Choice | Iterable[Choice] | Mapping[str, Choice]"
_STATES = "too_early, mismatch, winner, no_difference, inconclusive"
_HORIZON = "sample_size.fixed_horizon may now be null"

PYTHON = {
    "The same type, under another name": [
        "evaluation.studies.standing:standing_in gives StudyStatus | None, not Standing | None",
        "evaluation.studies.standing:standings gives list[StudyStatus], not list[Standing]",
        "mealplanner.weeks.larder:Larder.load gives AvailableDishes, not Larder",
        f"evaluation.offline:evaluate {_ALGORITHMS}",
        f"evaluation.offline.engine:evaluate {_ALGORITHMS}",
        "evaluation.runs.forms:RunForm.option_fields gives Fields, not list[tuple[BoundField, str]]",
    ],
    "It takes a base class of what it took": [
        "evaluation.offline.models:parameters_of takes Stage for algorithm, not Algorithm",
        "evaluation.runs.labels:in_order takes Iterable[str] for metrics, not list[str]",
        "mealplanner.weeks.views.layout:columns takes Mapping[int, str] for notes, not dict[int, str]",
    ],
    "`Exclusions` is a frozenset of the same names": [
        f"mealplanner.households.sharing:exclusions_for {_EXCLUSIONS}",
        f"mealplanner.households.sharing:exclusions_by_meal {_BY_MEAL}",
        f"mealplanner.plans.days:Day.exclude {_EXCLUSIONS}",
        f"mealplanner.weeks.larder:Larder.exclude {_BY_MEAL}",
    ],
    "Only for what the release could not ask for: a streamed file, `meals=None`, or interleaving": [
        "evaluation.runs.api:Runs.export gives HttpResponseBase, not HttpResponse",
        "evaluation.runs.exports:export_run gives HttpResponseBase, not HttpResponse",
        "evaluation.runs.views.runs:export gives HttpResponseBase, not HttpResponse",
        "mealplanner.weeks.autoplan:Wish.meals gives Sequence[str] | None, not Sequence[str]",
        "evaluation.online.sample_size:SampleSize.fixed_horizon gives int | None, not int",
    ],
    "Still 10, unless an experiment sets the length": [
        "mealplanner.panel.suggestions:suggest has another default for k",
    ],
    "No old state says that an arm was mostly served by its fallback": [
        "evaluation.online.verdicts:Verdict.state "
        f"gives Literal[{_STATES}, fallback], not Literal[{_STATES}]",
    ],
    "A module's own logger, with nothing left to log": ["recommender.logbook:logger is gone"],
    "Lowered to bound an import's memory. A caller can pass the old limits": [
        f"mealplanner.recipes.{module}:ImportLimits has another default for {limit}"
        for module in ("formats", "formats.limits")
        for limit in ("archive_members", "json_value_chars")
    ],
}

API = {
    "Still 10, unless an experiment sets the length": [
        "GET /api/v1/days/{day}/suggestions/ parameters.query.k has another default",
    ],
    "Null only for interleaving, which the release did not have": [
        f"GET /api/v1/online/experiments/ 200.results[].{_HORIZON}",
        f"POST /api/v1/online/experiments/ 201.{_HORIZON}",
        f"GET /api/v1/online/experiments/{{id}}/ 200.{_HORIZON}",
        f"PUT /api/v1/online/experiments/{{id}}/ 200.{_HORIZON}",
        f"POST /api/v1/online/experiments/{{id}}/{{step}}/ 200.{_HORIZON}",
        f"POST /api/v1/online/experiments/{{id}}/promote/ 200.{_HORIZON}",
    ],
}

OTHERS = {
    "A subclass, which keeps the same files in the same folder": [
        "variable MEALPLANNER_STORAGE has another default: 'mealplanner.web.storage.WholeFileStorage', "
        "not 'django.core.files.storage.FileSystemStorage'",
    ],
}
