"""The grid, the lattice and the alignment, from coordinates alone."""

from itertools import permutations

import numpy as np
import pytest

from companion.game.sketch import sketch
from companion.vision.faces.grouping import grouped
from companion.vision.geometry.align import alignments
from companion.vision.geometry.grid import carried, grids
from companion.vision.geometry.lattice import as_points
from companion.vision.geometry.poses import TILE_CORNERS, poses_of, rotations
from companion.vision.numerics import cheapest_pairing

BOARD = sketch("r0 r1 r2 .. ..\nb0 .. g2 g3 g4\ny0 .. o2 .. p4")[0]
# From the table, in tile sides, to pixels.
CAMERAS = {
    "overhead": [[60, 0, 300], [0, 60, 200], [0, 0, 1]],
    "from a corner": [[42, -42, 500], [42, 42, 200], [0, 0, 1]],
    "from across the table": [[-60, 0, 800], [0, -48, 600], [0, 0.03, 1]],
    "from a chair": [[70, 12, 300], [-8, 45, 200], [0.01, -0.06, 1]],
}


def photographed(places, camera="overhead", angles=0.0, pitch=1.05):
    """The poses of tiles at (row, column) places, which may have fractions."""
    outlines = TILE_CORNERS @ rotations(np.radians(angles) + np.zeros(len(places))).swapaxes(1, 2)
    corners = as_points(list(places))[:, None] * pitch + outlines
    seen = np.concatenate([corners, np.ones((len(places), 4, 1))], 2) @ np.transpose(CAMERAS[camera])
    return poses_of(seen[..., :2] / seen[..., 2:])


def is_laid_as(grid, cells):
    """Whether each tile has its own cell, for some origin and quarter turn."""
    found = np.array(sorted(grid.rows, key=grid.rows.get))
    turns = [np.array([carried(cell, quarters) for cell in cells]) for quarters in range(4)]
    return len(found) == len(cells) and any(not np.ptp(found - turned, axis=0).any() for turned in turns)


def read_as(tiles):
    odds = np.zeros((len(tiles), 6, 6))
    odds[range(len(tiles)), *np.transpose(list(tiles))] = 1
    return odds


@pytest.mark.parametrize("camera", CAMERAS)
@pytest.mark.parametrize("pitch", [1.0, 1.25])
def test_tiles_laid_any_way_up_make_one_grid(camera, pitch):
    (grid,) = grids(photographed(BOARD, camera, 90 * np.arange(len(BOARD)), pitch), is_round=False)
    assert is_laid_as(grid, BOARD)
    assert grid.pitch == pytest.approx(pitch, abs=0.03)


@pytest.mark.parametrize("camera", CAMERAS)
def test_round_tokens_take_their_angle_from_their_neighbours(camera):
    (grid,) = grids(photographed(BOARD, camera, 37 * np.arange(len(BOARD))), is_round=True)
    assert is_laid_as(grid, BOARD)


@pytest.mark.parametrize(
    ("place", "angle", "cell"),
    [
        ((0, 3), 0, (0, 3)),
        ((0.2, 3.25), 15, (0, 3)),  # laid by a child
        ((0, 4), 0, (0, 4)),  # with a gap
        ((0, 3.1), 45, None),  # on its corner
        ((0.5, 4.5), 0, None),  # between cells
        ((0, 6), 0, None),  # out of reach
    ],
)
def test_a_tile_joins_a_row_only_if_it_lies_in_a_cell_near_it(place, angle, cell):
    row = [(0, 0), (0, 1), (0, 2)]
    largest = grids(photographed([*row, place], angles=[0, 0, 0, angle]), is_round=False)[0]
    assert is_laid_as(largest, [*row, cell] if cell else row)


@pytest.mark.parametrize("camera", CAMERAS)
def test_the_lattice_foresees_where_the_next_tile_will_lie(camera):
    (grid,) = grids(photographed(BOARD, camera), is_round=False)
    lattice = alignments(BOARD, [grid], read_as(BOARD.values()))[0].grid.lattice()
    beside = [(-1, 0), (1, 1), (3, 4), (1, 5)]
    assert lattice.poses_at(as_points(beside)) == pytest.approx(photographed(beside, camera), abs=3)
    assert lattice.locate(photographed(beside, camera)[..., 2]) == pytest.approx(as_points(beside), abs=0.05)


@pytest.mark.parametrize("camera", CAMERAS)
@pytest.mark.parametrize(
    "shown",
    [
        "r0 r1 r2 r3 ..\nb0 .. g2 g3 g4\ny0 .. o2 .. p4",
        "r0 r1 r2 .. ..\nb0 .. b5 g3 g4\ny1 .. o2 .. p4",
        ".. .. r2 .. ..\n.. .. g2 g3 g4\n.. .. o2 .. p4",
    ],
    ids=["a new tile", "two misread", "a close-up"],
)
def test_a_photo_is_numbered_as_the_board_is(camera, shown):
    table = sketch(shown)[0]
    ((fit, _),) = alignments(BOARD, grids(photographed(table, camera), False), read_as(table.values()))
    assert fit.rows == {cell: row for row, cell in enumerate(table)}


def test_a_board_that_looks_the_same_from_two_sides_has_two_fits():
    board = sketch("r0 r1\nr1 r0")[0]
    assert len(alignments(board, grids(photographed(board), False), read_as(board.values()))) == 2


def test_the_cheapest_pairing_is_that_of_trying_them_all():
    for costs in np.random.default_rng(0).normal(size=(20, 4, 6)):
        assert tuple(cheapest_pairing(costs)) == min(permutations(range(6), 4), key=lambda p: costs[range(4), p].sum())


def test_tiles_fall_into_six_groups_or_fewer():
    places = np.array([0, 0.1, 2, 4, 4.1, 4.2, 6, 8, 10, 10.1])
    likeness = -np.abs(places[:, None] - places)
    assert grouped(likeness, alike=np.inf).tolist() == [0, 0, 1, 2, 2, 2, 3, 4, 5, 5]
    assert grouped(likeness[:3, :3], alike=-1).tolist() == [0, 0, 1]
