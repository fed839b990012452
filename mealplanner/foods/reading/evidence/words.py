"""Every word must be accounted for: as a food, as a description, or as plain English in a remark."""

from mealplanner.foods.language.wordlists import grammar
from mealplanner.foods.language.words import BREAK
from mealplanner.foods.reading.clauses import Clause, Phrase, Role, is_participle, name_position
from mealplanner.foods.reading.evidence.gaps import WORDS, Gap, kind_in
from mealplanner.foods.reading.evidence.names import name_gaps
from mealplanner.foods.reading.kinds import Kind, kind_named
from mealplanner.foods.reading.vocabulary import Vocabulary

_PARTS = grammar("allergens")["parts"]
_OFFERING = (Role.CHOICE, Role.EXAMPLE, Role.ADDITION)


def word_gaps(
    vocabulary: Vocabulary,
    clauses: list[Clause],
    proper_names: frozenset[str] = frozenset(),
    weighed: bool = True,
    explained: Phrase | None = None,
) -> list[Gap]:
    position = name_position(clauses)
    kind = kind_named("made") if position is None else _kind_for_remarks(clauses[position].whole)
    gaps = []
    for index, clause in enumerate(each.whole for each in clauses):
        for phrase in clause.phrases:
            is_vague = phrase.term.allergens is None and phrase is not explained
            if is_vague and not _is_explained(vocabulary, clauses, index, phrase):
                words = clause.words[phrase.start : phrase.end]
                gaps.append(Gap(f"“{' '.join(words)}” could hold anything", words, clause.role))
        for at in clause.loose():
            word = clause.words[at]
            if not (word in vocabulary.plain or _is_harmless(vocabulary, clause, at, kind, proper_names)):
                gaps.append(Gap(f"“{word}” is not a known word", (word,), clause.role))
        if index == position:
            gaps += name_gaps(
                vocabulary, clause, weighed, [word for each in clauses[:index] for word in each.words]
            )
        elif _names_another_food(clause, kind):
            gaps += name_gaps(vocabulary, clause, weighed=True)
    return gaps


def _kind_for_remarks(name: Clause) -> Kind:
    """An example of olive oil is a maker, but an example of oil may be what it is made of."""
    kind, head = kind_in(name), name.head
    if head and head.end - head.start == 1 and name.words[head.start] in WORDS["general"]:
        return kind._replace(takes=kind.takes - {"example", "name"})
    return kind


def _names_another_food(clause: Clause, kind: Kind) -> bool:
    if not clause.phrases or clause.role is Role.PURPOSE or clause.is_sentence:
        return False
    word = clause.words[clause.phrases[-1].start]
    return not (word in _PARTS and word in kind.comes_in)


def _is_explained(vocabulary: Vocabulary, clauses: list[Clause], index: int, phrase: Phrase) -> bool:
    """Whether the line says what a vague word stands for, or uses it for something that is no ingredient."""
    clause, later, tools = clauses[index].whole, clauses[index + 1 :], vocabulary.lists.equipment
    word, after = clause.words[phrase.end - 1], clause.words[phrase.end :]
    if clause.role is not Role.NAME and (_is_no_ingredient(clause, phrase) or not tools.isdisjoint(after)):
        return True
    if clause.role is Role.REMARK and _repeats_the_name(clauses, clause, phrase):
        return True
    if word in WORDS["applied"]:  # "cheese-filled", "stuffed with almonds"
        return any(food.end == phrase.start for food in clause.foods) or any(
            each.joined_by[-1] in ("in", "with", "on") and (each.phrases or not tools.isdisjoint(each.words))
            for each in later[:1]
        )
    if word in WORDS["mixtures"]:
        return after[:1] == ("of",) and clause.phrases[-1] is not phrase
    if word not in WORDS["extras"]:
        return False
    is_listed = sum(bool(each.phrases) for each in later) >= 2 and later[0].role in (
        Role.REMARK,
        Role.EXAMPLE,
    )
    is_up_to_the_cook = any(not WORDS["open_ended"].isdisjoint(each.words) for each in clauses)
    return is_up_to_the_cook or (is_listed and len(clause.phrases) == 1)


