"""The commands that read photos and videos, and `print`."""

from pathlib import Path
from typing import Literal

import click

from companion.cli.options import (
    FILE,
    NEW_FILE,
    deck_option,
    json_option,
    keep_option,
    model_option,
    overlay_option,
    photos_argument,
    players_option,
    target_option,
)
from companion.scorekeeper.countdown import COUNTDOWN, LONGEST_COUNTDOWN, SHORTEST_COUNTDOWN


@click.command()
@photos_argument
@click.option("--out", required=True, type=NEW_FILE, help="The deck file to write.")
def teach(photos: tuple[Path, ...], out: Path) -> None:
    """Learn a deck from photos of its tiles, face up."""
    from companion.cli.photos import teach_deck

    teach_deck(photos, out)


@click.command()
@photos_argument
@deck_option
@model_option
@json_option
@overlay_option
def read(photos: tuple[Path, ...], deck: Path | None, model: Path | None, as_json: bool, overlay: Path | None) -> None:
    """Read the board in each photo."""
    from companion.cli.photos import deck_from, read_photos

    read_photos(photos, deck_from(deck, model), as_json, overlay)


@click.command()
@photos_argument
@deck_option
@model_option
@players_option
@target_option
@keep_option
@json_option
@overlay_option
def score(
    photos: tuple[Path, ...],
    deck: Path | None,
    model: Path | None,
    players: str,
    target: int,
    keep_deck: Path | None,
    as_json: bool,
    overlay: Path | None,
) -> None:
    """Score a game from a photo after each turn."""
    from companion.cli import scoring
    from companion.cli.photos import deck_from

    keeper = scoring.keeper_for(deck_from(deck, model), players, target)
    scoring.score_photos(keeper, photos, as_json, overlay)
    scoring.keep_deck(keeper, keep_deck)


@click.command()
@click.argument("source")
@deck_option
@model_option
@players_option
@target_option
@keep_option
@click.option(
    "--countdown",
    type=click.FloatRange(SHORTEST_COUNTDOWN, LONGEST_COUNTDOWN),
    default=COUNTDOWN,
    show_default=True,
    help="Seconds of stillness that make a play final.",
)
@json_option
def watch(
    source: str,
    deck: Path | None,
    model: Path | None,
    players: str,
    target: int,
    keep_deck: Path | None,
    countdown: float,
    as_json: bool,
) -> None:
    """Score a game from a video file, a stream's URL or a webcam's number."""
    from companion.cli import scoring
    from companion.cli.photos import deck_from

    keeper = scoring.keeper_for(deck_from(deck, model), players, target)
    scoring.watch_video(keeper, source, countdown, as_json)
    scoring.keep_deck(keeper, keep_deck)


@click.command("print")
@click.option("--out", type=NEW_FILE, default="facegram.pdf", show_default=True, help="The PDF to write.")
@click.option("--paper", type=click.Choice(["a4", "letter"], case_sensitive=False), default="a4", show_default=True)
@click.option("--language", type=click.Choice(["en", "es"], case_sensitive=False), default="en", show_default=True)
def print_(out: Path, paper: Literal["a4", "letter"], language: str) -> None:
    """Write a deck to print and cut out, with racks and a rules card."""
    from companion.printing.sheets import pdf
    from companion.translations import catalogue

    out.write_bytes(pdf(paper, catalogue(language).gettext))
    click.echo(f"Wrote {out}. Print it in colour, at 100%; its tiles need no teaching.")


@click.command()
@click.argument("report", type=FILE)
@json_option
@overlay_option
def replay(report: Path, as_json: bool, overlay: Path | None) -> None:
    """Read the photo of a problem report again."""
    from companion.cli.scoring import replay_report

    replay_report(report, as_json, overlay)
