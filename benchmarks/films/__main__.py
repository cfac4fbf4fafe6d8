"""Report how many filmed plays get the right points and player, on the page and from `watch`."""

import argparse
from collections import Counter
from pathlib import Path

from joblib import Parallel, delayed

from benchmarks.films import command, page
from benchmarks.films.reels import reel
from companion.vision.learning.keeping import blank_deck
from companion.vision.photo import decode
from companion.vision.teaching.lesson import teach


def _watch(seed: int, folder: Path, taught: bool) -> dict[str, Counter[str]]:
    found = reel(seed, folder)
    deck = teach([decode(found.teaching_jpeg)]) if taught else blank_deck()
    return {"The page": page.results(found, deck), "watch": command.results(found, deck)}


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks.films", description=__doc__)
    parser.add_argument("--games", type=int, default=6)
    parser.add_argument("--first", type=int, default=100, help="the first seed; tune on others than the default")
    parser.add_argument("--untaught", action="store_true", help="learn each deck from its game")
    parser.add_argument("--work", type=Path, default=Path("build/films"))
    parser.add_argument("--jobs", type=int, default=-1)
    options = parser.parse_args()
    seeds = range(options.first, options.first + options.games)
    games = Parallel(options.jobs)(delayed(_watch)(seed, options.work, not options.untaught) for seed in seeds)
    for name in games[0]:
        counts = sum((game[name] for game in games), Counter[str]())
        print(f"{name}: " + ", ".join(f"{count} {result}" for result, count in counts.most_common()))


if __name__ == "__main__":
    main()
