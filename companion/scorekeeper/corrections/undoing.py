"""Going back: Undo and Redo, and plays whose tiles have left the table."""

from dataclasses import replace

from companion.game import log, moves
from companion.game.log import Change, Event
from companion.game.match import Entry, Match
from companion.game.tiles import Cell, Tile, as_placed, without
from companion.problems import N_, Problem
from companion.scorekeeper import drafts
from companion.scorekeeper.sheet import Draft, Sheet, not_on_offer, photo_of, tiles_of
from companion.vision.reading import Reading


def discard(sheet: Sheet) -> None:
    if sheet.pending.proposal:
        sheet.pending.proposal = ()
        drafts.settle(sheet)
    else:
        sheet.wait([])


def undo(sheet: Sheet, event: int | None = None) -> None:
    pending, disputes = sheet.pending, sheet.match.entries[-1:]
    if not event and (pending.proposal or pending.draft):
        return discard(sheet)
    sheet.append(Event(undoes=event))
    pending.draft, pending.proposal = None, ()
    for entry in disputes:
        if isinstance(move := entry.move, moves.Dispute) and move.tiles and entry not in sheet.match.entries:
            pending.draft = Draft(Reading(move.tiles), move.photo, unnamed=move.unnamed, turns="one")
    return sheet.tell("undone")


def redo(sheet: Sheet, event: int | None = None) -> None:
    if not (event := event or log.latest_undo(sheet.events)):
        raise Problem(N_("There is nothing to redo."))
    sheet.append(Event(redoes=event))
    sheet.wait([])
    sheet.tell("redone")


def if_undone(sheet: Sheet) -> Match | None:
    step = log.latest_step(sheet.events)
    return log.replay(sheet.setup, [*sheet.events, Event(undoes=step)]) if step else None


def if_redone(sheet: Sheet) -> Match | None:
    undone = log.latest_undo(sheet.events)
    return log.replay(sheet.setup, [*sheet.events, Event(redoes=undone)]) if undone else None


def undone_tiles(sheet: Sheet) -> dict[Cell, Tile]:
    """They may well be lying on the table still."""
    redone = if_redone(sheet)
    return without(redone.board, sheet.match.board) if redone else {}


def split_turns(sheet: Sheet) -> list[Entry]:
    """The last turns, if one step shared them out of one heap of tiles."""
    known = {entry.id for entry in then.entries} if (then := if_undone(sheet)) else set()
    last = [turn for turn in sheet.turns if turn.id not in known]
    return last if len(last) > 1 and last == sheet.turns[-len(last) :] and all(map(tiles_of, last)) else []


def unsplit(sheet: Sheet) -> None:
    """What was taken for several turns was one."""
    if sheet.pending.draft:
        return sheet.revise(turns="one")
    if not (turns := split_turns(sheet)):
        raise not_on_offer()
    sheet.pending.draft = Draft(Reading(as_placed(tiles_of(*turns))), photo_of(turns[-1].move), turns="one")
    return sheet.stage(*(Change(None, turn.id) for turn in turns))


def taken_back(sheet: Sheet) -> list[Entry]:
    """The last turns, if tiles of theirs, and no others, have left the table."""
    gone = sheet.pending.draft.reading.gone if sheet.pending.draft else frozenset()
    turns, last = sheet.turns, list[Entry]()
    if not gone:
        return []
    if gone <= tiles_of(*(split := split_turns(sheet))).keys():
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
    sheet.wait([])
    sheet.tell("undone")


def change_play(sheet: Sheet) -> None:
    """Undoes the play, and scores whatever lies there instead for the same player."""
    if not (turns := taken_back(sheet)) or not (instead := played_instead(sheet)):
        return undo_play(sheet)
    draft, tiles = sheet.draft, tiles_of(*turns)
    # A tile that shows in another place was moved. The others may only be hidden.
    was_moved = any(tiles[cell] in draft.play.values() for cell in draft.reading.gone)
    look = replace(draft.look, hidden=as_placed(tiles) if len(turns) == 1 and not was_moved else ())
    asked = (question for question in draft.reading.questions if question.about not in ("missing", "moved"))
    sheet.pending.draft = replace(draft.with_play(instead).asking(asked), pauses=(), look=look)
    sheet.stage(*(Change(None, turn.id) for turn in turns))
    sheet.tell(replaces=True)
    return drafts.settle(sheet)
