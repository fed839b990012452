"""A name is what its last noun says: brandy snaps are not brandy, nor is coconut shrimp just shrimp."""

from collections.abc import Iterator, Sequence

from mealplanner.foods.language.units import CONTAINER_BY_SPELLING
from mealplanner.foods.language.words import Words
from mealplanner.foods.reading.clauses import Clause, Phrase, Role
from mealplanner.foods.reading.evidence.gaps import WORDS, Gap, comes_in, could_be_a_flavour, kind_in
from mealplanner.foods.reading.kinds import Kind, kind_of
from mealplanner.foods.reading.vocabulary import Vocabulary


def name_gaps(
    vocabulary: Vocabulary, clause: Clause, weighed: bool, in_front: Sequence[str] = ()
) -> Iterator[Gap]:
    """`in_front` are the words of earlier clauses that describe this one: "spicy, boneless chicken"."""
    nouns = [phrase for phrase in clause.phrases if not phrase.term.describes]
    if not nouns or (len(clause.phrases) == 1 and not clause.loose() and not in_front):
        return
    head, kind = clause.head or nouns[-1], kind_in(clause)
    named = head.term.food.name if head.term.food else " ".join(clause.words[head.start : head.end])
    reason = f"“{' '.join(clause.words)}” may be a dish or product that holds more than {named}"
    after = [clause.words[index] for index in clause.loose() if index >= head.end]
    if clause.role is not Role.NAME and not vocabulary.lists.equipment.isdisjoint(after):
        return
    if not _is_a_form(vocabulary, after, clause.words[head.end - 1], head, kind, weighed):
        yield Gap(reason, clause.words[head.start :], clause.role, misleads=clause.role is Role.NAME)
    for words in _strange_qualifiers(vocabulary, clause, head, kind, in_front):
        yield Gap(reason, words, clause.role)


def _is_a_form(
    vocabulary: Vocabulary, after: list[str], last_word: str, head: Phrase, kind: Kind, weighed: bool
) -> bool:
    """Whether the words after the head are forms that it comes in, or describe it, up to any remark."""
    food, lists = head.term.food, vocabulary.lists
    forms = set(kind.if_weighed if weighed else ())
    if food and not could_be_a_flavour(food, last_word, kind):
        forms |= kind.if_itself
    # "Butter gives more flavour" is talk, and "lemon thins are best" names a product first.
    if after and after[0] not in lists.shapes and not (lists.remarks - WORDS["articles"]).isdisjoint(after):
        return True
    for word in after:
        if vocabulary.begins_a_remark(word):
            break
        form = CONTAINER_BY_SPELLING.get(word, word)
        describes = (
            word == "of" or word in lists.brands or word in lists.shorthands or vocabulary.is_quality(word)
        )
        describes = describes or lists.styles.get(word) in kind.takes
        if not (form in forms or comes_in(food, kind, form) or (describes and word not in lists.shapes)):
            return False
    return True


def _strange_qualifiers(
    vocabulary: Vocabulary, clause: Clause, head: Phrase, kind: Kind, in_front: Sequence[str]
) -> Iterator[Words]:
    styles, loose = vocabulary.lists.styles, clause.loose()
    for word in (*in_front, *(clause.words[index] for index in loose if index < head.start)):
        if word in styles and styles[word] not in kind.takes:
            yield (word,)
    if "any" in kind.takes:
        return
    # In "almond-crusted tofu" and "oil-packed olives" the next word says how the first food is used.
    used = {phrase.start for phrase in clause.phrases if phrase.term.describes}
    used.update(index for index in loose if clause.words[index] in WORDS["treated"])
    base = head.term.food and head.term.food.base
    for start, end, (food, *_) in clause.foods:
        assert food
        if start >= head.start or end in used or food.base == base or food.sold_by == "nothing":
            continue
        if kind.takes.isdisjoint((kind_of(food, clause.words[end - 1]).name, food.base)):
            yield clause.words[start:end]
