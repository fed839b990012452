"""Breads, biscuits and sweets that come in a batch, seen from above."""

from mealplanner.recipes.pictures.canvas import Canvas, around, box, oval, scalloped
from mealplanner.recipes.pictures.colours import darker, lighter
from mealplanner.recipes.pictures.picture import Picture
from mealplanner.recipes.pictures.scenes import tableware
from mealplanner.recipes.pictures.scenes.served import garnish


def flatbreads(canvas: Canvas, dish: Picture) -> None:
    tableware.board(canvas)
    for x, y in ((-24, -6), (0, 6), (24, -2)):
        canvas.path(oval(x, y, 50), dish.colour)
        for left, top in around(5, 30, canvas.between(0, 70)) + around(2, 10, canvas.between(0, 180)):
            canvas.veil(oval(x + left, y + top, 6, 4), "#9c5d1d", 0.4)
    canvas.strew(dish.besides("bread"), 24, -2, 30, cover=0.7)
    garnish(canvas, dish, 22, 0, 32)


def _in_a_batch(canvas: Canvas, dish: Picture, places: list[tuple[float, float]], size: float) -> None:
    bits = dish.besides("cream", "bread") + dish.of("garnish")
    for x, y in places:
        canvas.strew(bits, x, y, size * 0.6, cover=0.8, scale=0.55)


def cookies(canvas: Canvas, dish: Picture) -> None:
    tableware.plate(canvas)
    for x, y in [*around(5, 38, canvas.between(0, 72)), (0, 0)]:
        canvas.path(scalloped(x, y, 25, 25, 20), darker(dish.colour, 0.12))
        canvas.path(oval(x, y, 21), dish.colour, "none")
        canvas.line(f"M{x - 12} {y - 4}l6-3 5 3M{x + 2} {y + 9}l7-2 3-5", darker(dish.colour, 0.18), 1.2)
        _in_a_batch(canvas, dish, [(x, y)], 23)


def bars(canvas: Canvas, dish: Picture) -> None:
    with canvas.moved(0, 0, canvas.between(-12, 12)):
        tableware.shadow(canvas, box(0, 0, 76, 62, 3))
        canvas.path(box(0, 0, 76, 62, 3), "#faf3e3")
        places: list[tuple[float, float]] = [(x, y) for y in (-27, 25) for x in (-46, 0, 46)]
        for x, y in places:
            canvas.path(box(x, y + 4, 20, 21, 3), darker(dish.colour, 0.2))
            canvas.path(box(x, y - 1, 20, 20, 3), dish.colour)
        _in_a_batch(canvas, dish, places, 20)


def bites(canvas: Canvas, dish: Picture) -> None:
    tableware.plate(canvas, 74, 74)
    places = [*around(6, 38, canvas.between(0, 60)), (0.0, 0.0)]
    for x, y in places:
        tableware.shadow(canvas, oval(x, y, 17))
        canvas.path(oval(x, y, 17), dish.colour)
        canvas.line(f"M{x - 11} {y - 3}q2-8 10-9", lighter(dish.colour, 0.3), 2.4)
    _in_a_batch(canvas, dish, places, 14)


def buns(canvas: Canvas, dish: Picture) -> None:
    tableware.baking_tray(canvas)
    for x, y in ((-43, -24), (0, -26), (43, -22), (-24, 24), (26, 24)):
        canvas.path(oval(x, y, 27, 25), darker(dish.colour, 0.14))
        canvas.line(f"M{x - 13} {y + 4}l10-16M{x - 3} {y + 10}l13-19", lighter(dish.colour, 0.5), 4)
        canvas.strew(dish.of("garnish"), x, y, 13, cover=0.5, scale=0.6)


def sticks(canvas: Canvas, dish: Picture) -> None:
    tableware.plate(canvas)
    with canvas.moved(0, 0, canvas.between(-50, -20)):
        for y, half in ((-36, 42), (-12, 56), (12, 56), (36, 42)):
            canvas.path(box(0, y, half, 9, 8), dish.colour)
            canvas.line(
                f"M{8 - half} {y - 3}H{half - 8}M{8 - half} {y + 3}H{half - 8}", darker(dish.colour), 1.2
            )
    garnish(canvas, dish, 0, 0, 40)


