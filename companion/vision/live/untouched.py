"""A fixed camera's second opinion: a cell that looks as it did after the last turn holds what it held then.

One that looks as it did a moment ago, when it seemed to hold a tile, is not passed over in silence.
"""

from collections.abc import Collection
from dataclasses import replace

import numpy as np

from companion.arrays import Array
from companion.game.tiles import HAND, Cell, by_cell
from companion.vision.photo import Photo
from companion.vision.reading import Corners, Question, Reading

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
        self._glimpsed: dict[Question, Array] = {}  # cells that seemed to hold a tile since then, as they looked

    def settle(self, photo: Photo, reading: Reading, table: Collection[Cell]) -> None:
        self._photo, self._table, self._glimpsed = photo, table, {}
        self._doubted = {cell for question in reading.questions for cell in question.cells}

    def applied(self, photo: Photo, reading: Reading, board: Collection[Cell]) -> Reading:
        """Less the doubts that this settles, and with those that it raises."""
        if not (before := self._photo) or (before.size != photo.size).any():
            return reading
        play = by_cell(reading.play)

        def is_as_before(cell: Cell, holds_tile: bool) -> bool:
            is_known = cell not in play and cell not in self._doubted and (cell in self._table) == holds_tile
            return is_known and _is_among(_views(before, corners := reading.corners(cell)), photo, corners)

        left = tuple(
            q
            for q in reading.questions
            if q.about not in ("presence", "missing") or not all(is_as_before(c, q.about == "missing") for c in q.cells)
        )
        named = {*board, *play, *(cell for question in reading.questions for cell in question.cells)}
        lost = {
            cell: question
            for question, views in self._glimpsed.items()
            if (cell := question.cells[0]) not in named
            and _is_among(views, photo, reading.corners(cell))
            and not is_as_before(cell, False)
        }
        reading = replace(reading, questions=left, advice=reading.advice if left else None)
        if board and reading.advice != "covered" and len(play) <= HAND and not reading.gone:
            seeming = [Question("presence", (cell,), (tile,)) for cell, tile in play.items()]
            for question in [*seeming, *(q for q in left if q.about == "presence")]:
                self._glimpsed[question] = _views(photo, reading.corners(question.cells[0]))
        return replace(reading, questions=(*left, *lost.values()))


def _views(photo: Photo, corners: Corners) -> Array:
    """Crops of a cell, for each way that the table may shake. There are none of a cell with no outline."""
    poses = photo.poses_of(corners).repeat(len(SHIFTS), 0)
    poses[..., 2] += (poses[..., :2] @ SHIFTS[: len(poses), :, None])[..., 0]
    return photo.cropper.cut(poses, SPAN, SIDE) + BLACK


def _is_among(views: Array, photo: Photo, corners: Corners) -> bool:
    if not corners or not len(views):
        return False
    now = photo.cropper.cut(photo.poses_of(corners), SPAN, SIDE) + BLACK
    gains = now.mean((1, 2), keepdims=True) / views.mean((1, 2), keepdims=True)
    return bool(np.abs(views * gains.clip(1 / MOST_GAIN, MOST_GAIN) - now).mean((1, 2, 3)).min() < SAME * now.mean())
