"""Lay pictures on each other, for what the reader is trained to ignore: a face's angle, and how it is drawn."""

import numpy as np

from companion.arrays import Array
from companion.backends import imaging
from companion.vision.crops import each_way, shrunk, turned
from companion.vision.numerics import unit

SIDE = 32  # pixels; coarse enough to forgive a crop that is a little off
INSIDE = np.hypot(*(np.indices((SIDE, SIDE)) - (SIDE - 1) / 2)) < SIDE * 0.43


def one_way_up(pictures: Array, is_round: bool) -> Array:
    """Each turned as the first is."""
    lines = _bearings(pictures, angles := _angles(is_round))
    best = (lines @ lines[0, 0]).argmax(1)
    best = (lines @ lines[np.arange(len(best)), best].mean(0)).argmax(1)
    return turned(pictures, angles[best] - angles[best[0]])


def agreement(pictures: Array, others: Array) -> Array:
    """(pictures,): near 1 if each is the same face as its other, the same way up, and near 0 if it is turned."""
    first, second = (_bearings(each, _angles(False))[:, 0] for each in (pictures, others))
    return np.asarray(np.square((first * second).sum(1).clip(0)))


def sameness(pictures: Array, others: Array, is_round: bool) -> Array:
    """(pictures,): the correlation of each one's lines with its other's, at the angle where it is greatest."""
    first, second = (
        _each_way(each, angles) for each, angles in ((pictures, _angles(is_round)), (others, np.zeros(1, int)))
    )
    first, second = (
        unit(each[..., INSIDE.ravel()] - each[..., INSIDE.ravel()].mean(2, keepdims=True)) for each in (first, second)
    )
    return np.asarray((first * second).sum(2).max(1))


def _angles(is_round: bool) -> Array:
    return np.arange(0, 360, 6 if is_round else 90)


def _each_way(pictures: Array, angles: Array) -> Array:
    """(pictures, angles, pixels) of lines."""
    lines = each_way(np.array([_lines(picture) for picture in shrunk(pictures, SIDE)]), angles)
    return lines.reshape(len(pictures), len(angles), -1)


def _bearings(pictures: Array, angles: Array) -> Array:
    """Without what looks the same at every angle, such as the rim of the head."""
    lines = _each_way(pictures, angles)
    return unit(lines - lines.mean(1, keepdims=True))


def _lines(picture: Array) -> Array:
    """Where the print changes, whatever its colours."""
    steepness = np.sqrt(np.square(np.gradient(picture.astype(np.float32), axis=(0, 1))).sum((0, 3)))
    return imaging.blurred((np.sqrt(steepness) * INSIDE).astype(np.float32), 0.8)
