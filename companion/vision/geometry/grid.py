"""Put tiles into rows and columns, growing outwards from neighbours."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from itertools import product

import numpy as np

from companion.arrays import Array
from companion.game.tiles import Cell
from companion.vision.geometry.lattice import Lattice, as_points
from companion.vision.geometry.poses import moved, offsets, rotations, turn_and_stretch

QUARTER = np.pi / 2
NEIGHBOURS = (0.8, 1.4)  # tile sides between centres
USUAL_PITCH = 1.06
REACH = 2  # cells from the board within which a tile may belong to the play
FLAT = 0.22  # the most that a flat tile's shape differs from the lattice's


@dataclass(frozen=True)
class Slack:
    offset: float  # cells
    turn: float  # radians


TOUCHING = Slack(0.4, np.radians(28))
APART = Slack(0.36, np.radians(17))


@dataclass(frozen=True)
class Grid:
    rows: dict[Cell, int]  # the candidate that lies in each cell
    poses: Array  # (candidates, 2, 3); those of this grid are turned to agree with it
    pitch: float

    def lattice(self) -> Lattice:
        return Lattice(list(self.rows), self.poses[list(self.rows.values())], self.pitch)

    def renumbered(self, quarters: int, shift: Cell) -> "Grid":
        rows = {carried(cell, quarters, shift): row for cell, row in self.rows.items()}
        return Grid(rows, moved(self.poses, rotations(-quarters * QUARTER)), self.pitch)


def carried(cell: Cell, quarters: int, shift: Cell = (0, 0)) -> Cell:
    """The cell after that many clockwise quarter turns, then a shift."""
    row, col = cell
    for _ in range(quarters):
        row, col = col, -row
    return row + shift[0], col + shift[1]


def mirrored(cell: Cell) -> Cell:
    return cell[0], -cell[1]


def within(cells: Iterable[Cell], reach: int) -> set[Cell]:
    steps = list(product(range(-reach, reach + 1), repeat=2))
    return {(row + down, col + right) for row, col in cells for down, right in steps}


def near(cells: Iterable[Cell], tiles: Collection[Cell]) -> set[Cell]:
    """Those of a few cells that are within reach of many tiles."""
    return {cell for cell in cells if any(other in tiles for other in within([cell], REACH))}


def grids(poses: Array, is_round: bool) -> list[Grid]:
    """Each group of tiles on a lattice of its own, largest first. No tile is in two."""
    poses = _facing_neighbours(poses) if is_round else poses
    seeds = sorted(_linked_groups(poses), key=lambda grid: -len(grid.rows))
    found: list[Grid] = []
    free = set(range(len(poses)))
    for seed in seeds:
        if free.issuperset(seed.rows.values()):
            found.append(grown(seed, sorted(free), is_round))
            free -= set(found[-1].rows.values())
    return sorted(found, key=lambda grid: -len(grid.rows))


def squaring(angles: Array, is_round: bool) -> Array:
    """The turn that lines each tile up with the rows. A round token may lie at any angle, so all of it is taken."""
    return angles if is_round else np.round(angles / QUARTER) * QUARTER


def grown(grid: Grid, candidates: list[int], is_round: bool) -> Grid:
    """The grid with every candidate that lies flat and square within reach of it."""
    while left := sorted(set(candidates) - set(grid.rows.values())):
        places, angles, warped = grid.lattice().misfit(grid.poses[left])
        nearest = np.round(places)
        steps = np.abs(nearest[:, None] - as_points(list(grid.rows)))
        touching = steps.sum(2).min(1) == 1
        offset = np.abs(places - nearest).max(1)
        squared_up = squaring(angles, is_round)
        fitting = [(offset < slack.offset) & (np.abs(angles - squared_up) < slack.turn) for slack in (TOUCHING, APART)]
        free = (steps.sum(2).min(1) > 0) & (warped < FLAT)
        joining = free & touching & fitting[0]
        if not joining.any():
            joining = free & (steps.max(2).min(1) <= REACH) & fitting[1]
        if not joining.any():
            break
        rows, poses = dict(grid.rows), grid.poses.copy()
        for index in sorted(np.flatnonzero(joining), key=lambda index: offset[index]):
            if rows.setdefault((int(nearest[index, 1]), int(nearest[index, 0])), left[index]) == left[index]:
                poses[left[index]] = moved(poses[left[index]], rotations(-squared_up[index]))
        grid = Grid(rows, poses, grid.pitch)
    return grid


def _facing_neighbours(poses: Array) -> Array:
    """A round token has no angle, so it takes the one in which its neighbours, and theirs, lie."""
    poses = moved(poses, rotations(-turn_and_stretch(poses[..., :2])[0]))
    seen = offsets(poses, poses[..., 2]) @ np.array([1, 1j])
    distance = np.where(np.eye(len(poses), dtype=bool), np.inf, np.abs(seen))
    close = distance < np.minimum(distance.min(1, keepdims=True, initial=np.inf) * 1.2, NEIGHBOURS[1])
    votes = (np.exp(4j * np.angle(seen)) * close).sum(1)
    return moved(poses, rotations(np.angle(votes + (distance < 1.8) @ votes) / 4))


def _linked_groups(poses: Array) -> list[Grid]:
    """Groups of tiles that lie side by side, each as the other expects."""
    across, down = np.abs(offsets(poses, poses[..., 2])).transpose(2, 0, 1)
    along, aside = np.maximum(across, down), np.minimum(across, down)
    first, second = np.nonzero((along > NEIGHBOURS[0]) & (along < NEIGHBOURS[1]) & (aside < 0.3))
    angles, stretches = turn_and_stretch(np.linalg.inv(poses[first, :, :2]) @ poses[second, :, :2])
    quarters = np.round(angles / QUARTER)
    alike = (np.abs(angles - quarters * QUARTER) < APART.turn) & (np.abs(stretches - np.eye(2)).max((1, 2)) < FLAT)
    steps = np.linalg.solve(poses[first, :, :2], poses[second, :, 2:] - poses[first, :, 2:])[..., 0]
    links: dict[int, list[tuple[int, Cell, int]]] = {row: [] for row in range(len(poses))}
    steps = np.round(steps / np.abs(steps).max(1, keepdims=True))
    for row, other, right, below, turn in np.column_stack([first, second, steps, quarters])[alike].astype(int).tolist():
        links[row].append((other, (below, right), turn))
    found, turns = [], dict[int, int]()
    for start in sorted(links, key=lambda row: -len(links[row])):
        if start in turns:
            continue
        rows, queue, lengths, turns[start] = {(0, 0): start}, [((0, 0), start)], [], 0
        for cell, row in queue:
            for other, step, turn in links[row]:
                beside = carried(step, turns[row] % 4, cell)
                lengths.append(along[row, other])
                if other not in turns and beside not in rows:
                    rows[beside], turns[other] = other, turns[row] + turn
                    queue.append((beside, other))
        found.append((rows, float(np.median(lengths)) if lengths else USUAL_PITCH))
    agreed = moved(poses, rotations(-QUARTER * np.array([turns[row] for row in links])))
    return [Grid(rows, agreed, pitch) for rows, pitch in found]
