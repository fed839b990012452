"""A made-up catalogue of every main ingredient in every style, for tests of what gets suggested."""

import numpy as np
from scipy import sparse

from recommender.algorithms.data import Dataset, Interactions, Items, Profile
from support.reference import DAY

NOW = 20_000.0 * DAY
MAINS = {
    "salmon": ["salmon", "fish"],
    "cod": ["cod", "fish"],
    "beef": ["beef"],
    "chicken": ["chicken", "poultry"],
    "pork": ["pork"],
    "tofu": ["tofu"],
    "lentil": ["lentils"],
    "bean": ["beans"],
    "egg": ["egg"],
    "mushroom": ["mushrooms"],
}
STYLES = {
    "bake": ["potato", "cream"],
    "stew": ["carrot", "water", "thyme"],
    "pie": ["pastry", "leek"],
    "curry": ["cumin", "turmeric", "coconut milk"],
    "salad": ["lettuce", "cucumber"],
    "tacos": ["tortilla", "lime"],
    "noodles": ["noodles", "soy sauce"],
    "soup": ["celery", "water"],
}


def items_of(recipes):
    """From {title: feature names}."""
    columns = {}
    rows = [sorted({columns.setdefault(name, len(columns)) for name in held}) for held in recipes.values()]
    indices = np.concatenate(rows).astype(int)
    matrix = sparse.csr_array((np.ones(len(indices)), indices, np.cumsum([0, *map(len, rows)])))
    return Items(np.arange(len(recipes)), matrix, list(columns), list(recipes))


def catalogue(extra=None):
    recipes = {
        f"{main} {style}": [*MAINS[main], *STYLES[style], "salt"] for main in MAINS for style in STYLES
    }
    return items_of(recipes | (extra or {}))


def person(items, ratings, days_ago=0.01):
    """From {title: value}."""
    rows = np.array([items.titles.index(title) for title in ratings], np.int64)
    return Profile(
        rows, np.array(list(ratings.values()), float), np.full(len(rows), NOW - days_ago * DAY), now=NOW
    )


def crowd_of(items, people, days_ago=1):
    """From one {title: value} for each person."""
    rows = [
        (user, items.titles.index(title), value)
        for user, own in enumerate(people)
        for title, value in own.items()
    ]
    users, rated, values = np.array(rows, float).reshape(-1, 3).T
    times = np.full(len(rows), NOW - days_ago * DAY)
    return Dataset(
        np.arange(len(people)), items, Interactions(users.astype(int), rated.astype(int), values, times)
    )


def titles(items, picks):
    return [items.titles[pick.item] for pick in picks]
