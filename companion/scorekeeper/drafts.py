"""Tiles on their way to the score sheet."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from itertools import accumulate, pairwise
from statistics import median

from companion.game import log, moves
from companion.game.log import Change, Event
from companion.game.match import Entry, is_typed
from companion.game.referee import Rule, judge
from companion.game.sharings import Way, straight_part
from companion.game.tiles import HAND, Cell, Placed, Tiles, among, as_placed, by_cell, without
from companion.scorekeeper import marks
from companion.scorekeeper.reconciling import Stretch, photo_groups
from companion.scorekeeper.sheet import Draft, Sheet, not_on_offer, tiles_of
from companion.scorekeeper.watching import sides

LONG_WAIT = 1.6  # times the usual wait between turns; a forgotten photo doubles it
OVER_LONGEST = 1.25  # times the longest wait so far, since some turns take minutes of thought
SHORTEST_LONG_WAIT = 20  # seconds; photos of a past game arrive quicker than any turn
WAITS_NEEDED = 2


def settle(sheet: Sheet) -> None:
    """Scores the draft if nothing about it is left to ask."""
    draft, match = sheet.pending.draft, sheet.match
    if not draft or draft.provisional or not draft.reading.sure or sheet.pending.proposal:
        return
    if not draft.play:
        sheet.tell(None if draft.by_hand or sheet.pending.news.notice else "unchanged")
        enter(sheet)
    elif match.is_lost and draft.photo:
        if not any(is_typed(entry.move) for entry in photo_groups(sheet)[-1]) and not 0 < match.unread_tiles < len(
            draft.play
        ):
            catch_up(sheet, ())
    elif not (draft.by_hand or draft.turns or (sheet.is_over and not sheet.following)) and (way := _sure_way(sheet)):
        share_out(sheet, way)


def _sure_way(sheet: Sheet) -> Way | None:
    draft, stretch = sheet.draft, Stretch.of_draft(sheet)
    if not stretch.ways or sides.other_hand(sheet):
        return None
    best = stretch.ways[0]
    if draft.gap not in (None, "unsure"):
        return best if not best.slips and stretch.is_sure(best, stretch.ways) else None
    if stretch.is_witnessed(best):
        return best
    # A line with a gap in it is more likely unfinished than two plays.
    if not draft.watched or sheet.unattended or sheet.match.behind or sheet.verdict.rules == [Rule.GAP]:
        return None
    as_few = [way for way in stretch.ways if way.turns <= best.turns]
    likely = [way for way in as_few if _is_as_watched(sheet, way)] or as_few
    return likely[0] if stretch.is_sure(likely[0], likely) else None


def _is_as_watched(sheet: Sheet, way: Way) -> bool:
    """Whether each turn ends where the table paused, and came from its player's side."""
    ends = accumulate((step.cells for step in way.plays[:-1]), lambda laid, more: laid | more)
    is_paused = set(ends) <= set(map(frozenset, sheet.draft.pauses))
    return is_paused and sides.agree(sheet.draft.hands, sheet.match, (step.cells for step in way.plays))


def share_out(sheet: Sheet, way: Way) -> None:
    draft = sheet.draft
    changes = Stretch.of_draft(sheet).changes(way)
    if len(way.plays) > 1 and draft.watched and not draft.gap:
        sheet.tell("split")
    elif not way.plays:
        sheet.tell("caught_up")
    enter(sheet, *changes, checked=False)


def score(sheet: Sheet, overrule: bool = False, allow_forks: bool = False, points: int | None = None) -> None:
    draft = sheet.draft
    ruling = [moves.ChangeRules(replace(sheet.match.rules, forks=True))] if allow_forks else []
    play = moves.Play(draft.reading.play, overrule and not sheet.verdict.legal, draft.photo, points)
    enter(sheet, *in_place(sheet, *ruling, play))


def share(sheet: Sheet, plays: Sequence[Tiles], overrule: bool = False) -> None:
    """Each is a turn. Tiles that are left over stay in the draft."""
    draft, board, made = sheet.draft, dict(sheet.match.board), []
    for play in plays:
        made.append(
            moves.Play(as_placed(play), overrule and not judge(board, play, sheet.match.rules).legal, draft.photo)
        )
        board |= play
    if (left := draft.less(board)).play:
        sheet.revise(later=(replace(left, gap="shared", turns=None, staged=(), later=()), *draft.later))
    enter(sheet, *in_place(sheet, *made))


def in_place(sheet: Sheet, *made: moves.Move) -> list[Change]:
    """Where the draft belongs. Only the last turn of several is known to have been complete at its time."""
    before, taken = sheet.following, sheet.draft.taken or sheet.time
    last = next((move for move in reversed(made) if isinstance(move, moves.TurnMove)), None)
    return [Change(move, before=before.id if before else None, taken=taken if move is last else None) for move in made]


