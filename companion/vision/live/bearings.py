"""From where an arm is in the picture to the side of the board that it came from."""

from collections.abc import Sequence

import numpy as np

from companion.arrays import Array
from companion.game.tiles import Cell
from companion.vision.geometry.grid import REACH, within
from companion.vision.geometry.lattice import as_points
from companion.vision.reading import Reading

SHORTEST_ARM = 1.5  # cells from a tile to the middle of an arm, below which its direction is chance
AT_HAND = 2.0  # cells from a tile, within which a hand may have laid it


def bearing(reading: Reading, cell: Cell, arms: Sequence[Array]) -> complex:
    """Towards the first of the arms that reached the cell, each given as (points, 2) pixels.

    It is across and down the board, with a length of 1, or else 0 if the picture does not tell.
    """
    # By the cells round it, since a tilted view turns each part of the board its own way.
    around = within([cell], REACH)
    near = [each for each in reading.outlines if each.cell in around]
    middles, cells = np.mean([each.corners for each in near], 1), as_points([each.cell for each in near])
    to_board = np.linalg.lstsq(middles - middles.mean(0), cells - cells.mean(0), rcond=None)[0]
    ways = [(arm - np.mean(reading.corners(cell), 0)) @ to_board @ (1, 1j) for arm in arms]
    long = [points for points in ways if abs(points.mean()) > SHORTEST_ARM]
    # Between two frames, a quick hand may have come and gone, and then the nearest will do.
    first = min(long, key=lambda points: max(np.abs(points).min(), AT_HAND), default=None)
    return 0 if first is None else complex(first.mean() / abs(first.mean()))
