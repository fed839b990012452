"""The allergens that a line's own words state.

What a clause gives depends only on it and on those before it, so a remark can add an allergen but not take
one away. The one exception is a plain claim that ends the line: "penne (gluten-free)".
"""

from collections.abc import Iterator
from typing import NamedTuple

from mealplanner.foods.findings import Findings
from mealplanner.foods.language.wordlists import grammar, rules, word_set
from mealplanner.foods.language.words import BREAK
from mealplanner.foods.reading.clauses import Clause, Phrase, Role, name_position
from mealplanner.foods.reading.evidence import kind_in, word_gaps
from mealplanner.foods.reading.kinds import kind_of
from mealplanner.foods.reading.vocabulary import Vocabulary
from mealplanner.measures import VEGETARIAN


class Claim(NamedTuple):
    label: str
    rules_out: frozenset[str]
    instead: frozenset[str]  # what some brands use in its place


CLAIMS = {
    word: Claim(claim["label"], word_set(claim["rules_out"]), word_set(claim["instead"]))
    for word, claim in rules("grammar")["claims"].items()
}
_WORDS = grammar("allergens")
_OFFERED = (Role.CHOICE, Role.ADDITION)


class Stated(NamedTuple):
    allergens: frozenset[str]
    unknown_words: frozenset[str]


def stated_allergens(vocabulary: Vocabulary, clauses: list[Clause]) -> Stated:
    unknown = frozenset(word for gap in word_gaps(vocabulary, clauses) for word in gap.words)
    return Stated(stated_findings(vocabulary, clauses).seen, unknown)


def stated_findings(vocabulary: Vocabulary, clauses: list[Clause], corrected: bool = False) -> Findings:
    """Where a person has `corrected` the food, what only some brands of the head hold was a guess."""
    found: list[Findings] = []
    open_choice = len(clauses) > 1 and _offers_the_ordinary_kind(clauses)
    for position, clause in enumerate(clauses):
        for version in filter(None, (clause, clause.completed)):
            for phrase in version.phrases:
                if phrase.term.allergens is not None and not _is_not_an_ingredient(
                    vocabulary, clauses, position, version, phrase
                ):
                    own = _of_phrase(vocabulary, clauses, position, version, phrase, open_choice)
                    is_guess = corrected and clause.role is Role.NAME and phrase is version.phrases[-1]
                    found.append(Findings(own.contained) if is_guess else own)
        if clause.loose():
            # By the names alone, since a later choice can change what a claim leaves of them.
            seen = Findings.total(
                each.term.findings for so_far in clauses[: position + 1] for each in so_far.phrases
            ).seen
            found += [*_of_brands(vocabulary, clause, seen), _of_bare_noun(vocabulary, clause, seen)]
    return Findings.total(found)


def under_claims(findings: Findings, claims: set[str], product: str) -> Findings:
    """Vegan butter is another product than butter: it lacks the milk, and some brands hold soy."""
    if not claims:
        return findings
    made = [CLAIMS[claim] for claim in sorted(claims) if CLAIMS[claim].rules_out & findings.seen]
    if not made:
        return findings
    ruled_out = frozenset[str]().union(*(CLAIMS[claim].rules_out for claim in claims))
    by_brand = (findings.seen - findings.contained).union(*(claim.instead for claim in made))
    product = "-".join([*(claim.label for claim in made), product])
    return Findings.of(findings.contained - ruled_out, {product: by_brand - ruled_out}, known=True)


def leading_claims(clauses: list[Clause], position: int, before: int) -> set[str]:
    """Those in front of the word at `before`: "gluten-free, vegan bread"."""
    clause = clauses[position]
    if "not" in clause.joined_by:
        return set()
    in_front = clauses[:position] if clause.role is Role.NAME else []
    if any(set(each.joined_by) - {BREAK, "and"} for each in (*in_front, clause)):
        in_front = []
    words = {*clause.words[:before], *(word for each in in_front for word in each.words)}
    return CLAIMS.keys() & (words | {"vegan"} if words & _WORDS["vegan_makers"] else words)


