"""What tiles lie on: wood, cloth, checks, flowers, printed boards and paper."""

import string
from collections.abc import Callable

import cv2
import numpy as np
from numpy.random import Generator

from datasets.drawing import (
    SQUARE,
    Array,
    any_colour,
    arc,
    clouds,
    fill,
    heart,
    hsv,
    log_uniform,
    pick,
    rosette,
    rounded_square,
    star,
    stroke,
    to_bytes,
    turned,
    write,
)  # fmt: skip

SIZE = 768
PIXELS_PER_TILE = 48
SHAPE = (SIZE, SIZE)


def _tinted(shade: Array, colour: Array) -> Array:
    return cv2.merge([cv2.convertScaleAbs(np.maximum(shade, 0), alpha=float(channel)) for channel in colour])


def _pale(rng: Generator) -> Array:
    return hsv(rng.uniform(0, 360), rng.uniform(0, 0.12), rng.uniform(0.75, 1))


def plain(rng: Generator) -> Array:
    bumps = int(rng.integers(3, 40))
    shade = 1 + clouds(rng, SHAPE, bumps, bumps) * rng.uniform(0, 0.05)
    shade += clouds(rng, SHAPE, 300, 300) * rng.uniform(0, 0.06)
    return _tinted(shade, pick(rng, [_pale(rng), any_colour(rng)]))


def wood(rng: Generator) -> Array:
    shade = 1 + clouds(rng, SHAPE, int(rng.integers(80, 400)), 8) * rng.uniform(0.01, 0.09)
    rings = np.linspace(0, rng.uniform(40, 300), SIZE, dtype=np.float32)[:, None] + clouds(rng, SHAPE, 14, 4) * 4
    shade += np.sin(rings) * rng.uniform(0, 0.13)
    width, length, joint = int(rng.integers(30, 260)), int(rng.integers(120, 900)), rng.uniform(0.3, 1.3)
    for top in range(0, SIZE, width):
        for left in range(-int(rng.integers(length)), SIZE, length):
            plank = shade[top : top + width, max(left, 0) : left + length]
            plank *= rng.uniform(0.86, 1.12)
            plank[:2] *= min(joint, 1)
            plank[:, :1] *= min(joint, 1)
    image = _tinted(shade, hsv(rng.uniform(14, 40), rng.uniform(0.15, 0.75), rng.uniform(0.2, 0.9)))
    for x, y in rng.uniform(0, SIZE, (rng.integers(4), 2)):
        fill(image, arc(x, y, rng.uniform(5, 24), rng.uniform(3, 12)), image[int(y), int(x)] * 0.55)
    return image


def knotty(rng: Generator) -> Array:
    """Wood with ringed knots, which are as round and as large as a token."""
    image = wood(rng)
    for x, y in rng.uniform(0, SIZE, (rng.integers(15, 50), 2)):
        knot = turned(arc(0, 0, 1, rng.uniform(0.6, 1)) + rng.normal(0, 0.015, (33, 2)), rng.uniform(0, 3))
        size, colour, shades = rng.uniform(10, 36), image[int(y), int(x)].copy(), rng.uniform((0.25, 0.45), (0.6, 0.9))
        for ring, share in enumerate(np.linspace(1, 0, rng.integers(2, 10), endpoint=False)):
            fill(image, knot * size * share + (x, y), colour * shades[ring % 2])
    return cv2.GaussianBlur(image, (0, 0), rng.uniform(0.3, 1))


def stone(rng: Generator) -> Array:
    field = np.sum([clouds(rng, SHAPE, bumps, bumps) / bumps**0.5 for bumps in (6, 18, 54, 160)], 0)
    shade = 1 + pick(rng, [field, -np.exp(-np.abs(field) * 14), np.sign(field) * 0.5]) * rng.uniform(0.1, 0.6)
    return _tinted(shade, pick(rng, [_pale(rng), any_colour(rng)]))


def checks(rng: Generator) -> Array:
    period = pick(rng, [log_uniform(rng, 10, 220), PIXELS_PER_TILE * rng.uniform(1.6, 2.6)])
    band = (np.arange(SIZE) % period < period * pick(rng, [0.5, 0.5, rng.uniform(0.1, 0.5)])).astype(np.float32)
    gingham, stripes = np.add.outer(band, band) / 2, np.add.outer(band, band * 0)
    weave = pick(rng, [gingham, gingham, stripes, np.abs(np.subtract.outer(band, band))])
    first, second = pick(rng, [_pale(rng), any_colour(rng)]), any_colour(rng)
    return to_bytes(first + weave[..., None] * (second - first))


