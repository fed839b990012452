"""A person's own word on ingredients. A dislike is part of their diet; the rest corrects the recommender."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from django.db import transaction

from mealplanner.accounts.models import User
from mealplanner.diets.dislikes import change_dislikes, checked_dislikes, explain
from mealplanner.diets.rules import DietError
from mealplanner.diets.store import locked_version
from mealplanner.diets.wording import listed
from mealplanner.foods.food import FAMILIES
from mealplanner.foods.lookup.dislikes import split_dislikes, understand
from mealplanner.foods.whole_recipe.features import features_for
from mealplanner.recipes.catalogue import current_catalogue
from recommender import feedback
from recommender.models import TasteCorrection

STRENGTHS = {"like": 1.0, "neutral": 0.0, "auto": None}
OPINIONS = ("like", "neutral", "dislike", "auto")

_CONFIRMATIONS = {
    "like": "You will see more with {}.",
    "neutral": "{} will not count for or against a recipe.",
    "auto": "Your taste for {} will be learned from what you do.",
}
_EXPLAINED_AT_ONCE = 3
_LIKED_OF_A_GROUP = 8  # the commonest


@dataclass
class Heard:
    sentences: list[str] = field(default_factory=list)
    before: dict[str, str] = field(default_factory=dict)  # the earlier opinion of each name that changed
    in_full: bool = True


def opinion_of(strength: float | None) -> str:
    if strength is None:
        return "auto"
    return "like" if strength > 0 else "dislike" if strength < 0 else "neutral"


@transaction.atomic
def state_opinion(user: User, text: str, opinion: str) -> Heard:
    """`text` is as typed: a food, a group or a list. Raises `DietError` past the limits on dislikes."""
    before = _opinions(user)
    texts = [text] if text in before else checked_dislikes([text.lower()], list(before))
    if not texts:
        raise DietError("Name an ingredient.")
    heard = Heard()
    if opinion == "dislike":
        _dislike(user, texts, before, heard)
    else:
        _correct(user, texts, opinion, before, heard)
    after = _opinions(user)
    changed = (name for name in before | after if before.get(name) != after.get(name))
    heard.before = {name: before.get(name, "auto") for name in changed}
    return heard


@transaction.atomic
def set_opinions(user: User, opinions: Mapping[str, str]) -> None:
    """By exact name, as `Heard.before` has them."""
    dislikes = [name for name, opinion in opinions.items() if opinion == "dislike"]
    change_dislikes(user, add=dislikes, remove=opinions.keys() - dislikes)
    for name, opinion in opinions.items():
        feedback.correct_taste(user.pk, name, STRENGTHS.get(opinion))


def _opinions(user: User) -> dict[str, str]:
    dislikes = split_dislikes(locked_version(user).dislikes)
    corrections = TasteCorrection.objects.filter(user=user).values_list("feature", "strength")
    return {name: opinion_of(strength) for name, strength in corrections} | dict.fromkeys(dislikes, "dislike")


def _dislike(user: User, texts: Sequence[str], before: Mapping[str, str], heard: Heard) -> None:
    liked = [name for name, opinion in before.items() if opinion != "dislike"]
    overruled = [name for name in liked if any(understand(text).covers(name) for text in texts)]
    set_opinions(user, dict.fromkeys(overruled, "auto") | dict.fromkeys(texts, "dislike"))
    understood = explain(user.pk, texts)
    if found := [each.text for each in understood if each.recipes or each.means]:
        heard.sentences.append(f"Nothing with {listed(found)} will be suggested.")
    for each in understood:
        if not each.recipes and not each.means:
            heard.sentences.append(each.in_words)
            heard.in_full = False
        elif each.means and len(understood) <= _EXPLAINED_AT_ONCE:
            heard.sentences.append(f"“{each.text}” is read as {each.means}.")
    if overruled:
        heard.sentences.append(f"This replaces what you said of {listed(overruled)}.")


def _correct(user: User, texts: Sequence[str], opinion: str, before: Mapping[str, str], heard: Heard) -> None:
    stated = {name.casefold(): name for name in before}
    names: list[str] = []
    for text in texts:
        own = [stated[text.casefold()]] if text.casefold() in stated else []
        is_settled = own and (opinion == "auto" or before[own[0]] != "dislike")
        features = own if is_settled else _features_meant(user, text)
        change_dislikes(user, remove=own)
        names += features
        if not features and own:
            heard.sentences.append(f"You no longer dislike {text}.")
        elif not features:
            heard.sentences.append(
                f"No recipe here has an ingredient called “{text}”. Try another name for it."
            )
            heard.in_full = False
    for name in names:
        feedback.correct_taste(user.pk, name, STRENGTHS[opinion])
    if names:
        words = _CONFIRMATIONS[opinion].format(listed(list(dict.fromkeys(names))))
        heard.sentences.insert(0, words[0].upper() + words[1:])
    for dislike in split_dislikes(locked_version(user).dislikes):
        if covered := [name for name in dict.fromkeys([*texts, *names]) if understand(dislike).covers(name)]:
            heard.sentences.append(f"Your dislike of {dislike} still keeps out {listed(covered)}.")
            heard.in_full = False


def _features_meant(user: User, text: str) -> list[str]:
    """Only among recipes that this person can see, so that the answer tells nothing of private ones."""
    columns = current_catalogue().feature_columns

    def in_use(name: str) -> list[str]:
        return [food for each in explain(user.pk, [name]) for food in each.foods if food in columns]

    covered = in_use(text)
    if text in covered:
        return [text]
    # A family's feature stands for all of it.
    covered = ([name for name in covered if name in FAMILIES] or covered)[:_LIKED_OF_A_GROUP]
    # Tastes are learned for features, so a liking for cheddar is one for cheese.
    wider = (name for name in features_for(text) if name in in_use(name))
    return covered if covered or understand(text).is_group else list(wider)
