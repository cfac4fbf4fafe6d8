"""What is printed round a face: patterns, frames, captions, logos and corner marks."""

import string

import numpy as np
from numpy.random import Generator

from datasets.boxes.canvas import ACROSS, DOWN, Canvas
from datasets.boxes.symbols import random_symbols
from datasets.drawing import SQUARE, Array, arc, clouds, log_uniform, pick, rosette, star

FONTS = 0, 2, 3, 4, 6  # OpenCV's


def draw_pattern(rng: Generator, tile: Canvas, colour: Array) -> None:
    pitch, away = log_uniform(rng, 5, 28), np.hypot(ACROSS, DOWN)
    match pick(rng, ["rays", "rays", "stripes", "dots", "checks", "rings", "fade", "halves", "blots", "confetti"]):
        case "rays":
            waves = np.sin(np.arctan2(DOWN, ACROSS) * rng.integers(5, 17)) * 4
        case "stripes":
            waves = np.sin((DOWN + ACROSS * rng.integers(2) + np.sin(ACROSS * 9) * pick(rng, [0, 0, 0.1])) * pitch) * 3
        case "dots":
            waves = (np.sin(ACROSS * pitch) + np.sin(DOWN * pitch) - 1) * 3
        case "checks":
            waves = np.sin(ACROSS * pitch / 2) * np.sin(DOWN * pitch / 2) * 9
        case "rings":
            waves = np.sin(away * pitch) * 3
        case "fade":
            waves = pick(rng, [DOWN / 2, away - 0.8])
        case "halves":
            waves = (DOWN + ACROSS * rng.integers(2) - rng.uniform(0, 0.5)) * 40
        case "blots":
            waves = clouds(rng, DOWN.shape, *[int(pitch / 2) + 2] * 2) * pick(rng, [0.4, 5])
        case _:
            mark = random_symbols(rng, 1)[0] * rng.uniform(0.06, 0.18)
            waves = tile.mask([mark + at for at in rng.uniform(-1, 1, (rng.integers(6, 25), 2))]) - 0.5
    tile.wash((waves + 0.5).clip(0, 1) * pick(rng, [rng.uniform(0.15, 0.5), rng.uniform(0.3, 1)]), colour)


def draw_halo(rng: Generator, tile: Canvas, colour: Array) -> None:
    shapes = [arc(0, 0, 1, 1), arc(0, 0, 1, 1), star(int(rng.integers(8, 16)), 0.75), rosette(10, 0.2), star(2, 1)]
    tile.fill(pick(rng, shapes) * rng.uniform(0.82, 1), colour)


def draw_frame(rng: Generator, tile: Canvas, outline: Array, colour: Array, bold: bool) -> None:
    width = rng.uniform(0.14, 0.28) if bold else rng.uniform(0.03, 0.16)
    inset = pick(rng, [0, 0, rng.uniform(0.03, 0.1)])
    tile.stroke(outline * (1 - inset - width / 2), colour, width + 0.02)
    if not inset and rng.random() < 0.6:
        tile.wash(1 - tile.mask([outline * (1 - width)]), colour)
    if rng.random() < 0.2:
        tile.stroke(outline * (0.93 - inset - width), colour, 0.025)


def word(rng: Generator) -> str:
    letters = "".join(rng.choice(list(string.ascii_uppercase), rng.integers(4, 10)))
    return letters if rng.random() < 0.7 else letters.title()


def draw_caption(rng: Generator, tile: Canvas, text: str, side: int, ink: Array, banner: Array | None) -> None:
    """Along the bottom if `side` is 1, or the top if it is -1."""
    height = rng.uniform(0.08, 0.13)
    middle = side * (rng.uniform(0.86, 0.93) - height)
    if banner is not None:
        tile.fill(SQUARE * (pick(rng, [1.1, 1.1, 0.88]), height + 0.1) + (0, middle + side * 0.02), banner)
    tile.part(0, middle, height).write(text, pick(rng, FONTS), ink)


def draw_corner_marks(rng: Generator, tile: Canvas, number: int, colour: Array) -> None:
    """A digit, a symbol or pips, as on playing cards. `number` runs from 0 to 5."""
    kind, size = pick(rng, ["digit", "symbol", "symbol", "pips"]), rng.uniform(0.09, 0.17)
    symbols = random_symbols(rng, 6)
    for x, y in SQUARE[pick(rng, [[0], [2], [0, 2], [0, 1, 2, 3]])] * (0.9 - size):
        corner = tile.part(x, y, size)
        if kind == "digit":
            corner.write(str(number + 1), 2, colour)
        elif kind == "symbol":
            corner.fill(symbols[number], colour)
        else:
            for pip in range(number + 1):
                corner.fill(arc(pip % 3 * 0.8 - 0.8, pip // 3 * 0.9 - 0.45, 0.3, 0.3), colour)
