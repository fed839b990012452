"""Dishes in a bowl, a pan or on a plate, seen from above."""

from mealplanner.recipes.pictures.canvas import Canvas, around, box, oval, scalloped
from mealplanner.recipes.pictures.colours import darker, lighter
from mealplanner.recipes.pictures.looks import Look
from mealplanner.recipes.pictures.picture import Part, Picture
from mealplanner.recipes.pictures.scenes import tableware


def garnish(canvas: Canvas, dish: Picture, x: float, y: float, across: float, down: float = 0) -> None:
    strewn = [part for part in dish.of("garnish") if part.look.piece != "citrus"]
    canvas.strew(strewn, x, y, across, down, cover=0.42, scale=0.8)
    for look, _ in dish.of("garnish"):
        if look.piece == "citrus":
            canvas.piece(look, x + across * 0.8, y + (down or across) * 0.8, 1.4, -40)


def heap(canvas: Canvas, look: Look, x: float, y: float, across: float, down: float = 0) -> None:
    down = down or across
    if look.role in ("grain", "pulse", "pasta") or look.piece == "crumbs":
        bed = look.colour if look.role == "grain" else lighter(look.colour, 0.2)
        canvas.path(scalloped(x, y, across, down, 15), bed, darker(look.colour, 0.18))
        canvas.strew([Part(look, 1)], x, y, across - 7, down - 7, cover=1.5 if look.role == "pasta" else 1.2)
    elif look.role in ("cream", "bread") or look.piece in ("dollop", "fried-egg"):
        canvas.piece(look, x, y, min(across, down) / 14)
    else:
        canvas.strew([Part(look, 1)], x, y, across - 5, down - 5, cover=1.9, scale=1.1)


def _heaps(canvas: Canvas, parts: list[Part], reach: float) -> None:
    count = len(parts)
    distance, size = {1: (0, 0.9), 2: (0.44, 0.6), 3: (0.5, 0.54), 4: (0.54, 0.48)}.get(count, (0.58, 0.42))
    for (look, _), (x, y) in zip(parts, around(count, reach * distance, canvas.between(0, 360)), strict=True):
        heap(canvas, look, x, y, reach * size)


def plate(canvas: Canvas, dish: Picture) -> None:
    tableware.plate(canvas)
    centre = dish.joint
    starch = dish.first("grain", "pasta", "bread")
    rest = dish.besides(centre, starch)
    if centre and not (starch or rest):
        canvas.path(scalloped(0, 0, 50, 48, 7), dish.colour, "none")
        for y in (-21, 22):
            canvas.piece(centre, 0, y, 1.25, -12, centre.whole)
    elif centre:
        if starch:
            heap(canvas, starch, -27 if rest else 0, -25, 32 if rest else 50, 32)
        canvas.strew(rest, 27 if starch else 0, -23, 25 if starch else 47, 27, cover=1.8, scale=1.1)
        canvas.path(scalloped(0, 28, 44, 25, 7), dish.colour, "none")
        canvas.piece(centre, 0, 24, 1.4, canvas.between(-16, 4), centre.whole)
    elif starch and rest:
        heap(canvas, starch, -26, -8, 36, 44)
        canvas.strew(rest, 21, 7, 34, 44, cover=1.8, scale=1.15)
    else:
        _heaps(canvas, dish.besides()[:4], 62)
    garnish(canvas, dish, 4, 14, 36, 30)


def side(canvas: Canvas, dish: Picture) -> None:
    with canvas.moved(0, 0, canvas.between(-24, -8)):
        tableware.plate(canvas, 83, 62)
        body = [part for part in dish.parts if part.look.role != "garnish" or part.share > 6]
        canvas.strew(body, 0, 0, 55, 35, cover=1.9, scale=1.35)
        garnish(canvas, dish, 0, 0, 44, 26)


def soup(canvas: Canvas, dish: Picture) -> None:
    colour = tableware.glaze(canvas)
    canvas.path(box(0, 0, 85, 14, 9), darker(colour, 0.12))
    tableware.bowl(canvas, 71, colour)
    canvas.path(oval(0, 0, 57), dish.colour, darker(dish.colour, 0.12))
    canvas.line("M-47-12a49 49 0 0 1 30-33", lighter(dish.colour), 3)
    canvas.strew(dish.besides("bread"), -3, -2, 40, cover=0.8, scale=0.9)
    garnish(canvas, dish, -4, -4, 26)
    tableware.spoon(canvas, 30, 30, 47)
    if bread := dish.first("bread"):
        canvas.piece(bread, -59, 58, 1.8, -25)


