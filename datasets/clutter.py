"""Things on a table that are not tiles."""

import cv2
import numpy as np
from numpy.random import Generator

from datasets.camera import Camera
from datasets.drawing import SQUARE, Array, any_colour, arc, fill, hsv, pick, rounded_square, stroke, turned, write

Patch = tuple[Array, Array]  # an outline in pixels, and its colour


def _solid(camera: Camera, outline: Array, height: float, colour: Array) -> list[Patch]:
    top = camera.project(outline, height)
    hull = cv2.convexHull(np.concatenate([camera.project(outline), top]).astype(np.float32))[:, 0]
    return [(hull, colour * 0.7), (top, colour)]


def draw_thing(rng: Generator, image: Array, camera: Camera, at: Array) -> None:
    """A cup, coin, snack, pencil, phone or score pad."""
    colour, angle, circle = any_colour(rng), rng.uniform(0, 6.3), arc(0, 0, 1, 1)
    kind = pick(rng, ["cup", "coin", "snack", "pencil", "phone", "pad"])
    outline, height = {
        "cup": (circle * rng.uniform(0.7, 1.3), min(rng.uniform(1, 3), camera.distance / 4)),
        "coin": (circle * rng.uniform(0.25, 0.6), 0.06),
        "snack": (circle * rng.uniform(0.2, 0.7, 2) + rng.normal(0, 0.03, circle.shape), 0.2),
        "pencil": (SQUARE * (2.5, 0.12), 0.2),
        "phone": (rounded_square(0.2) * (1.1, 2.2), 0.2),
        "pad": (SQUARE * rng.uniform(0.8, 2.2, 2), 0.05),
    }[kind]
    placed = turned(outline, angle)
    for pixels, paint in _solid(camera, placed + at, height, colour):
        fill(image, pixels, paint)
    if kind in ("cup", "phone"):
        fill(image, camera.project(placed * 0.86 + at, height), any_colour(rng) * 0.6)
    elif kind == "coin":
        stroke(image, camera.project(placed * 0.8 + at, height), colour * 0.7, 1)
    elif kind == "pad":
        write(image, str(rng.integers(999)), camera.project(at - 0.4), camera.tile_pixels * 0.4, colour * 0.3)


def draw_hand(
    rng: Generator, image: Array, camera: Camera, fingertip: Array, angle: float | None = None, sleeve: float = 8
) -> Array:
    """Draw a hand and its sleeve, which is that many tile sides long. Returns the mask of what they hide."""
    skin = hsv(rng.uniform(12, 30), rng.uniform(0.25, 0.6), rng.uniform(0.3, 0.95))
    parts = [(arc(3.6, 0.4, 1.6, 1.35), skin), (SQUARE * (1.5, 0.9) + (5.5, 0.4), skin)]
    for finger in range(5):
        shape = turned(rounded_square(0.9) * (1.5, 0.3), (0.1 * (1 - finger) if finger < 4 else -0.6))
        parts.append(
            (shape + np.array([1.5 + abs(finger - 1) * 0.35, finger * 0.62 - 0.62]), skin * rng.uniform(0.88, 1))
        )
    parts.append((SQUARE * (sleeve / 2, 1.2) + (6.3 + sleeve / 2, 0.4), any_colour(rng)))
    hidden, angle = np.zeros(image.shape[:2], np.uint8), rng.uniform(0, 6.3) if angle is None else angle
    for shape, colour in parts:
        pixels = camera.project(turned(shape, angle) + fingertip, 0.6)
        fill(image, pixels, colour)
        stroke(image, pixels, colour * 0.85, 1, closed=True)
        fill(hidden, pixels, 255)
    return hidden
