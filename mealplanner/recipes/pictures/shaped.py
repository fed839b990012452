"""Dishes with a shape of their own, seen from above."""

from mealplanner.recipes.pictures import tableware
from mealplanner.recipes.pictures.canvas import Canvas, around, box, oval, scalloped
from mealplanner.recipes.pictures.colours import darker, lighter
from mealplanner.recipes.pictures.picture import Picture
from mealplanner.recipes.pictures.served import garnish

CRUST = "#dfa558"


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


def pie(canvas: Canvas, dish: Picture) -> None:
    tableware.shadow(canvas, oval(0, 0, 76))
    canvas.path(scalloped(0, 0, 73, 73, 26), CRUST)
    canvas.path(oval(0, 0, 61), dish.colour)
    canvas.strew(dish.besides("bread", "cream") + dish.of("garnish"), 0, 0, 47, cover=1.2, scale=1.1)
    if dish.of("fruit", "main"):
        with canvas.moved(0, 0, canvas.between(20, 70)):
            for lattice in ("M-51-33h102M-61 0h122M-51 33h102", "M-33-51v102M0-61v122M33-51v102"):
                canvas.line(lattice, darker(CRUST), 10)
                canvas.line(lattice, lighter(CRUST, 0.25), 8.4)
    else:
        canvas.line("M0-61v61l53 30M0 0l53-30", darker(dish.colour), 1.4)


def omelette(canvas: Canvas, dish: Picture) -> None:
    tableware.plate(canvas)
    with canvas.moved(0, 4, canvas.between(-30, -10)):
        canvas.path("M-60-22h120a60 62 0 0 1-120 0z", lighter(dish.colour, 0.3))
        canvas.strew(dish.besides("bread"), 0, 18, 40, 15, cover=2.2)
        canvas.path("M-61-24q61-12 122 0-4 42-61 42t-61-42z", dish.colour)
        for x, y in ((-30, -10), (4, 0), (28, -14), (-6, -19)):
            canvas.veil(oval(x, y, 9, 4), "#c5761f", 0.3)
        garnish(canvas, dish, 0, -8, 36, 14)


def flatbreads(canvas: Canvas, dish: Picture) -> None:
    tableware.board(canvas)
    for x, y in ((-24, -6), (0, 6), (24, -2)):
        canvas.path(oval(x, y, 50), dish.colour)
        for left, top in around(5, 30, canvas.between(0, 70)) + around(2, 10, canvas.between(0, 180)):
            canvas.veil(oval(x + left, y + top, 6, 4), "#9c5d1d", 0.4)
    canvas.strew(dish.besides("bread"), 24, -2, 30, cover=0.7)
    garnish(canvas, dish, 22, 0, 32)


def patties(canvas: Canvas, dish: Picture) -> None:
    tableware.plate(canvas)
    canvas.strew(dish.of("leaf", "vegetable", "fruit", "cream"), 22, -26, 28, 24, cover=1.8, scale=1.1)
    for x, y in ((-34, -14), (-12, 26), (28, 26)):
        canvas.path(scalloped(x, y, 26, 26, 13), darker(dish.colour, 0.2))
        canvas.path(oval(x, y, 21), darker(dish.colour, 0.06), "none")
        canvas.strew(dish.of("main", "pulse", "garnish"), x, y, 14, cover=0.5, scale=0.45)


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
    tableware.board(canvas)
    for x, y in ((-44, -24), (4, -26), (48, -18), (-24, 26), (26, 26)):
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


def dumplings(canvas: Canvas, dish: Picture) -> None:
    tableware.plate(canvas)
    for turn in range(0, 360, 72):
        with canvas.moved(0, 0, turn):
            canvas.path("M-24-30a24 27 0 0 1 48 0q-24 9-48 0z", dish.colour)
            canvas.line("M-17-47l5 6M-7-54l2 8M7-54l-2 8M17-47l-5 6", darker(dish.colour, 0.22), 1.6)
    canvas.strew(dish.of("vegetable", "leaf", "cream"), 0, 0, 12, cover=1.4, scale=0.7)
    garnish(canvas, dish, 0, 0, 34)


def skewers(canvas: Canvas, dish: Picture) -> None:
    tableware.plate(canvas)
    threaded = dish.of("main", "cheese")[:1] + dish.of("vegetable", "fruit")[:2]
    with canvas.moved(0, 0, -35):
        for y in (-32, 0, 32):
            canvas.line(f"M-76 {y}h152", "#c79a5d", 3)
            canvas.row(threaded, -54, 54, y, 6, 1.3)
    garnish(canvas, dish, 0, 0, 46)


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
