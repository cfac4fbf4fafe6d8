"""Register what a photo shows with the recorded board, from any side of the table."""

from collections.abc import Collection, Mapping
from typing import NamedTuple

import numpy as np

from companion.arrays import Array
from companion.game.board import neighbours
from companion.game.tiles import Cell, Tiles
from companion.vision.geometry.grid import Grid, carried, grown, squaring
from companion.vision.geometry.poses import moved, rotations, sizes_of, steps_between, turn_and_stretch

MISREAD = 0.04  # the chance that an old tile reads as some other one
SAME_PLACE = 1.5  # log odds for a tile that lies where one is recorded, whatever its face
CLOSE = 3.0  # log odds within which a second alignment is a rival
MOST_RIVALS = 4
UNMOVED, MOST_UNMOVED = 0.3, 0.9  # cells from its old place, and the share of the board that must lie so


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


def as_it_lay(board: Collection[Cell], middles: Mapping[Cell, Array], poses: Array, is_round: bool) -> Grid | None:
    """The grid, if the board lies where it last did. Round tokens can mislead one that is grown anew."""
    cells = [cell for cell in board if all(at in middles for at in (cell, *neighbours(cell)))]
    if len(cells) < MOST_UNMOVED * len(board):
        return None
    middle, right, below, left, above = np.swapaxes([[middles[at] for at in (c, *neighbours(c))] for c in cells], 0, 1)
    places = np.stack([(right - left) / 2, (below - above) / 2, middle], -1)
    # A mirrored view takes the usual way.
    if (np.linalg.det(places[..., :2]) <= 0).any():
        return None
    steps = steps_between(places, poses[..., 2])
    found = np.flatnonzero(steps.min(1) < UNMOVED)
    if len(found) < MOST_UNMOVED * len(board):
        return None
    rows, turned = steps.argmin(1)[found], poses.copy()
    angles = turn_and_stretch(np.linalg.inv(places[found, :, :2]) @ poses[rows, :, :2])[0]
    turned[rows] = moved(poses[rows], rotations(-squaring(angles, is_round)))
    pitch = float(np.median(sizes_of(places[found]) / sizes_of(poses[rows])))
    grid = Grid({cells[index]: int(row) for index, row in zip(found, rows, strict=True)}, turned, pitch)
    return grown(grid, list(range(len(poses))), is_round)
