"""Going back: Undo and Redo, and plays whose tiles have left the table."""

from dataclasses import replace

from companion.game import log, moves
from companion.game.log import Change, Event
from companion.game.match import Entry, Match
from companion.game.tiles import Cell, Tile, as_placed
from companion.problems import N_, Problem
from companion.scorekeeper import drafts, sharing
from companion.scorekeeper.sheet import Draft, Sheet, not_on_offer, tiles_of, without
from companion.vision.reading import Reading


def discard(sheet: Sheet) -> None:
    if sheet.pending.proposal:
        sheet.pending.proposal = ()
        drafts.settle(sheet)
    else:
        sheet.pending.draft = None


def undo(sheet: Sheet, event: int | None = None) -> None:
    pending = sheet.pending
    if not event and (pending.proposal or pending.draft):
        discard(sheet)
        return
    sheet.append(Event(undoes=event))
    pending.draft, pending.proposal, pending.doubts, pending.notice = None, (), (), "undone"
    match sheet.events[event - 1].changes if event else ():
        case [Change(moves.Dispute("taken_back") as dispute)] if dispute.tiles:
            pending.draft = Draft(Reading(dispute.tiles), dispute.photo)


def redo(sheet: Sheet, event: int | None = None) -> None:
    if not (event := event or log.latest_undo(sheet.events)):
        raise Problem(N_("There is nothing to redo."))
    sheet.append(Event(redoes=event))
    sheet.pending.draft, sheet.pending.notice = None, "redone"


def if_redone(sheet: Sheet) -> Match | None:
    undone = log.latest_undo(sheet.events)
    return log.replay(sheet.setup, [*sheet.events, Event(redoes=undone)]) if undone else None


def undone_tiles(sheet: Sheet) -> dict[Cell, Tile]:
    """They may well be lying on the table still."""
    redone = if_redone(sheet)
    return without(redone.board, sheet.match.board) if redone else {}


def taken_back(sheet: Sheet) -> list[Entry]:
    """The last turns, if tiles of theirs, and no others, have left the table."""
    gone = sheet.pending.draft.reading.gone if sheet.pending.draft else frozenset()
    turns, last = sheet.turns, list[Entry]()
    if not gone:
        return []
    if gone <= tiles_of(*(split := sharing.split_turns(sheet))).keys():
        return split
    while turns and isinstance(turns[-1].move, moves.Play) and len(tiles_of(*last)) < len(gone):
        last.insert(0, turns.pop())
    # A hand may hide tiles of several turns. Only an old photo, or a table that went back, lacks them all.
    return last if gone == tiles_of(*last).keys() or (len(last) == 1 and gone < tiles_of(*last).keys()) else []


def played_instead(sheet: Sheet) -> dict[Cell, Tile]:
    """What lies on the table in place of the turns that were taken back."""
    return without(tiles_of(*taken_back(sheet)), sheet.draft.reading.gone) | sheet.draft.play


def undo_play(sheet: Sheet) -> None:
    if not (turns := taken_back(sheet)):
        raise not_on_offer()
    sheet.record(*(Change(None, turn.id) for turn in turns))
    sheet.pending.draft, sheet.pending.notice = None, "undone"


def change_play(sheet: Sheet) -> None:
    """Undoes the play, and scores whatever lies there instead for the same player."""
    if not (turns := taken_back(sheet)):
        raise not_on_offer()
    pending, draft, instead = sheet.pending, sheet.draft, played_instead(sheet)
    undo_play(sheet)
    questions = tuple(question for question in draft.reading.questions if question.about not in ("missing", "moved"))
    reading = replace(draft.reading, play=as_placed(instead), questions=questions)
    pending.draft = replace(draft, reading=reading, pauses=()) if instead else None
    count = len(sheet.turns)
    drafts.settle(sheet)
    # A tile that shows in another place was moved. The others may only be hidden.
    was_moved = any(tiles_of(*turns)[cell] in draft.play.values() for cell in draft.reading.gone)
    is_replaced = len(turns) == 1 and len(sheet.turns) > count
    pending.withdrawn = as_placed(tiles_of(*turns)) if is_replaced and not was_moved else ()
