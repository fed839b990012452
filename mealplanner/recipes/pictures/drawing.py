"""A picture as SVG: the table of which scene draws which form."""

from collections.abc import Callable

from mealplanner.recipes.pictures import served, shaped, tableware, upright
from mealplanner.recipes.pictures.canvas import Canvas
from mealplanner.recipes.pictures.picture import Picture

_ALL: tuple[Callable[[Canvas, Picture], None], ...] = (
    *(served.bake, served.bowl, served.covered, served.dip, served.fruit, served.grains, served.mash),
    *(served.pan, served.pasta, served.plate, served.porridge, served.salad, served.side, served.soup),
    *(served.crumble, served.spices, served.stew, served.tray),
    *(shaped.bars, shaped.bites, shaped.buns, shaped.cookies, shaped.flatbreads, shaped.frittata),
    *(shaped.leaves, shaped.omelette, shaped.patties, shaped.pie, shaped.pizza, shaped.skewers),
    *(shaped.dumplings, shaped.sticks, shaped.stuffed, shaped.toast),
    *(upright.burger, upright.cake, upright.glass, upright.ice, upright.jar, upright.loaf, upright.muffins),
    *(upright.mug, upright.pancakes, upright.pot, upright.sandwich, upright.tacos, upright.wrap),
)
SCENES = {scene.__name__: scene for scene in _ALL}


def draw(picture: Picture) -> str:
    canvas = Canvas(picture.seed)
    tableware.cloth(canvas)
    SCENES[picture.form](canvas, picture)
    return canvas.svg()
