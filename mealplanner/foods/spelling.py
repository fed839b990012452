"""Mends words that are one slip away from the name of a food: "tumeric", "bayleaf"."""

from collections.abc import Iterator

from mealplanner.foods.vocabulary import Vocabulary
from mealplanner.foods.words import Words

# Shorter words are too often one letter from another food, and longer ones are not slips.
_LENGTHS = range(6, 25)


class Speller:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary
        self._by_shortening = {
            shorter: word for word in sorted(vocabulary.partners) for shorter in _shortenings(word)
        }

    def mend(self, word: str) -> Words:
        if word in self._vocabulary.known or len(word) not in _LENGTHS:
            return (word,)
        for cut in range(3, len(word) - 2):
            if (word[:cut], word[cut:]) in self._vocabulary.terms:
                return word[:cut], word[cut:]
        near = (self._by_shortening.get(shorter, "") for shorter in _shortenings(word))
        return (next((other for other in near if other[:2] == word[:2]), word),)


def _shortenings(word: str) -> Iterator[str]:
    """Two words share one of these when they differ by one letter, or by two swapped."""
    yield word
    yield from (word[:index] + word[index + 1 :] for index in range(len(word)))
