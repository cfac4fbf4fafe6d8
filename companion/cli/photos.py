"""`teach` and `read`."""

import json
from collections.abc import Sequence
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import Any

import click

from companion.game.board import neighbours
from companion.game.tiles import Tile, Tiles, by_cell
from companion.printing.printed import printed_deck
from companion.problems import Problem
from companion.vision.decide.recognising import read_table_with_any
from companion.vision.deck import Deck, Legend, blank_deck, open_deck
from companion.vision.faces.moods import with_moods
from companion.vision.faces.tuned import with_model
from companion.vision.overlays import overlay
from companion.vision.photo import Photo, as_jpeg, open_photo
from companion.vision.reading import Reading
from companion.vision.teaching.learning import learned
from companion.vision.teaching.lesson import TooAlike


def teach_deck(photos: Sequence[Path], out: Path) -> None:
    from companion.vision.teaching.lesson import teach

    try:
        deck = teach(map(open_photo, photos))
    except TooAlike as alike:
        with NamedTemporaryFile(prefix="facegram-alike-", suffix=".jpg", delete=False) as picture:
            picture.write(as_jpeg(alike.picture, 90))
        raise Problem("%(cause)s The picture is %(file)s", cause=alike, file=picture.name) from alike
    out.write_bytes(deck.to_bytes())
    legend = deck.legend
    click.echo(f"Wrote {out}: 6 expressions in {', '.join(legend.colours)}. The box holds {legend.box} tiles.")
    for colour, expression in legend.inferred:
        click.echo(
            f"Not in the photo, so drawn from the others: {legend.colours[colour]} {legend.expressions[expression]}"
        )


def deck_from(path: Path | None, model: Path | None) -> Deck:
    if not path:
        if model:
            raise click.BadParameter("a tuned model needs the --deck that it was tuned to", param_hint="--model")
        return blank_deck()
    return with_model(open_deck(path), model) if model else open_deck(path)


def read_photos(paths: Sequence[Path], given: Deck, as_json: bool, overlays: Path | None) -> None:
    for path in paths:
        photo = open_photo(path)
        deck, reading = read_table_with_any(photo, given, lambda: [printed_deck()])
        deck = learned(deck, photo, reading.outlines, by_cell(reading.play))
        tiles, caption = tile_objects(reading, deck), f"{len(reading.play)} tiles, {len(reading.loose)} loose"
        if as_json:
            click.echo(
                json.dumps({"photo": path.name, "tiles": tiles, "loose": [{"corners": c} for c in reading.loose]})
            )
        else:
            click.echo("\n".join([f"{path.name}: {caption}", *_drawn(tiles)]))
        save_overlay(overlays, path, photo, reading, {}, deck.legend, caption)


def tile_names(deck: Deck, tile: Tile) -> dict[str, str | None]:
    legend = with_moods(deck)
    mood = legend.moods[tile.expression] if legend.moods else None
    return {"colour": legend.colours[tile.colour], "expression": legend.expressions[tile.expression], "mood": mood}


def tile_objects(reading: Reading, deck: Deck) -> list[dict[str, Any]]:
    unsure = {cell for question in reading.questions if question.about != "whose" for cell in question.cells}
    # A cell that may hold a tile has no entry of its own, so the tiles beside it carry the doubt.
    gaps = {question.cells[0] for question in reading.questions if question.about == "presence"}
    unsure |= {beside for gap in gaps - by_cell(reading.play).keys() for beside in neighbours(gap)}
    return [
        {
            "row": cell[0],
            "col": cell[1],
            **tile_names(deck, tile),
            "sure": cell not in unsure,
            "corners": reading.corners(cell),
        }
        for cell, tile in by_cell(reading.play).items()
    ]


def save_overlay(
    folder: Path | None, path: Path, photo: Photo, reading: Reading, board: Tiles, legend: Legend, caption: str
) -> None:
    if folder:
        folder.mkdir(parents=True, exist_ok=True)
        (folder / f"{path.stem}.overlay.jpg").write_bytes(as_jpeg(overlay(photo, reading, board, legend, caption), 88))


def _drawn(tiles: list[dict[str, Any]]) -> list[str]:
    if not tiles:
        return []
    names = {(t["row"], t["col"]): f"{t['colour']} {t['expression']}{'' if t['sure'] else '?'}" for t in tiles}
    rows, cols = (range(min(axis), max(axis) + 1) for axis in zip(*names, strict=True))
    width = max(map(len, names.values())) + 1
    return ["".join(names.get((row, col), ".").ljust(width) for col in cols).rstrip() for row in rows]