def enter(sheet: Sheet, *changes: Change, checked: bool = True) -> None:
    """Puts the changes on the sheet in place of the draft, and goes on to the next photo that waits."""
    draft, known = sheet.draft, {turn.id for turn in sheet.turns}
    look = marks.look_at(sheet, draft)
    sheet.record(*changes, *([Change(look)] if look else []), checked=checked)
    turns = tuple(turn.id for turn in sheet.turns if turn.id not in known)
    sheet.tell(turns=(*sheet.pending.news.turns, *turns))
    if len(turns) == 1 and draft.watched and (earlier := could_finish(sheet, sheet.entry(turns[0]))):
        sheet.tell(None if sides.rules_out(draft.hands, earlier.player) else "either")
    elif (
        len(turns) == 1
        and draft.photo
        and not (draft.watched or draft.gap or len(draft.play) == 1)
        and _came_late(sheet)
    ):
        sheet.tell(sheet.pending.news.notice or "long_wait")
    sheet.wait([later.less(draft.play.keys() & sheet.match.board.keys()) for later in draft.later])
    settle(sheet)


def _came_late(sheet: Sheet) -> bool:
    *usual, last = [0.0, *(later - earlier for earlier, later in pairwise(sheet.times.values()))]
    return len(usual) > WAITS_NEEDED and last > max(
        LONG_WAIT * median(usual[1:]), OVER_LONGEST * max(usual), SHORTEST_LONG_WAIT
    )


def drop_waiting(sheet: Sheet, laid: Tiles) -> None:
    """Makes way for a newer photo or move, and tells of any work that a player loses by it."""
    pending, draft = sheet.pending, sheet.pending.draft
    tapped = draft.reading.play if draft and draft.by_hand and draft.play != laid else ()
    sheet.tell(lost_tiles=tapped, lost_correction=bool(pending.proposal) or pending.news.lost_correction)
    pending.proposal, pending.draft = (), None


def rename(sheet: Sheet, renamed: Iterable[Placed]) -> None:
    """Gives old tiles better names, in the turns that laid them. No points change, so Undo passes over it."""
    names = by_cell(renamed)
    after = [(entry, move, moves.renamed(move, names)) for entry, move in log.moves_of(sheet.events)]
    if changes := tuple(Change(new, entry, regroups=True) for entry, old, new in after if new != old):
        sheet.append(Event(changes))
    if draft := sheet.pending.draft:
        sheet.revise(
            staged=tuple(replace(each, move=each.move and moves.renamed(each.move, names)) for each in draft.staged)
        )


def may_be_turns(sheet: Sheet) -> bool:
    """Whether to ask who laid the draft's tiles, in place of judging them as one play."""
    draft = sheet.draft
    if draft.turns == "one" or (not draft.turns and draft.by_hand and (sheet.verdict.legal or not draft.photo)):
        return False
    stretch = Stretch.of_draft(sheet)
    return len(stretch.ways) > 1 or any(way.slips for way in stretch.ways)


def is_a_heap(draft: Draft) -> bool:
    """A camera that finds more than a rack holds has missed some turns, which is no player's fault."""
    return draft.watched and len(draft.play) > HAND


def dispute(sheet: Sheet, tiles: Tiles) -> moves.Dispute:
    draft, faults = sheet.draft, sheet.verdict.faults
    return moves.Dispute("taken_back", tiles=as_placed(tiles), photo=draft.photo, faults=faults, unnamed=draft.unnamed)


def was_accused(sheet: Sheet) -> bool:
    draft = sheet.draft
    is_judged = bool(draft.photo) and draft.reading.sure and not draft.provisional and not sheet.match.behind
    return is_judged and not sheet.verdict.legal and not may_be_turns(sheet) and not is_a_heap(draft)


def take_back(sheet: Sheet) -> None:
    if was_accused(sheet):
        sheet.tell("taken_back")
        enter(sheet, *in_place(sheet, dispute(sheet, sheet.draft.play)))
    else:
        sheet.wait(sheet.draft.later)
        settle(sheet)


def keep_straight_part(sheet: Sheet) -> None:
    draft = sheet.draft
    if not (part := straight_part(sheet.match.board, draft.play, sheet.match.rules)):
        raise not_on_offer()
    rest = replace(dispute(sheet, without(draft.play, part)), faults=())
    enter(sheet, *in_place(sheet, rest, moves.Play(as_placed(part), photo=draft.photo)))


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


def catch_up(sheet: Sheet, latest: Collection[Cell]) -> None:
    """Accepts the table as it is, except for the cells of the newest play, which are then judged."""
    draft = sheet.draft
    accepted = moves.FixBoard(as_placed(without(draft.play, latest)), catches_up=True, photo=draft.photo)
    left = draft.with_play(among(draft.play, latest)).asking(())
    sheet.pending.draft = replace(left, gap=None, turns=None, by_hand=False, pauses=())
    sheet.stage(*in_place(sheet, accepted))
    sheet.tell(None if left.play else "caught_up")
    settle(sheet)
