"""Stand faces of one expression the same way up. The reader cannot say, since it reads a face alike at any angle."""

import numpy as np

from companion.arrays import Array
from companion.backends import imaging
from companion.vision.crops import each_way, shrunk, turned
from companion.vision.numerics import unit

SIDE = 32  # pixels; coarse enough to forgive a crop that is a little off


def one_way_up(pictures: Array, is_round: bool) -> Array:
    """Each turned as the first is."""
    angles = np.arange(0, 360, 6 if is_round else 90)
    lines = _bearings(pictures, angles)
    best = (lines @ lines[0, 0]).argmax(1)
    best = (lines @ lines[np.arange(len(best)), best].mean(0)).argmax(1)
    return turned(pictures, angles[best] - angles[best[0]])


def agreement(pictures: Array, others: Array) -> Array:
    """(pictures,): near 1 if each is the same face as its other, the same way up, and near 0 if it is turned."""
    first, second = (_bearings(each, np.arange(0, 360, 90))[:, 0] for each in (pictures, others))
    return np.asarray(np.square((first * second).sum(1).clip(0)))


def _bearings(pictures: Array, angles: Array) -> Array:
    """(pictures, angles, pixels). What looks the same at every angle, such as the rim of the head, is taken out."""
    lines = each_way(np.array([_lines(picture) for picture in shrunk(pictures, SIDE)]), angles)
    return unit((lines - lines.mean(1, keepdims=True)).reshape(len(pictures), len(angles), -1))


def _lines(picture: Array) -> Array:
    """Where the print changes, whatever its colours."""
    steepness = np.sqrt(np.square(np.gradient(picture.astype(np.float32), axis=(0, 1))).sum((0, 3)))
    inside = np.hypot(*(np.indices((SIDE, SIDE)) - (SIDE - 1) / 2)) < SIDE * 0.43
    return imaging.blurred((np.sqrt(steepness) * inside).astype(np.float32), 0.8)
