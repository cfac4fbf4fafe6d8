"""Photos and moves that arrive after later ones, from a phone that was offline."""

from dataclasses import replace

from companion.game import moves
from companion.game.log import Change
from companion.game.match import Match
from companion.game.tiles import among
from companion.problems import N_, Outdated
from companion.scorekeeper import drafts
from companion.scorekeeper.reconciling import Stretch, photo_groups
from companion.scorekeeper.sheet import Draft, Sheet, photo_of


class MayBeTwice(Outdated):
    """Another phone may have entered the same turn. Only the table knows, so the sender must ask it."""


def check_unseen(before: Match, sheet: Sheet, move: moves.Move | None = None) -> None:
    """After a move, or else a photo, whose maker had not seen the game as it was `before`."""
    old, draft = {entry.id: entry for entry in before.entries if entry.is_turn}, sheet.pending.draft
    moved = [old[e.id] for e in sheet.match.entries if e.id in old and e.player != old[e.id].player]
    if draft and draft.taken == sheet.time and sheet.following:
        moved.append(sheet.following)
    # A photo names no player, so its turns may move. Any other was entered for someone.
    if named := next((entry for entry in moved if not photo_of(entry.move)), None):
        raise MayBeTwice(
            N_("A turn of %(name)s was entered after it, and would go to another player."),
            name=named.player,
        )
    added = [entry for entry in sheet.turns if entry.id not in old]
    if isinstance(move, moves.TurnMove) and len(sheet.turns) > len(old):
        own = next((entry for entry in added if sheet.times.get(entry.id) == sheet.time), added[0])
        raise MayBeTwice(N_("The game has moved on, so it would count for %(name)s."), name=own.player)
    if move and not isinstance(move, moves.TurnMove | moves.Remark):
        raise MayBeTwice(N_("The game has moved on. Is it still needed?"))


def is_late(sheet: Sheet, now: float | None) -> bool:
    """Times after `now` come from a clock that has since been put back, and say nothing."""
    times = [*sheet.times.values(), *(draft.taken for draft in sheet.waiting)]
    return not sheet.match.is_lost and any(sheet.time < time <= now for time in times if time and sheet.time and now)


def is_overtaken(sheet: Sheet) -> bool:
    """Whether a late frame's play may be entered already. A pass or a swap only comes after it."""
    time = sheet.time or 0
    later = (sheet.entry(entry).move for entry, made in sheet.times.items() if made > time)
    has_photo = any((draft.taken or 0) > time for draft in sheet.waiting)
    return has_photo or not all(isinstance(move, moves.Pass | moves.Swap) for move in later)


def board_then(sheet: Sheet) -> Match:
    """As the last photo before this one left it."""
    turn = sheet.turn_after(sheet.time)
    return sheet.before(next((group[0] for group in photo_groups(sheet) if turn in group), None))


def take_photo(sheet: Sheet, seen: Draft) -> bool:
    """`seen` was read against `board_then`. Returns whether its cells are numbered as the game's are."""
    turn, waiting, is_opening = sheet.turn_after(seen.taken), sheet.waiting, not board_then(sheet).board
    stretch = Stretch.around(sheet, turn) if turn else None
    later = [draft for draft in waiting if (draft.taken or 0) > (seen.taken or 0)]
    tiles = stretch.tiles if stretch else sheet.match.board | later[0].play if later else None
    if tiles is not None:
        # An opening's cells are numbered afresh in each photo, so there the tiles go by their faces.
        by_face = {cell: tile for cell, tile in tiles.items() if tile in seen.play.values()}
        shown = by_face if is_opening and not seen.play.items() <= tiles.items() else among(tiles, seen.play)
        is_news = 0 < len(seen.play) == len(shown) < len(stretch.tiles if stretch else tiles)
        seen = seen.with_play(shown if is_news else {}).asking(())
    seen = seen.less(sheet.match.board) if not stretch else seen
    changes = (late := replace(stretch, earlier=seen)).best_changes(late.ways) if stretch and seen.play else []
    is_queued = not stretch and seen.play and all(draft.play.keys() != seen.play.keys() for draft in waiting)
    sheet.tell("put_in_order" if changes or is_queued else "old_news")
    if changes or is_queued:
        sheet.record(*changes, checked=False)
    if is_queued:
        place = len(waiting) - len(later)
        sheet.wait([*sheet.waiting[:place], seen, *(replace(draft, gap=None) for draft in sheet.waiting[place:])])
        drafts.settle(sheet)
    return not is_opening or tiles is None


def take_move(sheet: Sheet, move: moves.TurnMove, now: float) -> None:
    """It was made without seeing the game as it is, so only its time says whose turn it was."""
    time, times = sheet.time or 0, sheet.times
    turn = sheet.turn_after(time) if is_late(sheet, now) else None
    groups = photo_groups(sheet)
    group = next((group[: group.index(turn)] for group in groups if turn in group), [] if turn else groups[-1])
    if twin := next((entry for entry in group if entry.move == move and entry.id not in times), None):
        # The table missed it, and put it in by hand.
        return sheet.record(Change(move, twin.id, taken=time))
    change = Change(move, before=turn.id if turn else None, taken=time)
    then = sheet.as_if(change)
    stretch = Stretch.around(then, then.entry(turn.id)) if turn else None
    sheet.record(change, *(stretch.best_changes(stretch.ways) if stretch else ()), checked=not stretch)
    sheet.tell("put_in_order" if turn else None)
    return drafts.settle(sheet)
