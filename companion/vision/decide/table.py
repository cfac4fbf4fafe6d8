"""Read a table with no match behind it: the board is the largest group of tiles."""

import numpy as np

from companion.game.board import groups, neighbours
from companion.game.tiles import Cell, Tiles, as_placed
from companion.vision.appearance.candidates import find_candidates, original_corners
from companion.vision.decide.cell_map import CellMap, second_look
from companion.vision.decide.evidence import Evidence
from companion.vision.decide.naming import Namer
from companion.vision.deck import Deck
from companion.vision.geometry.grid import REACH, grids, within
from companion.vision.geometry.poses import sizes_of
from companion.vision.known import Known
from companion.vision.numerics import squared_distances
from companion.vision.photo import Photo
from companion.vision.reading import Corners, Outline, Question, Reading

STILL_RISK = 0.1  # the chance of a misread tile above which it is marked unsure; no score hangs on it


def read_table(photo: Photo, deck: Deck) -> Reading:
    """The whole board is given as the reading's play."""
    photo, reader, seen = find_candidates(photo, deck)
    seen = seen.tiles()
    if not len(seen):
        return Reading()
    grid = max(grids(seen.poses, reader.is_round), key=lambda grid: len(groups(grid.rows)[0]))
    evidence = Evidence.of(second_look(photo, reader, seen, grid), reader, {})
    cells = evidence.likely_cells()
    if deck.legend.learning:
        # With one specimen to go by, an odd face says little against an outline that tiles enclose.
        doubtful = (cell for cell in evidence.cell_map.rows if evidence.presence[cell] > STILL_RISK)
        cells |= {cell for cell in doubtful if len(cells.intersection(neighbours(cell))) > 1}
    board = {cell: evidence.best(cell) for group in groups(cells)[:1] for cell in group}
    if deck.legend.learning and board:
        board, question = Namer(evidence, reader.is_round, Known(), board).naming()
        asked = [question] if question else []
    else:
        unclear = [cell for cell, tile in sorted(board.items()) if evidence.odds[cell][tile] < 1 - STILL_RISK]
        asked = [Question("face", (cell,), evidence.options(cell)) for cell in unclear]
    for cell in sorted(evidence.cell_map.rows):
        is_near = cell in board or any(beside in board for beside in neighbours(cell))
        if is_near and STILL_RISK < evidence.presence[cell] < 1 - STILL_RISK:
            asked.append(Question("presence", (cell,), evidence.options(cell, *[board[cell]] if cell in board else [])))
    return Reading(
        play=as_placed(board),
        questions=tuple(asked),
        outlines=outlines_near(evidence.cell_map, board),
        loose=loose_tiles(evidence.cell_map, board),
    )


def outlines_near(cell_map: CellMap, tiles: Tiles | set[Cell]) -> tuple[Outline, ...]:
    cells = sorted(within(tiles, REACH))
    cells = sorted(set(cells) - cell_map.out_of_sight(cells))
    return tuple(map(Outline, cells, original_corners(cell_map.photo, cell_map.poses_at(cells))))


def loose_tiles(cell_map: CellMap, tiles: Tiles | set[Cell]) -> tuple[Corners, ...]:
    """Racks, spares and other groups."""
    poses = cell_map.seen.tiles().poses
    gaps = squared_distances(poses[..., 2], cell_map.poses_at(list(tiles))[..., 2]).min(1, initial=np.inf)
    return tuple(original_corners(cell_map.photo, poses[gaps > np.square(sizes_of(poses) / 2)]))