def stew(canvas: Canvas, dish: Picture) -> None:
    tableware.bowl(canvas, 76)
    starch = dish.first("grain", "pasta")
    canvas.path(oval(0, 0, 63), dish.colour, darker(dish.colour, 0.15))
    if starch:
        heap(canvas, starch, -29, -14, 31, 40)
    x, y, across = (23, 9, 28) if starch else (0, 0, 49)
    if not dish.besides(starch, "bread"):  # nothing is known of it but that it is thick
        for left, top in [*around(7, across * 0.7, canvas.between(0, 50)), (0, 0)]:
            canvas.path(scalloped(x + left, y + top, 11, 9, 5), darker(dish.colour, 0.15))
    canvas.strew(dish.besides(starch, "bread"), x, y, across, 42 if starch else 49, cover=1.2, scale=1.1)
    garnish(canvas, dish, x, y, across * 0.7, 28)


def grains(canvas: Canvas, dish: Picture) -> None:
    tableware.bowl(canvas)
    bed = dish.first("grain") or dish.first("pulse", "vegetable", "main")
    if bed:
        heap(canvas, bed, 0, 0, 57)
    if bed and dish.besides(bed):
        canvas.veil(oval(0, 0, 57), dish.colour, 0.3)
    canvas.strew(dish.besides(bed), 0, 0, 45, cover=0.7)
    garnish(canvas, dish, 0, 0, 34)


def bowl(canvas: Canvas, dish: Picture) -> None:
    tableware.bowl(canvas, 77)
    _heaps(canvas, dish.besides()[:5], 66)
    garnish(canvas, dish, 0, 0, 22)


def salad(canvas: Canvas, dish: Picture) -> None:
    tableware.bowl(canvas, 76, tableware.WOOD)
    bed = dish.first("leaf") or dish.first("grain")
    if bed and bed.role == "grain":
        heap(canvas, bed, 0, 0, 60)
    elif bed:
        canvas.strew([Part(bed, 1)], 0, 0, 52, cover=1.9, scale=1.6)
    canvas.strew(dish.besides(bed, "cream"), 0, 0, 46 if bed else 52, cover=1.15 if bed else 1.9, scale=1.15)
    garnish(canvas, dish, 0, 0, 38)


