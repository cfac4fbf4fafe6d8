"""Photos that arrive after later ones, from a phone that was offline."""

from dataclasses import replace

from companion.game import moves
from companion.game.log import Change
from companion.game.match import Entry
from companion.game.referee import judge
from companion.game.tiles import Tiles, as_placed, by_cell
from companion.scorekeeper import drafts, sharing
from companion.scorekeeper.sheet import Notice, Sheet, among, tiles_of, without
from companion.vision.reading import Reading


def is_late(sheet: Sheet, now: float | None) -> bool:
    """Times after `now` come from a clock that has since been put back, and say nothing."""
    pending, taken = sheet.pending, sheet.time
    times = [*sheet.times.values(), pending.photographed, pending.draft.taken if pending.draft else None]
    if not (taken and now) or sheet.match.behind:
        return False
    return any(taken < time <= now for time in times if time)


def turn_after(sheet: Sheet) -> Entry | None:
    """The first turn that was made after the photo was taken."""
    return next((sheet.entry(name) for name, time in sheet.times.items() if time > (sheet.time or 0)), None)


def put_in_order(sheet: Sheet, reading: Reading) -> bool:
    """`reading` is against the board of its time. Returns False if the photo is the newest after all."""
    turn, draft, seen = turn_after(sheet), sheet.pending.draft, by_cell(reading.play)
    then = sheet.before(turn)
    holder = (
        next((other for other in sheet.turns[sheet.turns.index(turn) :] if tiles_of(other)), None) if turn else None
    )
    later = tiles_of(holder) if holder else draft.play if draft else {}
    if not later and not turn:
        return sheet.pending.gap != "unread" and _say(sheet, "old_news")
    # An opening's cells are numbered afresh in each photo, so there the tiles go by their faces.
    first = among(later, seen) if then.board else {cell: tile for cell, tile in later.items() if tile in seen.values()}
    if not later and reading.sure:
        first = seen
    if not seen or len(first) != len(seen):
        return _say(sheet, "old_news")
    if not holder and draft:
        sheet.pending.draft = replace(draft, pauses=(*draft.pauses, tuple(first)))
    if not judge(then.board, first, then.rules).legal:
        return _say(sheet, "old_news")
    if holder and turn:
        return _take_from_turn(sheet, first, holder, turn)
    if not turn and first == later:
        return _say(sheet, "old_news")
    sheet.record(Change(moves.Play(as_placed(first)), before=turn.id if turn else None, taken=sheet.time))
    if draft:
        _take_from_draft(sheet, first)
    return _say(sheet, "put_in_order")


def _take_from_turn(sheet: Sheet, first: Tiles, holder: Entry, turn: Entry) -> bool:
    """The late photo's tiles were scored with a later play, or after a pass that they came before."""
    rest = without(tiles_of(holder), first)
    if not rest and holder == turn:
        return _say(sheet, "old_news")
    earlier, later = sharing.split_turn(holder, [first, rest])
    sheet.record(replace(earlier, before=turn.id, taken=sheet.time), later if rest else Change(None, holder.id))
    return _say(sheet, "put_in_order")


def _take_from_draft(sheet: Sheet, first: Tiles) -> None:
    """Each earlier photo of the draft's tiles marks the end of a turn, so as many as can be are scored."""
    draft = sheet.draft
    left = without(draft.play, first)
    for cells in sorted(draft.pauses, key=len):
        play = among(left, cells)
        if play and play != left and not sheet.is_over and judge(sheet.match.board, play, sheet.match.rules).legal:
            sheet.record(Change(moves.Play(as_placed(play), photo=draft.photo)))
            left = without(left, play)
    pauses = tuple(filter(None, (tuple(among(left, cells)) for cells in draft.pauses)))
    questions = tuple(q for q in draft.reading.questions if not set(q.cells) <= draft.play.keys() - left.keys())
    sheet.pending.draft = replace(draft.with_play(left).asking(questions), gap="unsure", pauses=pauses)
    drafts.settle(sheet)


def _say(sheet: Sheet, notice: Notice) -> bool:
    sheet.pending.notice = notice
    return True
