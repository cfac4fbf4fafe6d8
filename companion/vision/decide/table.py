"""Read a table with no match behind it: the board is the largest group of tiles."""

from companion.game.board import groups, neighbours
from companion.game.tiles import as_placed
from companion.vision.decide.doubts import Doubt, questions
from companion.vision.decide.search import likeliest_table
from companion.vision.decide.second_look import second_look
from companion.vision.deck import Deck
from companion.vision.geometry.grid import grids
from companion.vision.known import Known
from companion.vision.photo import Photo
from companion.vision.reading import Question, Reading
from companion.vision.sighting import Sighting, sight

STILL_RISK = 0.1  # the chance of a misread tile that is borne here, where no score hangs on it


def read_table(photo: Photo, deck: Deck) -> Reading:
    """The whole board is given as the reading's play."""
    return table_in(sight(photo, deck))


def table_in(everything: Sighting) -> Reading:
    if not len(seen := everything.tiles()):
        return Reading()
    cell_map = second_look(seen, max(grids(seen.poses, seen.is_round), key=lambda grid: len(groups(grid.rows)[0])))
    cells = {cell for group in groups(cell_map.likely_cells())[:1] for cell in group}
    board, doubts = likeliest_table(cell_map, Known(), dict.fromkeys(cells, 1), is_a_play=False)
    for cell in sorted(cell_map.rows.keys() & cells.union(*map(neighbours, cells))):
        chance, options = cell_map.presence[cell], cell_map.options(cell, *[board[cell]] if cell in board else [])
        doubts.append(Doubt(min(chance, 1 - chance), Question("presence", (cell,), options)))
    asked, risk = questions(doubts, STILL_RISK)
    return Reading(
        as_placed(board),
        questions=asked,
        outlines=cell_map.outlines_near(board),
        loose=cell_map.loose_beside(board),
        risk=risk,
    )
