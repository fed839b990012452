"""Picks the food that a line is about: its head noun first, then the variant that the other words ask for."""

from collections.abc import Iterator
from itertools import combinations
from typing import NamedTuple

from mealplanner.foods.amounts import Quantity
from mealplanner.foods.food import ANIMAL_FAMILIES, Food
from mealplanner.foods.units import MILLILITRES, PIECES
from mealplanner.foods.vocabulary import Clause, Phrase, Vocabulary
from mealplanner.foods.weights import PRODUCE_CUTS
from mealplanner.foods.words import BREAK, Words, word_set, words_of

# In "gorgonzola cheese" the last word only names the kind of the one before it.
_KINDS = word_set(
    "cheese pasta noodle bean lettuce mushroom pepper chili wine nut fish herb seed meat steak greens "
    "liqueur sauce seasoning spice cookie biscuit cereal bread squash cabbage cracker dressing beer berry "
    "soda lentil fruit melon onion whiskey"
)
_PARTS = ("juice", "zest", "rind", "peel", "yolk")
# After the food, these say what to do with it, unless it is measured in cups: "8 oz pasta, cooked".
_PROCESSES = word_set("cooked boiled steamed grilled roasted baked fried shredded mashed sliced crumbled")
_STILL_RAW = word_set("uncooked raw dried according direction instruction")
_CUT_FRESH = word_set("fresh freshly chopped minced grated snipped torn sliced sprig")
_DRIED_BY_THE_TEASPOON = word_set("basil parsley dill mint coriander ginger pepper chili herb")
_NEAREST: dict[str, Words] = {
    "light": ("lowfat",),
    "reducedfat": ("lowfat",),
    "nonfat": ("lowfat",),
    "wholegrain": ("wholewheat",),
}
_NEAREST |= {"extralean": ("lean",), "lowfat": ("lean",), "vegan": ("dairyfree", "vegetarian")}
_GRAIN_FORMS = ("cooked", "wholewheat", "glutenfree")
_MADE_UP_FROM = word_set("cube powder granule pot")
_STOCK_CUBE_ALLERGENS = frozenset({"gluten", "soy"})
# In a note, these say how to cut the food and not what is counted: "1 onion, thin slices".
_WAYS_TO_CUT = frozenset({*PIECES, *PRODUCE_CUTS, "half"})
_MOST_MODIFIERS = 7
# One ball of mozzarella is a large one, but a dozen are small.
_NUMEROUS = 5


class Match(NamedTuple):
    name: str
    # The best reading first, then plainer ones in case its amount cannot be weighed.
    foods: tuple[Food, ...] = ()
    words: Words = ()
    others: tuple[Food, ...] = ()
    doubt: str = ""
    # Whether the line names something, such as a dish, even if the table has no food for it.
    recognised: bool = False
    # Allergens that the words only imply: the egg in "pasta, fresh", the soy in "fish or hoisin sauce".
    implied_allergens: frozenset[str] = frozenset()


def match_food(vocabulary: Vocabulary, clauses: list[Clause], quantity: Quantity) -> Match:
    position = next((i for i, clause in enumerate(clauses) if _names_something(vocabulary, clause)), None)
    if position is None:
        return Match(" ".join(clauses[0].words) if clauses else "")
    clause = _with_shared_noun(vocabulary, clauses, position)
    head = _head(vocabulary, clause)
    if head is None:
        return _from_a_note(vocabulary, clauses, position, quantity)

    assert head.term.food
    head_words = clause.words[head.start : head.end]
    before = [word for earlier in clauses[:position] for word in earlier.words] + list(
        clause.words[: head.start]
    )
    notes = list(_notes(clauses[position + 1 :]))
    after = [*clause.words[head.end :], *notes]
    line_words = {word for each in clauses for word in each.words + each.joined_by}
    if quantity.unit not in MILLILITRES or line_words & _STILL_RAW:
        after = [word for word in after if word not in _PROCESSES]
    if "boneless" in line_words:
        after = [word for word in after if word not in ("skinon", "bonein")]
    implied = _implied(quantity, head.term.food, head_words, line_words)
    foods, used = _refine(vocabulary, head.term.food, head_words, before, after + implied)

    plain = (head.term.allergens or frozenset()) if clause is clauses[position] else frozenset()
    implied_allergens = (foods[0].allergens or frozenset()) - plain
    made_up = (line_words | {amount.unit for amount in quantity.amounts}) & _MADE_UP_FROM
    if foods[0].base == "stock" and made_up and "glutenfree" not in line_words:
        implied_allergens |= _STOCK_CUBE_ALLERGENS
    if stand_in := _stand_in(vocabulary, foods[0], {*before, *notes}):
        foods = (stand_in, *foods)

    shown = [word for word in used if word not in implied and word not in clause.words]
    others = [each.foods[-1].term.food for each in clauses[position + 1 :] if _is_second_food(each)]
    strange = [clause.words[i] for i in clause.loose() if clause.words[i] not in vocabulary.plain]
    return Match(
        name=" ".join(shown + _telling_words(vocabulary, clause, used)),
        foods=foods,
        words=(*clause.words, *(word for word in (*before, *notes) if word not in _WAYS_TO_CUT)),
        implied_allergens=implied_allergens,
        others=tuple(food for food in others if food),
        doubt=f"“{strange[0]}” is not a known word" if strange else "",
    )


