"""Shapes, colours and noise that the other generators draw with. Shapes span -1 to 1, with y down."""

import colorsys
from collections.abc import Sequence
from typing import Any, TypeVar

import cv2
import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

Array = NDArray[Any]
T = TypeVar("T")
SUBPIXEL_BITS = 4
SQUARE = np.array([[-1.0, -1], [1, -1], [1, 1], [-1, 1]])


def pick(rng: Generator, options: Sequence[T]) -> T:
    return options[int(rng.integers(len(options)))]


def log_uniform(rng: Generator, low: float, high: float) -> float:
    return float(np.exp(rng.uniform(np.log(low), np.log(high))))


def hsv(hue: float, saturation: float, value: float) -> Array:
    """An RGB colour from 0 to 255. The hue is in degrees."""
    red_green_blue = colorsys.hsv_to_rgb(hue % 360 / 360, min(max(saturation, 0), 1), min(max(value, 0), 1))
    return np.array(red_green_blue, np.float32) * 255


def any_colour(rng: Generator) -> Array:
    return hsv(rng.uniform(0, 360), pick(rng, [rng.uniform(0, 0.2), rng.uniform(0.2, 1)]), rng.uniform(0.1, 1))


def arc(x: float, y: float, width: float, height: float, start: float = 0, stop: float = 360) -> Array:
    angles = np.radians(np.linspace(start, stop, 33))
    return np.stack([x + width * np.cos(angles), y + height * np.sin(angles)], 1)


def star(points: int, inner: float) -> Array:
    angles = np.arange(2 * points) * np.pi / points
    radii = np.tile([1, inner], points)
    return np.stack([radii * np.sin(angles), -radii * np.cos(angles)], 1)


def rosette(petals: int, depth: float, sharpness: float = 0.6) -> Array:
    angles = np.linspace(0, 2 * np.pi, 96, endpoint=False)
    radii = 1 - depth + depth * np.abs(np.cos(angles * petals / 2)) ** sharpness
    return np.stack([radii * np.sin(angles), -radii * np.cos(angles)], 1)


def heart() -> Array:
    across = np.linspace(-1, 1, 21)
    lift, half = 0.62 * np.sqrt(np.abs(across)), 0.72 * np.sqrt(1 - across**2)
    return np.concatenate([np.stack([across, 0.25 - lift - half], 1), np.stack([across, 0.25 - lift + half], 1)[::-1]])


def rounded_square(radius: float) -> Array:
    """A radius of 1 gives a circle."""
    reach = 1 - radius
    corners = zip(SQUARE * reach, (180, 270, 0, 90), strict=True)
    return np.concatenate([arc(x, y, radius, radius, start, start + 90)[::4] for (x, y), start in corners])


def turned(shape: Array, angle: float) -> Array:
    cos, sin = np.cos(angle), np.sin(angle)
    return np.asarray(shape @ np.array([[cos, sin], [-sin, cos]]))


def _fixed(pixels: Array) -> list[Array]:
    return [np.round(np.clip(pixels, -3e4, 3e4) * 2**SUBPIXEL_BITS).astype(np.int32)]


def _ink(colour: Array | float) -> tuple[float, ...]:
    return tuple(float(channel) for channel in np.atleast_1d(colour))


def fill(image: Array, pixels: Array, colour: Array | float) -> None:
    cv2.fillPoly(image, _fixed(pixels), _ink(colour), cv2.LINE_AA, SUBPIXEL_BITS)


def stroke(image: Array, pixels: Array, colour: Array | float, width: float, closed: bool = False) -> None:
    cv2.polylines(image, _fixed(pixels), closed, _ink(colour), max(1, round(width)), cv2.LINE_AA, SUBPIXEL_BITS)


def write(image: Array, text: str, at: Array, height: float, colour: Array | float) -> None:
    origin = (int(at[0]), int(at[1]))
    weight = max(1, round(height / 8))
    cv2.putText(image, text, origin, cv2.FONT_HERSHEY_SIMPLEX, height / 24, _ink(colour), weight, cv2.LINE_AA)


def clouds(rng: Generator, shape: tuple[int, ...], down: int, across: int) -> Array:
    """Smooth noise of about unit spread, with that many bumps each way."""
    coarse = rng.standard_normal((down, across), np.float32)
    return cv2.resize(coarse, (shape[1], shape[0]), interpolation=cv2.INTER_CUBIC)


def to_bytes(image: Array) -> Array:
    return np.asarray(np.clip(image + 0.5, 0, 255).astype(np.uint8))
