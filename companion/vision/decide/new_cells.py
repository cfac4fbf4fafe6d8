"""Which tiles in a photo are the play, and which are racks and spares."""

from collections.abc import Collection

import numpy as np

from companion.game.board import groups, neighbours
from companion.game.tiles import HAND, Cell
from companion.vision.decide.cell_map import CellMap
from companion.vision.detection.outlines import LIKELY
from companion.vision.geometry.grid import near, within
from companion.vision.known import Known

ASKEW = 0.6  # the chance that a tile lying askew near the board is part of the play
RACK = 3  # the fewest tiles in a row that can be taken for one


def new_cells(cell_map: CellMap, known: Known) -> dict[Cell, float]:
    """The chance of a new tile in each cell within reach of the board or of another. One need touch nothing.

    Things that are less than likely to be tiles are given only if they touch the board or the others.
    """
    chances = {
        cell: cell_map.presence[cell] * (ASKEW if cell in cell_map.askew else 1)
        for cell in cell_map.found.keys() - known.board.keys()
        if not _is_spare(cell_map, known, cell)
    }
    likely = {cell for cell, chance in chances.items() if chance > LIKELY}
    left, askew = likely & cell_map.rows.keys(), likely & cell_map.askew.keys()
    # From a low angle a rack can line up with the board. No play both touches nothing and shares no trait.
    for group in groups(left) if known.board else ():
        is_a_row = len(group) <= HAND and not np.ptp(list(group), axis=0).all()
        if is_a_row and not any(_touches(cell, known.board) for cell in group) and _is_a_rack(cell_map, group):
            left -= group
    new = set() if known.board or not left else groups(left)[0]
    while more := near(left - new, {*known.board, *new}):
        new |= more
    table = {*known.board, *new}
    new |= {cell for cell in chances.keys() - likely if not table or _touches(cell, table)}
    # A rack that leans far back passes for flat, though it is square to no line of the board.
    return {cell: chances[cell] for cell in (new if _is_a_rack(cell_map, askew) else new | askew)}


def _touches(cell: Cell, tiles: Collection[Cell]) -> bool:
    return any(beside in tiles for beside in neighbours(cell))


def _is_a_rack(cell_map: CellMap, cells: Collection[Cell]) -> bool:
    rows = [cell_map.found[cell] for cell in cells]
    return len(rows) >= RACK and bool(cell_map.seen.comparison.odds[:, rows][:, :, rows].min((1, 2)).max() < 0)


def _is_spare(cell_map: CellMap, known: Known, cell: Cell) -> bool:
    """A spare may be nudged, but once it is moved up to the board it has been played."""
    is_laid = _touches(cell, known.board) and cell in cell_map.rows
    odds, spares = cell_map.odds(cell), known.spares.keys() & within([cell], 0 if is_laid else 1)
    # While a deck is being learned, the faces that it lacks are all as likely as each other.
    return any(odds[known.spares[at]] >= odds.max() for at in spares)
