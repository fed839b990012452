"""What dishes are served on and in."""

from mealplanner.recipes.pictures.canvas import Canvas, box, oval
from mealplanner.recipes.pictures.colours import darker, lighter

CHINA, WOOD, IRON, GLASS = "#fdfcf9", "#c99660", "#3f4147", "#dceef2"
_RIM = "#d6d2c8"
_GLAZES = ("#4f86a6", "#3f8a7d", "#c8664a", "#5d6fa8", "#86609a", "#365f78")
_CLOTHS = ("#e9a23b", "#6fb07a", "#e9795e", "#62a4c9", "#b98ac2", "#d7b13f", "#55b3a5")


def cloth(canvas: Canvas) -> None:
    """Far wider than the square, so that it fills a frame of any shape."""
    canvas.veil("M-900-900h1800v1800h-1800z", canvas.one_of(_CLOTHS), 0.26)


def glaze(canvas: Canvas) -> str:
    return canvas.one_of(_GLAZES)


def shadow(canvas: Canvas, outline: str) -> None:
    with canvas.moved(2, 4):
        canvas.veil(outline, "#2b1a05", 0.14)


def plate(canvas: Canvas, across: float = 79, down: float = 79) -> None:
    shadow(canvas, oval(0, 0, across, down))
    canvas.path(oval(0, 0, across, down), CHINA, _RIM)
    canvas.line(oval(0, 0, across - 4, down - 4), lighter(glaze(canvas), 0.35), 1.4)
    canvas.path(oval(0, 0, across - 14, down - 14), "#f5f2eb", "none")


def bowl(canvas: Canvas, radius: float = 73, colour: str = "") -> None:
    colour = colour or glaze(canvas)
    shadow(canvas, oval(0, 1, radius + 1))
    canvas.path(oval(0, 0, radius), colour)
    canvas.path(oval(0, 0, radius - 7), lighter(colour, 0.45 if colour == WOOD else 0.78), "none")


def board(canvas: Canvas) -> None:
    shadow(canvas, box(0, 0, 81, 66, 14))
    canvas.path(box(0, 0, 81, 66, 14), "#dcb482")
    canvas.line("M-70-52h50M10-46h58M-66 54h70M30 50h36", "#c99d68", 1.4)


def oven_dish(canvas: Canvas, colour: str) -> None:
    shadow(canvas, box(0, 0, 77, 61, 14))
    canvas.path(box(0, 0, 86, 22, 8), darker(colour, 0.12))
    canvas.path(box(0, 0, 77, 61, 14), colour)


def baking_tray(canvas: Canvas) -> None:
    oven_dish(canvas, "#8f979e")
    canvas.path(box(0, 0, 70, 54, 9), "#faf3e3")


def frying_pan(canvas: Canvas) -> None:
    with canvas.moved(0, 0, 42):
        canvas.path(box(88, 0, 26, 7, 6), "#8a5a36")
    shadow(canvas, oval(0, 0, 72))
    canvas.path(oval(0, 0, 72), IRON, "#6d7078")
    canvas.path(oval(0, 0, 64), "#55585f", "none")


def spoon(canvas: Canvas, x: float, y: float, angle: float) -> None:
    with canvas.moved(x, y, angle):
        canvas.path(f"{box(34, 0, 28, 3, 3)}{oval(0, 0, 13, 9)}", "#d9dde1", "#9ba3ab")
        canvas.path(oval(0, 0, 12, 8), "#e9ecef", "none")


def saucer(canvas: Canvas, y: float, across: float = 78) -> None:
    """A plate, seen from the side."""
    shadow(canvas, oval(0, y + 1, across, 17))
    canvas.path(oval(0, y, across, 17), CHINA, _RIM)
    canvas.line(oval(0, y, across - 5, 13.5), lighter(glaze(canvas), 0.35), 1.2)
