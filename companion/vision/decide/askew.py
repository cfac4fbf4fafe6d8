"""Tiles that lie near the board but not square to it, and the cells that they seem meant for."""

from collections.abc import Collection
from dataclasses import replace

import numpy as np

from companion.game.referee import HouseRules, judge
from companion.game.tiles import EVERY_TILE, Cell
from companion.vision.decide.cell_map import SURELY_THERE
from companion.vision.detection.outlines import LIKELY
from companion.vision.geometry.grid import FLAT, Grid, Slack, near, within
from companion.vision.geometry.lattice import Lattice, as_points
from companion.vision.geometry.poses import steps_between
from companion.vision.sighting import Sighting

NEAT = Slack(0.25, np.radians(12))
# Right beside the board no rack stands, and a crooked neighbour bends the lattice that a shape is judged by.
BESIDE, NEARLY_FLAT = 1.5, 1.5 * FLAT
APART = 0.55  # tile sides between centres; a tile that was dropped may lie partly on another
MEANT = 1.0  # cells farther that a tile may be meant for, if there it would be well placed


def ill_placed(grid: Grid, board: Collection[Cell]) -> set[Cell]:
    """If the new tiles make no line, those of them that are in their cells only by a stretch."""
    new = [cell for cell in grid.rows if cell not in board]
    old = {cell: row for cell, row in grid.rows.items() if cell in board}
    if not old or _well_placed(board, new):
        return set()
    places, angles, _ = replace(grid, rows=old).lattice().misfit(grid.poses[[grid.rows[cell] for cell in new]])
    # The old tiles foretell a far cell less well.
    steps = np.abs(as_points(new)[:, None] - as_points(list(old))).max(2).min(1)
    crooked = (np.abs(places - as_points(new)).max(1) > NEAT.offset + 0.1 * steps) | (np.abs(angles) > NEAT.turn)
    return {cell for cell, is_crooked in zip(new, crooked, strict=True) if is_crooked}


def askew_tiles(seen: Sighting, rows: dict[Cell, int], lattice: Lattice, board: Collection[Cell]) -> dict[Cell, int]:
    others = np.setdiff1d(np.flatnonzero(seen.presence > LIKELY), list(rows.values()))
    others = others[np.argsort(-seen.presence[others])]
    # An outline that reads poorly may be half of a tile that was dropped on it.
    sure = [row for row in rows.values() if seen.presence[row] > SURELY_THERE]
    gaps = steps_between(seen.poses[sure], seen.poses[others, :, 2]).min(0, initial=np.inf)
    overlaid = np.triu(steps_between(seen.poses[others], seen.poses[others, :, 2]) < 0.5, 1).any(0)
    places, _, warped = lattice.misfit(seen.poses[others])
    found: dict[Cell, int] = {}
    play = [cell for cell, row in rows.items() if cell not in board and seen.presence[row] > LIKELY]
    is_flat = warped < np.where(gaps < BESIDE, NEARLY_FLAT, FLAT)
    for index in sorted(np.flatnonzero((gaps > APART) & is_flat & ~overlaid), key=lambda index: gaps[index]):
        col, row = places[index].clip(-1e4, 1e4).tolist()
        nearest = round(row), round(col)
        if nearest in board and not seen.photo.shows(seen.poses[[others[index]]])[0]:
            continue  # an old tile, which the photo's edge cuts and so seems to shift
        if near([nearest], rows.keys() | found.keys()) and (
            free := sorted(within([nearest], 1) - rows.keys() - found.keys() - set(board))
        ):
            costs = [np.hypot(r - row, c - col) + MEANT * (not _well_placed(board, [*play, (r, c)])) for r, c in free]
            play.append(free[np.argmin(costs)])
            found[play[-1]] = int(others[index])
    return found


def _well_placed(board: Collection[Cell], play: Collection[Cell]) -> bool:
    old, new = (dict.fromkeys(cells, EVERY_TILE[0]) for cells in (board, play))
    return judge(old, new, HouseRules(points_only=True)).legal
