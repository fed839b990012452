from django import template

from mealplanner.recipes.pictures.serving import drawing_src
from mealplanner.recipes.pictures.single_foods import food_drawing

register = template.Library()

_SAMPLES = (
    "porridge_fbf4e6_9441_yoghurt9_strawberry9_cereal5_sesame1",
    "stew_cd512e_5744_brown-rice9_chickpeas9_spinach4",
    "tray_e1c054_3202_chicken9_broccoli3_carrot2",
)


@register.simple_tag
def sample_drawings() -> list[str]:
    """For the pages before sign-in, which may show nobody's recipes."""
    return [drawing_src(code) for code in _SAMPLES]


@register.filter
def food_picture(key: str) -> str:
    """The address of a single food's drawing, if it has one."""
    code = food_drawing(key)
    return code and drawing_src(code)
