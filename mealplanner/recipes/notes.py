"""The parts of a recipe's description that put something in the dish.

The rest is talk, where a food is as often a memory, a comparison or a variation.
"""

import re

from mealplanner.foods.reading.links import LINK

_SENTENCE_END = re.compile(r"(?<=[.!?;])\s+|\n")
_PUTS_IN = re.compile(
    r"(?:^\W*|[:,] |\b(?:and|then|to) )(?:add|(?:stir|fold|mix|whisk|toss) (?:in|through)|sprinkle|scatter"
    r"|drizzle|(?:top|garnish|finish|dust|brush|toss)(?: \w+){0,2} with|(?:fry|cook) (?:\w+ ){0,2}in)\b"
    r"|\b(?:topped|garnished|finished|sprinkled|scattered|drizzled|dusted|brushed|tossed)(?: off)? with\b"
    r"|\b(?:to garnish|for (?:the )?(?:garnish|topping)|on top|contains?|forget the"
    r"|you(?:.ll| will)? also need)\b"
    r"|^\W*(?:toppings?|garnish|allergens?|equipment|also|plus) ?:",
    re.IGNORECASE,
)
_VARIATION = re.compile(
    r"\b(?:for (?:an?|extra|more|added)|to (?:make|turn) (?:it|this|them)|instead|favou?rites?|try|such as"
    r"|(?:not|never) (?:contain|add))\b|n.t (?:contain|add)\b",
    re.IGNORECASE,
)
_AMOUNT = re.compile(r"\W*[\d¼-¾⅐-⅞]")
_BARE_ITEM_WORDS = 2
_ITEM_WORDS = 6


def additions_in(description: str) -> str:
    """Those sentences, one to a line. A link in a description only points the reader elsewhere."""
    sentences = (each.strip() for each in _SENTENCE_END.split(LINK.sub(",", description)))
    return "\n".join(each for each in sentences if _adds(each))


def _adds(sentence: str) -> bool:
    if _PUTS_IN.search(sentence):
        return not _VARIATION.search(sentence)
    return 0 < len(sentence.split()) <= (_ITEM_WORDS if _AMOUNT.match(sentence) else _BARE_ITEM_WORDS)
