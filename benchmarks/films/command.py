"""A film as `facegram watch` scores it, with nobody to ask."""

from collections import Counter

from benchmarks.films.page import PLAYERS
from benchmarks.films.reels import Reel
from companion.game import moves
from companion.scorekeeper.autopilot import Autopilot, Outcome
from companion.scorekeeper.eyes import Eyes
from companion.scorekeeper.keeper import Scorekeeper
from companion.scorekeeper.sheet import Sheet
from companion.vision.deck import Deck
from companion.vision.live.frames import Video


def results(reel: Reel, deck: Deck) -> Counter[str]:
    """Players must alternate. A wrong guess after a long pause shifts them, and counts once."""
    keeper, scored = Scorekeeper(Sheet(moves.Setup(PLAYERS, moves.HIGHEST_TARGET)), Eyes(deck)), list[Outcome]()
    for play in Autopilot(keeper).watch(Video(str(reel.video)).frames(lambda: keeper.camera.watcher.pace)):
        if play.verdict == "scored":
            scored[len(scored) - play.replaces :] = [play]
    counts, start, last_player = Counter[str](), 0.0, PLAYERS[-1]
    for laid in reel.laid:
        plays, start = [play for play in scored if start < play.time <= laid.until], laid.until
        counts_for_points = laid.turn.verdict.legal and not laid.regretted
        wanted = [(True, laid.turn.verdict.points, len(laid.turn.play))] * counts_for_points
        if [(play.player != last_player, play.points, len(play.reading.play)) for play in plays] == wanted:
            result = "right" if all(play.sure for play in plays) else "right, and not sure"
        elif plays and not plays[-1].sure and counts_for_points:
            result = "not sure after a long pause" if laid.long_pause else "wrong, and not sure"
        else:
            result = "phantom" if len(plays) > len(wanted) else "silently wrong" if plays else "missed"
        counts[result] += counts_for_points or result == "phantom"
        if not result.startswith(("right", "not sure")):
            told = [(play.player, play.points) for play in plays]
            print(f"watch {reel.video.name}, {laid.time:.0f} s: {result}, {told} should be {wanted}")
        last_player = plays[-1].player if plays else last_player
    return counts
