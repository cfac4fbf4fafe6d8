"""Upright tiles that show a mood, or no face at all."""

import string

import cv2
import numpy as np
from numpy.random import Generator

from datasets.boxes.cartoonist import Cartoonist, Paints
from datasets.boxes.recipes import features_of
from datasets.boxes.symbols import random_head, random_symbols
from datasets.drawing import (
    Array,
    any_colour,
    arc,
    fill,
    hsv,
    pick,
    rosette,
    rounded_square,
    star,
    stroke,
    to_bytes,
    turned,
    write,
)  # fmt: skip

CANVAS, SIZE = 128, 64  # pixels: drawn, and kept
MIDDLE = (CANVAS - 1) / 2
STYLES = ("head", "head", "head", "glossy", "glossy", "cut-out", "cut-out", "full-bleed", "ground", "line art")


def mood_tile(rng: Generator, mood: str | None) -> Array:
    own = hsv(rng.uniform(0, 360), rng.uniform(0.4, 1), rng.uniform(0.55, 1))
    light = hsv(rng.uniform(25, 60), rng.uniform(0, 0.25), rng.uniform(0.8, 1))
    dark = hsv(rng.uniform(0, 360), rng.uniform(0, 0.6), rng.uniform(0.02, 0.22))
    card = pick(rng, [light, light, dark])
    image = _face(rng, mood, own, card, dark) if mood else _no_face(rng, own, card)
    if rng.random() < 0.25:
        rim = rounded_square(rng.uniform(0.02, 0.4)) * rng.uniform(0.9, 1) * MIDDLE + MIDDLE
        stroke(image, rim, pick(rng, [own, light, dark]), rng.uniform(2, 8), closed=True)
    if rng.random() < 0.12:
        stroke(image, arc(MIDDLE, MIDDLE, CANVAS * 0.64, CANVAS * 0.64), any_colour(rng), CANVAS * 0.27)
    return cv2.resize(image, (SIZE, SIZE), interpolation=cv2.INTER_AREA)


def _blank(colour: Array) -> Array:
    return cv2.repeat(to_bytes(colour).reshape(1, 1, 3), CANVAS, CANVAS)


def _face(rng: Generator, mood: str, own: Array, card: Array, dark: Array) -> Array:
    style, white = pick(rng, STYLES), np.full(3, rng.uniform(230, 255))
    ink = pick(rng, [dark, dark, hsv(32, 0.9, rng.uniform(0.25, 0.42)), own * rng.uniform(0.2, 0.45)])
    ground, skin, ink = {
        "cut-out": (card, own, card) if rng.random() < 0.7 else (own, card, own),
        "line art": (card, card, own) if rng.random() < 0.7 else (own, own, card),
        "full-bleed": (own, own, pick(rng, [ink, ink, white])),
        "ground": (own, pick(rng, [white, hsv(48, 0.75, 1), hsv(27, 0.3, 0.95)]), ink),
    }.get(style, (pick(rng, [card] * 5 + [white * 0.65 + own * 0.35]), own, ink))
    if style in ("cut-out", "line art") or rng.random() < 0.08:
        paints = Paints(ink, skin, pick(rng, [skin, ink]), *[pick(rng, [ink, ink, skin])] * 2)
    else:
        red = hsv(rng.normal(355, 12), rng.uniform(0.4, 0.9), rng.uniform(0.7, 1))
        blue = hsv(rng.normal(205, 12), rng.uniform(0.3, 0.8), rng.uniform(0.7, 1))
        paints = Paints(ink, skin, white, *(pick(rng, [paint] * 4 + [any_colour(rng)]) for paint in (red, blue)))
    image, radius = _blank(ground), MIDDLE * rng.uniform(0.68, 1.02)
    head = [shape * radius + MIDDLE for shape in (random_head(rng) if rng.random() < 0.6 else [arc(0, 0, 1, 1)])]
    if rng.random() < {"line art": 0.85, "cut-out": 0}.get(style, 0.35):
        width = radius * rng.uniform(0.06, 0.3 if style == "line art" else 0.18)
        for shape in head:
            stroke(image, shape, pick(rng, [ink, ink, skin * 0.7]) if style != "line art" else ink, width, True)
    for shape in head:
        fill(image, shape, skin)
    if style == "glossy":
        _shade(rng, image, head, skin, radius)
    if rng.random() < 0.06:
        hair = np.minimum(rosette(int(rng.integers(6, 16)), 0.12) * 1.05, (2, -rng.uniform(0.62, 0.8)))
        fill(image, hair * (0.8, 1) * radius + MIDDLE, pick(rng, [ink, any_colour(rng)]))
    spread = radius * rng.uniform(0.85, 1.2 if style == "full-bleed" else 1.08) * rng.uniform(0.94, 1.06, 2)
    Cartoonist(rng, image, MIDDLE + rng.normal(0, 0.025 * radius, 2), spread, paints).draw(features_of(rng, mood))
    return image


