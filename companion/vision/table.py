"""Read a table with no match behind it: the board is the largest group of tiles."""

import numpy as np
from scipy.spatial.distance import cdist

from companion.game.board import groups
from companion.game.tiles import Cell, Tiles, as_placed
from companion.vision.deck import Deck
from companion.vision.evidence import Evidence
from companion.vision.frames import sizes_of
from companion.vision.grid import REACH, grids
from companion.vision.learning.keeping import with_a_specimen
from companion.vision.learning.naming import Namer
from companion.vision.photo import Photo
from companion.vision.questions import unclear_cells, unclear_faces
from companion.vision.reading import Corners, Outline, Reading
from companion.vision.sighting import original_corners, reader_for, sight
from companion.vision.view import View, second_look, within


def read_table(photo: Photo, deck: Deck) -> Reading:
    """The whole board is given as the reading's play."""
    reader = reader_for(with_a_specimen(deck, photo))
    photo, seen = sight(photo, reader)
    seen = seen.tiles()
    if not len(seen):
        return Reading()
    grid = max(grids(seen.frames, reader.is_round), key=lambda grid: len(groups(grid.rows)[0]))
    evidence = Evidence.of(second_look(photo, reader, seen, grid), reader, {})
    board = {cell: evidence.best(cell) for group in groups(evidence.likely_cells())[:1] for cell in group}
    if deck.legend.learning and board:
        board, question = Namer(evidence, reader.is_round, {}, board).naming()
        asked = [question] if question else []
    else:
        asked = list(unclear_faces(evidence, {}, board))
    asked += [question for question in unclear_cells(evidence, {}, board) if question.cells[0] in evidence.view.rows]
    return Reading(
        play=as_placed(board),
        questions=tuple(asked),
        outlines=outlines_near(evidence.view, board),
        loose=loose_tiles(evidence.view, board),
    )


def outlines_near(view: View, tiles: Tiles | set[Cell]) -> tuple[Outline, ...]:
    cells = sorted(within(tiles, REACH))
    cells = sorted(set(cells) - view.out_of_sight(cells))
    return tuple(map(Outline, cells, original_corners(view.photo, view.frames_at(cells))))


def loose_tiles(view: View, tiles: Tiles | set[Cell]) -> tuple[Corners, ...]:
    """Racks, spares and other groups."""
    frames = view.seen.tiles().frames
    gaps = cdist(frames[..., 2], view.frames_at(list(tiles))[..., 2]).min(1, initial=np.inf)
    return tuple(original_corners(view.photo, frames[gaps > sizes_of(frames) / 2]))
