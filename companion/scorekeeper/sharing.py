"""Tiles that were several turns, whether they are still a draft or were scored as one."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from companion.game import moves
from companion.game.log import Change
from companion.game.match import Entry
from companion.game.referee import judge
from companion.game.splits import fewest_plays
from companion.game.tiles import Cell, Tiles, as_placed
from companion.scorekeeper import corrections, drafts
from companion.scorekeeper.sheet import Draft, Sheet, among, not_on_offer, tiles_of, without
from companion.vision.reading import Reading


def share(sheet: Sheet, parts: Sequence[Collection[Cell]], entry: Entry | None = None, overrule: bool = False) -> None:
    """Each part is a turn. Tiles left over are the entry's own turn, or stay in the draft to be shared out next."""
    left, plays = tiles_of(entry) if entry else sheet.draft.play, list[Tiles]()
    for cells in parts:
        if not cells or not left.keys() >= set(cells):
            raise not_on_offer()
        plays.append(among(left, cells))
        left = without(left, cells)
    if entry:
        corrections.propose(
            sheet, *split_turn(entry, [*plays, left] if left else plays), at_once=entry == sheet.last_turn
        )
    else:
        _share_draft(sheet, plays, left, overrule)


def split_turn(entry: Entry, plays: Sequence[Tiles]) -> list[Change]:
    """The entry keeps the last play, which is the one that its photo followed."""
    if not isinstance(entry.move, moves.Play):
        raise not_on_offer()
    *earlier, last = (moves.Play(as_placed(play), photo=entry.move.photo) for play in plays)
    return [*(Change(play, before=entry.id) for play in earlier), Change(last, entry.id)]


def _share_draft(sheet: Sheet, plays: Sequence[Tiles], left: Tiles, overrule: bool) -> None:
    draft, board, made = sheet.draft, dict(sheet.match.board), []
    for play in plays:
        overruled = overrule and not judge(board, play, sheet.match.rules).legal
        made.append(moves.Play(as_placed(play), overruled, draft.photo))
        board |= play
    drafts.enter(sheet, *made)
    if left:
        pauses = (tuple(cell for cell in cells if cell in left) for cells in draft.pauses)
        sheet.pending.draft = replace(draft.with_play(left), gap="shared", pauses=tuple(filter(None, pauses)))
        drafts.settle(sheet)
    elif len(plays) > 1:
        sheet.pending.notice = "split" if draft.watched and not draft.gap else None
        sheet.pending.split = tuple(turn.id for turn in sheet.turns[-len(plays) :])


def split(sheet: Sheet, index: int) -> None:
    ways = fewest_plays(sheet.match.board, sheet.draft.play, sheet.match.rules)
    if index >= len(ways):
        raise not_on_offer()
    share(sheet, ways[index].plays)


def split_turns(sheet: Sheet) -> list[Entry]:
    """The last turns, if they were shared out of one heap of tiles."""
    last = sheet.turns[-len(sheet.pending.split) :] if sheet.pending.split else []
    return last if tuple(turn.id for turn in last) == sheet.pending.split else []


def unsplit(sheet: Sheet) -> None:
    """What was taken for several quick plays was one."""
    if not (turns := split_turns(sheet)):
        raise not_on_offer()
    sheet.record(*(Change(None, turn.id) for turn in turns))
    sheet.pending.draft = Draft(Reading(as_placed(tiles_of(*turns))), getattr(turns[-1].move, "photo", None))
