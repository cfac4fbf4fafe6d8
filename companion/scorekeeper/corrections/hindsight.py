"""A guess stays a guess: what a later reading shows about the turns before it."""

from collections.abc import Collection

from companion.game import moves
from companion.game.log import Change
from companion.game.referee import judge
from companion.game.tiles import Cell, among, as_placed, by_cell, without
from companion.scorekeeper import drafts
from companion.scorekeeper.corrections.edits import relaid
from companion.scorekeeper.marks import marks_of
from companion.scorekeeper.sheet import Sheet, tiles_of


def mend_last_turn(sheet: Sheet) -> None:
    """A tile that the last turn was unsure of belongs to that turn, if it is there at all."""
    look, draft = marks_of(sheet.played()).last, sheet.draft
    if not (look.doubted or look.cut_off) or not (last := drafts.play_before(sheet, None)):
        return
    # The next player is as likely as the last to have laid a tile just past the edge of a photo.
    doubted = {*look.doubted, *(() if sheet.verdict.legal else look.cut_off)}
    gone, before = doubted & draft.reading.gone, sheet.before(last)
    laid = without(tiles_of(last), gone) | among(draft.play, doubted)
    if laid and laid != tiles_of(last) and judge(before.board, laid, before.rules).legal:
        sheet.stage(relaid(last, laid))
        _settled(sheet, doubted)


def mend_returned_tiles(sheet: Sheet) -> None:
    """Tiles that were taken for gone, and lie where they lay, were only hidden. They do not score twice."""
    tiles, draft = by_cell(marks_of(sheet.played()).last.hidden), sheet.draft
    hidden, instead = without(tiles, sheet.match.board), drafts.play_before(sheet, None)
    if instead and hidden and hidden.items() <= draft.play.items():
        before = sheet.before(instead)
        if judge(before.board, tiles, before.rules).legal:
            restored = Change(moves.Play(as_placed(tiles)), before=instead.id)
            sheet.stage(restored, relaid(instead, without(tiles_of(instead), tiles)))
            _settled(sheet, hidden)
    elif back := dict(sheet.match.cleared.items() & draft.play.items()):
        sheet.stage(Change(moves.FixBoard(as_placed(back), photo=draft.photo)))
        _settled(sheet, back)


def _settled(sheet: Sheet, cells: Collection[Cell]) -> None:
    sheet.pending.draft = sheet.draft.less(cells)
    sheet.tell("mended")
