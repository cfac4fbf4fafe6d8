"""Report how filmed games in real rooms are scored hands-free: how many plays are right, how soon, and for whom."""

from collections import Counter
from pathlib import Path

import cv2
import numpy as np
from joblib import Parallel, delayed

from benchmarks.accuracy.judging import RIGHT
from benchmarks.films.judging import Family, Judged
from benchmarks.films.reels import reel
from benchmarks.seeded_games import options_for


def _watch(seed: int, folder: Path, taught: bool) -> list[Judged]:
    cv2.setNumThreads(1)  # each core has a film of its own
    plays = list(Family(found := reel(seed, folder), taught).play())
    print(f"Film {seed}, seats {found.seats}, at {found.film.room.tilt:.0f}°, {', '.join(found.film.room.troubles)}")
    for play in plays:
        if play.result != RIGHT:
            print(f"  {play.at:.0f} s, {play.kind}: {play.result}, {play.cause}", flush=True)
    return plays


def _tally(name: str, plays: list[Judged]) -> None:
    counts = Counter(play.result for play in plays).most_common()
    print(
        f"{name}, {len(plays)}: "
        + ", ".join(f"{count} {result} ({count / len(plays):.1%})" for result, count in counts)
    )


def main() -> None:
    options = options_for("films", __doc__, games=20, first=300)
    games = Parallel(options.jobs)(delayed(_watch)(seed, options.work, not options.untaught) for seed in options.seeds)
    plays = [play for game in games for play in game]
    for kind in sorted({play.kind for play in plays}):
        _tally(kind, [play for play in plays if play.kind == kind])
    ordinary = [play for play in plays if play.kind == "ordinary"]
    for trouble in sorted({trouble for play in plays for trouble in play.troubles}):
        _tally(f"  ordinary, with {trouble}", [play for play in ordinary if trouble in play.troubles])
    delays = np.array([play.delay for play in ordinary if play.delay is not None])
    median, most = np.percentile(delays, [50, 95])
    print(f"From the countdown's end: median {median:.2f} s, 95% {most:.2f} s, {np.mean(delays <= 1):.1%} within 1 s")
    print("Asked whose:", dict(Counter(play.kind for play in plays if play.cause == "whose")))


if __name__ == "__main__":
    main()