def _motif(rng: Generator) -> list[tuple[Array, Array]]:
    """A flower, fruit, leaf or dot, as outlines with their colours."""
    circle, petals = arc(0, 0, 1, 1), rosette(int(rng.integers(4, 18)), rng.uniform(0.2, 0.7))
    first, second, third = (hsv(rng.uniform(-40, 200), rng.uniform(0.3, 1), rng.uniform(0.3, 1)) for _ in range(3))
    leaf, shine = arc(0.8, -0.6, 0.55, 0.2), arc(-0.35, -0.35, 0.22, 0.13)
    return pick(rng, [
        [(petals, first), (circle * rng.uniform(0.2, 0.55), second)],
        [(leaf, third), (petals, first), (turned(petals, 0.3) * 0.7, first * 0.8), (circle * 0.35, second)],
        [(circle * (1, rng.uniform(0.7, 1)), first), (shine, first / 2 + 127), (leaf, third)],
        [(circle, first), (circle * 0.8, second), (star(8, 0.3) * 0.7, first)],
        [(circle, any_colour(rng))],
        [(pick(rng, [heart(), star(5, 0.45), SQUARE * 0.8, circle * (1, 0.35)]), first)],
    ])  # fmt: skip


def flowers(rng: Generator) -> Array:
    image, motifs = plain(rng), [_motif(rng) for _ in range(rng.integers(1, 6))]
    radius = log_uniform(rng, 10, 70)
    step = radius * rng.uniform(2.1, 4)
    in_rows = rng.random() < 0.3
    for x in np.arange(0, SIZE, step):
        for y in np.arange(0, SIZE, step):
            at = np.array([x, y]) + (0 if in_rows else rng.normal(0, step / 2, 2))
            scale, angle = (1, 0) if in_rows else (rng.uniform(0.45, 1.4), rng.uniform(0, 6.3))
            for shape, colour in pick(rng, motifs):
                fill(image, turned(shape, angle) * radius * scale + at, colour)
    return image


def printed_grid(rng: Generator) -> Array:
    """Another game's board or a cutting mat, with marked squares about the size of a tile."""
    image, step = plain(rng), PIXELS_PER_TILE * pick(rng, [1.04, 1.1, rng.uniform(0.5, 1.8)])
    line, frame, text, width = any_colour(rng), any_colour(rng), any_colour(rng), rng.uniform(1, 4)
    places, marked, filled = np.arange(0, SIZE, step), rng.uniform(0, 0.35) * rng.integers(2), rng.random() < 0.4
    for at in places:
        stroke(image, np.array([[at, 0], [at, SIZE]]), line, width)
        stroke(image, np.array([[0, at], [SIZE, at]]), line, width)
    for x in places:
        for y in places[rng.random(len(places)) < marked]:
            square = (SQUARE * 0.46 + 0.5) * step + (x, y)
            if filled:
                fill(image, square, frame)
            else:
                stroke(image, square, frame, width + 1, closed=True)
            write(image, pick(rng, string.digits), np.array([x + step * 0.25, y + step * 0.8]), step * 0.6, text)
    return np.ascontiguousarray(np.rot90(image, int(rng.integers(4))))


def squares(rng: Generator) -> Array:
    """A tiled top or a patchwork cloth: blank squares of a tile's size, in one colour or several."""
    step = PIXELS_PER_TILE * rng.uniform(0.8, 1.5)
    image = _tinted(np.ones(SHAPE, np.float32), pick(rng, [_pale(rng), any_colour(rng)]))
    colours = [pick(rng, [_pale(rng), any_colour(rng)]) for _ in range(pick(rng, [1, 1, 2, 5]))]
    shape = rounded_square(pick(rng, [0.02, rng.uniform(0.02, 0.3)])) * step * rng.uniform(0.38, 0.49)
    for place in np.ndindex(*[int(SIZE / step) + 1] * 2):
        fill(image, shape + (np.array(place) + 0.5) * step, pick(rng, colours) * rng.uniform(0.96, 1))
    return image


def newspaper(rng: Generator) -> Array:
    image, y = plain(rng), 0.0
    while y < SIZE:
        height = log_uniform(rng, 8, 50)
        y += height * rng.uniform(1.3, 3)
        words = "".join(rng.choice(list(string.ascii_letters + " " * 10), 50))
        write(image, words, np.array([rng.uniform(-99, 300), y]), height, any_colour(rng) * 0.5)
    for _ in range(rng.integers(8)):
        fill(image, SQUARE * rng.uniform(10, 90, 2) + rng.uniform(0, SIZE, 2), any_colour(rng))
    return image


SURFACES: tuple[Callable[[Generator], Array], ...] = (
    plain, plain, wood, wood, wood, stone, checks, checks, flowers, flowers, flowers, printed_grid, printed_grid,
    squares, knotty, newspaper,
)  # fmt: skip


def random_surface(rng: Generator) -> Array:
    return pick(rng, SURFACES)(rng)
