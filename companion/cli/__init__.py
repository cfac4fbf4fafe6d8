"""The `facegram` command. Each command loads what it needs when it runs, so that the light ones start at once."""

import io
import sys
from datetime import datetime
from pathlib import Path
from typing import Any, Literal

import click

from companion.cli.options import (
    DAY,
    FILE,
    NEW_FILE,
    data_option,
    deck_option,
    json_option,
    keep_option,
    model_option,
    overlay_option,
    photos_argument,
    players_option,
    target_option,
)
from companion.cli.paths import expanded
from companion.desk.watcher import COUNTDOWN, LONGEST_COUNTDOWN, SHORTEST_COUNTDOWN
from companion.problems import Problem


class Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise
        except (Problem, OSError) as error:
            click.echo(f"facegram: {error}", err=True)
            ctx.exit(2)


@click.group(cls=Commands)
@click.version_option(package_name="facegram-companion")
def main() -> None:
    """Keep score at FACEGRAM from photos of the table."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # A console that cannot show a name must not stop the score.
            stream.reconfigure(errors="replace")


def run() -> None:
    # Click's own expansion of wildcards puts 10.jpg before 2.jpg, and would reach every option.
    main(prog_name="facegram", windows_expand_args=False)


@main.command()
@click.option("--host", default="0.0.0.0", show_default=True, help="The address to listen on.")
@click.option("--port", type=click.IntRange(0, 65535), help="8000, or the next that is free. 0 takes any.")
@click.option("--allow-host", multiple=True, help="Another name or address by which phones reach this computer.")
@click.option("--https-port", type=click.IntRange(0, 65535), help="8443, or the next that is free. 0 takes any.")
@click.option("--cert", type=FILE, help="A certificate for HTTPS, in PEM, instead of one made here.")
@click.option("--key", type=FILE, help="Its private key.")
@click.option("--camera", metavar="SOURCE", help="For hands-free play: a webcam's number, a stream's URL or a video.")
@click.option("--no-browser", is_flag=True, help="Do not open the page on this computer.")
@data_option
@model_option
def serve(**options: Any) -> None:
    """Serve the page to phones on this network."""
    from companion.server.serving import Options, serve_forever

    serve_forever(Options(**options))


@main.command()
@photos_argument
@click.option("--out", required=True, type=NEW_FILE, help="The deck file to write.")
def teach(photos: tuple[Path, ...], out: Path) -> None:
    """Learn a deck from photos of its tiles, face up."""
    from companion.cli.photos import teach_deck

    teach_deck(photos, out)


@main.command()
@photos_argument
@deck_option
@model_option
@json_option
@overlay_option
def read(photos: tuple[Path, ...], deck: Path | None, model: Path | None, as_json: bool, overlay: Path | None) -> None:
    """Read the board in each photo."""
    from companion.cli.photos import deck_from, read_photos

    read_photos(photos, deck_from(deck, model), as_json, overlay)


@main.command()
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

    scorer = scoring.scorer_for(deck_from(deck, model), players, target)
    scoring.score_photos(scorer, photos, as_json, overlay)
    scoring.keep_deck(scorer, keep_deck)


@main.command()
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

    scorer = scoring.scorer_for(deck_from(deck, model), players, target)
    scoring.watch_video(scorer, source, countdown, as_json)
    scoring.keep_deck(scorer, keep_deck)


@main.command("print")
@click.option("--out", type=NEW_FILE, default="facegram.pdf", show_default=True, help="The PDF to write.")
@click.option("--paper", type=click.Choice(["a4", "letter"], case_sensitive=False), default="a4", show_default=True)
@click.option("--language", type=click.Choice(["en", "es"], case_sensitive=False), default="en", show_default=True)
def print_(out: Path, paper: Literal["a4", "letter"], language: str) -> None:
    """Write a deck to print and cut out, with racks and a rules card."""
    from companion.printing.sheets import pdf
    from companion.translations import catalogue

    out.write_bytes(pdf(paper, catalogue(language).gettext))
    click.echo(f"Wrote {out}. Print it in colour; its tiles need no teaching.")


@main.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, allow_dash=True))
@json_option
def judge(file: str, as_json: bool) -> None:
    """Judge typed plays: a JSON object a line, with "board" and "play"."""
    from companion.cli.judging import judge_file

    judge_file(file, as_json)


@main.command()
@click.argument("report", type=FILE)
@json_option
@overlay_option
def replay(report: Path, as_json: bool, overlay: Path | None) -> None:
    """Read the photo of a problem report again."""
    from companion.cli.scoring import replay_report

    replay_report(report, as_json, overlay)


@main.command()
@click.option("--player", help="Only games with this player.")
@click.option("--since", type=DAY, help="Only games from this day on.")
@click.option("--until", type=DAY, help="Only games up to this day.")
@json_option
@data_option
def history(
    player: str | None, since: datetime | None, until: datetime | None, as_json: bool, data: Path | None
) -> None:
    """List the games that are kept."""
    from companion.cli.records import list_history

    list_history(data, player, since, until, as_json)


@main.command()
@click.option("--out", required=True, type=NEW_FILE, help="The file to write.")
@click.option("--match", help="One game, by its id from `history`.")
@click.option("--csv", type=click.Choice(["turns", "results"], case_sensitive=False), help="Write a spreadsheet.")
@click.option(
    "--separator", type=click.Choice(["comma", "semicolon"], case_sensitive=False), default="comma", show_default=True
)
@data_option
def export(out: Path, match: str | None, csv: str | None, separator: str, data: Path | None) -> None:
    """Write a backup of everything, one game as JSON, or a spreadsheet."""
    from companion.cli.records import export

    export(data, out, match, csv, separator)


@main.command("import")
@click.argument("files", nargs=-1, required=True, callback=expanded)
@data_option
def import_(files: tuple[Path, ...], data: Path | None) -> None:
    """Add backups or exported games. What is already here is not added again."""
    from companion.cli.records import import_files

    import_files(data, files)
