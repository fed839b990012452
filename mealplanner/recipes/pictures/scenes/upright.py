"""Dishes that are known by their profile, seen from the side."""

from mealplanner.recipes.pictures.canvas import Canvas, box, oval, scalloped
from mealplanner.recipes.pictures.colours import CRUST, darker, lighter, mixed
from mealplanner.recipes.pictures.picture import Part, Picture
from mealplanner.recipes.pictures.scenes import tableware
from mealplanner.recipes.pictures.scenes.bakery import flatbreads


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
    canvas.strew(dish.toppings, 14, -27, 20, 9, cover=1.7, scale=1.05)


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


def sub(canvas: Canvas, dish: Picture) -> None:
    tableware.saucer(canvas, 42, 86)
    canvas.path("M-76 20h152q0 22-24 22h-104q-24 0-24-22z", CRUST)
    sausage = next((look for look, _ in dish.of("main") if look.whole == "sausages"), None)
    if sausage:
        canvas.path(box(0, 13, 82, 9, 9), sausage.colour)
    top = _fillings(canvas, dish.besides("bread", "cream", sausage)[:3], 10 if sausage else 24, 74)
    with canvas.moved(0, top):
        canvas.path("M-76 2q0-28 30-28h92q30 0 30 28z", CRUST)
        canvas.line("M-46-10l14-11M-10-10l14-11M26-10l14-11", lighter(CRUST, 0.55), 4)


def lasagne(canvas: Canvas, dish: Picture) -> None:
    tableware.saucer(canvas, 50)
    canvas.path("M-58-14l30-26h88v62l-26 30h-92z", darker(dish.colour, 0.08))
    inside = dish.besides("pasta", "cheese", "cream")
    for y in (50, 29, 8):
        canvas.row(inside, -56, 34, y - 11, 5, 0.7)
        sheet = f"M-59 {y}q8-5 15.5 0t15.5 0 15.5 0 15.5 0 15.5 0 15.5 0l27-29"
        canvas.line(sheet, "#d9ab48", 6.6)
        canvas.line(sheet, "#f5d27a", 5)
    top = "#fbe3a0" if dish.of("cheese") else "#f5d27a"
    canvas.path("M-61-13l32-29h91v6l-26 30q-8 8-14 1-10 10-18 0-12 6-22 0-10 12-18 1-14 4-25-3z", top)
    canvas.veil(oval(-18, -22, 10, 4) + oval(22, -30, 12, 4) + oval(12, -17, 7, 3), "#c5761f", 0.45)
    canvas.strew(dish.of("garnish"), 0, -27, 22, 7, cover=0.9, scale=0.8)


def scones(canvas: Canvas, dish: Picture) -> None:
    tableware.saucer(canvas, 48, 84)
    for x, y in ((-38, 28), (38, 28), (0, -16)):
        with canvas.moved(x, y, canvas.between(-4, 4)):
            canvas.path(
                "M-32-18q-5 10 0 18-5 10 0 20 32 12 64 0 5-10 0-20 5-8 0-18z",
                lighter(dish.colour, 0.35),
                darker(dish.colour),
            )
            canvas.line("M-32 0q10 7 18 4t14 3 16-2 16-5", darker(dish.colour, 0.2), 1.8)
            canvas.path(scalloped(0, -18, 32, 10, 12), mixed([(darker(dish.colour, 0.12), 1), (CRUST, 1)]))
            canvas.strew(
                dish.besides("cream", "grain") + dish.of("garnish"), 0, 6, 22, 10, cover=0.6, scale=0.55
            )
