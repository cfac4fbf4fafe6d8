"""Two expressions that differ in one small detail. The reader hardly sees it, but pictures laid on each other do."""

from contextlib import suppress

import cv2
import numpy as np

from companion.vision.crops import CROP
from companion.vision.frames import Array

TWIN_LIKENESS = 0.9  # two expressions that are more alike than this are twins
RIM = 5  # pixels of a crop that are left out, since they show the tile's edge
_WINDOW = cv2.GaussianBlur(np.pad(np.ones((CROP - 2 * RIM,) * 2, np.float32), RIM), (0, 0), 1.5)
_PATIENCE = cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 8, 1e-3


class Twins:
    def __init__(self, first: Array, second: Array) -> None:
        """Takes each expression's crops, all the same way up."""
        ones, others = np.split(overlaid(np.concatenate([first, second])), [len(first)])
        self._middle, difference = (ones.mean(0) + others.mean(0)) / 2, ones.mean(0) - others.mean(0)
        spread = (ones.var(0) + others.var(0)) / 2
        # Only pixels where the two plainly differ count, and those that vary anyway count less.
        weights = difference / (cv2.GaussianBlur(spread, (0, 0), 1.5) + spread.mean() + 1e-9)
        weights *= np.abs(difference) > np.abs(difference).max() / 4
        self._weights = weights / max((weights * difference).sum() / 2, 1e-9)

    def lean(self, crop: Array) -> float:
        """About 1 for the first expression and -1 for the second. A poor picture leans less."""
        lines = _laid_on(self._middle, _lines(crop))
        return float(((lines - self._middle) * self._weights).sum() * max((lines * self._middle).sum(), 0) ** 2)


def overlaid(crops: Array) -> Array:
    """The drawn lines of like faces, each moved to lie exactly on the rest."""
    lines = [_lines(crop) for crop in crops]
    laid = np.array([_laid_on(lines[0], each) for each in lines])
    return np.array([_laid_on(laid.mean(0), each) for each in lines])


def _lines(crop: Array) -> Array:
    """Fine detail, in whichever mix of red, green and blue shows it best, at an even contrast."""
    pixels = crop.astype(np.float32)
    detail = (cv2.GaussianBlur(pixels, (0, 0), 0.9) - cv2.GaussianBlur(pixels, (0, 0), 3)).reshape(-1, 3)
    inner = detail * _WINDOW.reshape(-1, 1)
    lines = (detail @ np.linalg.eigh(inner.T @ inner)[1][:, -1]).reshape(CROP, CROP)
    contrast = cv2.GaussianBlur(lines**2, (0, 0), 6) + 0.3 * (lines**2 * _WINDOW).mean() + 1
    return np.asarray(lines * _WINDOW / np.sqrt(contrast))


def _laid_on(model: Array, lines: Array) -> Array:
    warp: Array = np.eye(2, 3, dtype=np.float32)
    lines = lines if (lines * model).sum() > 0 else -lines
    # It gives up on pictures with nothing in common, which then stay as they lie.
    with suppress(cv2.error):
        warp = cv2.findTransformECC(model, lines, warp.copy(), cv2.MOTION_AFFINE, _PATIENCE)[1]
    laid = cv2.warpAffine(lines, warp, (CROP, CROP), flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP)
    return np.asarray(laid / (np.linalg.norm(laid) + 1e-6), np.float32)
