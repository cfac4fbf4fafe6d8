"""What each action does to the sheet."""

from companion.game import moves
from companion.game.match import Entry
from companion.game.tiles import by_cell
from companion.scorekeeper import actions, answers, corrections, drafts, evidence, sharing, undoing
from companion.scorekeeper.actions import Action
from companion.scorekeeper.sheet import Pending, Sheet
from companion.text import clean_name
from companion.vision.reading import ABOUT_FACES


def perform(sheet: Sheet, action: Action) -> None:
    """Raises a `Problem` if the action is refused; the sheet must then be thrown away."""

    def named(entry: str | None) -> Entry | None:
        return sheet.entry(entry) if entry else None

    pending = sheet.pending
    if not actions.is_remark(action):
        pending.notice, pending.dropped = None, None
        if action.action not in ("move", "save", "undo", "discard"):
            pending.proposal = ()
    match action:
        case actions.MakeMove(move=move):
            _make_move(sheet, move)
        case actions.Correct(changes=changes):
            corrections.propose(sheet, *changes)
        case actions.Place(cell=cell, tile=tile, entry=entry) if entry or cell in sheet.match.board:
            corrections.fix_tile(sheet, cell, tile, named(entry))
        case actions.Place(cell=cell, tile=tile):
            answers.place(sheet, cell, tile)
        case actions.SetAside(cell=cell):
            answers.set_aside(sheet, cell)
        case actions.Score(overrule=overrule, allow_forks=allow_forks, points=points):
            drafts.score(sheet, overrule, allow_forks, points)
        case actions.Pick(action=kind, index=index):
            (answers.choose if kind == "choose" else sharing.split)(sheet, index)
        case actions.CatchUp(latest=latest):
            drafts.catch_up(sheet, latest)
        case actions.Finish(entry=entry, at_once=at_once):
            corrections.finish_earlier_turn(sheet, named(entry), at_once)
        case actions.Compare(same=same):
            answers.compare(sheet, same)
        case actions.Share(plays=plays, entry=entry, overrule=overrule):
            sharing.share(sheet, plays, named(entry), overrule)
        case actions.Credit(entry=turn, player=player, points=points):
            corrections.credit(sheet, sheet.entry(turn), player, points)
        case actions.StrikeOut(entry=turn):
            corrections.strike_out(sheet, sheet.entry(turn))
        case actions.InsertTurn(before=before, cells=cells, tiles=tiles, points=points):
            corrections.insert_turn(sheet, named(before), cells, by_cell(tiles), points)
        case actions.Step(action=way, event=event):
            (undoing.undo if way == "undo" else undoing.redo)(sheet, event)
        case actions.Plain(action=plain):
            _PLAIN[plain](sheet)


def _make_move(sheet: Sheet, move: moves.Move) -> None:
    if isinstance(move, moves.Reseat):
        move = moves.Reseat(tuple(map(clean_name, move.players)))
    sheet.add(move)
    if isinstance(move, moves.Remark):
        return
    draft = sheet.pending.draft
    # The tiles that a camera is counting down, or that wait to be shared out, are then the next player's.
    is_next_players = isinstance(move, moves.Pass | moves.Swap) and draft and (draft.provisional or draft.gap)
    if sheet.match.ending or (isinstance(move, moves.TurnMove | moves.FixBoard) and not is_next_players):
        drafts.drop_waiting(sheet, by_cell(getattr(move, "tiles", ())))
        return
    sheet.pending.draft = None
    drafts.drop_waiting(sheet, {})
    if draft and sheet.match.rules.points_only:
        draft = draft.asking(tuple(q for q in draft.reading.questions if q.about not in ABOUT_FACES))
    sheet.pending.draft = draft
    drafts.settle(sheet)


def read_afresh(sheet: Sheet) -> None:
    """Forgets where the tiles lie and keeps the score, so that the next photo is taken as it is."""
    sheet.add(moves.FixBoard(cleared=tuple(sheet.match.board), falls_behind=True))
    sheet.pending = Pending(hands_free=sheet.pending.hands_free)


_PLAIN = {
    "discard": undoing.discard,
    "take_back": drafts.take_back,
    "go_on": answers.go_on,
    "confirm": answers.confirm,
    "read_afresh": read_afresh,
    "accept_missing": answers.accept_missing,
    "keep_straight_part": drafts.keep_straight_part,
    "save": corrections.save_proposal,
    "finalise": evidence.finalise,
    "unsplit": sharing.unsplit,
    "undo_play": undoing.undo_play,
    "change_play": undoing.change_play,
}
