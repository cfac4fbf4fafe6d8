"""A player who knows the truth, and mends the sheet with nothing but the actions on offer."""

from collections.abc import Callable, Sequence
from functools import partial

from companion.game import moves
from companion.game.match import Entry
from companion.game.sharings import Said
from companion.game.tiles import Tiles
from companion.scorekeeper import prompts
from companion.scorekeeper.actions import Action, Credit, StrikeOut
from companion.scorekeeper.corrections import offers
from companion.scorekeeper.corrections.offers import Turn, worth
from companion.scorekeeper.keeper import Scorekeeper
from companion.scorekeeper.prompts import ShareOut
from companion.scorekeeper.reconciling import Stretch, laid_in

MOST_STEPS, MOST_TAPS = 40, 200


class Stuck(Exception):  # noqa: N818
    """Nothing on offer leads to the truth."""


def _recorded(keeper: Scorekeeper) -> list[Entry]:
    return [entry for entry in keeper.sheet.match.entries if isinstance(entry.move, moves.TurnMove)]


def _is_alike(entry: Entry, turn: Turn) -> bool:
    count = entry.move.count if isinstance(entry.move, moves.TypedPoints) else len(laid_in(entry))
    return (entry.player, entry.points, count) == (turn.player, turn.points, len(turn.tiles))


def is_true(keeper: Scorekeeper, truth: Sequence[Turn]) -> bool:
    recorded = _recorded(keeper)
    return not is_asked(keeper) and len(recorded) == len(truth) and all(map(_is_alike, recorded, truth))


def is_asked(keeper: Scorekeeper) -> bool:
    return not isinstance(keeper.prompt, prompts.Result | prompts.Winner | prompts.ConfirmEnd)


def answer(keeper: Scorekeeper, truth: Sequence[Turn], now: float) -> int:
    """Answers whatever is asked. Gives the taps on the page, where opening a fold or a turn is one too."""
    taps = 0
    for _ in range(MOST_STEPS):
        match prompt := keeper.prompt:
            case prompts.Proposal():
                action: Action = prompt.save
            case prompts.TakenBack():
                action = prompt.undo
            case ShareOut():
                action, more = _shared(partial(prompts.prompt_for, keeper.sheet), truth)
                taps += more
            case prompts.Ready() | prompts.Illegal() | prompts.CatchingUp() if not keeper.sheet.is_over:
                raise Stuck(f"a legal play was met with {type(prompt).__name__}")
            case _:
                return taps
        keeper.act(action, now)
        taps += 1
    raise Stuck("the questions do not end")


def mend(keeper: Scorekeeper, truth: Sequence[Turn], now: float) -> int:
    """Answers, and then corrects each turn that is wrong."""
    taps = 0
    for _ in range(MOST_STEPS):
        taps += answer(keeper, truth, now)
        if is_true(keeper, truth):
            return taps
        action, cost = _correction(keeper, truth)
        keeper.act(action, now)
        taps += cost
    raise Stuck("the corrections do not end")


def _shared(asking: Callable[..., prompts.Prompt], truth: Sequence[Turn]) -> tuple[Action, int]:
    """Sets the count of turns, then gives plays to their owners, or else taps a tile of the wrong colour."""
    first = asking()
    assert isinstance(first, ShareOut)
    wanted, said = _wanted(first, truth), list[Said]()
    if worth(first.likeliest.turns) == worth(wanted):
        return first.likeliest.action, 0
    if other := next((way for way in first.in_two if worth(way.turns) == worth(wanted)), None):
        return other.action, 1
    count = len(wanted) if len(wanted) in first.counts else len(first.likeliest.turns)
    taps = abs(first.counts.index(count) - first.counts.index(len(first.likeliest.turns)))
    for _ in range(MOST_TAPS):
        prompt = asking(tuple(said), count)
        assert isinstance(prompt, ShareOut)
        shown = prompt.likeliest.turns
        wrong = [
            Said(*cell, place, False)
            for place, turn in enumerate(shown)
            for cell in turn.tiles
            if place >= len(wanted) or cell not in wanted[place].tiles
        ]
        # A play's row has a button for each turn, which speaks of its first tile.
        misplaced = [
            Said(*min(turn.tiles), place, True)
            for place, true in enumerate(wanted[: len(shown)])
            for at, turn in enumerate(shown)
            if at != place and turn.tiles and min(turn.tiles) in true.tiles
        ]
        if worth(shown) == worth(wanted) or not (taps_left := [tap for tap in misplaced + wrong if tap not in said]):
            return prompt.likeliest.action, taps
        said.append(taps_left[0])
        taps += 1
    raise Stuck("no taps lead to the true sharing")


def _wanted(prompt: ShareOut, truth: Sequence[Turn]) -> list[Turn]:
    """The true turns of those tiles. Of the passes among them, the sheet may know only some."""
    shown = prompt.likeliest.turns
    tiles: Tiles = {cell: tile for turn in shown for cell, tile in turn.tiles.items()}
    places = [place for place, turn in enumerate(truth) if turn.tiles.keys() & tiles.keys()]
    start, passes = places[0], sum(not turn.tiles for turn in shown)
    while start and not truth[start - 1].tiles:
        start -= 1
    turns = [Turn(t.player, t.points, {at: t.tiles[at] for at in t.tiles if at in tiles}) for t in truth[start:]]
    turns = turns[: places[-1] + 1 - start]
    spare = [place for place, turn in enumerate(turns) if not turn.tiles]
    turns = [turn for place, turn in enumerate(turns) if place not in spare[: max(len(spare) - passes, 0)]]
    return turns + [Turn("", 0, {})] * max(passes - len(spare), 0)


def _correction(keeper: Scorekeeper, truth: Sequence[Turn]) -> tuple[Action, int]:
    sheet, recorded = keeper.sheet, _recorded(keeper)
    place = next((at for at, pair in enumerate(zip(recorded, truth, strict=False)) if not _is_alike(*pair)), len(truth))
    if place >= len(recorded) or len(recorded) == place == len(truth):
        raise Stuck("a turn is missing from the end")
    entry, turn = recorded[place], truth[place] if place < len(truth) else None
    to_its_page = 1 if entry == sheet.last_turn else 2
    if isinstance(entry.move, moves.Pass):
        return StrikeOut("strike_out", entry.id), to_its_page + 1
    if not turn:
        raise Stuck("a turn is on the sheet twice")
    offered = offers.for_turn(sheet, entry)
    if not turn.tiles:
        return offered.had_passed, to_its_page + 1
    if getattr(entry.move, "points", None) not in (None, turn.points):
        return Credit("credit", entry.id, turn.player, turn.points), to_its_page + 2
    for way in offered.two_turns:
        if worth(way.turns) == worth(truth[place : place + 2]):
            return way.action, 2 if entry == sheet.last_turn else to_its_page + 2
    if (not offered.can_share_again and not offered.two_turns) or not (stretch := Stretch.around(sheet, entry)):
        raise Stuck("nothing mends that turn")
    action, taps = _shared(partial(prompts.share_out, stretch), truth)
    return action, to_its_page + 2 + taps
