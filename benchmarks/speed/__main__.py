"""Time a turn against a stock YOLO, and a watched table. The first needs the training environment."""

import argparse


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks.speed", description=__doc__)
    parser.add_argument("--only", choices=["turn", "watching"])
    parser.add_argument("--rounds", type=int, default=8, help="over the photos of each board")
    parser.add_argument("--minutes", type=int, default=60, help="of video, for memory")
    options = parser.parse_args()
    # Watching goes first, so that torch is no part of its memory.
    if options.only != "turn":
        from benchmarks.speed import watching

        watching.report(options.minutes)
    if options.only != "watching":
        from benchmarks.speed import turn

        turn.report(options.rounds)


if __name__ == "__main__":
    main()
