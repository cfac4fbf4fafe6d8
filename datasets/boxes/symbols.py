"""Outlines other than a plain circle: the shapes of heads, and symbols for decks that have no faces."""

import numpy as np
from numpy.random import Generator

from datasets.drawing import SQUARE, Array, arc, heart, pick, rosette, rounded_square, star, turned


def random_head(rng: Generator) -> list[Array]:
    """Overlapping outlines that make up a head."""
    circle = arc(0, 0, 1, 1)
    ears = [arc(side * 0.68, -0.72, 0.3, 0.3) for side in (-1, 1)]
    horns = [np.array([[side * 0.85, -0.3], [side * 0.85, -1], [side * 0.2, -0.8]]) for side in (-1, 1)]
    others = [
        [rounded_square(rng.uniform(0.2, 0.8)) * 0.95],
        [arc(0, 0, rng.uniform(0.82, 1), rng.uniform(0.88, 1))],
        [rosette(int(rng.integers(5, 16)), rng.uniform(0.06, 0.2))],
        [star(int(rng.integers(8, 18)), 0.85) * 1.05],
        [circle * 0.92, *ears],
        [circle * 0.92, *horns],
    ]
    return [circle] if rng.random() < 0.55 else pick(rng, others)


def random_symbols(rng: Generator, count: int) -> list[Array]:
    """Outlines that differ from each other at every quarter turn."""
    arm, waist = rng.uniform(0.22, 0.42), rng.uniform(0.3, 0.5)
    plus = np.concatenate([turned(np.array([[-arm, -arm], [-arm, -1], [arm, -1]]), q * np.pi / 2) for q in range(4)])
    clover = rosette(4, rng.uniform(0.55, 0.8), rng.uniform(0.4, 0.9))
    symbols = [
        arc(0, 0, 1, 1) * rng.uniform(0.85, 1),
        SQUARE * rng.uniform(0.7, 0.9),
        star(2, rng.uniform(0.8, 1)),
        star(3, 0.5) + np.array([0, 0.2]),
        turned(star(4, waist), np.pi / 4) * rng.uniform(1, 1.25),
        star(4, waist * 0.8),
        star(5, waist),
        star(6, waist + 0.12),
        star(8, waist + 0.08),
        pick(rng, [plus, clover]),
        turned(pick(rng, [plus, clover]), np.pi / 4),
        rosette(3, 0.6),
        rosette(6, 0.4),
        heart(),
        np.concatenate([arc(0, 0, 1, 1, 50, 310), arc(0.5, 0, 0.7, 0.75, 280, 80)]),
        np.array([[0, -1], [0.9, 0], [arm, 0], [arm, 1], [-arm, 1], [-arm, 0], [-0.9, 0]]),
        np.concatenate([arc(0, 0.3, 0.68, 0.68, -30, 210), [[0, -1]]]),
        np.concatenate([arc(0, 0, 1, 1), arc(0, 0, 0.55, 0.55, 360, 0)]),
    ]
    return [symbols[index] for index in rng.permutation(len(symbols))[:count]]
