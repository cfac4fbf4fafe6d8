"""From where an arm is in the picture to the side of the board that it came from."""

import numpy as np

from companion.arrays import Array
from companion.game.tiles import Cell
from companion.vision.geometry.lattice import as_points
from companion.vision.reading import Reading

SHORTEST_ARM = 1.5  # cells from a tile to the middle of an arm, below which its direction is chance


def bearing(reading: Reading, cell: Cell, arm: Array) -> complex:
    """Across and down the board, with a length of 1. It is 0 if the picture does not tell."""
    middles = np.mean([each.corners for each in reading.outlines], 1)
    cells = as_points([each.cell for each in reading.outlines])
    to_board = np.linalg.lstsq(middles - middles.mean(0), cells - cells.mean(0), rcond=None)[0]
    way = complex(*(arm - np.mean(reading.corners(cell), 0)) @ to_board)
    return way / abs(way) if abs(way) > SHORTEST_ARM else 0
