"""The one rule for when to ask, and the doubts about what a photo does not show."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from math import prod, tanh
from typing import NamedTuple

from companion.game.board import ACROSS, DOWN, neighbours, run_through
from companion.game.referee import FACE_RULES, judge
from companion.game.tiles import COPIES, EVERY_TILE, HAND, Cell, Tile, Tiles
from companion.vision.decide.cell_map import MIDDLE, CellMap
from companion.vision.known import Known
from companion.vision.reading import Question

RISK = 0.02  # the chance of a wrong verdict, wrong points or a wrong tile, above which we ask
ILLEGAL = 0.05  # how likely an illegal play is beforehand, against a legal one that differs in one tile
UNSEEN = 0.2  # the chance that our guess is wrong about a cell that the play may reach, and the photo does not show
STILL_THERE = 0.02  # presence; an old tile is expected, so it takes little to believe in it
SKIN_LIKE = 2.2  # log odds of being hidden that bare wood of a skin's colour can reach
MOST_COVERED = 2  # cells asked about; with more, it is quicker to take the photo again


class Doubt(NamedTuple):
    chance: float  # that the reading is wrong in a way that the answer would put right
    question: Question


def questions(doubts: Iterable[Doubt], bearable: float = RISK) -> tuple[tuple[Question, ...], float]:
    """If the risk is more than is bearable, a question about each of its main causes. Also gives the risk."""
    merged: dict[object, Doubt] = {}
    for chance, question in doubts:
        before = merged.get(question.cells, Doubt(0, question))
        merged[question.cells] = Doubt(before.chance + chance, before.question if before.chance > chance else question)
    chances = [doubt.chance for doubt in merged.values()]
    risk = 1 - prod(1 - min(chance, 1) for chance in chances)
    least = min(bearable, max(chances) / 2) if risk > bearable else 1
    return tuple(doubt.question for doubt in merged.values() if doubt.chance >= least), risk


def about_the_board(cell_map: CellMap, known: Known, play: Tiles) -> Iterator[Doubt]:
    """Old tiles that should show and do not, and those that read otherwise now as they did in earlier photos."""
    board = known.board
    unseen = [cell for cell in sorted(board) if cell not in cell_map.rows or cell_map.presence[cell] < STILL_THERE]
    if gone := sorted(set(unseen) - cell_map.out_of_sight(unseen)):
        is_moved = any(board[cell] in play.values() for cell in gone)
        yield Doubt(UNSEEN, Question("moved" if is_moved else "missing", tuple(gone)))
    # If nothing new shows, the play may have been dropped on top of an old tile.
    suspects = set(known.suspects if play else board).intersection(board).difference(known.guessed, known.vouched_for)
    for cell in sorted(suspects):
        if cell_map.contradicts(cell, board[cell]) and not known.rules.points_only:
            options = cell_map.options(cell, cell_map.best(cell), board[cell])
            yield Doubt(UNSEEN, Question("old_face", (cell,), options))


def about_tiles_left_out(cell_map: CellMap, cells: Iterable[Cell], play: Tiles) -> Iterator[Doubt]:
    """However many rules it would break, what is surely a tile is not passed over in silence."""
    for cell in sorted(cells):
        if cell not in play and cell_map.presence[cell] > 1 - RISK:
            yield Doubt(ILLEGAL, Question("presence", (cell,), cell_map.options(cell)))


def about_fixes(cell_map: CellMap, known: Known, fixes: Tiles) -> Iterator[Doubt]:
    """A tile that the table has accepted is never changed without a question, however plain the photo."""
    for cell in sorted(fixes.keys() - set(known.guessed)):
        yield Doubt(UNSEEN, Question("old_face", (cell,), cell_map.options(cell, fixes[cell], known.board[cell])))


def about_new_faces(cell_map: CellMap, known: Known, play: Tiles) -> Iterator[Doubt]:
    """Under a finger the reader may be sure of a wrong face. A box has no fourth copy, so one shows a misreading."""
    copies = Counter([*known.board.values(), *play.values()])
    for cell in () if known.rules.points_only else sorted(play):
        if copies[play[cell]] > COPIES or cell_map.is_hidden(cell):
            yield Doubt(UNSEEN, Question("face", (cell,), cell_map.options(cell, play[cell])))


def about_unseen_cells(cell_map: CellMap, known: Known, play: Tiles) -> Iterator[Doubt]:
    """Cells that could hold more of the play, and are off the photo's edge, or under a finger or glare."""
    ends, is_legal = _ends(known.board, play), judge(known.board, play, known.rules).legal
    if beyond := [cell for cell in sorted(cell_map.out_of_sight(ends, MIDDLE)) if any(_fitting(known, play, cell))]:
        yield Doubt(UNSEEN, Question("cut_off", tuple(beyond)))
    chances = {}
    for cell in cell_map.cover.keys() - known.board.keys() - play.keys():
        hidden, chance = (
            tanh((cell_map.cover[cell][1] - SKIN_LIKE * bool(play)) / 2),
            cell_map.presence[cell] * (cell not in cell_map.found),
        )
        # A hidden cell is suspect if the play could go on there, or if nothing new shows: people photograph a play.
        odds = max(chance / (1 - chance + 1e-9), UNSEEN * hidden * ((not play or cell in ends) and not beyond))
        if odds > RISK / 10 and play and not (cell in ends and (not is_legal or any(_fitting(known, play, cell)))):
            # It would take two slips at once: an illegal tile, and a finger on that very tile.
            odds *= ILLEGAL / 2 if is_legal else ILLEGAL
        chances[cell] = odds / (1 + odds)
    likeliest = sorted(chances, key=lambda cell: (-chances[cell], cell))
    for cell in likeliest[:MOST_COVERED]:
        fitting = _fitting(replace(known, rules=replace(known.rules, points_only=False)), play, cell)
        options = cell_map.options(cell, *fitting) if chances[cell] > RISK / 10 else cell_map.options(cell)
        yield Doubt(chances[cell], Question("presence", (cell,), options))


def _ends(board: Tiles, play: Tiles) -> set[Cell]:
    """The empty cells at the ends of the play's lines; with no play, all round the board."""
    table = {**board, **play}
    ends = set() if play else {beside for cell in board for beside in neighbours(cell)} - table.keys()
    for cell in play:
        for down, right in (ACROSS, DOWN):
            run = run_through(table, cell, (down, right))
            ends |= {(run[0][0] - down, run[0][1] - right), (run[-1][0] + down, run[-1][1] + right)}
    return ends


def _fitting(known: Known, play: Tiles, cell: Cell) -> Iterator[Tile]:
    """The tiles that would break no further rule in that cell."""
    broken = set(judge(known.board, play, known.rules).rules)
    for tile in EVERY_TILE if len(play) < HAND else ():
        added = set(judge(known.board, {**play, cell: tile}, known.rules).rules) - broken
        if added.difference(FACE_RULES):
            return
        if not added:
            yield tile
