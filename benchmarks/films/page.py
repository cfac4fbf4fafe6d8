"""A film as the page would score it, with a table that takes up what the page offers, and does nothing else."""

import copy
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress

from benchmarks.films.reels import Reel
from companion.game import moves
from companion.game.referee import HouseRules
from companion.problems import Problem
from companion.scorekeeper import prompts
from companion.scorekeeper.actions import Action
from companion.scorekeeper.countdown import COUNTDOWN
from companion.scorekeeper.eyes import Eyes
from companion.scorekeeper.keeper import Scorekeeper
from companion.scorekeeper.sheet import Sheet
from companion.vision.deck import Deck
from companion.vision.live.frames import Video
from datasets.videos import Laid

PLAYERS = "A", "B"
MOST_TAPS = 4
Score = list[tuple[str | None, int, int]]  # the player, points and tile count of each play


def results(reel: Reel, deck: Deck) -> Counter[str]:
    """A play is judged when the next is about to start. Once a score is wrong, the rest of the game counts as lost."""
    counts, checks, done = Counter[str](), list(_checks(reel.laid)), 0
    keeper = Scorekeeper(sheet := Sheet(moves.Setup(PLAYERS, rules=HouseRules(no_target=True))), Eyes(deck))
    for frame in Video(str(reel.video)).frames(lambda: keeper.camera.watcher.pace):
        keeper.frame(frame)
        if not checks or frame.time < checks[0][0] - 0.45:
            continue
        time, wanted, long_pause = checks.pop(0)
        if (taps := _taps(sheet, wanted, MOST_TAPS)) is None:
            is_phantom = len(_score(sheet)) > len(wanted)
            fault = "phantom" if is_phantom else "stuck" if sheet.pending.draft else "silently wrong"
            print(f"{reel.video.name}, {time:.0f} s: {fault}, {_score(sheet)[-2:]} should be {wanted[-2:]}")
            return counts + Counter({fault: 1, "lost": len(checks[-1][1] if checks else wanted) - done})
        for tap in taps:
            keeper.act(tap, frame.time)
        result = "right" if not taps else "right after a long pause" if long_pause else "right after a tap"
        counts[result] += max(len(wanted) - done, 0)
        done = max(done, len(wanted))
    return counts


def _checks(laid: list[Laid]) -> Iterator[tuple[float, Score, bool]]:
    score: Score = []
    for each, after in zip(laid, [*laid[1:], None], strict=True):
        turn = each.turn
        play = [(PLAYERS[len(score) % 2], turn.verdict.points, len(turn.play))] * turn.verdict.legal
        if each.regretted and after:
            # The undo is on offer once the emptied table has been still for the countdown.
            yield each.until + 1 + COUNTDOWN + 1.2, list(score), False
            continue
        score += play
        if each.until - each.time > COUNTDOWN + 1:
            yield each.until, list(score), each.long_pause


def _score(sheet: Sheet) -> Score:
    return [(e.player, e.points, len(e.move.tiles)) for e in sheet.match.entries if isinstance(e.move, moves.Play)]


def _taps(sheet: Sheet, wanted: Score, most: int) -> list[Action] | None:
    if _score(sheet) == wanted:
        return []
    for tap in _on_offer(Scorekeeper(sheet).prompt) if most else ():
        with suppress(Problem):
            Scorekeeper(after := copy.deepcopy(sheet)).act(tap)
            if (rest := _taps(after, wanted, most - 1)) is not None:
                return [tap, *rest]
    return None


def _on_offer(prompt: prompts.Prompt) -> list[Action]:
    """Those in plain view."""
    match prompt:
        case prompts.Result():
            return [prompt.join.action] if prompt.join else [prompt.unsplit] if prompt.split else []
        case prompts.Rivals():
            return [choose for _, choose in prompt.choices]
        case prompts.ShareOut():
            return [*filter(None, [prompt.as_one]), *(way.action for way in (prompt.likeliest, *prompt.in_two))]
        case prompts.TakenBack():
            return [prompt.undo, prompt.go_on]
        case prompts.Doubt():
            return [*filter(None, [*prompt.tiles, prompt.no_tile, prompt.same, prompt.different])] or [prompt.confirm]
    return []
