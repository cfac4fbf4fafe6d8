"""Read a turn: which tiles are new since the recorded board, and what is in doubt."""

from collections.abc import Collection
from dataclasses import dataclass, field, replace

from companion.game.board import groups, neighbours
from companion.game.referee import RULEBOOK, HouseRules, Rule, judge
from companion.game.tiles import HAND, Cell, Tile, Tiles, as_placed, by_cell
from companion.problems import N_, Problem
from companion.vision import questions
from companion.vision.align import MOST_RIVALS, alignments
from companion.vision.deck import Deck
from companion.vision.evidence import Evidence
from companion.vision.grid import REACH, Grid, grids
from companion.vision.opening import openings, upstaged
from companion.vision.photo import Photo
from companion.vision.quality import ADVICE, flaw, is_far
from companion.vision.reading import Question, Reading
from companion.vision.sighting import LIKELY, reader_for, sight
from companion.vision.table import loose_tiles, outlines_near
from companion.vision.view import second_look, within

RECOGNISED = 0.55  # the share of the board's tiles in view that must read as recorded
ANCHORS = 4  # old tiles that must show, for a part of a board to be placed with trust
RACK = 3  # the fewest tiles in a row that can be taken for one


@dataclass(frozen=True)
class Known:
    """What is known before the photo is taken."""

    board: Tiles = field(default_factory=dict)
    rules: HouseRules = RULEBOOK
    spares: Tiles = field(default_factory=dict)
    suspects: Collection[Cell] = ()  # old tiles that earlier photos contradicted


def read_turn(photo: Photo, deck: Deck, known: Known) -> Reading:
    """Raises a `Problem` if the photo does not show the board."""
    reader = reader_for(deck)
    photo, everything = sight(photo, reader)
    seen, outlined = everything.tiles(), everything.frames[everything.tileness > LIKELY]
    readings = []
    if len(seen) and not is_far(seen.frames):
        found, odds = grids(seen.frames, reader.is_round), seen.odds(reader)
        if known.board:
            fits = [fit.grid for fit in alignments(known.board, found, odds, not known.rules.points_only)]
        else:
            fits = openings(photo, seen, found, odds, known.rules)
        for grid in _distinct(fits, known.board):
            evidence = Evidence.of(second_look(photo, reader, seen, grid, known.board), reader, known.board)
            if _recognised(evidence, known):
                readings.append(_reading(evidence, known))
    if not readings:
        raise Problem(ADVICE[advice] if (advice := flaw(photo, outlined)) else _cause(len(seen), len(outlined)))
    reading = _with_rivals(readings, known)
    if not known.board and reading.sure and upstaged(photo, reading, everything):
        row, col, *tile = reading.play[0]
        reading = replace(reading, questions=(Question("presence", ((row, col),), (Tile(*tile),)),))
    if reading.sure:
        return reading
    cut_off = any(question.about == "cut_off" for question in reading.questions)
    return replace(reading, advice="cut_off" if cut_off else flaw(photo, outlined))


def _cause(of_the_deck: int, of_any_deck: int) -> str:
    if of_the_deck:
        return N_("This photo does not show the board of this game. Photograph the whole board again.")
    if of_any_deck > 1:
        return N_("These tiles are not from this game's deck. Check the deck, or teach it again.")
    return N_("No tiles show in this photo. Point the camera at the board, from above.")


def _distinct(fits: list[Grid], board: Tiles) -> list[Grid]:
    """Fits that take the same tiles for the old ones differ only by a turn of a symmetric board."""
    kept: dict[frozenset[tuple[int, object]], Grid] = {}
    for grid in fits:
        kept.setdefault(frozenset((row, board.get(cell)) for cell, row in grid.rows.items()), grid)
    return list(kept.values())[:MOST_RIVALS]


