"""A fixed camera's second opinion: a cell that looks as it did after the last turn holds what it held then."""

from collections.abc import Collection
from dataclasses import replace

import numpy as np

from companion.game.tiles import Cell, by_cell
from companion.vision.photo import Photo
from companion.vision.reading import Corners, Reading

SIDE = 12  # pixels of a crop. So few forgive a blur
SPAN = 0.8  # of a tile's width, so that a new tile next door stays out of it
SHIFTS = np.mgrid[-2:3, -2:3].reshape(2, -1).T * 0.05  # tile sides, by which the table may have shaken
SAME = 0.05  # the mean difference between two crops of one thing, as a share of their brightness
BLACK = 8.0  # grey levels that are added, so that noise in the dark is no large share
MOST_GAIN = 1.5  # in any colour, that the light may have changed by


class Untouched:
    def __init__(self) -> None:
        self._photo: Photo | None = None
        self._table: Collection[Cell] = ()
        self._doubted: Collection[Cell] = ()

    def settle(self, photo: Photo, reading: Reading, table: Collection[Cell]) -> None:
        self._photo, self._table = photo, table
        self._doubted = {cell for question in reading.questions for cell in question.cells}

    def applied(self, photo: Photo, reading: Reading) -> Reading:
        """Less the doubts that this settles."""
        if not (before := self._photo) or (before.size != photo.size).any():
            return reading
        unsettled = {*self._doubted, *by_cell(reading.play)}

        def is_as_before(cell: Cell, holds_tile: bool) -> bool:
            is_alike = cell not in unsettled and (cell in self._table) == holds_tile
            return is_alike and _shows_same(before, photo, reading.corners(cell))

        left = tuple(
            q
            for q in reading.questions
            if q.about not in ("presence", "missing") or not all(is_as_before(c, q.about == "missing") for c in q.cells)
        )
        return replace(reading, questions=left, advice=reading.advice if left else None)


def _shows_same(before: Photo, photo: Photo, corners: Corners) -> bool:
    if not corners:
        return False
    shaken = (pose := photo.poses_of([corners])).repeat(len(SHIFTS), 0)
    shaken[..., 2] += SHIFTS @ pose[0, :, :2].T
    now, then = photo.cropper.cut(pose, SPAN, SIDE) + BLACK, before.cropper.cut(shaken, SPAN, SIDE) + BLACK
    gains = now.mean((1, 2), keepdims=True) / then.mean((1, 2), keepdims=True)
    return bool(np.abs(then * gains.clip(1 / MOST_GAIN, MOST_GAIN) - now).mean((1, 2, 3)).min() < SAME * now.mean())
