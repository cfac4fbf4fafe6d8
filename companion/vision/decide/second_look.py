"""Look again through the lattice: at faces that read badly, beside the grid, and where tiles should be."""

from collections.abc import Collection
from dataclasses import replace
from itertools import compress

import numpy as np

from companion.arrays import Array
from companion.game.board import neighbours
from companion.game.tiles import HAND, Cell
from companion.vision.decide.askew import askew_tiles, ill_placed
from companion.vision.decide.cell_map import MIDDLE, CellMap
from companion.vision.detection.cover import cover
from companion.vision.detection.outlines import CLEAR_OUTLINE, LIKELY
from companion.vision.detection.squarer import HOPELESS, square
from companion.vision.geometry.grid import TOUCHING, Grid
from companion.vision.geometry.lattice import Lattice, as_points
from companion.vision.geometry.poses import offsets, steps_between
from companion.vision.sighting import Sighting

READS_WELL = 0.99  # the chance that it is a tile of this box
WORTH_A_LOOK = -5.0  # the cover network's log odds of a tile, below which the others are not asked


def second_look(seen: Sighting, grid: Grid, expected: Collection[Cell] = ()) -> CellMap:
    rows, loose = dict(grid.rows), np.delete(seen.poses, list(grid.rows.values()), 0)
    if crooked := ill_placed(grid, expected):
        loose = np.concatenate([loose, seen.poses[[rows.pop(cell) for cell in crooked]]])
    photo, lattice = seen.photo, replace(grid, rows=dict(rows)).lattice()
    read_well = {cell for cell, row in rows.items() if seen.presence[row] > READS_WELL}
    looked, covers, solid = read_well.intersection(expected), dict[Cell, Array](), [*rows, *expected]
    while cells := sorted({*solid, *(beside for cell in solid for beside in neighbours(cell))} - looked):
        looked.update(cells)
        neat = lattice.poses_at(as_points(cells))
        showing = photo.shows(neat, MIDDLE) | [cell in rows for cell in cells]
        covers |= zip(compress(cells, showing), cover(photo, neat[showing]), strict=True)
        due = {*rows, *expected}
        # A tile that lies askew looks like none to the cover network, and most likely lies beside the rest of its play.
        likely = due.union(*(neighbours(cell) for cell in rows if expected and cell not in expected))
        worth = [
            c for c in cells if c in covers and c not in read_well and (c in likely or covers[c][0] > WORTH_A_LOOK)
        ]
        in_plain_view = {cell for cell in worth if covers[cell][0] > WORTH_A_LOOK / 2 and covers[cell][1] < 0}
        # Glare that half hides one tile may hide the next.
        first, solid = len(seen), [cell for cell in worth if covers[cell].min() > 0]
        found, seen = _look_at(seen, lattice, worth, due | in_plain_view)
        # Part of a tile that lies askew must not hide the whole of it.
        is_part = steps_between(loose, seen.poses[first:, :, 2]).min(0, initial=1) < 2 * TOUCHING.offset
        for row, cell in enumerate(found, first):
            is_clear, is_due = seen.tileness[row] > CLEAR_OUTLINE, cell in due
            if cell in crooked or (is_part[row - first] and not is_due and not is_clear):
                continue
            is_solid = is_clear or seen.presence[row] > LIKELY
            least = 0 if is_due or is_solid or cell in in_plain_view else HOPELESS
            if seen.presence[row] > (seen.presence[rows[cell]] if cell in rows else least):
                rows[cell] = row
                solid += [cell] * bool(is_solid)
    if askew := askew_tiles(seen, rows, lattice, expected):
        # Off the grid, the neighbourhood cannot speak for a tile, only show that it is hidden.
        covers |= zip(askew, np.minimum(cover(photo, seen.poses[list(askew.values())]), (0, np.inf)), strict=True)
    new = [row for cell, row in (rows | askew).items() if cell not in expected and seen.presence[row] > HOPELESS]
    return CellMap(seen.studied(new) if 0 < len(new) <= 3 * HAND else seen, rows, lattice, askew, covers)


def _look_at(seen: Sighting, lattice: Lattice, cells: list[Cell], expected: set[Cell]) -> tuple[list[Cell], Sighting]:
    """The cells in which it found something, and the sighting with those things. Any more lie between cells."""
    neat = lattice.poses_at(as_points(cells))
    showing = np.flatnonzero(seen.photo.shows(neat))
    cells, neat = [cells[index] for index in showing], neat[showing]
    squared = square(seen.photo, neat)
    shifts = np.abs(offsets(neat, squared.poses[..., 2]).diagonal()).max(0)
    stayed = shifts < TOUCHING.offset
    promising = np.flatnonzero(stayed & (squared.tileness > HOPELESS))
    between = np.flatnonzero(~stayed & (shifts < 2 * TOUCHING.offset) & (squared.tileness > LIKELY))
    # Where a tile should be, the lattice's own crop gets a hearing too: the squarer can be fooled by glare.
    due = np.flatnonzero([cell in expected for cell in cells])
    poses = np.concatenate([squared.poses[promising], neat[due], squared.poses[between]])
    tileness = [squared.tileness[promising], squared.tileness[due] * stayed[due], squared.tileness[between]]
    return [cells[index] for index in [*promising, *due]], seen.plus(poses, np.concatenate(tileness))
