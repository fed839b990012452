"""A picture as SVG."""

from collections.abc import Callable

from mealplanner.recipes.pictures.canvas import Canvas
from mealplanner.recipes.pictures.forms import forms
from mealplanner.recipes.pictures.picture import Picture
from mealplanner.recipes.pictures.scenes import bakery, filled, meats, poured, served, tableware, upright

SCENES: dict[str, Callable[[Canvas, Picture], None]] = {
    name: scene
    for module in (bakery, filled, meats, poured, served, upright)
    for name, scene in vars(module).items()
    if name in forms()
}


def draw(picture: Picture) -> str:
    canvas = Canvas(picture.seed)
    tableware.cloth(canvas)
    SCENES[picture.form](canvas, picture)
    return canvas.svg()
