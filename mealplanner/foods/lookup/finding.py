"""A person's own labels and the food table, searched as one."""

from collections.abc import Sequence

from mealplanner.foods.food import Food
from mealplanner.foods.language.words import spelt_words
from mealplanner.foods.lookup.name_index import Match, NameIndex, Query
from mealplanner.foods.models import PackagedFood
from mealplanner.foods.table import FoodTable

# "Yogurt" means the one in this person's fridge, though its label says "Vale Farm Greek yogurt".
_OWN_LABEL = 48.0
_OWN_LABEL_IN_PART = 32.0


def matching_foods(
    table: FoodTable, labels: Sequence[PackagedFood], query: Query, limit: int, *, as_eaten: bool = False
) -> list[tuple[Food, Match]]:
    """Best first."""
    by_key = {row.key: row for row in labels}

    def is_meant(match: Match) -> bool:
        """It is named by what it is, or by a word that no other food has, such as its brand."""
        return match.names_it or (
            match.is_whole and any(w in query.unknown for _, w in spelt_words(match.name))
        )

    own = [
        match._replace(score=match.score + (_OWN_LABEL if is_meant(match) else _OWN_LABEL_IN_PART))
        for match in NameIndex((key, row.name, "") for key, row in by_key.items()).matches(query)
    ]
    best = sorted(own, key=lambda match: -match.score)[:limit]
    found = [(by_key[match.key].food, match) for match in best]
    found += table.matches(query, limit, as_eaten=as_eaten)
    return sorted(found, key=lambda pair: -pair[1].score)[:limit]