def _repeats_the_name(clauses: list[Clause], clause: Clause, phrase: Phrase) -> bool:
    """As in "cake mix, just the dry mix"."""
    position = name_position(clauses)
    head = None if position is None else clauses[position].head
    if position is None or head is None or head.term.allergens is None or len(clause.phrases) > 1:
        return False
    is_the_same = clause.words[phrase.start : phrase.end] == clauses[position].words[head.end - 1 : head.end]
    return is_the_same and "the" in clause.words[: phrase.start]


def _is_no_ingredient(clause: Clause, phrase: Phrase) -> bool:
    """As in "for the sauce", "not marinated", "filling removed" and "some of the sauce"; or only talk."""
    before, after = clause.words[: phrase.start], clause.words[phrase.end :]
    is_a_verb = after[:1] == ("the",)  # "seasoning the chicken"
    if clause.role is Role.PURPOSE or is_a_verb or not WORDS["leaving_out"].isdisjoint(after):
        return True
    if not WORDS["denying"].isdisjoint((*clause.joined_by[-1:], *before[-3:])):
        return True
    is_talk = clause.role is Role.REMARK and clause.is_sentence
    if is_talk and (WORDS["offering"] | WORDS["applied"]).isdisjoint(clause.words):
        return True
    points_back = bool(before) and before[-1] in WORDS["referring_back"]
    is_aside = clause.role is Role.REMARK or before[-2:] == ("of", "the")
    return points_back and is_aside


def _is_harmless(
    vocabulary: Vocabulary, clause: Clause, at: int, kind: Kind, proper_names: frozenset[str]
) -> bool:
    """For a word in none of the curated lists. `kind` is that of the line's food."""
    word = clause.words[at]
    if clause.role is Role.NAME and clause.head is None:
        return vocabulary.is_quality(word)
    in_front = clause.role is Role.QUALIFIER or (
        clause.role is Role.NAME and clause.head and at < clause.head.end
    )
    if vocabulary.is_quality(word):
        return not in_front or word.endswith("ly") or "quality" in kind.takes
    is_proper = word in proper_names
    is_a_maker = in_front and is_proper and _is_a_staple_named_in_full(clause, proper_names)
    if is_a_maker or _is_a_variety_or_maker(vocabulary, clause, word, kind, is_proper, bool(in_front)):
        return not vocabulary.resembles_an_allergen(word)
    if in_front:
        return False
    if not vocabulary.is_ordinary(word):
        # Cooks make verbs of anything: "hedgehogged", "chined".
        return (
            word.endswith("ed")
            and clause.words == (word,)
            and clause.role is not Role.CHOICE
            and not vocabulary.resembles_an_allergen(word)
        )
    if is_participle(word) or word.endswith("ing"):
        return True
    # "Or a Bounty": a noun that is offered, or has a capital, may be a food under another name.
    if is_proper:
        return at == 0 and clause.is_sentence
    is_offered = clause.role in _OFFERING and {"in", "on"}.isdisjoint(clause.joined_by)
    return not is_offered or clause.is_sentence or at < len(clause.words) - 1


def _is_a_staple_named_in_full(clause: Clause, proper_names: frozenset[str]) -> bool:
    """Before "olive oil" a word with a capital is a maker. Before "oil" it may be what the oil is made of."""
    if clause.head is None or clause.head.term.food is None:
        return False
    start, end, (food, *_) = clause.head
    return end - start > 1 and bool(food and food.staple) and clause.words[end - 1] not in proper_names


def _is_a_variety_or_maker(
    vocabulary: Vocabulary, clause: Clause, word: str, kind: Kind, is_proper: bool, in_front: bool
) -> bool:
    has_varieties = "name" in kind.takes
    if in_front:
        return has_varieties and (is_proper or (vocabulary.is_ordinary(word) and not is_participle(word)))
    if clause.role is Role.EXAMPLE:
        return has_varieties or (is_proper and "example" in kind.takes)
    return has_varieties and is_proper and clause.role is Role.REMARK and clause.joined_by[-1:] == (BREAK,)
