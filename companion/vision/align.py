"""Register what a photo shows with the recorded board, from any side of the table."""

from dataclasses import dataclass

import numpy as np

from companion.game.tiles import Cell, Tiles
from companion.vision.frames import Array
from companion.vision.grid import Grid, carried

MISREAD = 0.04  # the chance that an old tile reads as some other one
SAME_PLACE = 1.5  # log odds for a tile that lies where one is recorded, whatever its face
CLOSE = 3.0  # log odds within which a second alignment is a rival
MOST_RIVALS = 4


@dataclass(frozen=True)
class Alignment:
    grid: Grid  # numbered as the board is
    evidence: float


def alignments(board: Tiles, grids: list[Grid], odds: Array, faces_count: bool = True) -> list[Alignment]:
    """The best fit of any grid to the board, then the fits that are nearly as good: boards can be symmetric."""
    recorded = np.array(list(board))
    colours, expressions = np.array(list(board.values())).T
    fits: list[tuple[float, Grid, int, Cell]] = []
    for grid in grids:
        chances = odds[list(grid.rows.values())]
        # Each trait alone is evidence too, so that a lamp that spoils the colours does not lose the board.
        same = 3 * (chances.sum(2)[:, colours] + chances.sum(1)[:, expressions])
        votes = np.log(MISREAD + 0.1 * same + 30 * chances[:, colours, expressions])
        if not faces_count:
            votes = votes.clip(0)
        for quarters in range(4):
            shifts = (recorded - np.array([carried(cell, quarters) for cell in grid.rows])[:, None]).reshape(-1, 2)
            lowest, span = shifts.min(0), np.ptp(shifts[:, 1]) + 1
            totals = np.bincount((shifts - lowest) @ (span, 1), votes.ravel() + SAME_PLACE)
            for index in np.argsort(-totals)[:MOST_RIVALS]:
                shift = int(index // span + lowest[0]), int(index % span + lowest[1])
                fits.append((float(totals[index]), grid, quarters, shift))
    fits.sort(key=lambda fit: -round(fit[0], 6))
    return [
        Alignment(grid.renumbered(quarters, shift), evidence)
        for evidence, grid, quarters, shift in fits[: 4 * MOST_RIVALS]
        if evidence > max(fits[0][0] - CLOSE, 0)
    ]
