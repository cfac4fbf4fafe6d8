"""The picture of a turn that is kept: cropped to the board, so that no rack shows, then shrunk."""

from collections.abc import Collection
from typing import NamedTuple

import numpy as np

from companion.arrays import Array
from companion.backends import imaging
from companion.game.tiles import Cell, by_cell
from companion.vision.photo import Photo, as_jpeg
from companion.vision.reading import Reading

MARGIN = 1.1  # tile sides of table kept round the tiles
TILE_PIXELS = 90  # enough to judge a face by eye
MOST_PIXELS = 700_000  # which seldom make more than the most bytes
NEAR_ENOUGH = 0.72  # of the size wanted, for a halving to serve as it is
MOST_BYTES = 125_000  # so that even a game of 108 single tiles stays under 15 MB


class BoardPicture(NamedTuple):
    jpeg: bytes
    box: tuple[float, float, float, float]  # left, top, width and height, in pixels of the original


def board_picture(photo: Photo, reading: Reading, board: Collection[Cell]) -> BoardPicture:
    shown = []
    for each in (reading, *reading.rivals):
        cells = {*board, *by_cell(each.play), *(cell for question in each.questions for cell in question.cells)}
        shown += [outline.corners for outline in each.outlines if outline.cell in cells]
    corners = np.array(shown or [outline.corners for outline in reading.outlines]) / photo.scale
    side = np.median(np.linalg.norm(corners[:, 0] - corners[:, 1], axis=1))
    ends = [corners.min((0, 1)) - MARGIN * side, corners.max((0, 1)) + MARGIN * side]
    (left, top), (right, bottom) = box = np.clip(ends, 0, photo.size).astype(int).tolist()
    width, height = right - left, bottom - top
    zoom = min(1, TILE_PIXELS / side, (MOST_PIXELS / (width * height)) ** 0.5)
    while len(jpeg := as_jpeg(_shrunk(photo, np.array(box), zoom), 72)) > MOST_BYTES:
        zoom *= 0.95 * (MOST_BYTES / len(jpeg)) ** 0.5
    return BoardPicture(jpeg, (left * photo.scale, top * photo.scale, width * photo.scale, height * photo.scale))


def _shrunk(photo: Photo, box: Array, zoom: float) -> Array:
    """Reading has halved the photo already. Interpolation alone is smooth down to a further half."""
    halvings = int(-np.log2(zoom * NEAR_ENOUGH))
    (left, top), (right, bottom) = box >> halvings
    pixels = photo.cropper.halved(halvings)[top : max(bottom, top + 1), left : max(right, left + 1)]
    zoom *= 2**halvings
    if zoom >= 1:
        return pixels
    return imaging.resized(pixels, round(pixels.shape[1] * zoom), round(pixels.shape[0] * zoom), averaging=False)
