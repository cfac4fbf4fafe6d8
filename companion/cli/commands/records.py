"""The commands for the games that are kept."""

from datetime import datetime
from pathlib import Path

import click

from companion.cli.options import (
    DAY,
    NEW_FILE,
    data_option,
    json_option,
)
from companion.cli.paths import expanded


@click.command()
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


@click.command()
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


@click.command("import")
@click.argument("files", nargs=-1, required=True, callback=expanded)
@click.option("--restore", is_flag=True, help="Also bring back games and decks that were deleted since.")
@json_option
@data_option
def import_(files: tuple[Path, ...], restore: bool, as_json: bool, data: Path | None) -> None:
    """Merge backups, exported games or decks into the history, in any order."""
    from companion.cli.records import import_files

    import_files(data, files, restore, as_json)


@click.command()
@click.option("--mend", is_flag=True, help="Take damaged games and decks from the dated copies.")
@json_option
@data_option
def check(mend: bool, as_json: bool, data: Path | None) -> None:
    """Look for damage in the stored games, and say how to recover. Exits with 1 if there is any."""
    from companion.cli.records import check

    if not check(data, mend, as_json):
        raise SystemExit(1)
