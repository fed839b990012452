"""What the dozen set-up questions teach `blend` about a person alone, by how they are chosen.

    python -m benchmarks.set_up            simulated dieters on the starter recipes
    python -m benchmarks.set_up --real     Food.com's members, asked about dishes that they did rate

Nobody is judged on a dish that they could be asked about. Intervals are 95%, paired by person.
"""

import argparse
import time
from dataclasses import dataclass
from itertools import accumulate

import numpy as np
from scipy import stats

from benchmarks.planning import starter_install
from benchmarks.support import data_path, print_table
from evaluation.offline import load
from recommender.algorithms.content import Content
from recommender.algorithms.data import Dataset, Interactions, Items, Profile
from recommender.algorithms.discovery import items_to_rate
from recommender.algorithms.interview import USUAL
from recommender.algorithms.ordering import best, shuffled
from recommender.algorithms.registry import create

DOZEN = 12
FEWEST_RATINGS = 60


@dataclass
class Person:
    seed: int
    items: Items
    stars: np.ndarray  # what they would answer
    allowed: np.ndarray  # the catalogue, as the questions know it
    turns: list  # what each question may be about
    main_ingredients: np.ndarray | None = None

    def answers(self, asked):
        asked = np.array(asked, np.int64)
        return Profile(asked, self.stars[asked])


def adaptive(person, hears=True):
    asked = []
    for turn in person.turns:
        answers = (
            person.answers(asked) if hears else Profile(np.array(asked, np.int64), np.full(len(asked), USUAL))
        )
        given = {"seed": person.seed, "answers": answers, "turns": [turn]}
        asked += items_to_rate(person.items, person.allowed, 1, **given).tolist()
    return asked


def deaf(person):
    """The same method, told that every answer was the usual one."""
    return adaptive(person, hears=False)


def at_random(person):
    """With the same mix of courses."""
    chance, asked = np.random.default_rng([person.seed, 1]), []
    for turn in person.turns:
        asked.append(chance.choice(np.setdiff1d(np.flatnonzero(turn & person.allowed), asked)))
    return asked


def covering(person):
    """A fixed dozen that covers the most ingredients, course by course, with new main ingredients first."""
    courses = list({id(turn): turn for turn in person.turns}.values())
    counts = [sum(turn is course for turn in person.turns) for course in courses]
    kinds = np.arange(len(person.items)) if person.main_ingredients is None else person.main_ingredients
    asked = []
    for course, wanted in zip(courses, accumulate(counts), strict=True):
        shortlist = _most_covering(Content.of(person.items), course & person.allowed, 20, person.seed)
        while shortlist and len(asked) < wanted:
            asked.append(min(shortlist, key=lambda item: np.count_nonzero(kinds[asked] == kinds[item])))
            shortlist.remove(asked[-1])
    return asked


def _most_covering(content, allowed, count, seed):
    pool = best(np.flatnonzero(allowed), [shuffled(seed)], 400)
    held, vectors = content.features[pool], content.dense(pool)
    share = held.sum(axis=0) / len(pool)
    worth = np.sqrt(share) * (1 - share) ** 2 * ~content.basic * (1 + 4 * content.centrepiece)
    appeal = np.random.default_rng(seed).uniform(1, 1.25, len(pool)) / np.sqrt(np.diff(held.indptr) + 3)
    taken = []
    for _ in range(min(count, len(pool))):
        gains = (held @ worth + 1e-9) * appeal
        gains[taken] = -1
        taken.append(choice := int(gains.argmax()))
        worth[content.held_by(pool[choice])] *= 0.3
        appeal *= 1 - 0.9 * np.minimum(vectors @ vectors[choice], 1)
    return pool[taken].tolist()


METHODS = {"Adaptive": adaptive, "Deaf": deaf, "Covering": covering, "Random": at_random}


def every_ingredient(chance, held):
    """An independent liking for each ingredient."""
    return held @ chance.normal(size=held.shape[1]) / np.sqrt(held.sum(axis=1) + 1)


def a_few_passions(chance, held, cuisines):
    """Six loved or hated foods, of those in 4% to 25% of the recipes, and a liking for each cuisine."""
    share = held.mean(axis=0)
    foods = chance.choice(np.flatnonzero((share > 0.04) & (share < 0.25)), 6, replace=False)
    return held[:, foods] @ chance.choice([-1, 1], 6) + 0.4 * chance.normal(size=cuisines.max() + 1)[cuisines]


