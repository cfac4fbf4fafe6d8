"""Arguments and options that several commands share."""

from pathlib import Path

import click

from companion.cli.paths import expanded
from companion.game.moves import HIGHEST_TARGET, LOWEST_TARGET

FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
NEW_FILE = click.Path(dir_okay=False, path_type=Path)
DAY = click.DateTime(["%Y-%m-%d"])
FOLDER = click.Path(file_okay=False, path_type=Path)
photos_argument = click.argument("photos", nargs=-1, required=True, callback=expanded)
json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON object a line.")
deck_option = click.option("--deck", type=FILE, help="A deck file. Without one, the deck is learned from what is seen.")
model_option = click.option("--model", type=FILE, help="A detector from `make tune`, to use for its deck.")
overlay_option = click.option("--overlay", type=FOLDER, help="Draw what was seen on each photo, into this folder.")
players_option = click.option("--players", default="Player 1,Player 2", help="Names in turn order, between commas.")
target_option = click.option(
    "--target", type=click.IntRange(LOWEST_TARGET, HIGHEST_TARGET), default=LOWEST_TARGET, show_default=True
)
keep_option = click.option("--keep-deck", type=NEW_FILE, help="Write the deck that was learned to this file.")
data_option = click.option("--data", type=FOLDER, help="The folder for matches, decks and photos.")
