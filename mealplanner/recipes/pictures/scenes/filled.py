"""Dishes that are topped, filled or folded, seen from above."""

from mealplanner.recipes.pictures.canvas import Canvas, around, box, oval, scalloped
from mealplanner.recipes.pictures.colours import CRUST, darker, lighter
from mealplanner.recipes.pictures.looks import Look
from mealplanner.recipes.pictures.picture import Picture
from mealplanner.recipes.pictures.scenes import tableware
from mealplanner.recipes.pictures.scenes.served import garnish


def pizza(canvas: Canvas, dish: Picture) -> None:
    tableware.shadow(canvas, oval(0, 0, 77))
    canvas.path(oval(0, 0, 77), "#e8b56a")
    canvas.path(oval(0, 0, 66), dish.colour)
    if dish.of("cheese"):
        canvas.path(scalloped(0, 0, 57, 57, 13), "#fbe3a0", "none")
    canvas.strew(dish.besides("bread", "cheese"), 0, 0, 50, cover=0.7, scale=1.1)
    garnish(canvas, dish, 0, 0, 44)
    canvas.line("M-76 0h152M-38-66l76 132M38-66l-76 132", "#b9813c", 1.2)


def frittata(canvas: Canvas, dish: Picture) -> None:
    tableware.plate(canvas)
    for outline, x, y in (("M0 0h58a58 58 0 1 0-29 50z", -2, -1), ("M0 0h58a58 58 0 0 1-29 50z", 9, 6)):
        with canvas.moved(x, y):
            canvas.path(outline, dish.colour)
            canvas.line(outline.replace("M0 0h58", "M58 0").rstrip("z"), darker(dish.colour, 0.14), 6)
    canvas.strew(dish.besides(), -17, -11, 30, 33, cover=1, scale=0.9)
    canvas.strew(dish.besides(), 42, 24, 9, cover=1.6, scale=0.7)
    garnish(canvas, dish, -12, -8, 34)


def _open_pie(canvas: Canvas, dish: Picture) -> None:
    tableware.shadow(canvas, oval(0, 0, 76))
    canvas.path(scalloped(0, 0, 73, 73, 26), CRUST)
    canvas.path(oval(0, 0, 61), dish.colour)
    canvas.strew(dish.besides("bread", "cream") + dish.of("garnish"), 0, 0, 47, cover=1.2, scale=1.1)


def pie(canvas: Canvas, dish: Picture) -> None:
    _open_pie(canvas, dish)
    with canvas.moved(0, 0, canvas.between(20, 70)):
        for lattice in ("M-51-33h102M-61 0h122M-51 33h102", "M-33-51v102M0-61v122M33-51v102"):
            canvas.line(lattice, darker(CRUST), 10)
            canvas.line(lattice, lighter(CRUST, 0.25), 8.4)


def tart(canvas: Canvas, dish: Picture) -> None:
    _open_pie(canvas, dish)
    canvas.path("M0 0l77 0a77 77 0 0 1-30 61z", "#d9dde1", "#9ba3ab")  # the tin, where a slice has gone
    canvas.line("M0-61v61l-53 30M0 0l-53-30M0 0l43-43M0 0l-6 60", darker(dish.colour), 1.2)


def omelette(canvas: Canvas, dish: Picture) -> None:
    tableware.plate(canvas)
    with canvas.moved(0, 4, canvas.between(-30, -10)):
        canvas.path("M-60-22h120a60 62 0 0 1-120 0z", lighter(dish.colour, 0.3))
        canvas.strew(dish.besides("bread"), 0, 18, 40, 15, cover=2.2)
        canvas.path("M-61-24q61-12 122 0-4 42-61 42t-61-42z", dish.colour)
        for x, y in ((-30, -10), (4, 0), (28, -14), (-6, -19)):
            canvas.veil(oval(x, y, 9, 4), "#c5761f", 0.3)
        garnish(canvas, dish, 0, -8, 36, 14)


def dumplings(canvas: Canvas, dish: Picture) -> None:
    tableware.plate(canvas)
    for turn in range(0, 360, 72):
        with canvas.moved(0, 0, turn):
            canvas.path("M-24-30a24 27 0 0 1 48 0q-24 9-48 0z", dish.colour)
            canvas.line("M-17-47l5 6M-7-54l2 8M7-54l-2 8M17-47l-5 6", darker(dish.colour, 0.22), 1.6)
    canvas.strew(dish.of("vegetable", "leaf", "cream"), 0, 0, 12, cover=1.4, scale=0.7)
    garnish(canvas, dish, 0, 0, 34)


def stuffed(canvas: Canvas, dish: Picture) -> None:
    tableware.plate(canvas)
    shell = dish.first("vegetable", "fruit")
    skin = "#b9834a" if not shell or shell.name == "potato" else shell.detail
    for x in (-29, 29):
        with canvas.moved(x, 0, x / 3):
            canvas.path(oval(0, 0, 28, 49), darker(skin, 0.08))
            canvas.path(oval(0, 0, 22, 42), lighter(shell.colour, 0.2) if shell else dish.colour, "none")
            canvas.strew(dish.besides(shell, "bread"), 0, 0, 12, 31, cover=2.2, scale=0.85)
            canvas.strew(dish.of("garnish"), 0, 0, 11, 26, cover=0.7, scale=0.7)


