"""Changes to a taught deck. Colours and expressions keep their places, so stored matches keep their meaning."""

from dataclasses import replace

import numpy as np

from companion.game.tiles import COPIES, TRAITS, Tile
from companion.problems import N_, Problem
from companion.vision.deck import PICTURE, Deck
from companion.vision.faces.turning import one_way_up
from companion.vision.photo import Photo
from companion.vision.sighting import likeliest, sight
from companion.vision.teaching import inks


def redrawn(deck: Deck) -> Deck:
    is_pictured = deck.legend.is_pictured
    if is_pictured.sum(0).min() < 2 or not is_pictured.any(1).all():
        raise Problem(N_("Too few real tiles are left to draw that one from. Add a photo of it instead."))
    return inks.redrawn(deck)


def inferring(deck: Deck, tile: Tile) -> Deck:
    """For a crop that is spoilt, or is no tile."""
    _check_whole(deck)
    return redrawn(Deck(replace(deck.legend, inferred=tuple(sorted({*deck.legend.inferred, tile}))), deck.pictures))


def swapped(deck: Deck, first: Tile, second: Tile) -> Deck:
    _check_whole(deck)
    pictures = deck.pictures.copy()
    pictures[first], pictures[second] = deck.pictures[second], deck.pictures[first]
    inferred = tuple({first: second, second: first}.get(tile, tile) for tile in deck.legend.inferred)
    return redrawn(Deck(replace(deck.legend, inferred=inferred), pictures))


def quarter_turned(deck: Deck, expression: int) -> Deck:
    pictures = deck.pictures.copy()
    pictures[:, expression] = np.rot90(deck.pictures[:, expression], -1, (1, 2))
    return Deck(deck.legend, pictures)


def with_photo(deck: Deck, photo: Photo, whole_box: bool) -> Deck:
    """Takes real crops for inferred tiles. A photo of the whole box also counts the copies of each tile."""
    _check_whole(deck)
    if not len(seen := sight(photo, replace(deck, model=None)).tiles()):
        raise Problem(N_("No tiles of this deck show in the photo. Lay them face up, in good light."))
    tiles = [likeliest(odds)[0] for odds in seen.odds]
    pictures, legend = deck.pictures.copy(), deck.legend
    for tile in set(legend.inferred) & set(tiles):
        crop = seen.photo.cropper.cut(seen.poses[[tiles.index(tile)]], size=PICTURE)[0]
        pictures[tile] = one_way_up(np.array([pictures[tile], crop]), seen.is_round)[1]
    legend = replace(legend, inferred=tuple(tile for tile in legend.inferred if tile not in tiles))
    if whole_box:
        copies = [[min(tiles.count(Tile(c, e)), COPIES) for e in range(TRAITS)] for c in range(TRAITS)]
        legend = replace(legend, copies=tuple(map(tuple, copies)))
    return Deck(legend, pictures)


def _check_whole(deck: Deck) -> None:
    if deck.legend.learning:
        raise Problem(N_("This deck is only part of one, so it cannot be mended. Teach the whole deck instead."))
