"""Dishes that are known by their profile, seen from the side."""

from mealplanner.recipes.pictures import tableware
from mealplanner.recipes.pictures.canvas import Canvas, box, oval, scalloped
from mealplanner.recipes.pictures.colours import darker, lighter
from mealplanner.recipes.pictures.picture import Part, Picture
from mealplanner.recipes.pictures.shaped import CRUST, flatbreads

_GLASS_EDGE = "#9dbcc6"


def _toppings(dish: Picture) -> list[Part]:
    return dish.of("fruit", "garnish")[:3]


def _fillings(canvas: Canvas, parts: list[Part], bottom: float, across: float) -> float:
    """Layers, one on the other. Gives the height that they reach."""
    for part in parts:
        bottom -= 12
        canvas.path(box(0, bottom + 3, across - 6, 6, 5), darker(part.look.colour, 0.1))
        canvas.row([part], -across, across, bottom + 2, 7, 0.95)
    return bottom - 5


def sandwich(canvas: Canvas, dish: Picture) -> None:
    tableware.saucer(canvas, 50)
    bread = dish.first("bread")
    crumb, crust = (bread.colour, bread.detail) if bread else (dish.colour, CRUST)
    canvas.path(box(0, 42, 62, 10, 6), crust)
    top = _fillings(canvas, (dish.besides("bread", "cream") or dish.besides("bread"))[:4], 38, 62)
    with canvas.moved(0, top):
        canvas.path("M-62-12l22-26h86l16 26v8q0 6-6 6h-112q-6 0-6-6z", crust)
        canvas.path("M-55-14l17-20h81l12 20z", crumb, "none")


def burger(canvas: Canvas, dish: Picture) -> None:
    tableware.saucer(canvas, 56)
    canvas.path("M-52 36h104q2 22-22 22h-60q-24 0-22-22z", CRUST)
    patty = dish.first("main", "pulse")
    if patty:
        canvas.path(box(0, 28, 56, 10, 10), darker(patty.colour, 0.15))
    top = _fillings(canvas, dish.besides("bread", "cream", patty)[:3], 22 if patty else 38, 54)
    with canvas.moved(0, top):
        canvas.path("M-54-2q0-42 54-42t54 42q0 4-6 4h-96q-6 0-6-4z", CRUST)
        canvas.line("M-38-16q6-16 24-19", lighter(CRUST), 4)


def wrap(canvas: Canvas, dish: Picture) -> None:
    tableware.saucer(canvas, 52)
    outside = dish.first("bread") or dish.first("main", "leaf")
    colour = outside.colour if outside else CRUST
    for x, y, angle in ((-26, 2, -14), (27, 6, 16)):
        with canvas.moved(x, y, angle):
            canvas.path("M-27-34v66q0 18 27 18t27-18v-66z", colour)
            canvas.line("M-27-14q30 18 54 44M-12 22h3M10-4h3M-2 36h3", darker(colour, 0.2), 1.8)
            canvas.path(oval(0, -34, 27, 19), lighter(colour, 0.3), darker(colour))
            canvas.strew(dish.besides(outside) + dish.of("garnish"), 0, -35, 17, 11, cover=2.8, scale=0.8)


def tacos(canvas: Canvas, dish: Picture) -> None:
    bread = dish.first("bread")
    if not dish.besides("bread"):
        flatbreads(canvas, dish)
        return
    tableware.saucer(canvas, 48)
    colour = bread.colour if bread else dish.colour
    for x, y, angle in ((-20, 26, -12), (20, 48, 6)):
        with canvas.moved(x, y, angle):
            canvas.path("M-54-4a52 60 0 0 1 104 0z", darker(colour, 0.12))
            canvas.strew(dish.besides(bread) + dish.of("garnish"), 0, -38, 38, 19, cover=2.2)
            canvas.path("M-52 0a52 42 0 0 1 104 0z", colour)
            canvas.line("M-24-14h3M0-26h3M20-12h3M-4-8h2", darker(colour, 0.2), 2.6)


def pancakes(canvas: Canvas, dish: Picture) -> None:
    tableware.saucer(canvas, 48)
    for y in (34, 21, 8, -5):
        x = canvas.between(-3, 3) // 1
        canvas.path(oval(x, y + 6, 56, 17), lighter(dish.colour, 0.45), darker(dish.colour))
        canvas.path(oval(x, y, 55, 15), darker(dish.colour, 0.14))
    canvas.strew(dish.besides("grain") + dish.of("garnish"), 0, -15, 26, 11, cover=1.8, scale=1.15)


def cake(canvas: Canvas, dish: Picture) -> None:
    tableware.saucer(canvas, 46)
    canvas.path("M-60-2l116-14v56l-116 12z", dish.colour)
    canvas.path("M-60 20l116-13v8l-116 13z", darker(dish.colour, 0.2), "none")
    canvas.line("M-40 10h0M-8 4h0M26 0h0M-30 39h0M6 34h0M38 27h0", darker(dish.colour), 2)
    cream = dish.first("cream", "cheese")
    canvas.path("M-61-2l82-42q30 6 36 28v6l-118 14z", cream.colour if cream else darker(dish.colour, 0.16))
    canvas.strew(_toppings(dish), 14, -27, 20, 9, cover=1.7, scale=1.05)