def _recognised(evidence: Evidence, known: Known) -> bool:
    board = known.board
    agreeing = [
        cell
        for cell in evidence.likely_cells() & board.keys()
        if known.rules.points_only or not evidence.contradicts(cell, board[cell])
    ]
    in_view = len(board) - len(evidence.view.out_of_sight(board))
    return bool(evidence.likely_cells()) and len(agreeing) >= max(RECOGNISED * in_view, min(ANCHORS, len(board) * 0.5))


def _reading(evidence: Evidence, known: Known) -> Reading:
    view, board, rules = evidence.view, known.board, known.rules
    play = {cell: evidence.best(cell) for cell in _new_cells(evidence, known)}
    asked = [*questions.gone_tiles(evidence, board, play), *questions.open_ends(view, board, play)]
    fixes: dict[Cell, Tile] = {}
    if excuse := questions.excuse(evidence, board, play, rules):
        question, guess = excuse
        asked.append(question)
        (play if question.about == "face" else fixes)[question.cells[0]] = guess
    mended = {**board, **fixes}
    asked += [
        q for q in questions.unclear_tiles(evidence, mended, play, rules) if not _spare(evidence, known, q.cells[0])
    ]
    for cell in sorted(view.askew.keys() & within({**board, **play}, REACH) - board.keys()):
        if evidence.presence[cell] > LIKELY and not _spare(evidence, known, cell):
            asked.append(Question("presence", (cell,), evidence.options(cell)))
    if not rules.points_only:
        asked += questions.doubtful_records(evidence, mended, play, rules, known.suspects)
    table = board.keys() | play.keys()
    return Reading(
        play=as_placed(play),
        fixes=as_placed(fixes),
        questions=tuple({question.cells: question for question in asked[::-1]}.values())[::-1],
        outlines=outlines_near(view, table),
        loose=loose_tiles(view, table),
        contradicted=tuple(cell for cell, tile in sorted(board.items()) if evidence.contradicts(cell, tile)),
    )


def _new_cells(evidence: Evidence, known: Known) -> set[Cell]:
    """New tiles within reach of the board or of each other. Those that touch nothing count too."""
    left = {cell for cell in evidence.likely_cells() - known.board.keys() if not _spare(evidence, known, cell)}
    for group in groups(left) if known.board else ():
        if _is_a_rack({cell: evidence.best(cell) for cell in group}, known.board):
            left -= group
    new = set() if known.board else groups(left)[0]
    while more := left & within({*known.board, *new}, REACH) - new:
        new |= more
    return new


def _is_a_rack(tiles: Tiles, board: Tiles) -> bool:
    """From a low angle a rack can line up with the board. No play both touches nothing and shares no trait."""
    is_a_row = RACK <= len(tiles) <= HAND and Rule.NOT_ONE_LINE not in (rules := judge(board, tiles).rules)
    return is_a_row and Rule.NOT_CONNECTED in rules and Rule.MISMATCH in rules


def _spare(evidence: Evidence, known: Known, cell: Cell) -> bool:
    """A spare may be nudged, but once it is moved up to the board it has been played."""
    tile = evidence.best(cell)
    if any(beside in known.board for beside in neighbours(cell)) and cell in evidence.view.rows:
        return known.spares.get(cell) == tile
    return any(known.spares.get(near) == tile for near in within([cell], 1))


def _with_rivals(readings: list[Reading], known: Known) -> Reading:
    """Rival fits matter only if they would score differently. A legal one is the better guess."""
    if not known.board:
        return replace(readings[0], rivals=tuple(readings[1:]))
    outcomes: dict[object, Reading] = {}
    for reading in sorted(readings, key=lambda r: not judge(known.board, by_cell(r.play), known.rules).legal):
        play = by_cell(reading.play)
        verdict = judge(known.board, play, known.rules)
        outcomes.setdefault((tuple(verdict.rules), verdict.points, tuple(sorted(play.values()))), reading)
    best, *rivals = outcomes.values()
    return replace(best, rivals=tuple(rivals))
