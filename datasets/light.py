"""The room's light, and what a phone's lens and sensor do to a picture."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.random import Generator

from datasets.drawing import Array, arc, clouds, fill, pick, turned

GAMMA = 2.2
_LINEAR = (np.arange(256, dtype=np.float32) / 255) ** GAMMA


@dataclass(frozen=True)
class Light:
    warmth: float = 0  # log of red over green, and of green over blue, that white balance leaves
    tint: float = 0
    exposure: float = 1
    unevenness: float = 0.08
    shadow: float = 0  # the share of light that a player's shadow takes
    glare: float = 0
    blur: float = 0.5  # pixels
    shake: float = 0  # pixels
    noise: float = 2  # grey levels
    saturation: float = 1


def random_light(rng: Generator) -> Light:
    return Light(
        warmth=pick(rng, [rng.normal(0, 0.08), rng.uniform(-0.25, 0.6)]),
        tint=rng.normal(0, 0.05),
        exposure=pick(rng, [rng.uniform(0.7, 1.15), rng.uniform(0.25, 1.3)]),
        unevenness=rng.uniform(0, 0.25),
        shadow=rng.uniform(0.2, 0.7) * (rng.random() < 0.4),
        glare=rng.uniform(0.03, 0.3) * (rng.random() < 0.55),
        blur=pick(rng, [0.3, rng.uniform(0.3, 0.8), rng.uniform(0.3, 1.3)]),
        shake=rng.uniform(2, 4) * (rng.random() < 0.1),
        noise=rng.uniform(0.5, 6),
        saturation=rng.uniform(0.8, 1.2),
    )


def expose(rng: Generator, albedo: Array, gloss: Array, light: Light) -> Array:
    """The photo of a scene, given its own colours and how glossy each pixel is (0 to 255)."""
    height, width = gloss.shape
    shade = np.exp(clouds(rng, (64, 64), 3, 3) * light.unevenness) * light.exposure
    if light.shadow:
        cast = np.zeros((64, 64), np.uint8)
        fill(
            cast,
            turned(arc(0, 0, rng.uniform(20, 60), rng.uniform(5, 22)), rng.uniform(0, 3)) + rng.uniform(0, 64, 2),
            1e3,
        )
        shade *= 1 - light.shadow / 255 * cv2.GaussianBlur(cast, (0, 0), rng.uniform(0.3, 3))
    linear: Array = cv2.LUT(albedo, _LINEAR) * cv2.resize(shade, (width, height))[..., None]
    if light.glare:
        down, across = (
            np.exp(-(((np.linspace(0, 1, n) - rng.random()) / rng.uniform(0.15, 0.7)) ** 2)) for n in gloss.shape
        )
        linear += (np.outer(down, across * light.glare / 255).astype(np.float32) * gloss)[..., None]
    lamp = np.exp([light.warmth * 0.8, light.tint, -light.warmth * 1.2])
    linear = cv2.transform(linear, np.diag(lamp / lamp.max() ** 0.7))
    photo: Array = cv2.GaussianBlur(cv2.pow(linear, 1 / GAMMA), (0, 0), light.blur)
    if light.shake:
        reach = int(light.shake)
        trail = np.zeros((2 * reach + 1,) * 2, np.float32)
        for x, y in turned(np.linspace([-0.5, 0], [0.5, 0], 9) * light.shake, rng.uniform(0, 3)):
            trail[round(y) + reach, round(x) + reach] += 1 / 9
        photo = cv2.filter2D(photo, -1, trail)
    photo = cv2.transform(photo, (np.eye(3) * light.saturation + (1 - light.saturation) / 3) * 255)
    grain = rng.standard_normal((height, width, 1), np.float32) * light.noise
    return cv2.convertScaleAbs(np.maximum(photo + grain, 0))


def as_jpeg(photo: Array, quality: int) -> bytes:
    pixels = cv2.cvtColor(photo, cv2.COLOR_RGB2BGR)
    return cv2.imencode(".jpg", pixels, [cv2.IMWRITE_JPEG_QUALITY, quality])[1].tobytes()
