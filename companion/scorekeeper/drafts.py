"""A play on its way to the score sheet."""

from collections.abc import Collection, Iterable
from dataclasses import replace
from itertools import pairwise
from statistics import median

from companion.game import moves
from companion.game.log import Change
from companion.game.match import Entry
from companion.game.referee import judge
from companion.game.splits import MOST_PLAYS, could_be_turns, splits, straight_part
from companion.game.tiles import Cell, Placed, Tiles, as_placed, by_cell
from companion.scorekeeper.sheet import Draft, Dropped, Sheet, among, tiles_of, without
from companion.vision.reading import ABOUT_FACES, Reading

LONG_WAIT = 1.6  # times the usual wait between turns; a forgotten photo doubles it
SHORTEST_LONG_WAIT = 20  # seconds; photos of a past game arrive quicker than any turn
WAITS_NEEDED = 2


def settle(sheet: Sheet) -> None:
    """Scores the draft if nothing about it is left to ask."""
    pending, draft = sheet.pending, sheet.pending.draft
    if not draft or draft.provisional or not draft.reading.sure or pending.proposal:
        return
    if not draft.play:
        pending.draft, pending.notice = None, pending.notice or (None if draft.by_hand else "unchanged")
        pending.gap = (draft.gap or "unsure") if draft.guesses else None
    elif is_catching_up(sheet):
        if len(latest := latest_plays(sheet)) == 1:
            catch_up(sheet, latest[0])
    elif sheet.verdict.legal and not (draft.by_hand or sheet.is_over or may_be_several_turns(sheet)):
        score(sheet)


def may_be_several_turns(sheet: Sheet) -> bool:
    """After a doubtful photo, a legal play is most likely that photo taken again."""
    draft, match = sheet.draft, sheet.match
    if not draft.gap or draft.by_hand or (draft.gap == "unsure" and sheet.verdict.legal):
        return False
    return could_be_turns(match.board, draft.play, match.rules)


def score(sheet: Sheet, overrule: bool = False, allow_forks: bool = False, points: int | None = None) -> None:
    draft = sheet.draft
    ruling = [moves.ChangeRules(replace(sheet.match.rules, forks=True))] if allow_forks else []
    enter(sheet, *ruling, moves.Play(draft.reading.play, overrule and not sheet.verdict.legal, draft.photo, points))
    if draft.watched and could_finish(sheet, sheet.last_turn):
        sheet.pending.notice = "either"
    elif draft.photo and not (draft.watched or draft.gap or len(draft.play) == 1) and _came_late(sheet):
        sheet.pending.notice = "long_wait"


def enter(sheet: Sheet, *made: moves.Move) -> None:
    """Puts these moves on the sheet in place of the draft. What was only guessed about it stays in doubt."""
    pending, draft = sheet.pending, sheet.draft
    sheet.add(*made, taken=draft.taken)
    guessed = {cell for question in draft.guesses for cell in question.cells if cell in draft.play}
    pending.guessed = tuple(sorted(guessed.union(pending.guessed)))
    pending.doubts = tuple(q for q in draft.guesses if q.about not in (*ABOUT_FACES, "missing", "moved"))
    pending.draft = None


def _came_late(sheet: Sheet) -> bool:
    *usual, last = [0.0, *(later - earlier for earlier, later in pairwise(sheet.times.values()))]
    return len(usual) > WAITS_NEEDED and last > max(LONG_WAIT * median(usual[1:]), SHORTEST_LONG_WAIT)


def drop_waiting(sheet: Sheet, laid: Tiles) -> None:
    """Makes way for a newer photo or move, and notes any work that a player loses by it."""
    pending, draft = sheet.pending, sheet.pending.draft
    tapped = draft.reading.play if draft and draft.by_hand and draft.play != laid else ()
    pending.dropped = Dropped(pending.proposal, tapped) if pending.proposal or tapped else None
    pending.proposal, pending.draft = (), None


def rename(sheet: Sheet, renamed: Iterable[Placed]) -> None:
    """Gives old tiles better names, in the turns that laid them. No points change, so Undo passes over it."""
    names = by_cell(renamed)
    after = [(entry, moves.renamed(entry.move, names)) for entry in sheet.match.entries]
    if changes := [Change(move, entry.id, regroups=True) for entry, move in after if move != entry.move]:
        sheet.record(*changes)


def take_back(sheet: Sheet) -> None:
    if note_taking_back(sheet):
        sheet.pending.notice = "taken_back"
    sheet.pending.draft = None


def note_taking_back(sheet: Sheet) -> bool:
    draft = sheet.draft
    judged = bool(draft.photo) and draft.reading.sure and not draft.provisional
    accused = judged and not sheet.verdict.legal and not is_catching_up(sheet) and not may_be_several_turns(sheet)
    if accused:
        sheet.add(moves.Dispute("taken_back", tiles=draft.reading.play, photo=draft.photo))
    return accused


def keep_straight_part(sheet: Sheet) -> None:
    draft = sheet.draft
    part = straight_part(sheet.match.board, draft.play, sheet.match.rules)
    rest = moves.Dispute("taken_back", tiles=as_placed(without(draft.play, part)), photo=draft.photo)
    enter(sheet, rest, moves.Play(as_placed(part), photo=draft.photo))


def play_before(sheet: Sheet, entry: Entry | None) -> Entry | None:
    """The turn before an entry, or the last turn, if tiles were laid in it."""
    entries = sheet.match.entries
    turns = [other for other in entries[: entries.index(entry) if entry else None] if other.is_turn]
    return turns[-1] if turns and isinstance(turns[-1].move, moves.Play) else None


def could_finish(sheet: Sheet, entry: Entry | None) -> Entry | None:
    """The earlier turn that an entry's tiles, or the draft's, would legally complete."""
    earlier = play_before(sheet, entry)
    if not earlier or not (tiles := tiles_of(entry) if entry else sheet.draft.play):
        return None
    match = sheet.before(earlier)
    return earlier if judge(match.board, tiles_of(earlier) | tiles, match.rules).legal else None


def is_catching_up(sheet: Sheet) -> bool:
    return sheet.match.behind and bool(sheet.draft.photo)


def latest_plays(sheet: Sheet) -> list[Tiles]:
    """What the newest play could be, given the points that were typed for the turns before it. It may be nothing."""
    match, new = sheet.match, sheet.draft.play
    typed = tuple(turn.points for turn in match.unseen)
    if not typed:
        return [] if 0 < match.unread_tiles < len(new) else [{}]
    if len(typed) > MOST_PLAYS or ((match.setup.totals or match.unread_tiles) and not match.board):
        return []
    return [
        way.plays[-1] if count > len(typed) else {}
        for count in (len(typed), len(typed) + 1)
        for way in splits(match.board, new, match.rules, count)
        if way.points[: len(typed)] == typed
    ]


def catch_up(sheet: Sheet, latest: Collection[Cell]) -> None:
    """Accepts the table as it is, except for the cells of the newest play, which are then judged."""
    draft = sheet.draft
    sheet.add(moves.FixBoard(as_placed(without(draft.play, latest)), catches_up=True, photo=draft.photo))
    reading = Reading(as_placed(among(draft.play, latest)), outlines=draft.reading.outlines)
    sheet.pending.draft = Draft(reading, draft.photo, taken=draft.taken) if reading.play else None
    sheet.pending.notice = None if reading.play else "caught_up"
    settle(sheet)
