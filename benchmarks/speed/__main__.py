"""Time a turn against a stock YOLO, which needs the training environment; a watched table; and other readings."""

import argparse


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks.speed", description=__doc__)
    parser.add_argument("--only", choices=["turn", "watching", "others"])
    parser.add_argument("--rounds", type=int, default=8, help="over the photos of each board")
    parser.add_argument("--minutes", type=int, default=60, help="of video, for memory")
    options = parser.parse_args()
    # Watching goes first, so that torch is no part of its memory.
    if options.only in (None, "watching"):
        from benchmarks.speed import watching

        watching.report(options.minutes)
    if options.only in (None, "others"):
        from benchmarks.speed import others

        others.report()
    if options.only in (None, "turn"):
        from benchmarks.speed import turn

        turn.report(options.rounds)


if __name__ == "__main__":
    main()
