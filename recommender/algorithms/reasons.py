"""Why an item was suggested, as data and in words."""

from dataclasses import dataclass

from recommender.algorithms.data import Items

_LINES = {
    "ingredients": "You like dishes with {features}",
    "correction": "You said that you like {features}",
    "similar": "Has much in common with {items}",
    "style": "You often choose {style} dishes",
    "effort": "About as much work as dishes that you liked",
    "nutrition": "Close in nutrition to dishes that you liked",
    "carried": "Has much in common with dishes that others here like",
    "basics": "Made from things in dishes that you liked",
    "together": "Popular with people who liked {items}",
    "neighbours": "People with a taste like yours enjoyed it",
    "neighbour_ingredients": "People with a taste like yours enjoy its ingredients",
    "favourite": "A favourite that you have not had for a while",
    "again": "You liked this before",
    "trending": "Popular lately",
    "popular": "A favourite with other cooks",
    "season": "Often cooked at this time of year",
    "new": "New to try: nobody here has rated it yet",
    "random": "Picked at random",
    "variety": "Something different to try",
    "remaining": "Not your usual taste, but it fits",
}


@dataclass(frozen=True)
class Reason:
    kind: str
    features: tuple[int, ...] = ()
    items: tuple[int, ...] = ()  # only ever from the person's own history
    style: str = ""  # a cuisine or a cooking method


def describe(reason: Reason, items: Items) -> str:
    """One line of plain text."""
    titles = [items.titles[item] for item in reason.items] if items.titles is not None else []
    return _LINES[reason.kind].format(
        features=" and ".join(items.feature_names[feature] for feature in reason.features),
        style=reason.style,
        items=" and ".join(filter(None, titles)) or "a dish that you chose",
    )
