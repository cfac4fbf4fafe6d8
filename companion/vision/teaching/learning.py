"""The deck that a game has shown so far: a picture of each tile that is on the table."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from companion.game.tiles import EVERY_TILE, TRAITS, Tiles
from companion.problems import Problem
from companion.vision.deck import PICTURE, Deck, blank_deck
from companion.vision.detection.outlines import LIKELY
from companion.vision.detection.squarer import square
from companion.vision.faces.moods import stood_upright
from companion.vision.faces.turning import one_way_up
from companion.vision.geometry.poses import sizes_of
from companion.vision.photo import Photo
from companion.vision.reading import Outline
from companion.vision.teaching.inks import inks_of, name_colours
from companion.vision.teaching.mending import redrawn

SHOWING = 0.1  # tileness below which something hides a tile
SETTLED = 14  # tiles on the table, before which every photo replaces every picture, so that a poor start is mended
NO_TILES: Tiles = {}


def learned(deck: Deck, photo: Photo, shown: Iterable[Outline], table: Tiles, before: Tiles = NO_TILES) -> Deck:
    """Takes each tile's clearest copy in the photo. A tile that does not show keeps its old picture.

    `before` is the table that the deck was last learned from. Where its names still hold, only new tiles are cut.
    """
    if not deck.legend.learning:
        return deck
    if not table:
        return blank_deck()
    pictured = set(deck.legend.pictured) & set(table.values())
    is_settled = bool(pictured) and len(before) >= SETTLED and before.items() <= table.items()
    shown = [each for each in shown if each.cell in table and not (is_settled and table[each.cell] in pictured)]
    poses = photo.poses_of([outline.corners for outline in shown])
    _, tileness, roundness = square(photo, poses)
    merits = np.where((tileness > SHOWING) & photo.shows(poses), tileness * sizes_of(poses), 0)
    if not (rows := list({table[shown[row].cell]: row for row in np.argsort(merits) if merits[row]}.values())):
        return deck
    is_round = deck.legend.shape == "round" if is_settled else bool(np.median(roundness[rows]) > LIKELY)
    crops, pictures = photo.cropper.cut(poses[rows], size=PICTURE), blank_deck().pictures
    tiles = [table[shown[row].cell] for row in rows]
    for tile in pictured:
        pictures[tile] = deck.pictures[tile]
    for expression in {tile.expression for tile in tiles}:
        alike = [row for row, tile in enumerate(tiles) if tile.expression == expression]
        kept = [pictures[tile] for tile in sorted(pictured - set(tiles)) if tile.expression == expression]
        facing = one_way_up(np.array([*kept[:1], *crops[alike]]), is_round)[-len(alike) :]
        pictures[[tiles[row].colour for row in alike], expression] = facing
    unseen = tuple(tile for tile in EVERY_TILE if tile not in pictured and tile not in tiles)
    grown = Deck(replace(deck.legend, shape="round" if is_round else "square", inferred=unseen), pictures)
    return stood_upright(grown, {tile.expression for tile in tiles})


def finished(deck: Deck) -> Deck:
    """A deck like a taught one, if the game showed enough to draw the rest. Otherwise the deck as it is."""
    if not deck.legend.learning:
        return deck
    try:
        whole = redrawn(Deck(replace(deck.legend, learning=False), deck.pictures))
    except Problem:
        return deck
    order, names = name_colours(inks_of(whole))
    return Deck(replace(whole.legend, colours=tuple(names[order.index(c)] for c in range(TRAITS))), whole.pictures)
