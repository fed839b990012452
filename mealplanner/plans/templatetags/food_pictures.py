from django import template

from mealplanner.recipes.pictures.serving import drawing_src
from mealplanner.recipes.pictures.single_foods import food_drawing

register = template.Library()


@register.filter
def food_picture(key: str) -> str:
    """The address of a single food's drawing, if it has one."""
    code = food_drawing(key)
    return code and drawing_src(code)
