"""What each action does to the sheet."""

from dataclasses import replace

from companion.game import moves
from companion.game.match import Entry
from companion.game.tiles import among, by_cell, without
from companion.scorekeeper import actions, answers, drafts, latecomers, readings
from companion.scorekeeper.actions import Action
from companion.scorekeeper.corrections import edits, undoing
from companion.scorekeeper.reconciling import Stretch
from companion.scorekeeper.sheet import News, Sheet, not_on_offer, tiles_of
from companion.scorekeeper.watching import sides
from companion.text import clean_name
from companion.vision.reading import ABOUT_FACES


def perform(sheet: Sheet, action: Action, now: float | None = None) -> None:
    """Raises a `Problem` if the action is refused; the sheet must then be thrown away."""

    def named(entry: str | None) -> Entry | None:
        return sheet.entry(entry) if entry else None

    if not actions.is_remark(action):
        sheet.pending.news = News()
        if action.action not in ("save", "undo", "discard"):
            sheet.tell(lost_correction=bool(sheet.pending.proposal) and action.action == "move")
            sheet.pending.proposal = ()
    match action:
        case actions.MakeMove(move=move) if now and isinstance(move, moves.TurnMove):
            latecomers.take_move(sheet, move, now)
        case actions.MakeMove(move=move):
            _make_move(sheet, move)
        case actions.Correct(changes=changes):
            edits.propose(sheet, *changes)
        case actions.Place(cell=cell, tile=tile, entry=entry) if entry or cell in sheet.match.board:
            edits.fix_tile(sheet, cell, tile, named(entry))
        case actions.Place(cell=cell, tile=tile):
            answers.place(sheet, cell, tile)
        case actions.SetAside(cell=cell):
            answers.set_aside(sheet, cell)
        case actions.Score(overrule=overrule, allow_forks=allow_forks, points=points):
            drafts.score(sheet, overrule, allow_forks, points)
        case actions.Pick(index=index):
            answers.choose(sheet, index)
        case actions.Split(entry=entry):
            _split(sheet, action, named(entry))
        case actions.CatchUp(latest=latest):
            drafts.catch_up(sheet, latest)
        case actions.Finish(entry=entry, at_once=at_once):
            edits.finish_earlier_turn(sheet, named(entry), at_once)
        case actions.Compare(same=same):
            answers.compare(sheet, same)
        case actions.Share(entry=entry):
            _share(sheet, action, named(entry))
        case actions.Credit(entry=turn, player=player, points=points):
            edits.credit(sheet, sheet.entry(turn), player, points)
        case actions.StrikeOut(entry=turn):
            edits.strike_out(sheet, sheet.entry(turn))
        case actions.InsertTurn(before=before, cells=cells, tiles=tiles, points=points):
            edits.insert_turn(sheet, named(before), cells, by_cell(tiles), points)
        case actions.Step(action=way, event=event):
            (undoing.undo if way == "undo" else undoing.redo)(sheet, event)
        case actions.Plain(action=plain):
            _PLAIN[plain](sheet)


def _make_move(sheet: Sheet, move: moves.Move) -> None:
    if isinstance(move, moves.Reseat):
        move = moves.Reseat(tuple(map(clean_name, move.players)))
    if isinstance(move, moves.Remark):
        return sheet.add(move)
    waiting = sheet.waiting
    # Tiles that a camera is counting down, or that wait to be shared out, are not this move's. It goes among them.
    is_among = bool(waiting) and not isinstance(move, moves.Play | moves.FixBoard) and (
        (waiting[0].provisional and not isinstance(move, moves.TypedPoints))
        or (waiting[0].reading.sure and (drafts.may_be_turns(sheet) or sides.other_hand(sheet)))
    )  # fmt: skip
    stays = is_among or not isinstance(move, moves.TurnMove | moves.FixBoard)
    sheet.time = None if is_among else sheet.time
    if not stays:
        drafts.drop_waiting(sheet, by_cell(getattr(move, "tiles", ())))
    sheet.add(move)
    if sheet.match.ending and stays:
        drafts.drop_waiting(sheet, {})
    if sheet.match.rules.points_only:
        sheet.wait([d.asking(q for q in d.reading.questions if q.about not in ABOUT_FACES) for d in sheet.waiting])
    return drafts.settle(sheet)


def _split(sheet: Sheet, action: actions.Split, entry: Entry | None) -> None:
    stretch = Stretch.around(sheet, entry) if entry else Stretch.of_draft(sheet)
    if not stretch or action.index >= len(ways := replace(stretch, said=action.said).ways):
        raise not_on_offer()
    if entry:
        sheet.record(*stretch.changes(ways[action.index]), checked=False)
        sheet.tell("corrected")
        drafts.settle(sheet)
    else:
        drafts.share_out(sheet, ways[action.index])


def _share(sheet: Sheet, action: actions.Share, entry: Entry | None) -> None:
    left, plays = tiles_of(entry) if entry else sheet.draft.play, []
    for cells in action.plays:
        if not cells or not left.keys() >= set(cells):
            raise not_on_offer()
        plays.append(among(left, cells))
        left = without(left, cells)
    if entry:
        edits.split_turn(sheet, entry, [*plays, left] if left else plays)
    else:
        drafts.share(sheet, plays, action.overrule)


_PLAIN = {
    "discard": undoing.discard,
    "take_back": drafts.take_back,
    "go_on": answers.go_on,
    "confirm": answers.confirm,
    "read_afresh": edits.read_afresh,
    "accept_missing": answers.accept_missing,
    "keep_straight_part": drafts.keep_straight_part,
    "save": edits.save_proposal,
    "finalise": readings.finalise,
    "unsplit": undoing.unsplit,
    "several_turns": lambda sheet: sheet.revise(turns="several"),
    "undo_play": undoing.undo_play,
    "change_play": undoing.change_play,
}