def swirls(canvas: Canvas, dish: Picture) -> None:
    tableware.baking_tray(canvas)
    inside = dish.first("leaf", "vegetable", "fruit", "main")
    filling = inside.colour if inside else darker(dish.colour, 0.5)
    for x, y in ((-39, -22), (19, -23), (-18, 23), (39, 22)):
        with canvas.moved(x, y, canvas.between(0, 360)):
            canvas.path(oval(0, 0, 31), darker(dish.colour, 0.12))
            canvas.path(oval(0, 0, 27), dish.colour, "none")
            canvas.line(
                "M1 0a4 4 0 0 0-8 0a9 9 0 0 0 18 0a14 14 0 0 0-28 0a19 19 0 0 0 38 0a23 23 0 0 0-15-21",
                filling,
                3.4,
            )
        canvas.strew(dish.of("garnish"), x, y, 16, cover=0.4, scale=0.6)


def crescents(canvas: Canvas, dish: Picture) -> None:
    tableware.plate(canvas)
    for x, y, angle in ((-6, -28, -12), (6, 26, 8)):
        with canvas.moved(x, y, angle):
            for step, across, down in ((3, 11, 8), (2, 12, 15), (1, 14, 21), (0, 15, 25)):
                for side in (-1, 1):
                    with canvas.moved(side * step * 15, step**2 * 2.1 - 2, side * step * 20):
                        canvas.path(
                            oval(0, 0, across, down), darker(dish.colour, 0.1), darker(dish.colour, 0.35)
                        )
            canvas.line("M-6-18q-4 8-3 16", lighter(dish.colour, 0.45), 3)
    garnish(canvas, dish, 0, 0, 30)


def rings(canvas: Canvas, dish: Picture) -> None:
    tableware.plate(canvas)
    for x, y in around(3, 35, canvas.between(0, 120)):
        canvas.line(oval(x, y, 20), darker(dish.colour, 0.3), 22)
        canvas.line(oval(x, y, 20), darker(dish.colour, 0.08), 20)
        canvas.line(f"M{x - 21} {y - 3}a21 21 0 0 1 15-17", lighter(dish.colour, 0.45), 3.4)
        for left, top in around(5, 20):
            canvas.strew(dish.of("garnish", "fruit")[:1], x + left, y + top, 2, scale=0.5)


def pretzels(canvas: Canvas, dish: Picture) -> None:
    tableware.plate(canvas)
    knot = "M-34 40L12-14c14-20 32-28 44-12s2 68-56 68-68-52-56-68 30-8 44 12L34 40"
    canvas.line(knot, darker(dish.colour, 0.45), 18)
    canvas.line(knot, darker(dish.colour, 0.2), 16)
    canvas.line("M-57-14q2-14 16-16M26-24q10-8 20-6M-20 38q20 5 40 0", lighter(dish.colour, 0.3), 3)
    garnish(canvas, dish, 0, 10, 40, 24)


def dough(canvas: Canvas, dish: Picture) -> None:
    tableware.board(canvas)
    canvas.veil(scalloped(-8, 8, 60, 48, 9), "#fffdf5", 0.6)
    tableware.shadow(canvas, oval(-14, 12, 42, 38))
    canvas.path(oval(-14, 12, 42, 38), lighter(dish.colour, 0.25))
    canvas.line("M-42 4q4-18 22-22", lighter(dish.colour, 0.75), 4)
    with canvas.moved(34, -22, 48):
        canvas.path(box(0, 0, 70, 5, 5), "#9c6a3a")
        canvas.path(box(0, 0, 46, 11, 4), "#b9824a")


def waffles(canvas: Canvas, dish: Picture) -> None:
    tableware.plate(canvas)
    for x, y, angle in ((-17, -14, -14), (17, 14, 10)):
        with canvas.moved(x, y, angle):
            canvas.path(box(0, 0, 39, 39, 7), dish.colour)
            hollows = (box(left, top, 6, 6, 1) for left in range(-27, 28, 18) for top in range(-27, 28, 18))
            canvas.path("".join(hollows), darker(dish.colour, 0.2), "none")
    canvas.strew(dish.toppings, 18, 14, 16, cover=1.2)
