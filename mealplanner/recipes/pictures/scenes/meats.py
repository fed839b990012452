"""Meat, and what is shaped and cooked like it."""

from mealplanner.recipes.pictures.canvas import Canvas, around, box, oval, scalloped
from mealplanner.recipes.pictures.colours import CRUST, darker, lighter, mixed
from mealplanner.recipes.pictures.picture import Picture
from mealplanner.recipes.pictures.scenes import tableware
from mealplanner.recipes.pictures.scenes.served import garnish, heap


def _trimmings(canvas: Canvas, dish: Picture) -> None:
    """In front of a roast."""
    canvas.row(dish.of("vegetable", "leaf", "fruit", "pulse")[:3], -66, 66, 50, 8, 1.05)
    canvas.row(dish.of("garnish"), -70, 70, 40, 2, 1.3)


def bird(canvas: Canvas, dish: Picture) -> None:
    tableware.saucer(canvas, 44, 84)
    skin = "#d8963f"
    canvas.path("M-62 28q-6-62 52-62 44 0 56 44 4 30-50 32-54 2-58-14z", skin)
    canvas.line("M-46-4q8-20 30-22", lighter(skin), 4)
    canvas.path("M-52 14q14-12 28 2-2 20-22 20-10-6-6-22z", darker(skin, 0.1))
    for x, y, angle in ((26, -14, -42), (22, 14, -24)):
        with canvas.moved(x, y, angle):
            canvas.path("M20-4h20q4-8 10-4 2 4-1 8 3 4 1 8-6 4-10-4h-20z", "#fbf3df")
            canvas.path("M-34 0q0-21 24-20 20 2 34 15v10q-14 13-34 15-24 1-24-20z", darker(skin, 0.08))
    _trimmings(canvas, dish)


def roast(canvas: Canvas, dish: Picture) -> None:
    tableware.saucer(canvas, 44, 84)
    colour = dish.joint.colour if dish.joint else dish.colour
    crust, inside = darker(colour, 0.3), mixed([(colour, 1), ("#eeb0a0", 1.4)])
    canvas.path("M-8-32h46q32 2 32 38t-32 36h-46z", crust)
    canvas.line("M20-32q20 36 0 74M42-31q19 34 0 72", "#f6ecd6", 2)
    for x, y, angle in ((-8, 5, 0), (-28, 11, -18), (-44, 21, -42)):
        with canvas.moved(x, y, angle):
            canvas.path(oval(0, 0, 25, 37), crust)
            canvas.path(oval(-1, 0, 20, 32), inside, "none")
            canvas.line("M-10-12q8 4 14-2M-10 6q8 6 16 0", lighter(inside, 0.35), 1.6)
    _trimmings(canvas, dish)


def ribs(canvas: Canvas, dish: Picture) -> None:
    tableware.board(canvas)
    meat = dish.first("main")
    colour = meat.colour if meat else dish.colour
    rest = dish.besides("main")
    with canvas.moved(0, -12 if rest else 0, -8):
        for x in range(-50, 51, 20):
            canvas.path(box(x, 0, 4, 42, 4), "#fbf3df")
            canvas.path(box(x, 0, 11, 31, 8), colour)
            canvas.line(f"M{x - 4}-20v24", lighter(colour, 0.25), 2.4)
        garnish(canvas, dish, 0, 0, 46, 22)
    canvas.strew(rest, 0, 48, 58, 8, cover=2)


def wings(canvas: Canvas, dish: Picture) -> None:
    tableware.plate(canvas)
    meat = dish.first("main")
    if meat:
        for turn in range(10, 360, 60):
            with canvas.moved(0, 0, turn):
                canvas.piece(meat, 40, 0, 0.82, 24, "drumstick")
    canvas.strew(dish.besides(meat), 0, 0, 12, cover=1.8, scale=0.9)
    garnish(canvas, dish, 0, 0, 42)


def nuggets(canvas: Canvas, dish: Picture) -> None:
    tableware.plate(canvas)
    beside = dish.of("leaf", "vegetable", "cream")
    canvas.strew(beside, 26, -30, 20, 18, cover=1.8)
    places = [(-38, -22), (-6, -8), (-42, 12), (30, 8), (-12, 24), (20, 38), (-8, -42)]
    for x, y in places if beside else [*places, (30, -24)]:
        with canvas.moved(x, y, canvas.between(0, 180)):
            canvas.path(scalloped(0, 0, 20, 13, 11), mixed([(dish.colour, 1), (CRUST, 2)]))
            canvas.line("M-11-2h0M-4 5h0M2-5h0M10 3h0M-1 0h0", darker(CRUST, 0.3), 2)
    garnish(canvas, dish, 0, 0, 40)


def meatballs(canvas: Canvas, dish: Picture) -> None:
    tableware.plate(canvas)
    ball = next((look for look, _ in dish.of("main") if look.piece in ("ball", "crumbs")), dish.first("main"))
    if starch := dish.first("grain", "pasta"):
        heap(canvas, starch, 0, 0, 60)
    canvas.path(scalloped(0, 0, 44 if starch else 56, 44 if starch else 56, 9), dish.colour, "none")
    canvas.strew(dish.of("vegetable", "leaf", "pulse"), 0, 0, 44, cover=0.5, scale=0.9)
    if ball:
        for x, y in [*around(6, 34, canvas.between(0, 60)), (0, 0)]:
            canvas.piece(ball, x, y, 1.5, shape="ball")
    garnish(canvas, dish, 0, 0, 38)


def patties(canvas: Canvas, dish: Picture) -> None:
    tableware.plate(canvas)
    canvas.strew(dish.of("leaf", "vegetable", "fruit", "cream"), 22, -26, 28, 24, cover=1.8, scale=1.1)
    for x, y in ((-34, -14), (-12, 26), (28, 26)):
        canvas.path(scalloped(x, y, 26, 26, 13), darker(dish.colour, 0.2))
        canvas.path(oval(x, y, 21), darker(dish.colour, 0.06), "none")
        canvas.strew(dish.of("main", "pulse", "garnish"), x, y, 14, cover=0.5, scale=0.45)


def skewers(canvas: Canvas, dish: Picture) -> None:
    tableware.plate(canvas)
    threaded = dish.of("main", "cheese")[:1] + dish.of("vegetable", "fruit")[:2]
    with canvas.moved(0, 0, -35):
        for y in (-32, 0, 32):
            canvas.line(f"M-76 {y}h152", "#c79a5d", 3)
            canvas.row(threaded, -54, 54, y, 6, 1.3)
    garnish(canvas, dish, 0, 0, 46)
