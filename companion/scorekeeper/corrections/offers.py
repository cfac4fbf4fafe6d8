"""Ways to put any past turn right, and what Undo and Redo would do."""

from collections.abc import Sequence
from dataclasses import dataclass

from companion.game import log, moves
from companion.game.log import Change
from companion.game.match import Entry, Match
from companion.game.referee import judge
from companion.game.sharings import Puzzle, ways
from companion.game.tiles import Tiles, among, as_placed
from companion.scorekeeper import drafts
from companion.scorekeeper.actions import Correct, Credit, Finish, Share, Split, Step, StrikeOut
from companion.scorekeeper.corrections import undoing
from companion.scorekeeper.reconciling import Stretch
from companion.scorekeeper.sheet import Sheet, tiles_of


@dataclass(frozen=True)
class Turn:
    player: str
    points: int
    tiles: Tiles
    miscounted: bool = False  # its typed points are not what its tiles make


@dataclass(frozen=True)
class Sharing:
    """One way to share tiles out as turns."""

    turns: tuple[Turn, ...]
    action: Share | Split


@dataclass(frozen=True)
class Join:
    """The tiles would legally finish an earlier turn."""

    earlier: Entry
    action: Finish


@dataclass(frozen=True)
class TurnOffers:
    two_turns: list[Sharing]
    can_share_again: bool
    join: Join | None
    had_passed: Correct
    give_from_here: dict[str, Correct]  # the turns after it follow round the table
    give_alone: dict[str, Credit]
    void: Credit | None
    strike_out: StrikeOut


@dataclass(frozen=True)
class StepOffer:
    """What Undo or Redo would do. Undo with neither entries nor a correction drops what is waiting."""

    action: Step
    entries: Sequence[Entry] = ()  # those that it takes away or brings back
    corrects: bool = False  # it changes others too


def two_turns(sheet: Sheet, entry: Entry) -> list[Sharing]:
    if not isinstance(entry.move, moves.Play) or len(entry.move.tiles) < 2 or not entry.is_turn:
        return []
    then, tiles, found = sheet.before(entry), tiles_of(entry), dict[object, Sharing]()
    for way in (way for way in ways(Puzzle(as_placed(then.board), as_placed(tiles), then.rules)) if way.turns == 2):
        sharing = in_two(then, among(tiles, way.steps[0].cells), among(tiles, way.steps[1].cells), entry)
        found.setdefault(worth(sharing.turns), sharing)
    return list(found.values())


def in_two(then: Match, first: Tiles, second: Tiles, entry: Entry | None = None) -> Sharing:
    turns = (
        Turn(then.player, judge(then.board, first, then.rules).points, first),
        Turn(then.order[1], judge({**then.board, **first}, second, then.rules).points, second),
    )
    return Sharing(turns, Share("share", (tuple(sorted(first)), tuple(sorted(second))), entry.id if entry else None))


def worth(turns: Sequence[Turn]) -> tuple[tuple[int, int], ...]:
    """Ways that are alike in points and in tiles drawn are one way to the table."""
    return tuple((turn.points, len(turn.tiles)) for turn in turns)


def join(sheet: Sheet, entry: Entry | None, at_once: bool = False) -> Join | None:
    earlier = drafts.could_finish(sheet, entry)
    return Join(earlier, Finish("finish_earlier_turn", entry.id if entry else None, at_once)) if earlier else None


def for_turn(sheet: Sheet, entry: Entry) -> TurnOffers:
    def inserting(move: moves.Move) -> Correct:
        return Correct("correct", (Change(move, before=entry.id),))

    others = [seat for seat in sheet.before(entry).seats if seat != entry.player]
    earlier, stretch = drafts.play_before(sheet, entry) if tiles_of(entry) else None, Stretch.around(sheet, entry)
    return TurnOffers(
        two_turns(sheet, entry),
        bool(stretch and any(way.turns > 2 or len(stretch.entries) > 1 for way in stretch.ways[1:])),
        Join(earlier, Finish("finish_earlier_turn", entry.id)) if earlier else None,
        inserting(moves.Pass()),
        {seat: inserting(moves.GiveTurn(seat)) for seat in others},
        {seat: Credit("credit", entry.id, seat) for seat in others},
        Credit("credit", entry.id, points=0) if entry.points else None,
        StrikeOut("strike_out", entry.id),
    )


def undo(sheet: Sheet) -> StepOffer | None:
    if sheet.pending.draft or sheet.pending.proposal:
        return StepOffer(Step("undo"))
    undone = undoing.if_undone(sheet)
    return _naming(Step("undo", log.latest_step(sheet.events)), undone, sheet.match) if undone else None


def redo(sheet: Sheet) -> StepOffer | None:
    redone = undoing.if_redone(sheet)
    return _naming(Step("redo", log.latest_undo(sheet.events)), sheet.match, redone) if redone else None


def _naming(action: Step, without_it: Match, with_it: Match) -> StepOffer:
    old, new = ({entry.id: entry.move for entry in match.entries} for match in (without_it, with_it))
    added = [entry for entry in with_it.entries if entry.id not in old]
    return StepOffer(action, added, not added or list(old.items()) != list(new.items())[: len(old)])
