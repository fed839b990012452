"""What is poured, to drink or to set, seen from the side."""

from mealplanner.recipes.pictures.canvas import Canvas, box, oval, scalloped
from mealplanner.recipes.pictures.colours import darker, lighter
from mealplanner.recipes.pictures.picture import Picture
from mealplanner.recipes.pictures.scenes import tableware

_GLASS_EDGE = "#9dbcc6"


def glass(canvas: Canvas, dish: Picture) -> None:
    tableware.shadow(canvas, oval(0, 70, 40, 7))
    canvas.line("M4 0l14-70 20-6", tableware.glaze(canvas), 5)
    canvas.path("M-38-54h76l-8 120q0 6-8 6h-44q-8 0-8-6z", tableware.GLASS, _GLASS_EDGE)
    canvas.path("M-33-40h66l-7 100q0 5-6 5h-40q-6 0-6-5z", dish.colour)
    canvas.path(oval(0, -40, 33, 5), lighter(dish.colour, 0.3))
    canvas.line("M-24-24l5 72", lighter(dish.colour, 0.55), 4)
    for (look, _), (x, y) in zip(dish.toppings, ((-54, 58), (52, 60), (-36, -54)), strict=False):
        canvas.piece(look, x, y, 1.7, canvas.between(-30, 30))


def mug(canvas: Canvas, dish: Picture) -> None:
    tableware.saucer(canvas, 54, 70)
    colour = tableware.glaze(canvas)
    canvas.line("M38-6q30-4 28 20t-32 20", colour, 9)
    canvas.path("M-46-22h88v48q0 32-44 32t-44-32z", colour)
    canvas.path(oval(-2, -22, 44, 14), lighter(colour, 0.7))
    canvas.path(oval(-2, -20, 38, 10), dish.colour)
    canvas.line("M-20-44q-8-9 0-16t0-14M0-46q-8-9 0-16t0-16M20-44q-8-9 0-16t0-14", "#b5ada2", 3)
    canvas.strew(dish.toppings, -52, 54, 10, 5)


def pot(canvas: Canvas, dish: Picture) -> None:
    tableware.shadow(canvas, oval(0, 62, 52, 8))
    canvas.line("M14-20l30-52", "#b4bbc2", 6)
    canvas.path("M-50-34h100v80q0 18-18 18h-64q-18 0-18-18z", tableware.GLASS, _GLASS_EDGE)
    canvas.path("M-45-26h90v70q0 14-14 14h-62q-14 0-14-14z", dish.colour)
    canvas.strew(dish.of("grain") + dish.of("garnish"), 0, 34, 34, 14, cover=0.9, scale=0.7, square=True)
    if layer := dish.first("fruit"):
        canvas.path("M-45 0q22-8 45 0t45 0v14q-22 8-45 0t-45 0z", layer.colour, "none")
    canvas.strew(dish.toppings, -4, -34, 32, 10, cover=1.8, scale=1.15)
    canvas.line("M-38-12v48", "#ffffff", 3)


def ice(canvas: Canvas, dish: Picture) -> None:
    tableware.shadow(canvas, oval(0, 70, 34, 6))
    for x, y in ((-24, -6), (24, -6), (0, -36)):
        canvas.path(scalloped(x, y, 27, 26, 9), dish.colour)
        canvas.line(f"M{x - 16} {y - 5}q3-11 14-13", lighter(dish.colour, 0.5), 3)
    canvas.strew(dish.toppings, 0, -34, 24, 20, cover=0.6)
    canvas.path("M-58 4h116q-4 38-52 42v18l24 8h-60l24-8v-18q-48-4-52-42z", tableware.GLASS, _GLASS_EDGE)


def jar(canvas: Canvas, dish: Picture) -> None:
    tableware.shadow(canvas, oval(0, 64, 48, 7))
    canvas.path(
        "M-32-46h64q0 8 12 16v82q0 14-14 14h-60q-14 0-14-14v-82q12-8 12-16z", tableware.GLASS, _GLASS_EDGE
    )
    canvas.path("M-39-26h78v76q0 11-11 11h-56q-11 0-11-11z", dish.colour)
    canvas.path(box(0, -54, 37, 9, 4), tableware.glaze(canvas))
    canvas.path(box(0, 18, 29, 22, 6), "#fffaf0")
    canvas.strew((dish.besides("cream") + dish.of("garnish"))[:2], 0, 18, 14, 7, cover=0.4, scale=1.2)


def cocktail(canvas: Canvas, dish: Picture) -> None:
    tableware.shadow(canvas, oval(0, 70, 34, 6))
    canvas.path("M-58-52h116l-55 66v48l26 8h-58l26-8v-48z", tableware.GLASS, _GLASS_EDGE)
    canvas.path("M-43-41h86l-43 50z", dish.colour)
    canvas.line("M-28-34l22 26", lighter(dish.colour, 0.55), 3.4)
    for (look, _), (x, y) in zip(dish.toppings, ((50, -52), (-50, 60), (52, 60)), strict=False):
        canvas.piece(look, x, y, 1.6, canvas.between(-30, 30))


def mould(canvas: Canvas, dish: Picture) -> None:
    tableware.saucer(canvas, 42)
    top = darker(dish.colour, 0.34)
    canvas.path(oval(0, 41, 64, 11), top, "none")
    canvas.path("M-38-26l-14 62q52 20 104 0l-14-62z", dish.colour)
    canvas.line("M-24-10l-7 48M0-8v50M24-10l7 48", darker(dish.colour, 0.1), 2.4)
    canvas.path("M-38-26q38-20 76 0l3 14q-8 10-14 2-8 14-18 4-10 8-20 0-10 10-16-2-8 4-14-4z", top)
    canvas.strew(dish.toppings, 0, -32, 20, 7, cover=1.6)


def lollies(canvas: Canvas, dish: Picture) -> None:
    for x, angle in ((-32, -12), (32, 12)):
        with canvas.moved(x, 0, angle):
            canvas.path(box(0, 50, 6, 24, 6), "#dcb482")
            canvas.path("M-26 30v-70q0-26 26-26t26 26v70q0 8-8 8h-36q-8 0-8-8z", dish.colour)
            canvas.line("M-16-40v60", lighter(dish.colour, 0.5), 4)
            canvas.strew(dish.toppings, 4, -8, 10, 30, cover=0.7, scale=0.7)
