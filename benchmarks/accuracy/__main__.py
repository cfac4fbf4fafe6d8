"""Report right, asked and silently wrong turns, and write a contact sheet of the failures."""

from collections import Counter
from itertools import pairwise
from pathlib import Path
from statistics import fmean

from joblib import Parallel, delayed
from PIL import Image, ImageDraw
from tqdm import tqdm

from benchmarks.accuracy import judging
from benchmarks.accuracy.games import game
from benchmarks.accuracy.judging import ASKED, RIGHT, WRONG, Outcome
from benchmarks.seeded_games import options_for

SHEET_COLUMNS, SHEET_MOST, SHEET_SIDE = 8, 96, 240
RISKS = 0, 0.002, 0.02, 0.1, 0.3, 2


def _play(seed: int, folder: Path, taught: bool) -> list[Outcome]:
    return list(judging.outcomes(seed, game(seed, folder / "games"), taught))


def _row(label: str, found: list[Outcome]) -> str:
    counts, total = Counter(outcome.judged.result for outcome in found), max(len(found), 1)
    return f"| {label} | {len(found)} | {counts[RIGHT] / total:.1%} | {counts[ASKED] / total:.1%} | {counts[WRONG]} |"


def _calibration(found: list[Outcome]) -> None:
    print("\n| Stated chance of a wrong guess | Photos | Mean stated | Wrong |\n|---|--:|--:|--:|")
    stated = [(o.judged.risk, o.judged.is_right) for o in found if o.judged.risk is not None]
    for low, high in pairwise(RISKS):
        if band := [(risk, is_right) for risk, is_right in stated if low <= risk < high]:
            mean, wrong = fmean(risk for risk, _ in band), fmean(not is_right for _, is_right in band)
            print(f"| {low:.1%} to {min(high, 1):.1%} | {len(band)} | {mean:.2%} | {wrong:.2%} |")


def _report(everything: list[Outcome]) -> None:
    found = [outcome for outcome in everything if not outcome.mishap]
    print("| Turns | Count | Right | Asked | Silently wrong |\n|---|--:|--:|--:|--:|")
    print(_row("all", found))
    print(_row("up to 40 degrees, from 32 px", [outcome for outcome in found if outcome.in_scope]))
    for factor in found[0].conditions:
        for level in sorted({outcome.conditions[factor] for outcome in found}):
            print(_row(f"{factor}: {level[2:]}", [outcome for outcome in found if outcome.conditions[factor] == level]))
    for kind in sorted({outcome.mishap for outcome in everything if outcome.mishap}):
        print(_row(f"spoilt: {kind}", [outcome for outcome in everything if outcome.mishap == kind]))
    for label, turns in (("", found), (", within the limits", [outcome for outcome in found if outcome.in_scope])):
        played = {o.name.split(".")[0] for o in turns}
        troubled = {o.name.split(".")[0] for o in turns if o.judged.result != RIGHT}
        print(f"Whole games with no question{label}: {len(played - troubled)} of {len(played)}")
    _calibration(everything)
    print("\nQuestions and refusals, up to 40 degrees and from 32 px:")
    for cause, count in Counter(o.judged.cause for o in found if o.judged.result == ASKED and o.in_scope).most_common():
        games = Counter(o.name.split(".")[0] for o in found if o.judged.cause == cause and o.in_scope).most_common(5)
        print(f"{count:5} {cause[:60]} (most in games {', '.join(f'{name}: {times}' for name, times in games)})")
    for o in everything:
        if o.judged.result == WRONG:
            print(
                f"Silently wrong: {o.name} {o.mishap or ''}{'' if o.in_scope else ' past the limits'}, {o.judged.cause}"
            )


def _contact_sheet(found: list[Outcome], path: Path) -> None:
    """The silent errors, then a spread of the questions."""
    wrong, asked = (
        [o for o in found if o.judged.result == result and o.picture is not None] for result in (WRONG, ASKED)
    )
    asked = [outcome for outcome in asked if outcome.in_scope and not outcome.mishap]
    shown = (wrong + asked[:: len(asked) // SHEET_MOST + 1])[:SHEET_MOST]
    sheet = Image.new("RGB", (SHEET_COLUMNS * SHEET_SIDE, (len(shown) // SHEET_COLUMNS + 1) * SHEET_SIDE))
    for index, outcome in enumerate(shown):
        corner = index % SHEET_COLUMNS * SHEET_SIDE, index // SHEET_COLUMNS * SHEET_SIDE
        sheet.paste(Image.fromarray(outcome.picture), corner)  # type: ignore[arg-type]
        label = f"{outcome.name} {WRONG if outcome.judged.result == WRONG else outcome.judged.cause[:18]}"
        ImageDraw.Draw(sheet).text(corner, label, "white", font_size=18, stroke_width=2, stroke_fill="black")
    sheet.save(path)


def main() -> None:
    options = options_for("accuracy", __doc__, games=36, first=2000)
    played = Parallel(options.jobs, return_as="generator")(
        delayed(_play)(seed, options.work, not options.untaught) for seed in options.seeds
    )
    found = [outcome for each in tqdm(played, "games", len(options.seeds), disable=None) for outcome in each]
    _report(found)
    _contact_sheet(found, options.work / "failures.png")
    print(f"Failures: {options.work / 'failures.png'}")


if __name__ == "__main__":
    main()
