"""A box's six expressions, each as layers of ink, white and accent: (SIZE, SIZE, 3)."""

import cv2
import numpy as np
from numpy.random import Generator

from datasets.boxes.canvas import ACROSS, DOWN, SIZE
from datasets.boxes.cartoonist import Cartoonist, Paints
from datasets.boxes.faces import ACCENT, INK, WHITE, Expression, Illustrator, random_expressions
from datasets.boxes.recipes import RECIPES, features_of
from datasets.boxes.symbols import random_symbols
from datasets.drawing import Array, clouds, fill, pick

REACH = 1.2  # head radii from the middle of the layers to their edge
MIDDLE, RADIUS = (SIZE - 1) / 2, SIZE / 2 / REACH


def symbols(rng: Generator) -> list[Array]:
    drawn = [np.zeros((SIZE, SIZE, 3), np.uint8) for _ in range(6)]
    for layers, shape in zip(drawn, random_symbols(rng, 6), strict=True):
        fill(layers, shape * RADIUS + MIDDLE, INK)
    return drawn


def illustrated(rng: Generator, faces: list[Expression] | None = None) -> list[Array]:
    illustrator = Illustrator(rng)
    return [illustrator.draw(face, SIZE, 1 / REACH) for face in faces or random_expressions(rng, 6)]


def cartooned(rng: Generator) -> list[Array]:
    drawn, manner, one_manner = [], rng.integers(2**31), rng.random() < 0.6
    for mood in rng.choice(list(RECIPES), 6, replace=False):
        drawn.append(layers := np.zeros((SIZE, SIZE, 3), np.uint8))
        paints = Paints(INK, np.zeros(3), WHITE, ACCENT, ACCENT)
        hand = np.random.default_rng(manner) if one_manner else rng
        Cartoonist(hand, layers, np.full(2, MIDDLE), np.full(2, RADIUS), paints).draw(features_of(rng, mood))
    return drawn


def in_a_medium(rng: Generator, layers: list[Array]) -> list[Array]:
    """As a fine pen, a shaky hand or a video game would give them."""
    match pick(rng, ["pen", "pen", "shaky", "shaky", "pixels"]):
        case "pen":
            thin = [cv2.erode(each, np.ones((3, 3), np.uint8)) for each in layers]
            return [cv2.addWeighted(one, 0.7, other, 0.3, 0) for one, other in zip(thin, layers, strict=True)]
        case "shaky":
            shakes = (DOWN + clouds(rng, DOWN.shape, 7, 7) * 0.025 for _ in layers)
            across = (ACROSS + clouds(rng, DOWN.shape, 7, 7) * 0.025) * SIZE / 2 + MIDDLE
            return [
                cv2.remap(each, across, down * SIZE / 2 + MIDDLE, cv2.INTER_LINEAR)
                for each, down in zip(layers, shakes, strict=True)
            ]
    side = int(rng.integers(18, 28))
    coarse = (cv2.resize(each, (side, side), interpolation=cv2.INTER_AREA) > 80 for each in layers)
    return [cv2.resize(each * np.uint8(255), (SIZE, SIZE), interpolation=cv2.INTER_NEAREST) for each in coarse]
