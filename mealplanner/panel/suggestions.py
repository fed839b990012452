"""The panel: what a person will like, out of what keeps their day within their diet."""

from dataclasses import dataclass, field, replace

import numpy as np

from mealplanner.diets.compliance import RuleStatus
from mealplanner.diets.eligibility import too_demanding
from mealplanner.diets.fitting import HELPFULNESS, PORTIONS, Opening
from mealplanner.diets.wording import amount_in_words, describe_room
from mealplanner.households.sharing import exclusions_for
from mealplanner.measures import ALLERGEN_LABELS, MEASURE_BY_KEY, uncapitalised
from mealplanner.panel.candidates import Candidates
from mealplanner.panel.repetition import Repetition
from mealplanner.panel.using_up import UsingUp
from mealplanner.plans.days import Day
from mealplanner.recipes.catalogue import Catalogue
from mealplanner.recipes.exclusions import Exclusions
from mealplanner.recipes.models import Recipe
from mealplanner.recipes.representation import summaries
from mealplanner.shopping.spare import spare_stock
from recommender.algorithms.data import Floats, Indexes, Mask
from recommender.algorithms.lineup import PREFERRED_PLACES
from recommender.experiment_hook import Assignment
from recommender.live_algorithm import assignment_for
from recommender.serving import predicted_stars, recommend

USUAL_LENGTH = 10
MAX_SUGGESTIONS = 100
LEAST_OVER_COUNT = 5


@dataclass(frozen=True)
class Suggestion:
    recipe: Recipe  # with `SUMMARY_FIELDS` loaded
    servings: float
    reason: str
    token: str = ""
    source: str = ""  # the algorithm or fallback that placed it
    caution: str = ""  # why it stands at the end of the list
    stars: float | None = None  # predicted, where an experiment shows them


@dataclass(frozen=True)
class Panel:
    meal: str
    algorithm: str | None  # None: an experiment shows this person no panel
    items: list[Suggestion] = field(default_factory=list)
    hidden_for_allergens: int = 0  # recipes held back because their allergens are unknown
    warning: str = ""
    explanation: str = ""  # why there are no items
    blocked_by: RuleStatus | None = None
    least_over: list[Suggestion] = field(default_factory=list)
    housemates_exclude: list[str] = field(default_factory=list)  # left out for their sake alone, in words
    has_fixed_length: bool = False  # an experiment has set it, so no more can be asked for


def suggest(day: Day, meal: str, k: int | None = None) -> Panel:
    """Without `k`, as many as the person's arm of an experiment shows. With it, never more than that."""
    assignment = assignment_for(day.user.pk)
    if assignment.spec is None:
        return Panel(meal, None)
    usual = assignment.length or USUAL_LENGTH
    k = usual if k is None else min(k, assignment.length or k)
    own = Exclusions.of(day.exclude)
    exclude = Exclusions.together(own, exclusions_for(day.user, meal))
    candidates = Candidates.load(day.user.pk, exclude, day.preferences)
    # Also where their exclusion is why this person's own brand does not count.
    theirs = (exclude - own).union(name for _, name in own.own_brands - exclude.own_brands)
    panel = _panel(day, meal, k, assignment, candidates)
    return replace(
        panel,
        housemates_exclude=sorted(ALLERGEN_LABELS[name].lower() for name in theirs),
        has_fixed_length=bool(assignment.length),
    )


def _panel(day: Day, meal: str, k: int, assignment: Assignment, candidates: Candidates) -> Panel:
    opening = day.opening(meal)
    eligible = candidates.for_meal(meal)
    fitting = eligible & opening.fits(candidates.catalogue.amounts)
    hidden = int(np.count_nonzero(candidates.unverifiable_for(meal))) if candidates.exclude else 0
    if fitting.any():
        items = _best(day, opening, candidates, assignment, fitting, k)
        return Panel(meal, assignment.spec, items, hidden, day.unknown_warning)
    if not eligible.any():
        return Panel(
            meal,
            assignment.spec,
            [],
            hidden,
            day.unknown_warning,
            _why_none_is_eligible(day, meal, candidates),
        )
    amounts = candidates.catalogue.amounts
    limit = opening.tightest(amounts, eligible)
    if np.isnan(amounts[limit.row, eligible]).all():
        measure = MEASURE_BY_KEY[limit.status.rule.measure].noun
        explanation = (
            f"{limit.status.rule.label} has a maximum, and no {meal} recipe has a figure for {measure}."
        )
    else:
        explanation = f"Nothing fits {meal}. {describe_room(limit.status, day.user.energy_unit)}"
    least_over = _least_over(day, opening, candidates.catalogue, np.flatnonzero(eligible))
    return Panel(
        meal, assignment.spec, [], hidden, day.unknown_warning, explanation, limit.status, least_over
    )