def _of_phrase(
    vocabulary: Vocabulary,
    clauses: list[Clause],
    position: int,
    clause: Clause,
    phrase: Phrase,
    open_choice: bool,
) -> Findings:
    words, findings = clause.words[phrase.start : phrase.end], phrase.term.findings
    if not _WORDS["unclaimable"].isdisjoint(words):
        return findings
    product = phrase.term.food.key if phrase.term.food else "-".join(words)
    leading = leading_claims(clauses, position, phrase.start) - set(words)
    claimed = under_claims(findings, leading, product)
    for remark in clauses[position + 1 : position + 2]:
        if (
            set(remark.joined_by) == {BREAK}
            and CLAIMS.keys() >= set(remark.words)
            and "not" not in clause.joined_by
        ):
            both = under_claims(findings, (leading | set(remark.words)) - set(words), product)
            # "(gluten-free, for coeliacs)" is only an option.
            claimed = both if remark is clauses[-1] else claimed | both
    if not open_choice:
        return claimed
    ordinary = (vocabulary.terms.get(words[tail:]) for tail in range(1, len(words)))
    return Findings.total(
        [claimed, findings, *(term.findings for term in ordinary if term and term.allergens)]
    )


def _of_brands(vocabulary: Vocabulary, clause: Clause, seen: frozenset[str]) -> Iterator[Findings]:
    """A word can stand for a product that the line does not name: "oil or Lurpak", "ham and Swiss"."""
    lists = vocabulary.lists
    for index in clause.loose():
        word = clause.words[index]
        stands_alone = word in lists.shorthands and all(food.start < index for food in clause.foods)
        hinted = lists.shorthands[word] if stands_alone else lists.brands.get(word)
        if not hinted:
            continue
        # Cadbury chocolate is chocolate, and so is "chocolate (Cadbury)", but a Cadbury egg is no egg.
        is_a_gloss = "any" in kind_in(clause).takes if clause.phrases else clause.role not in _OFFERED
        if hinted.isdisjoint(seen) or not (is_a_gloss or stands_alone):
            yield Findings(hinted) if len(hinted) == 1 else Findings.of((), {word: hinted}, known=True)


def _of_bare_noun(vocabulary: Vocabulary, clause: Clause, seen: frozenset[str]) -> Findings:
    """“4 chops” could be of any animal, and "another grain" could be wheat."""
    last, is_remark = clause.words[-1], clause.role is Role.REMARK and bool(clause.joined_by)
    if clause.whole.phrases or clause.role is Role.PURPOSE:
        return Findings()
    is_a_verb = is_remark and last in _WORDS["cuts_and_verbs"]
    is_a_bean = last == "kidney" and bool(clause.joined_by)
    if last in vocabulary.lists.cuts and not (is_a_verb or is_a_bean) and seen.isdisjoint(VEGETARIAN):
        return Findings.of({"meat"}, {last: {"pork"}}, known=True)
    if last in _WORDS["kinds_of_milk"] and clause.joined_by[-1:] == ("with",):
        return Findings(frozenset({"milk"}))
    if last in _WORDS["grains"] and not is_remark and _WORDS["grain_lengths"].isdisjoint(clause.words):
        return Findings.of((), {"grain": {"gluten"}}, known=True)
    return Findings()


def _is_not_an_ingredient(
    vocabulary: Vocabulary, clauses: list[Clause], position: int, clause: Clause, phrase: Phrase
) -> bool:
    """Remarks name purposes, parts, tools and what is not meant: "for the sauce", "ribs removed"."""
    word, named = clause.words[phrase.start], name_position(clauses)
    if named is None or position < named:
        return False
    if position > named and clause.joined_by == (BREAK, "not") and clause.words[0] not in ("just", "only"):
        return True
    if phrase.end - phrase.start > 1:
        return False
    head = clauses[named].whole.head
    if head is None or clause.role is Role.CHOICE or (position == named and phrase.start < head.end):
        return False
    assert head.term.food
    is_own_form = word in kind_of(head.term.food).comes_in
    if phrase.term.describes:
        return is_own_form
    if position == named:
        return False
    is_a_result = clause.joined_by[-1] == "to" and clause.words[0] == "a"  # "ground to a flour"
    if clause.role is Role.PURPOSE and (word in _WORDS["purposes"] or is_a_result):
        return True
    if not vocabulary.lists.equipment.isdisjoint(clause.words[phrase.end : phrase.end + 1]):
        return True
    nearby = (word for each in clauses[position : position + 2] for word in each.words)
    return is_own_form and word in _WORDS["parts"] and not _WORDS["discarding"].isdisjoint(nearby)


def _offers_the_ordinary_kind(clauses: list[Clause]) -> bool:
    for position, clause in enumerate(clauses):
        following = clauses[position + 1].joined_by if position + 1 < len(clauses) else ()
        is_choice = {"or", "if"} & {*clause.joined_by, *following} and not clause.foods
        if is_choice and any(word in _WORDS["ordinary"] or word in CLAIMS for word in clause.words):
            return True
    return False
