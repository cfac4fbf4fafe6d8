"""Put tiles into rows and columns, growing outwards from neighbours."""

from dataclasses import dataclass

import numpy as np

from companion.game.tiles import Cell
from companion.vision.frames import Array, moved, offsets, rotations, turn_and_stretch
from companion.vision.lattice import Lattice, as_points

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
    rows: dict[Cell, int]  # the row of the sighting that lies in each cell
    frames: Array  # of the whole sighting; those of this grid are turned to agree with it
    pitch: float

    def lattice(self) -> Lattice:
        return Lattice(list(self.rows), self.frames[list(self.rows.values())], self.pitch)

    def renumbered(self, quarters: int, shift: Cell) -> "Grid":
        rows = {carried(cell, quarters, shift): row for cell, row in self.rows.items()}
        return Grid(rows, moved(self.frames, rotations(-quarters * QUARTER)), self.pitch)


def carried(cell: Cell, quarters: int, shift: Cell = (0, 0)) -> Cell:
    """The cell after that many clockwise quarter turns, then a shift."""
    row, col = cell
    for _ in range(quarters):
        row, col = col, -row
    return row + shift[0], col + shift[1]


def grids(frames: Array, is_round: bool) -> list[Grid]:
    """Each group of tiles on a lattice of its own, largest first. No tile is in two."""
    frames = _facing_neighbours(frames) if is_round else frames
    seeds = sorted(_linked_groups(frames), key=lambda grid: -len(grid.rows))
    found: list[Grid] = []
    free = set(range(len(frames)))
    for seed in seeds:
        if free.issuperset(seed.rows.values()):
            found.append(grown(seed, sorted(free), is_round))
            free -= set(found[-1].rows.values())
    return sorted(found, key=lambda grid: -len(grid.rows))


def grown(grid: Grid, candidates: list[int], is_round: bool) -> Grid:
    """The grid with every candidate that lies flat and square within reach of it."""
    while left := sorted(set(candidates) - set(grid.rows.values())):
        places, angles, warped = grid.lattice().misfit(grid.frames[left])
        nearest = np.round(places)
        steps = np.abs(nearest[:, None] - as_points(list(grid.rows)))
        touching = steps.sum(2).min(1) == 1
        offset = np.abs(places - nearest).max(1)
        squared_up = angles if is_round else np.round(angles / QUARTER) * QUARTER
        fitting = [(offset < slack.offset) & (np.abs(angles - squared_up) < slack.turn) for slack in (TOUCHING, APART)]
        free = (steps.sum(2).min(1) > 0) & (warped < FLAT)
        joining = free & touching & fitting[0]
        if not joining.any():
            joining = free & (steps.max(2).min(1) <= REACH) & fitting[1]
        if not joining.any():
            break
        rows, frames = dict(grid.rows), grid.frames.copy()
        for index in sorted(np.flatnonzero(joining), key=lambda index: offset[index]):
            if rows.setdefault((int(nearest[index, 1]), int(nearest[index, 0])), left[index]) == left[index]:
                frames[left[index]] = moved(frames[left[index]], rotations(-squared_up[index]))
        grid = Grid(rows, frames, grid.pitch)
    return grid


def _facing_neighbours(frames: Array) -> Array:
    """A round token has no angle, so it takes the one in which its neighbours, and theirs, lie."""
    frames = moved(frames, rotations(-turn_and_stretch(frames[..., :2])[0]))
    seen = offsets(frames, frames[..., 2]) @ np.array([1, 1j])
    distance = np.where(np.eye(len(frames), dtype=bool), np.inf, np.abs(seen))
    close = distance < np.minimum(distance.min(1, keepdims=True, initial=np.inf) * 1.2, NEIGHBOURS[1])
    votes = (np.exp(4j * np.angle(seen)) * close).sum(1)
    return moved(frames, rotations(np.angle(votes + (distance < 1.8) @ votes) / 4))


def _linked_groups(frames: Array) -> list[Grid]:
    """Groups of tiles that lie side by side, each as the other expects."""
    across, down = np.abs(offsets(frames, frames[..., 2])).transpose(2, 0, 1)
    along, aside = np.maximum(across, down), np.minimum(across, down)
    first, second = np.nonzero((along > NEIGHBOURS[0]) & (along < NEIGHBOURS[1]) & (aside < 0.3))
    angles, stretches = turn_and_stretch(np.linalg.inv(frames[first, :, :2]) @ frames[second, :, :2])
    quarters = np.round(angles / QUARTER)
    alike = (np.abs(angles - quarters * QUARTER) < APART.turn) & (np.abs(stretches - np.eye(2)).max((1, 2)) < FLAT)
    steps = np.linalg.solve(frames[first, :, :2], frames[second, :, 2:] - frames[first, :, 2:])[..., 0]
    links: dict[int, list[tuple[int, Cell, int]]] = {row: [] for row in range(len(frames))}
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
    agreed = moved(frames, rotations(-QUARTER * np.array([turns[row] for row in links])))
    return [Grid(rows, agreed, pitch) for rows, pitch in found]