def leaves(canvas: Canvas, dish: Picture) -> None:
    tableware.plate(canvas)
    cup = dish.first("leaf")
    for x, y in around(3, 33, canvas.between(0, 120)) if cup else ():
        assert cup
        canvas.piece(cup, x, y, 2.5)
        canvas.strew(dish.besides(cup), x, y, 15, cover=2, scale=0.8)
    garnish(canvas, dish, 0, 0, 40)


def toast(canvas: Canvas, dish: Picture) -> None:
    tableware.plate(canvas)
    bread = dish.first("bread")
    for x, y, angle in ((-26, -14, -16), (25, 15, 12)) if bread else ():
        assert bread
        canvas.piece(bread, x, y, 3, angle)
        canvas.veil(scalloped(x, y, 21, 23, 9), dish.colour, 0.8 if dish.besides(bread) else 0.4)
        canvas.strew(dish.besides(bread), x, y, 18, 21, cover=1.7)
        canvas.strew(dish.of("garnish"), x, y, 16, cover=0.7, scale=0.7)


def quesadilla(canvas: Canvas, dish: Picture) -> None:
    tableware.plate(canvas)
    for turn in range(20, 360, 90):
        with canvas.moved(0, 0, turn):
            canvas.path("M7 0l50-31a60 60 0 0 1 0 70z", darker(dish.colour, 0.1))
            with canvas.moved(32, 18, 37):
                canvas.row(dish.besides("bread")[:3], -24, 26, -1, 4, 0.7)
            canvas.path("M6-4l50-31a58 58 0 0 1 1 62z", dish.colour)
            canvas.veil(oval(34, -4, 7, 4) + oval(52, -16, 5, 4) + oval(53, 10, 6, 4), "#b5691c", 0.45)
    garnish(canvas, dish, 0, 0, 36)


def pastries(canvas: Canvas, dish: Picture) -> None:
    tableware.baking_tray(canvas)
    canvas.strew(dish.besides("bread", "cream")[:3], 46, 38, 17, 13, cover=1.8, scale=0.9)
    for x, y, angle in ((-27, -8, -14), (29, -8, 16), (-20, 48, 2)):
        with canvas.moved(x, y, angle):
            canvas.path("M-41 0a41 43 0 0 1 82 0z", darker(dish.colour, 0.14))
            crimps = (f"M{x * 0.8:.0f} {y * 0.82:.0f}L{x} {y}" for x, y in around(26, 40, 7) if y < 0)
            canvas.line("".join(crimps), darker(dish.colour, 0.4), 1.4)
            canvas.path("M-31 0a31 33 0 0 1 62 0q-31 6-62 0z", dish.colour)
            canvas.line("M-11-19l3 10M0-22v12M11-19l-3 10", darker(dish.colour, 0.45), 2.2)


def rolls(canvas: Canvas, dish: Picture) -> None:
    _rolled_in(dish.first("bread"), canvas, dish)


def parcels(canvas: Canvas, dish: Picture) -> None:
    leaves = (look for look, _ in dish.of("leaf") if look.name in ("cabbage", "vine-leaves"))
    _rolled_in(next(leaves, None) or dish.first("main", "leaf", "vegetable"), canvas, dish)


def _rolled_in(outside: Look | None, canvas: Canvas, dish: Picture) -> None:
    tableware.plate(canvas)
    colour = outside.colour if outside else dish.colour
    with canvas.moved(0, 0, canvas.between(-40, -20)):
        for x, y in ((-4, -33), (2, 0), (-4, 33)):
            canvas.path(box(x, y, 48, 15, 13), colour)
            canvas.line(f"M{x - 26} {y - 14}l14 28M{x + 2} {y - 14}l14 28", darker(colour, 0.2), 1.6)
            canvas.path(oval(x + 40, y, 11, 15), lighter(colour, 0.3), darker(colour))
            canvas.strew(dish.besides(outside)[:3], x + 40, y, 4, 8, cover=2.6, scale=0.55)
    garnish(canvas, dish, 0, 0, 40)


def sushi(canvas: Canvas, dish: Picture) -> None:
    tableware.board(canvas)
    nori = next((look for look, _ in dish.parts if look.name == "nori"), None)
    for x, y in ((x, y) for y in (-26, 26) for x in (-50, 0, 50)):
        canvas.path(oval(x, y, 23), nori.colour if nori else "#e6dfca")
        canvas.path(scalloped(x, y, 18, 18, 14), "#fffcf2", "none")
        canvas.strew(dish.besides("grain", nori)[:3], x, y, 6, cover=2.4, scale=0.6)
