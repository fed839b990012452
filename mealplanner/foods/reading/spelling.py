"""Mends words that are one slip away from the name of a food: "tumeric"."""

from mealplanner.foods.language.words import Words
from mealplanner.foods.reading.vocabulary import Vocabulary


class Speller:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary

    def mend(self, word: str) -> Words:
        vocabulary = self._vocabulary
        near = [] if word in vocabulary.known else vocabulary.words_near(word)
        return (next((other for other in near if other in vocabulary.partners), word),)
