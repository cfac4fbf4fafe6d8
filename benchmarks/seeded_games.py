"""The command line that the benchmarks of whole games share."""

import argparse
from pathlib import Path


def options_for(name: str, description: str | None, games: int, first: int) -> argparse.Namespace:
    """Besides the options themselves, gives the `seeds` that they select."""
    parser = argparse.ArgumentParser(f"python -m benchmarks.{name}", description=description)
    parser.add_argument("--games", type=int, default=games)
    parser.add_argument("--first", type=int, default=first, help="the first seed; tune on others than the default")
    parser.add_argument("--untaught", action="store_true", help="learn each deck from its game")
    parser.add_argument("--work", type=Path, default=Path("build", name))
    parser.add_argument("--jobs", type=int, default=-1)
    options = parser.parse_args()
    options.seeds = range(options.first, options.first + options.games)
    return options
