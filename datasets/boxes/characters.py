"""Whoever wears the expression: a head, with its hair, hat, ears, glasses and body. The head is the unit circle."""

from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from datasets.boxes.canvas import ACROSS, DOWN, Canvas
from datasets.boxes.symbols import random_head, random_symbols
from datasets.drawing import SQUARE, Array, any_colour, arc, hsv, pick, rosette, rounded_square, star, turned

CIRCLE = arc(0, 0, 1, 1)


class Manner(NamedTuple):
    """What all the characters of a box share."""

    outline: float  # its width, or 0
    gloss: float
    is_dressed: bool
    has_body: bool


def random_manner(rng: Generator, outlined: bool, dressed: bool) -> Manner:
    outline = rng.uniform(0.04, 0.2) * (rng.random() < (0.85 if outlined else 0.4))
    return Manner(outline, rng.uniform(0.15, 0.6) * (rng.random() < 0.3), dressed, dressed and rng.random() < 0.55)


def draw_character(
    rng: Generator, head: Canvas, manner: Manner, skin: Array, ink: Array, clothes: Array | None = None
) -> None:
    """With `clothes`, the hair and the body are of that colour."""
    hairs = [ink, ink, hsv(rng.uniform(10, 45), rng.uniform(0.4, 0.9), rng.uniform(0.15, 0.9)), any_colour(rng)]
    hair, shirt = pick(rng, [*hairs, skin * 0.6]), pick(rng, [any_colour(rng), skin, np.full(3, 240.0), ink])
    if clothes is not None:
        hair = shirt = clothes

    def outlined(shapes: list[Array], colour: Array) -> None:
        for shape in shapes if manner.outline else ():
            head.stroke(shape, ink, manner.outline)
        for shape in shapes:
            head.fill(shape, colour)

    shapes = random_head(rng)
    if manner.has_body:
        outlined([SQUARE * (0.32, 0.5) + (rng.normal(0, 0.1), 1)], skin)
        outlined(_body(rng), shirt)
    if manner.is_dressed:
        outlined(_back_hair(rng), hair)
        oval = CIRCLE * (rng.uniform(0.82, 1), rng.uniform(1, 1.15))
        ears = [arc(side * 0.95, 0.1, 0.2, 0.26) for side in pick(rng, [(-1, 1), (-1,), ()])]
        shapes = pick(rng, [shapes, [oval, *ears], [rounded_square(0.7) * (0.9, 1.05), *ears]])
    outlined(shapes, skin)
    if manner.gloss:
        x, y = (ACROSS - head.middle[0]) / head.radius, (DOWN - head.middle[1]) / head.radius
        away, mask = np.hypot(x + 0.1, y + 0.35) / 1.3, head.mask(shapes) * manner.gloss
        head.wash(mask * away**3, skin * 0.4)
        head.wash(mask * (1 - away * 1.6).clip(0), np.full(3, 255.0))
    if manner.is_dressed:
        outlined(_fringe(rng), hair)
        _draw_trimming(rng, head, ink, hair, shirt)


def _body(rng: Generator) -> list[Array]:
    if rng.random() < 0.7:
        return [arc(rng.normal(0, 0.15), rng.uniform(2, 2.3), rng.uniform(1, 1.7), 1)]
    limbs = [turned(SQUARE * (0.5, 0.09), side * rng.normal(0, 0.6)) + np.array([side, 0.7]) for side in (-1, 1)]
    return [*limbs, *(rounded_square(0.6) * (0.2, 0.45) + (side * 0.4, 1.3) for side in (-1, 1))]


def _back_hair(rng: Generator) -> list[Array]:
    size, lean = rng.uniform(1.1, 1.45), rng.normal(0, 0.15)
    return pick(rng, [
        [],
        [CIRCLE * (size * 0.92, 1) + (lean, -0.3)],
        [rosette(int(rng.integers(8, 18)), 0.15) * size + (lean, -0.3)],
        [star(int(rng.integers(7, 15)), 0.7) * (size, 1.1) + (lean, -0.45)],
        [rounded_square(0.7) * (size * 0.9, size) + (lean, 0.1)],
        [CIRCLE * rng.uniform(0.3, 0.5) + (lean * 3, -1.25)],
        [arc(side * 1.1, y, 0.35, tall) for y, tall in [rng.uniform((-0.8, 0.3), (0.5, 0.8))] for side in (-1, 1)],
        [arc(side * 0.45, -1.25, 0.2, 0.6) for side in (-1, 1)],
    ])  # fmt: skip


def _fringe(rng: Generator) -> list[Array]:
    along = np.linspace(1, -1, 25)
    line = rng.uniform(-0.75, -0.5) + along * rng.normal(0, 0.15) + along**4 * rng.uniform(0, 0.5)
    line += np.abs(np.sin(along * rng.uniform(2, 9))) * pick(rng, [0, 0.15])
    cap = np.concatenate([arc(0, -0.35, 1.02, rng.uniform(0.7, 1), 180, 360), np.stack([along, line], 1)])
    brim = SQUARE * (rng.uniform(1, 1.4), 0.08) + (rng.normal(0, 0.2), -0.68)
    crown = pick(rng, [SQUARE * (0.7, 0.4) - (0, 1.05), arc(0, -0.7, 0.9, 0.7, 180, 360), star(3, 0.5) - (0, 1.15)])
    return pick(rng, [[cap], [cap], [cap], [brim, crown], []])


def _draw_trimming(rng: Generator, head: Canvas, ink: Array, hair: Array, shirt: Array) -> None:
    match pick(rng, ["glasses", "beard", "bow", "band", "freckles", "whiskers", "", "", "", ""]):
        case "glasses":
            lens = pick(rng, [CIRCLE, rounded_square(0.4)]) * rng.uniform(0.27, 0.36)
            for side in (-1, 1):
                head.stroke(lens + np.array([side * 0.37, -0.15]), ink, 0.05)
        case "beard":
            head.fill(np.concatenate([arc(0, 0.1, 1, 1.15, 0, 180), arc(0, 0.1, 0.85, 0.75, 180, 0)]), hair)
        case "bow":
            head.fill(random_symbols(rng, 1)[0] * 0.3 + (rng.uniform(-0.8, 0.8), -0.9), any_colour(rng))
        case "band":
            head.stroke(arc(0, -0.35, 0.95, 0.5, 190, 350), shirt, 0.2, closed=False)
        case "freckles":
            for x, y in rng.normal((0.55, 0.2), 0.08, (8, 2)):
                head.fill(arc(x * rng.choice([-1, 1]), y, 0.025, 0.025), ink)
        case "whiskers":
            for side, slope in np.ndindex(2, 3):
                whisker = np.array([[0.6, 0.2], [1.15, slope * 0.2]]) * (2 * side - 1, 1)
                head.stroke(whisker, ink, 0.03, closed=False)
