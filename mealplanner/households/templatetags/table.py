"""What other apps' pages say of the people at a person's table."""

from django import template

from mealplanner.accounts.models import User
from mealplanner.households import wording
from mealplanner.households.cautions import TableExclusions, exclusions_to_warn_of
from mealplanner.households.sharing import companions_of
from mealplanner.recipes.models import Recipe

register = template.Library()
register.filter("excluded_in_words", wording.excluded_in_words)
register.filter("portion_in_words", wording.portion_in_words)
register.filter("meals_in_words", wording.meals_in_words)
register.filter("warning_of", TableExclusions.warning)
register.simple_tag(exclusions_to_warn_of)


@register.inclusion_tag("households/left_out.html")
def left_out_for_others(user: User, meal: str = "") -> dict[str, str]:
    return {"left_out": wording.left_out(companions_of(user.pk), meal), "meal": meal}


@register.inclusion_tag("households/cautions.html")
def cautions_for_others(user: User, recipe: Recipe) -> dict[str, list[str]]:
    return {"cautions": wording.cautions(companions_of(user.pk), recipe.findings)}
