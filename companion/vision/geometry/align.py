"""Register what a photo shows with the recorded board, from any side of the table."""

from collections.abc import Collection
from typing import NamedTuple

import numpy as np

from companion.arrays import Array
from companion.game.tiles import Cell, Tiles
from companion.vision.geometry.grid import Grid, carried

MISREAD = 0.04  # the chance that an old tile reads as some other one
SAME_PLACE = 1.5  # log odds for a tile that lies where one is recorded, whatever its face
CLOSE = 3.0  # log odds within which a second alignment is a rival
MOST_RIVALS = 4


class Fit(NamedTuple):
    grid: Grid
    support: float = 0  # log odds


def alignments(board: Tiles, grids: list[Grid], odds: Array, doubted: Collection[Cell] = ()) -> list[Fit]:
    """The grid that best fits the board, numbered as it is; then any fit nearly as good, as boards can be symmetric.

    `odds` is (candidates, colours, expressions). The face of a `doubted` tile never counts against a fit.
    """
    recorded = np.array(list(board))
    colours, expressions = np.array(list(board.values())).T
    is_doubted = np.array([cell in doubted for cell in board])
    fits: list[tuple[float, Grid, int, Cell]] = []
    for grid in grids:
        chances = odds[list(grid.rows.values())]
        # Each trait alone is evidence too, so that a lamp that spoils the colours does not lose the board.
        same = 3 * (chances.sum(2)[:, colours] + chances.sum(1)[:, expressions])
        votes = np.log(np.where(is_doubted, 1 + same, MISREAD + 0.1 * same) + 30 * chances[:, colours, expressions])
        for quarters in range(4):
            cells = np.array([carried(cell, quarters) for cell in grid.rows])
            lowest, span = recorded.min(0) - cells.max(0), np.ptp(recorded[:, 1]) + np.ptp(cells[:, 1]) + 1
            # Each shift, as one number.
            shifts = (recorded - lowest) @ (span, 1) - (cells @ (span, 1))[:, None]
            totals = np.bincount(shifts.ravel(), votes.ravel() + SAME_PLACE)
            for index in np.argsort(-totals)[:MOST_RIVALS]:
                shift = int(index // span + lowest[0]), int(index % span + lowest[1])
                fits.append((float(totals[index]), grid, quarters, shift))
    fits.sort(key=lambda fit: -round(fit[0], 6))
    return [
        Fit(grid.renumbered(quarters, shift), support)
        for support, grid, quarters, shift in fits[: 4 * MOST_RIVALS]
        if support > max(fits[0][0] - CLOSE, 0)
    ]
