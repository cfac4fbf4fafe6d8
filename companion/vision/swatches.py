"""Measure a tile's colours. Which pixels carry the colour differs from deck to deck, so it is learned."""

import cv2
import numpy as np

from companion.vision.frames import Array

SIDE = 32  # pixels; coarse enough to forgive a crop that is a little off
SPOTS = 48  # pixels sampled for each swatch
FEWEST_SPOTS = 20
MIDDLE_GREY = 0.45


def shrunk(crops: Array, side: int = SIDE) -> Array:
    return np.array([cv2.resize(crop, (side, side), interpolation=cv2.INTER_AREA) for crop in crops], np.uint8).reshape(
        -1, side, side, 3
    )


def turned(crops: Array, angles: Array) -> Array:
    """Each crop turned anticlockwise by its angle in degrees."""
    side = crops.shape[1]
    result = np.empty_like(crops)
    for crop, angle, out in zip(crops, angles, result, strict=True):
        turn = cv2.getRotationMatrix2D(((side - 1) / 2,) * 2, float(angle), 1)
        out[:] = cv2.warpAffine(crop, turn, (side, side), borderMode=cv2.BORDER_REPLICATE)
    return result


class Swatches:
    """For each expression, where to sample the tile's own colour, then any pale and dark print that all tiles share."""

    def __init__(self, by_expression: list[Array], is_round: bool) -> None:
        """Takes each expression's upright crops, in all their colours."""
        down, across = np.abs(np.mgrid[:SIDE, :SIDE] - (SIDE - 1) / 2) / (SIDE / 2)
        inside = (np.hypot(down, across) < 0.93 if is_round else down**8 + across**8 < 0.96**8).ravel()
        spots = [_spots(shrunk(crops).astype(np.float32) / 255, inside) for crops in by_expression]
        shared = [kind for kind in range(3) if kind == 0 or all(len(found[kind]) >= FEWEST_SPOTS for found in spots)]
        self._paleness = np.array([1 if kind == 1 else -1 for kind in shared[1:]], np.float32)
        self._spots = np.array([[_evenly(found[kind]) for kind in shared] for found in spots])

    def measure(self, upright: Array, expressions: Array) -> Array:
        """An array of tiles x swatches x RGB, from 0 to 1."""
        pixels = shrunk(upright).reshape(len(upright), SIDE * SIDE, 3)
        samples = pixels[np.arange(len(pixels))[:, None, None], self._spots[expressions]] / np.float32(255)
        # Thin print bleeds into what lies beside it, so the truest samples are the palest, the darkest, and for the
        # tile's own colour those least like either.
        shared = _truest(samples[:, 1:], samples[:, 1:].sum(3) * self._paleness[:, None])
        if not shared.shape[1]:
            return np.asarray(np.median(samples, 2))
        purity = np.linalg.norm(samples[:, 0, :, None] - shared[:, None], axis=3).min(2)
        return np.concatenate([_truest(samples[:, :1], purity[:, None]), shared], 1)


def _truest(samples: Array, merit: Array) -> Array:
    best = np.argsort(merit, 2)[:, :, SPOTS // 2 :, None]
    return np.asarray(np.median(np.take_along_axis(samples, best, 2), 2))


def _evenly(spots: Array) -> Array:
    return np.asarray(spots[np.linspace(0, len(spots) - 1, SPOTS).round().astype(int)])


def _spots(crops: Array, inside: Array) -> list[Array]:
    chroma = crops - crops.mean(3, keepdims=True)
    # The median, so that one crop with table showing at its edge does not count.
    spread = np.median(np.linalg.norm(chroma - np.median(chroma, 0), axis=3), 0).astype(np.float32)
    soft = cv2.blur(spread, (3, 3)).ravel() * inside
    strength = (soft + spread.ravel()) * inside
    carrying = np.flatnonzero(strength >= 0.78 * np.sort(strength)[-FEWEST_SPOTS])
    fixed = inside & (spread.ravel() < 0.3 * soft.max()) & (soft < 0.4 * soft.max())
    pale = np.median(crops.mean(3), 0).ravel() > MIDDLE_GREY * np.percentile(crops.max(3), 95)
    return [carrying, np.flatnonzero(fixed & pale), np.flatnonzero(fixed & ~pale)]
