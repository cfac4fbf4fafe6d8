"""The table's answers to what a photo left in doubt."""

from dataclasses import replace

from companion.game import moves
from companion.game.log import Change
from companion.game.tiles import Cell, Placed, Tile, as_placed, by_cell, without
from companion.problems import N_, Problem
from companion.scorekeeper.drafts import rename, settle
from companion.scorekeeper.sheet import Draft, Sheet, not_on_offer


def place(sheet: Sheet, cell: Cell, tile: Tile | None) -> None:
    """Puts a tile in the draft, changes it, or takes it out."""
    draft = sheet.pending.draft or Draft(by_hand=True)
    asked = [question for question in draft.reading.questions if question.cells == (cell,)]
    empty = [other for other in draft.look.empty if other[:2] != cell]
    empty += [Placed(*cell, *question.options[0]) for question in asked if question.options and not tile]
    sheet.pending.draft = draft.with_play(without(draft.play, [cell]) | ({cell: tile} if tile else {}))
    sheet.revise(by_hand=draft.by_hand or not asked, provisional=False, look=replace(draft.look, empty=tuple(empty)))
    if asked and not tile and not sheet.draft.play:
        sheet.stage(Change(moves.Vouch((cell,))))  # so that Undo has something to take back
    answered(sheet, cell)


def answered(sheet: Sheet, cell: Cell) -> None:
    if draft := sheet.pending.draft:
        left = (q for q in draft.reading.questions if not (q.options and q.cells == (cell,)))
        sheet.pending.draft = draft.asking(left)
        settle(sheet)


def set_aside(sheet: Sheet, cell: Cell) -> None:
    """A spare tile, which later photos will pass over."""
    draft = sheet.draft
    asked = [q.options[0] for q in draft.reading.questions if q.cells == (cell,) and q.options]
    if not (tile := draft.play.get(cell) or next(iter(asked), None)):
        raise Problem(N_("There is no new tile in that cell."))
    sheet.pending.draft = draft.with_play(without(draft.play, [cell]))
    sheet.stage(Change(moves.Spare(as_placed({cell: tile}))))
    answered(sheet, cell)


def go_on(sheet: Sheet, guess: bool = True) -> None:
    """Keeps the best guess at the first question. Unless a player has looked, it stays a guess."""
    draft = sheet.draft
    first, rest = draft.reading.questions[:1], draft.reading.questions[1:]
    if guess and first and first[0].about == "old_face":
        rename(sheet, [fix for fix in draft.reading.fixes if fix[:2] in first[0].cells])
    sheet.pending.draft = replace(sheet.draft.asking(rest), guesses=(*draft.guesses, *first * guess))
    settle(sheet)


def confirm(sheet: Sheet) -> None:
    go_on(sheet, guess=False)


def compare(sheet: Sheet, same: bool) -> None:
    """Answers whether two tiles are of one colour, or of one expression."""
    draft = sheet.draft
    question = next(iter(draft.reading.questions), None)
    if not question or not question.otherwise:
        raise not_on_offer()
    table, trait = sheet.match.board | draft.play, int(question.about == "same_expression")
    if same != (len({table[cell][trait] for cell in question.cells if cell in table}) == 1):
        names = by_cell(question.otherwise)
        rename(sheet, question.otherwise)
        sheet.pending.draft = sheet.draft.with_play({cell: names.get(cell, tile) for cell, tile in draft.play.items()})
    confirm(sheet)


def choose(sheet: Sheet, index: int) -> None:
    """Picks one of the rival readings; 0 is the first guess."""
    draft = sheet.draft
    readings = [draft.reading, *draft.reading.rivals]
    if index >= len(readings):
        raise not_on_offer()
    rename(sheet, readings[index].regrouped)
    sheet.revise(reading=replace(readings[index], rivals=()))
    settle(sheet)


def accept_missing(sheet: Sheet) -> None:
    """Takes missing tiles off the board. One that turned up elsewhere was moved, so it earns nothing."""
    draft = sheet.draft
    if not draft.reading.questions or draft.reading.questions[0].about not in ("missing", "moved"):
        raise not_on_offer()
    gone, play, shifted = draft.reading.questions[0].cells, draft.play, {}
    for row, col in gone:
        if copies := [cell for cell, tile in play.items() if tile == sheet.match.board.get((row, col))]:
            nearest = min((abs(cell[0] - row) + abs(cell[1] - col), cell) for cell in copies)[1]
            shifted[nearest] = play.pop(nearest)
    sheet.pending.draft = draft.with_play(play)
    sheet.stage(Change(moves.FixBoard(as_placed(shifted), gone, photo=draft.photo)))
    sheet.tell(None if play else "caught_up")
    confirm(sheet)
