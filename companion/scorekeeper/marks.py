"""What the log says of the table besides its tiles: the photos' doubts, and the players' answers."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from companion.game import moves
from companion.game.match import Match
from companion.game.tiles import Cell, by_cell
from companion.scorekeeper.sheet import Draft, Sheet, last_photo
from companion.vision.known import Known
from companion.vision.reading import ABOUT_FACES

WITNESSES = 2  # earlier photos that must contradict an old tile, for the next one to raise a question


@dataclass
class Marks:
    guessed: set[Cell] = field(default_factory=set)
    vouched_for: set[Cell] = field(default_factory=set)
    contradicted: list[moves.Cells] = field(default_factory=list)  # by each of the last photos
    last: moves.Look = field(default_factory=moves.Look)  # of the last photo


def marks_of(played: Iterable[tuple[str, moves.Move]]) -> Marks:
    marks = Marks()
    for _, move in played:
        if isinstance(move, moves.Look):
            marks.guessed = marks.guessed.difference(move.settled).union(move.guessed)
            marks.vouched_for -= set(move.guessed)
            marks.contradicted, marks.last = [*marks.contradicted[-WITNESSES:], move.contradicted], move
        elif isinstance(move, moves.Vouch):
            marks.guessed -= set(move.cells)
            marks.vouched_for |= set(move.cells)
        elif isinstance(move, moves.TurnMove | moves.FixBoard):
            laid = by_cell(getattr(move, "tiles", ())).keys()
            marks.vouched_for, marks.guessed = marks.vouched_for - laid, marks.guessed - laid
            marks.last = replace(marks.last, missed=None, taken=None)
    return marks


def known(sheet: Sheet, match: Match) -> Known:
    marks, board = marks_of(sheet.played()), match.board
    suspects = {cell for cell in board if sum(cell in cells for cells in marks.contradicted) >= WITNESSES}
    vouched_for, guessed = (sorted(cells & board.keys()) for cells in (marks.vouched_for, marks.guessed))
    suspects -= marks.vouched_for
    return Known(dict(board), match.rules, dict(match.spares), suspects, vouched_for, guessed, photo=last_photo(match))


def look_at(sheet: Sheet, draft: Draft) -> moves.Look | None:
    """What the draft leaves behind, unless that changes nothing."""
    marks, reading = marks_of(sheet.played()), draft.reading
    doubts = [q for q in draft.guesses if q.about not in (*ABOUT_FACES, "missing", "moved") and draft.play]
    look = replace(
        draft.look,
        guessed=tuple(sorted({cell for question in draft.guesses for cell in question.cells} & draft.play.keys())),
        settled=tuple(sorted(marks.guessed & {each.cell for each in reading.outlines})) * (not draft.guesses),
        contradicted=reading.contradicted,
        doubted=tuple(cell for doubt in doubts if doubt.about != "cut_off" for cell in doubt.cells),
        cut_off=tuple(cell for doubt in doubts if doubt.about == "cut_off" for cell in doubt.cells),
        missed="unsure" if draft.guesses and not draft.play else None,
    )
    is_quiet = look == moves.Look() == replace(marks.last, guessed=(), settled=()) and not any(marks.contradicted)
    return None if is_quiet or not draft.photo else look
