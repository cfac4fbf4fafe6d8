"""Report how many filmed plays get the right points and player, on the page and from `watch`."""

from collections import Counter
from pathlib import Path

from joblib import Parallel, delayed

from benchmarks.films import command, page
from benchmarks.films.reels import reel
from benchmarks.seeded_games import options_for
from companion.vision.deck import blank_deck
from companion.vision.photo import decode
from companion.vision.teaching.lesson import teach


def _watch(seed: int, folder: Path, taught: bool) -> dict[str, Counter[str]]:
    found = reel(seed, folder)
    deck = teach([decode(found.teaching_jpeg)]) if taught else blank_deck()
    return {"The page": page.results(found, deck), "watch": command.results(found, deck)}


def main() -> None:
    options = options_for("films", __doc__, games=6, first=100)
    games = Parallel(options.jobs)(delayed(_watch)(seed, options.work, not options.untaught) for seed in options.seeds)
    for name in games[0]:
        counts = sum((game[name] for game in games), Counter[str]())
        print(f"{name}: " + ", ".join(f"{count} {result}" for result, count in counts.most_common()))


if __name__ == "__main__":
    main()