def _best(
    day: Day, opening: Opening, candidates: Candidates, assignment: Assignment, fitting: Mask, k: int
) -> list[Suggestion]:
    catalogue = candidates.catalogue
    repetition = Repetition(day, catalogue)
    cautions = _cautions(day, opening, catalogue)
    last = np.logical_or.reduce(list(cautions.values()))
    today = day.user.today()
    using_up = UsingUp(
        catalogue, spare_stock(day.user, day.date) if day.date >= today else [], day.date, today
    )

    def nudge(positions: Indexes) -> Floats:
        helpful = opening.helpfulness(catalogue.amounts[:, positions])
        made_for_meal = catalogue.of_course(opening.meal, positions)
        lift = HELPFULNESS * helpful + 0.4 * made_for_meal + 0.6 * using_up.of(positions)
        return np.asarray(np.clip(lift - repetition.of(positions), -1, 1))

    picks = recommend(
        candidates.history,
        assignment,
        fitting,
        k,
        context=f"{day.date} {opening.meal}",
        last=last,
        nudge=nudge,
        preferred=using_up.by_food(fitting & ~last, len(PREFERRED_PLACES)),
    )
    portions = opening.best_portions(catalogue.amounts[:, [pick.position for pick in picks]])
    recipes = _recipes(day, [pick.item_id for pick in picks])
    stars = np.full(len(picks), np.nan)
    if assignment.stars and assignment.spec:
        stars = predicted_stars(candidates.history, assignment.spec, [pick.position for pick in picks])
    return [
        Suggestion(
            recipes[pick.item_id],
            float(portion),
            ". ".join(filter(None, [using_up.reason(pick.position), pick.reason]))
            if assignment.reasons
            else "",
            pick.token,
            pick.source,
            next((caution for caution, mask in cautions.items() if mask[pick.position]), ""),
            None if np.isnan(predicted) else round(float(predicted), 1),
        )
        for pick, portion, predicted in zip(picks, portions, stars, strict=True)
        if pick.item_id in recipes
    ]


def _cautions(day: Day, opening: Opening, catalogue: Catalogue) -> dict[str, Mask]:
    """What fits but goes to the end of the list, and the words that say why."""
    planned = np.zeros(len(catalogue), dtype=bool)
    planned[catalogue.positions(entry.recipe_id for entry in day.entries if entry.recipe_id)] = True
    cautions = {
        "Leaves little room for your other meals": opening.crowds_out(catalogue.amounts),
        "More cooking than your limits": too_demanding(catalogue, day.preferences),
        "Already in this day": planned,
    }
    if not day.meals[opening.meal]:
        cautions["A side dish"] = catalogue.of_course("side")
    return cautions


def _least_over(day: Day, opening: Opening, catalogue: Catalogue, eligible: Indexes) -> list[Suggestion]:
    excess = opening.excess(catalogue.amounts)[eligible]
    known = np.flatnonzero(~np.isnan(excess))
    nearest = eligible[known[np.argsort(excess[known], kind="stable")[:LEAST_OVER_COUNT]]]
    recipes = _recipes(day, catalogue.ids[nearest].tolist())
    return [
        Suggestion(recipe, PORTIONS[0], _overshoot(day, opening, catalogue.amounts[:, position]))
        for position in nearest
        if (recipe := recipes.get(int(catalogue.ids[position])))
    ]


def _overshoot(day: Day, opening: Opening, amounts: Floats) -> str:
    passed = []
    for limit in opening.limits:
        rule, added = limit.status.rule, amounts[limit.row] * PORTIONS[0]
        if added > limit.room:
            over = amount_in_words(rule, limit.status.over + added - limit.room, day.user.energy_unit)
            passed.append(f"{over} over on {uncapitalised(rule.label)}")
    return "Would be " + " and ".join(passed)


def _why_none_is_eligible(day: Day, meal: str, candidates: Candidates) -> str:
    catalogue = candidates.catalogue
    if not (catalogue.visible_to(day.user.pk) & catalogue.suits(meal)).any():
        return f"There are no {meal} recipes yet. Write or import one."
    if not (candidates.welcome & catalogue.suits(meal)).any():
        return f"You have dismissed or dislike every {meal} recipe. Bring one back, or write your own."
    who = "you" if candidates.exclude == day.exclude else "you and the others at your table"
    return f"No {meal} recipe is known to be free of what {who} exclude. Write or import one."


def _recipes(day: Day, ids: list[int]) -> dict[int, Recipe]:
    """Less any that was made private since the catalogue was read."""
    return {pk: recipe for pk, recipe in summaries(ids).items() if recipe.is_readable_by(day.user.pk)}