def _stand_in(vocabulary: Vocabulary, food: Food, modifiers: set[str]) -> Food | None:
    """Vegan chicken is not chicken."""
    name = None
    if food.family in ANIMAL_FAMILIES and modifiers & {"vegan", "vegetarian"}:
        name = ("vegetarian", "sausage" if food.base == "sausage" else "mince")
    elif "milk" in (food.allergens or ()) and modifiers & {"vegan", "dairyfree"}:
        name = ("vegan", "cheese" if food.family == "cheese" else food.base.split()[-1])
    term = vocabulary.terms.get(name) if name else None
    return term.food if term else None


def _names_something(vocabulary: Vocabulary, clause: Clause) -> bool:
    if any(not phrase.term.describes for phrase in clause.phrases):
        return True
    loose = (clause.words[index] for index in clause.loose())
    return any(word not in vocabulary.plain and not _is_participle(word) for word in loose)


def _is_participle(word: str) -> bool:
    return len(word) > 5 and word.endswith(("ed", "ly")) and not word.endswith(("seed", "weed", "jelly"))


def _telling_words(vocabulary: Vocabulary, clause: Clause, used: list[str]) -> list[str]:
    loose = set(clause.loose())
    kept = (w for i, w in enumerate(clause.words) if i not in loose or w not in vocabulary.plain or w in used)
    return list(kept)


def _with_shared_noun(vocabulary: Vocabulary, clauses: list[Clause], position: int) -> Clause:
    """In "chicken or vegetable stock" the first choice is chicken stock."""
    clause = clauses[position]
    for noun in _nouns_to_share(clause, clauses[position + 1 : position + 4]):
        words = clause.words + noun
        phrases = vocabulary.phrases(words)
        if phrases and phrases[-1].end == len(words) and phrases[-1].start < len(clause.words):
            return Clause(clause.joined_by, words, phrases)
    return clause


def _nouns_to_share(clause: Clause, later: list[Clause]) -> Iterator[Words]:
    if later and later[0].joined_by == (BREAK, "or"):
        # "chicken (or vegetable) stock" shares a noun, but "onion (or garlic powder)" does not.
        yield from (each.words for each in later[1:2] if each.joined_by == (BREAK,) and each.foods)
        return
    for each in later:
        if each.joined_by[-1:] in (("or",), ("and",)) and each.foods and clause.words[-1] not in each.words:
            start, end, _ = each.foods[-1]
            first = start if start and each.words[0] in ("regular", "plain") else start + 1
            yield from (each.words[shared:end] for shared in range(first, end))
        if each.joined_by != (BREAK,):
            return


def _head(vocabulary: Vocabulary, clause: Clause) -> Phrase | None:
    """The last food of the clause. An apple turnover is not an apple, so no other noun may follow it."""
    foods = clause.foods
    if not foods:
        return None
    head = foods[-1]
    if any(
        other.start >= head.start and not other.term.describes
        for other in clause.phrases
        if other.end > head.end
    ):
        return None
    trailing = (clause.words[index] for index in clause.loose() if index >= head.end)
    if any(word not in vocabulary.plain and not _is_participle(word) for word in trailing):
        return None
    if len(foods) > 1 and head.end - head.start == 1 and clause.words[head.start] in _KINDS:
        kind, specific = head.term.food, foods[-2].term.food
        assert kind
        assert specific
        if kind.aisle == specific.aisle and (kind.group == specific.group or kind.allergens is None):
            return foods[-2]
    return head


def _from_a_note(vocabulary: Vocabulary, clauses: list[Clause], position: int, quantity: Quantity) -> Match:
    """An unknown food may be explained, or given a stand-in: "rau ram (or mint)"."""
    name = " ".join(_telling_words(vocabulary, clauses[position], []))
    rest = clauses[position + 1 :]
    if rest and rest[0].foods and set(rest[0].joined_by) <= {BREAK, "or", "like", "such", "as", "eg"}:
        match = match_food(vocabulary, rest, quantity)
        if match.foods:
            return match._replace(
                name=name, doubt=f"“{name}” is not known, so it is read as {match.foods[0].name}"
            )
    return Match(name, words=clauses[position].words, recognised=True)


