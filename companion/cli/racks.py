"""`rack`: a player's own tiles in each photo."""

import json
from collections.abc import Sequence
from pathlib import Path

import click

from companion.cli.photos import tile_names
from companion.vision.decide.rack import read_rack
from companion.vision.deck import Deck
from companion.vision.photo import open_photo


def read_racks(paths: Sequence[Path], deck: Deck, as_json: bool) -> None:
    for path in paths:
        reading = read_rack(open_photo(path), deck)
        tiles = [{**tile_names(deck, each.tile), "sure": not each.options} for each in reading.tiles]
        if as_json:
            click.echo(json.dumps({"photo": path.name, "sure": reading.sure, "tiles": tiles}))
        else:
            names = ", ".join(f"{tile['colour']} {tile['expression']}{'' if tile['sure'] else '?'}" for tile in tiles)
            doubt = "" if reading.is_whole or not tiles else " (this may not be the whole rack)"
            click.echo(f"{path.name}: {names or 'no tiles'}{doubt}")
