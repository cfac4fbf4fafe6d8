"""The six colours of a box, and its card."""

import numpy as np
from numpy.random import Generator

from datasets.drawing import Array, hsv, pick

# Hue, saturation and value of the inks that box games use, and how often.
INKS = {
    "red": (357, 0.85, 0.85, 9), "orange": (27, 0.88, 0.95, 7), "yellow": (52, 0.85, 0.96, 9),
    "lime": (85, 0.75, 0.8, 3), "green": (135, 0.75, 0.62, 8), "cyan": (188, 0.75, 0.85, 3),
    "blue": (215, 0.82, 0.8, 9), "purple": (278, 0.62, 0.66, 6), "pink": (328, 0.5, 0.96, 5),
    "brown": (24, 0.62, 0.56, 2), "navy": (228, 0.65, 0.58, 0.7), "white": (50, 0.03, 0.95, 2.5),
    "grey": (220, 0.04, 0.55, 1),
}  # fmt: skip
DEEP_ONLY = "brown", "navy", "white", "grey"  # a pastel of one of these is a pastel of another


def random_colours(rng: Generator, white_shows: bool, plain: bool) -> dict[str, Array]:
    kind = "bright" if plain else pick(rng, ["bright"] * 5 + ["soft", "pale", "pale", "earthy", "deep"])
    barred = DEEP_ONLY if kind == "pale" or plain else () if white_shows else ("white",)
    odds = np.array([ink[3] * (name not in barred) for name, ink in INKS.items()])
    strength, lift, depth = {
        "bright": (rng.uniform(0.92, 1.12), 0, rng.uniform(0.9, 1.08)),
        "soft": (rng.uniform(0.6, 0.85), 0.2, 1),
        "pale": (rng.uniform(0.3, 0.55), rng.uniform(0.6, 1), 1),
        "earthy": (rng.uniform(0.55, 0.8), 0, rng.uniform(0.72, 0.9)),
        "deep": (1.1, 0, rng.uniform(0.72, 0.85)),
    }[kind]
    colours = {}
    for name in rng.choice(list(INKS), 6, replace=False, p=odds / odds.sum()):
        hue, saturation, value = INKS[name][:3] + rng.normal(0, (3, 0.04, 0.04))
        colours[str(name)] = hsv(hue, saturation * strength, (value + (0.96 - value) * lift) * depth)
    return colours


def light(rng: Generator) -> Array:
    return hsv(rng.uniform(25, 60), rng.uniform(0, 0.18), rng.uniform(0.86, 1))


def dark(rng: Generator) -> Array:
    return hsv(rng.uniform(0, 360), rng.uniform(0, 0.45), rng.uniform(0.03, 0.2))


def kraft(rng: Generator) -> Array:
    return hsv(rng.uniform(25, 40), rng.uniform(0.2, 0.5), rng.uniform(0.55, 0.85))
