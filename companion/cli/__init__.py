"""The `facegram` command. Each command loads what it needs when it runs, so that the light ones start at once."""

import io
import sys
from pathlib import Path
from typing import Any

import click

from companion.game.moves import HIGHEST_TARGET, LOWEST_TARGET
from companion.problems import Problem

FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
FOLDER = click.Path(file_okay=False, path_type=Path)
photos_argument = click.argument("photos", nargs=-1, required=True, type=FILE)
json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON object a line.")
deck_option = click.option("--deck", type=FILE, required=True, help="A deck file, from `teach` or the page.")
overlay_option = click.option("--overlay", type=FOLDER, help="Draw what was seen on each photo, into this folder.")
data_option = click.option("--data", type=FOLDER, help="The folder for matches, decks and photos.")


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


@main.command()
@click.option("--host", default="0.0.0.0", show_default=True, help="The address to listen on.")
@click.option("--port", type=click.IntRange(0, 65535), default=8000, show_default=True, help="0 takes any free port.")
@data_option
def serve(host: str, port: int, data: Path | None) -> None:
    """Serve the page to phones on this network."""
    from companion.server.serving import serve_forever

    serve_forever(host, port, data)


@main.command()
@photos_argument
@click.option("--out", required=True, type=click.Path(dir_okay=False, path_type=Path), help="The deck file to write.")
def teach(photos: tuple[Path, ...], out: Path) -> None:
    """Learn a deck from photos of its tiles, face up."""
    from companion.cli.photos import teach_deck

    teach_deck(photos, out)


@main.command()
@photos_argument
@deck_option
@json_option
@overlay_option
def read(photos: tuple[Path, ...], deck: Path, as_json: bool, overlay: Path | None) -> None:
    """Read the board in each photo."""
    from companion.cli.photos import read_photos

    read_photos(photos, deck, as_json, overlay)


@main.command()
@photos_argument
@deck_option
@click.option("--players", default="Player 1,Player 2", help="Names in turn order, between commas.")
@click.option("--target", type=click.IntRange(LOWEST_TARGET, HIGHEST_TARGET), default=LOWEST_TARGET, show_default=True)
@json_option
@overlay_option
def score(photos: tuple[Path, ...], deck: Path, players: str, target: int, as_json: bool, overlay: Path | None) -> None:
    """Score a game from a photo after each turn."""
    from companion.cli.scoring import score_photos

    score_photos(photos, deck, players, target, as_json, overlay)


@main.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, allow_dash=True))
@json_option
def judge(file: str, as_json: bool) -> None:
    """Judge typed plays: a JSON object a line, with "board" and "play"."""
    from companion.cli.judging import judge_file

    judge_file(file, as_json)