def muffins(canvas: Canvas, dish: Picture) -> None:
    paper = lighter(tableware.glaze(canvas), 0.3)
    for x, y, scale in ((-36, -8, 0.9), (26, 14, 1.15)):
        with canvas.moved(x, y, 0, scale):
            tableware.shadow(canvas, oval(0, 40, 32, 6))
            canvas.path("M-34 0h68l-9 42h-50z", paper)
            canvas.line("M-20 4l4 36M-7 4l2 36M7 4l-2 36M20 4l-4 36", darker(paper, 0.15), 1.4)
            canvas.path("M-39 0q-4-40 39-42t39 42q-8 8-19 3-10 6-20 1-10 5-20-1-11 5-19-3z", dish.colour)
            canvas.strew(dish.besides("cream") + dish.of("garnish"), 0, -19, 24, 12, cover=0.9, scale=0.65)


def loaf(canvas: Canvas, dish: Picture) -> None:
    tableware.shadow(canvas, box(0, 50, 82, 9, 6))
    canvas.path(box(0, 48, 82, 8, 6), "#dcb482")
    crust = darker(dish.colour, 0.26)
    canvas.path("M-30 40v-50q-6-30 24-32h50q32 2 26 32v50z", crust)
    canvas.line("M14-34l10 14M34-35l10 14M52-32l8 12", lighter(dish.colour, 0.1), 3.4)
    for x, angle in ((-14, 0), (-42, -9)):
        with canvas.moved(x, 42, angle):
            canvas.path("M-29 0v-50q-12-32 29-32t29 32v50z", crust)
            canvas.path("M-24-5v-46q-10-26 24-26t24 26v46z", lighter(dish.colour, 0.2), "none")
            canvas.strew(dish.besides("cream") + dish.of("garnish"), 0, -40, 15, 27, cover=0.5, scale=0.55)


def glass(canvas: Canvas, dish: Picture) -> None:
    tableware.shadow(canvas, oval(0, 70, 40, 7))
    canvas.line("M4 0l14-70 20-6", tableware.glaze(canvas), 5)
    canvas.path("M-38-54h76l-8 120q0 6-8 6h-44q-8 0-8-6z", tableware.GLASS, _GLASS_EDGE)
    canvas.path("M-33-40h66l-7 100q0 5-6 5h-40q-6 0-6-5z", dish.colour)
    canvas.path(oval(0, -40, 33, 5), lighter(dish.colour, 0.3))
    canvas.line("M-24-24l5 72", lighter(dish.colour, 0.55), 4)
    for (look, _), (x, y) in zip(_toppings(dish), ((-54, 58), (52, 60), (-36, -54)), strict=False):
        canvas.piece(look, x, y, 1.7, canvas.between(-30, 30))


def mug(canvas: Canvas, dish: Picture) -> None:
    tableware.saucer(canvas, 54, 70)
    colour = tableware.glaze(canvas)
    canvas.line("M38-6q30-4 28 20t-32 20", colour, 9)
    canvas.path("M-46-22h88v48q0 32-44 32t-44-32z", colour)
    canvas.path(oval(-2, -22, 44, 14), lighter(colour, 0.7))
    canvas.path(oval(-2, -20, 38, 10), dish.colour)
    canvas.line("M-20-44q-8-9 0-16t0-14M0-46q-8-9 0-16t0-16M20-44q-8-9 0-16t0-14", "#b5ada2", 3)
    canvas.strew(_toppings(dish), -52, 54, 10, 5)


def pot(canvas: Canvas, dish: Picture) -> None:
    tableware.shadow(canvas, oval(0, 62, 52, 8))
    canvas.line("M14-20l30-52", "#b4bbc2", 6)
    canvas.path("M-50-34h100v80q0 18-18 18h-64q-18 0-18-18z", tableware.GLASS, _GLASS_EDGE)
    canvas.path("M-45-26h90v70q0 14-14 14h-62q-14 0-14-14z", dish.colour)
    canvas.strew(dish.of("grain") + dish.of("garnish"), 0, 34, 34, 14, cover=0.9, scale=0.7, square=True)
    if layer := dish.first("fruit"):
        canvas.path("M-45 0q22-8 45 0t45 0v14q-22 8-45 0t-45 0z", layer.colour, "none")
    canvas.strew(_toppings(dish), -4, -34, 32, 10, cover=1.8, scale=1.15)
    canvas.line("M-38-12v48", "#ffffff", 3)


def ice(canvas: Canvas, dish: Picture) -> None:
    tableware.shadow(canvas, oval(0, 70, 34, 6))
    for x, y in ((-24, -6), (24, -6), (0, -36)):
        canvas.path(scalloped(x, y, 27, 26, 9), dish.colour)
        canvas.line(f"M{x - 16} {y - 5}q3-11 14-13", lighter(dish.colour, 0.5), 3)
    canvas.strew(_toppings(dish), 0, -34, 24, 20, cover=0.6)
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