def _notes(clauses: list[Clause]) -> Iterator[str]:
    """The words of short remarks such as ", low-fat" and "(canned)", up to any other choice of food."""
    for clause in clauses:
        if "or" in clause.joined_by and BREAK in clause.joined_by:
            return
        remark = set(clause.joined_by) <= {BREAK, "about"} or (
            clause.joined_by == ("and",) and not clause.foods
        )
        if remark and len(clause.words) <= 4:
            yield from clause.words


def _is_second_food(clause: Clause) -> bool:
    return clause.joined_by[-1:] == ("and",) and bool(clause.foods)


def _implied(quantity: Quantity, food: Food, head: Words, line_words: set[str]) -> list[str]:
    """What the unit says of the food: a teaspoon of ginger is ground, and a sprig of thyme is fresh."""
    unit, cut_fresh = quantity.unit, bool(line_words & _CUT_FRESH)
    implied = ["canned"] if quantity.container in ("can", "jar") else []
    if unit in PIECES and unit != "piece":
        implied.append(unit)
    if unit in ("tsp", "tbsp"):
        implied.append("spooned")
    plural = head == ("pepper",) and (unit == "cup" or "peppers" in quantity.description.lower())
    if plural or (quantity.main and unit is None):
        implied.append("counted")
    if quantity.main and quantity.main.value >= _NUMEROUS and (unit is None or unit in PIECES):
        implied.append("numerous")
    if unit in ("tsp", "pinch", "dash") and not cut_fresh and head[-1] in _DRIED_BY_THE_TEASPOON:
        implied += ["ground", "dried"]
    leafy = cut_fresh or unit in ("sprig", "bunch", "handful", "leaf", "stalk", "cup", "inch")
    if food.aisle == "Herbs and spices" and leafy and not line_words & {"dried", "ground"}:
        implied.append("fresh")
    by_the_pound = unit in ("lb", "kg") and not line_words & {
        "canned",
        "cooked",
        "drained",
        "frozen",
        "fresh",
    }
    if food.family == "pulses" and (by_the_pound or "soaked" in line_words):
        implied.append("dried")
    return implied


def _refine(
    vocabulary: Vocabulary, food: Food, head: Words, before: list[str], after: list[str]
) -> tuple[tuple[Food, ...], list[str]]:
    """The variants of the food that the modifiers lead to, the last found first, and the modifiers used."""
    given = sorted(before + after, key=lambda word: _PARTS.index(word) if word in _PARTS else len(_PARTS))
    modifiers = list(dict.fromkeys(given + [near for word in given for near in _NEAREST.get(word, ())]))
    only_before = set(before) - set(after) - set(_PARTS)
    foods, used = [food], list[str]()
    for _ in range(2):
        for stem, allowed in _stems(vocabulary, foods[0], head, modifiers):
            if found := _variant(vocabulary, stem, allowed, only_before):
                head, variant, added = found
                foods.insert(0, variant)
                used += added
                modifiers = [word for word in modifiers if word not in added]
                break
        else:
            break
    return tuple(foods), used


def _stems(
    vocabulary: Vocabulary, food: Food, head: Words, modifiers: list[str]
) -> Iterator[tuple[Words, list[str]]]:
    yield head, modifiers
    if (name := vocabulary.name_words[food.key]) != head:
        yield name, [word for word in modifiers if word not in head]
    # Linguine has no cooked form of its own, but pasta has.
    if food.family == "pulses":
        forms: Words = ("dried",) if food.drained_share < 1 else ("cooked", "canned")
    else:
        forms = (
            _GRAIN_FORMS if food.group == "bread" else ("lowfat", "nonfat") if food.base == "cheese" else ()
        )
    if wanted := [word for word in modifiers if word in forms and word not in name + head]:
        yield words_of(food.base), wanted


def _variant(
    vocabulary: Vocabulary, stem: Words, modifiers: list[str], only_before: set[str]
) -> tuple[Words, Food, Words] | None:
    partners = vocabulary.partners.get(stem[-1], ())
    useful = [word for word in modifiers if word in partners and word not in stem and word != "of"][
        :_MOST_MODIFIERS
    ]
    for size in range(min(len(useful), 3), 0, -1):
        for added in combinations(useful, size):
            found = vocabulary.unordered.get(frozenset(stem + added) - {"of"})
            # White eggs are not egg whites.
            if found and not (found[0][-1] in added and found[0][-1] in only_before):
                return *found, added
    return None
