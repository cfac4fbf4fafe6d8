"""Count how slips end: with the true totals or not, after how many taps, and whether they were raised."""

import argparse
from collections import defaultdict
from statistics import median, quantiles

from joblib import Parallel, delayed

from benchmarks.slips.player import Stuck
from benchmarks.slips.table import Slip, Table

BY_ROUNDS = 10  # one more game for this many is played by four, with one photo a round


def _play(seed: int, by_rounds: bool = False) -> tuple[bool, list[Slip]]:
    table = Table(seed, 4 if by_rounds else None)
    try:
        (table.play_by_rounds if by_rounds else table.play)()
    except Stuck as why:
        print(f"Game {seed}{' by rounds' * by_rounds}: {why}.")
        return False, table.slips
    return table.keeper.sheet.match.totals == table.truth.totals, table.slips


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks.slips", description=__doc__)
    parser.add_argument("--games", type=int, default=1000)
    parser.add_argument("--jobs", type=int, default=-1)
    options, by_kind = parser.parse_args(), defaultdict(list)
    mixed = Parallel(options.jobs)(delayed(_play)(seed) for seed in range(options.games))
    rounds = Parallel(options.jobs)(delayed(_play)(seed, True) for seed in range(options.games // BY_ROUNDS))
    for slip in (slip for _, slips in mixed for slip in slips):
        by_kind[slip.kind].append(slip)
    by_kind["round of four"] = [slip for _, slips in rounds for slip in slips if slip.kind == "photo of 4 turns"]
    for games, name in ((mixed, "mixed games"), (rounds, "games by rounds")):
        print(f"{sum(is_true for is_true, _ in games)} of {len(games)} {name} ended with the true totals.")
    print("| Slip | Count | Taps: median | 9 in 10 | Most | Not raised |\n|---|" + "--:|" * 5)
    for kind, slips in sorted(by_kind.items()):
        taps, silent = [slip.taps for slip in slips], sum(not slip.was_raised for slip in slips)
        if len(taps) > 1:
            high = quantiles(taps, n=10, method="inclusive")[-1]
            print(f"| {kind.capitalize()} | {len(taps):,} | {median(taps):g} | {high:.0f} | {max(taps)} | {silent:,} |")


if __name__ == "__main__":
    main()