def _shade(rng: Generator, image: Array, head: list[Array], skin: Array, radius: float) -> None:
    """A ball: lit from above, dark at the rim, perhaps with a highlight."""
    down, across = (np.mgrid[:16, :16] - 7.5) / 8 * MIDDLE / radius
    away = np.hypot(across - rng.normal(0, 0.2), down + rng.uniform(0, 0.5))[..., None].clip(0, 1.2) / 1.2
    lit, rim = skin + (255 - skin) * rng.uniform(0, 0.6), skin * rng.uniform(0.55, 0.95, 3).clip(0.6, 0.85)
    mask = np.zeros((CANVAS, CANVAS), np.uint8)
    for shape in head:
        fill(mask, shape, 1)
    cv2.copyTo(cv2.resize(to_bytes(lit + (rim - lit) * away ** rng.uniform(1, 4)), mask.shape), mask, image)
    if rng.random() < 0.4:
        gleam = turned(arc(0, -0.76, rng.uniform(0.15, 0.45), rng.uniform(0.05, 0.15)), rng.normal(0, 0.5))
        fill(image, gleam * radius + MIDDLE, (lit + 255) / 2)


def _no_face(rng: Generator, own: Array, card: Array) -> Array:
    ground, paint = (card, own) if rng.random() < 0.7 else (own, card)
    image, radius = _blank(ground), MIDDLE * rng.uniform(0.5, 1)
    if rng.random() < 0.15:
        fill(image, arc(MIDDLE, MIDDLE, radius, radius), paint)
        ground, paint, radius = paint, ground, radius * 0.7
    match pick(rng, ["symbol"] * 7 + ["letter", "pips", "scribble"]):
        case "symbol":
            points = int(rng.integers(3, 13))
            others = [star(points, rng.uniform(0.3, 0.8)), rosette(points, rng.uniform(0.2, 0.8))]
            shape = pick(rng, [*random_symbols(rng, 5), *others])
            if rng.random() < 0.15:
                stroke(image, shape * radius + MIDDLE, paint, rng.uniform(3, 12), closed=True)
            else:
                fill(image, shape * radius + MIDDLE, paint)
            if rng.random() < 0.25:
                inner = pick(rng, [shape, arc(0, 0, 1, 1)]) * radius * rng.uniform(0.15, 0.7)
                fill(image, inner + MIDDLE, pick(rng, [ground, any_colour(rng)]))
        case "letter":
            at = MIDDLE + np.array([-0.55, 0.6]) * radius
            write(image, pick(rng, string.ascii_letters + string.digits), at, radius * 1.4, paint)
        case "pips":
            count, size = int(rng.integers(1, 7)), rng.uniform(0.12, 0.3) * radius
            for angle in np.arange(count) * 2 * np.pi / count + rng.integers(8) * np.pi / 4:
                x, y = MIDDLE + np.array([np.cos(angle), np.sin(angle)]) * radius * 0.65 * (count > 1)
                fill(image, arc(x, y, size, size), paint)
        case _:
            for shape in random_symbols(rng, int(rng.integers(6))):
                shape = turned(shape * rng.uniform(0.15, 0.7, 2), rng.uniform(0, 6.3)) + rng.normal(0, 0.3, 2)
                fill(image, shape * radius + MIDDLE, pick(rng, [paint, any_colour(rng)]))
    return image