def main_ingredient(chance, mains):
    return chance.normal(size=mains.max() + 1)[mains]


def simulated(seeds):
    """Yields each kind of taste, with its people and for each the judge of a ranking."""
    from mealplanner.onboarding.sampler import course_turns, meals
    from mealplanner.recipes.catalogue import current_catalogue
    from mealplanner.recipes.listing import facet

    catalogue = current_catalogue()
    held, turns = catalogue.features.toarray(), course_turns(catalogue, 0)
    cuisines, mains = (facet(catalogue, name).codes for name in ("cuisine", "main_ingredient"))
    tastes = {
        "every ingredient": lambda chance: every_ingredient(chance, held),
        "a few passions": lambda chance: a_few_passions(chance, held, cuisines),
        "the main ingredient": lambda chance: main_ingredient(chance, mains),
    }

    def dieter(taste, seed):
        chance = np.random.default_rng(seed)
        liking = stats.zscore(taste(chance))
        liking = 3.3 + 0.4 * chance.normal() + liking + 0.5 * chance.normal(size=len(liking))
        stars = np.clip(np.round(liking + 0.5 * chance.normal(size=len(liking))), 1, 5)
        judged = meals(catalogue) & (chance.random(len(liking)) < 1 / 3)

        def judge(scores):
            order = np.lexsort([chance.random(judged.sum()), -scores[judged]])
            return liking[judged][order[:10]].mean() - liking[judged].mean()

        return Person(seed, catalogue.items, stars, meals(catalogue) & ~judged, turns, mains), judge

    for name, taste in tastes.items():
        people = [dieter(taste, seed) for seed in seeds]
        yield f"Simulated, by {name}", "Stars gained by the top 10", people


def real():
    """A seeded half of each member's ratings may be asked about. The liked ones of the rest are sought."""
    data = load(data_path("foodcom/ratings_10core.csv"), data_path("foodcom/recipes.csv"))
    log, size = data.ratings, len(data.items)

    def member(user):
        own, chance = log.take(log.users == user), np.random.default_rng(user)
        stars, askable = np.full(size, np.nan), np.zeros(size, bool)
        stars[own.items] = own.values
        askable[chance.permutation(own.items)[: len(own) // 2]] = True
        sought = (stars >= 4)[~askable]

        def judge(scores):
            ranks = stats.rankdata(scores[~askable])
            found = sought.sum()
            return (ranks[sought].mean() - (found + 1) / 2) / (len(ranks) - found)

        return Person(user, data.items, stars, np.ones(size, bool), [askable] * DOZEN), judge

    users = np.flatnonzero(np.bincount(log.users) >= FEWEST_RATINGS)
    yield "Food.com", "AUC", [member(user) for user in users.tolist()]


def compare(cohorts):
    rows, seconds = [], []
    for name, measure, people in cohorts:
        items, nothing = people[0][0].items, np.empty(0, np.int64)
        model = create("blend").fit(Dataset(nothing, items, Interactions(nothing, nothing, np.empty(0))))
        found = {method: [] for method in METHODS}
        for person, judge in people:
            for method, choose in METHODS.items():
                started = time.process_time()
                asked = choose(person)
                seconds += [(time.process_time() - started) / DOZEN] * (choose is adaptive)
                found[method].append(judge(np.nan_to_num(model.score(person.answers(asked)), nan=-np.inf)))
        ours, *others = map(np.array, found.values())
        leads = [(ours - other, stats.ttest_rel(ours, other).confidence_interval()) for other in others]
        cells = [
            f"{other.mean():.3f}; {lead.mean():+.3f} ({low:+.3f} to {high:+.3f})"
            for other, (lead, (low, high)) in zip(others, leads, strict=True)
        ]
        rows.append([name, str(len(people)), measure, f"{ours.mean():.3f}", *cells])
    first, *rest = METHODS
    print_table(["People", "Number", "Measure", first, *(f"{name}; lead over it" for name in rest)], rows)
    print(f"Choosing a question takes a median {np.median(seconds) * 1000:.0f} ms of CPU.")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--real", action="store_true")
    parser.add_argument("--people", type=int, default=300, help="simulated, of each kind")
    options = parser.parse_args()
    if options.real:
        compare(real())
    else:
        with starter_install():
            compare(simulated(range(options.people)))


if __name__ == "__main__":
    main()