def pasta(canvas: Canvas, dish: Picture) -> None:
    tableware.plate(canvas)
    if shape := dish.first("pasta"):
        heap(canvas, shape, 0, 0, 55)
        if shape.piece == "strands":
            for radius in (53, 47, 41, 35):
                ring = oval(canvas.between(-3, 3) // 1, canvas.between(-3, 3) // 1, radius)
                canvas.line(ring, shape.detail, 4.4)
                canvas.line(ring, shape.colour, 3)
    canvas.path(scalloped(0, 0, 28, 26, 9), dish.colour, darker(dish.colour, 0.1))
    canvas.strew(dish.besides("pasta"), 0, 0, 35, cover=1)
    garnish(canvas, dish, 0, 0, 30)


def pan(canvas: Canvas, dish: Picture) -> None:
    tableware.frying_pan(canvas)
    canvas.path(scalloped(0, 0, 56, 56, 11), dish.colour, "none")
    bed = dish.first("grain")
    if bed:
        heap(canvas, bed, 0, 0, 55)
        canvas.veil(oval(0, 0, 55), dish.colour, 0.4)
    canvas.strew(dish.besides(bed), 0, 0, 48, cover=1.3 if bed else 1.6, scale=1.15)
    garnish(canvas, dish, 0, 0, 38)


def tray(canvas: Canvas, dish: Picture) -> None:
    tableware.baking_tray(canvas)
    centre = dish.joint
    canvas.strew(dish.besides(centre), 0, 0, 56, 41, cover=1.8, scale=1.15, square=True)
    for x in (-38, 0, 38) if centre else ():
        assert centre
        canvas.piece(centre, x, 0, 0.85, 105, centre.whole)
    garnish(canvas, dish, 0, 0, 52, 38)


def bake(canvas: Canvas, dish: Picture) -> None:
    tableware.oven_dish(canvas, tableware.glaze(canvas))
    canvas.path(box(0, 0, 69, 53, 9), dish.colour)
    canvas.strew(dish.besides(), 0, 0, 57, 42, cover=1.3, square=True)
    cover = dish.first("cheese") or next((look for look, _ in dish.parts if "potato" in look.name), None)
    if cover:
        canvas.path(scalloped(-12, -4, 51, 41, 13), lighter(cover.colour, 0.2))
        for x, y in around(6, 25, canvas.between(0, 60)):
            canvas.veil(oval(x - 12, y - 4, 8, 5), "#c5761f", 0.45)
    garnish(canvas, dish, -6, 0, 44, 34)


def crumble(canvas: Canvas, dish: Picture) -> None:
    tableware.oven_dish(canvas, tableware.glaze(canvas))
    canvas.path(box(0, 0, 69, 53, 9), dish.colour)
    canvas.strew(dish.of("fruit"), 0, 0, 57, 42, cover=1.3, square=True)
    canvas.path(scalloped(-12, -4, 50, 41, 19), "#dcab62")
    for radius in (6, 17, 29):
        for x, y in around(radius // 2, radius, canvas.between(0, 90)):
            canvas.path(oval(x * 1.25 - 12, y - 4, 4.5, 3.5), canvas.one_of(("#ecc888", "#c98f45")))
    garnish(canvas, dish, -12, -4, 38, 30)


def _smooth(canvas: Canvas, colour: str, radius: float) -> None:
    canvas.path(scalloped(0, 0, radius, radius, 10), colour, darker(colour, 0.16))
    with canvas.moved(0, 0, canvas.between(0, 360), radius / 50):
        canvas.line("M-2 4q-10-14 6-17t20 14-22 26-34-22 24-38", darker(colour, 0.13), 3)


def dip(canvas: Canvas, dish: Picture) -> None:
    tableware.board(canvas)
    dippers = [
        part for part in dish.parts if part.look.piece in ("baton", "strip", "round", "disc", "triangle")
    ]
    canvas.strew(dippers, 53, 0, 11, 44, cover=2.4, scale=1.25, square=True)
    with canvas.moved(-21 if dippers else 0, 0):
        tableware.bowl(canvas, 55)
        _smooth(canvas, dish.colour, 42)
        canvas.strew([part for part in dish.besides("cream") if part not in dippers], 0, 0, 13, scale=0.8)
        garnish(canvas, dish, 0, 0, 26)


def mash(canvas: Canvas, dish: Picture) -> None:
    tableware.bowl(canvas)
    _smooth(canvas, dish.colour, 54)
    canvas.strew(dish.of("main", "leaf", "cheese"), 0, 0, 24)
    garnish(canvas, dish, 0, 0, 30)


def porridge(canvas: Canvas, dish: Picture) -> None:
    tableware.bowl(canvas)
    canvas.path(oval(0, 0, 60), dish.colour, darker(dish.colour, 0.12))
    canvas.strew(dish.of("grain"), 0, 0, 50, cover=1.1)
    canvas.strew(dish.besides("grain", "cream"), -14, -12, 30, cover=1.5, scale=1.25)
    canvas.strew(dish.of("garnish"), 14, 26, 22, 14, cover=1.2, scale=0.9)
    tableware.spoon(canvas, 40, -8, -38)


def fruit(canvas: Canvas, dish: Picture) -> None:
    tableware.bowl(canvas, 72, tableware.GLASS)
    canvas.strew(dish.of("fruit") or dish.besides(), 0, 0, 43, cover=1.7, scale=1.6)
    if topping := dish.first("cream", "cheese"):
        canvas.piece(topping, 6, 6, 1.7)
    garnish(canvas, dish, 0, 0, 36)


def spices(canvas: Canvas, dish: Picture) -> None:
    tableware.bowl(canvas, 58, tableware.WOOD)
    canvas.path(scalloped(0, 0, 42, 42, 17), dish.colour)
    for radius, shade in ((12, lighter), (22, darker), (32, lighter)):
        dots = "".join(f"M{x} {y}h0" for x, y in around(radius // 2, radius, canvas.between(0, 90)))
        canvas.line(dots, shade(dish.colour), 2.4)
    tableware.spoon(canvas, 24, 20, 40)


def covered(canvas: Canvas, dish: Picture) -> None:
    tableware.saucer(canvas, 38)
    canvas.path(oval(0, -40, 8), "#b9c0c7")
    canvas.path("M-62 34q0-70 62-70t62 70q-62 14-124 0z", "#d3d8dd", "#9ba3ab")
    canvas.line("M-46 16q4-32 28-40", "#f4f6f8", 5)
