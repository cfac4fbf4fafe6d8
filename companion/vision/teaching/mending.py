"""Changes to a taught deck. Colours and expressions keep their places, so stored matches keep their meaning."""

from dataclasses import replace

import numpy as np

from companion.arrays import Array
from companion.game.tiles import COPIES, EVERY_TILE, TRAITS, Tile
from companion.problems import N_, Problem
from companion.vision.appearance.candidates import find_candidates, likeliest
from companion.vision.appearance.reader import DeckReader
from companion.vision.appearance.swatches import Swatches
from companion.vision.crops import turned
from companion.vision.deck import PICTURE, Deck
from companion.vision.photo import Photo


def redrawn(deck: Deck) -> Deck:
    """Draws each inferred tile: the same expression in other colours shows how much colour each pixel takes."""
    real = _real(deck)
    if real.sum(0).min() < 2 or not real.any(1).all():
        raise Problem(N_("Too few real tiles are left to draw that one from. Add a photo of it instead."))
    inks, pictures = inks_of(deck), deck.pictures.copy()
    for colour, expression in deck.legend.inferred:
        others, their_inks = deck.pictures[real[:, expression], expression], inks[real[:, expression]]
        spread = their_inks - their_inks.mean(0)
        share = np.einsum("nyxc,nc->yx", others - others.mean(0), spread) / (np.square(spread).sum() + 1)
        drawn = others.mean(0) + share.clip(0, 1.2)[..., None] * (inks[colour] - their_inks.mean(0))
        pictures[colour, expression] = drawn.clip(0, 255)
    return Deck(deck.legend, pictures)


def inks_of(deck: Deck) -> Array:
    """Each colour as RGB, from the tiles that were photographed."""
    real = _real(deck)
    sampler = Swatches([deck.pictures[real[:, e], e] for e in range(TRAITS)], deck.legend.shape == "round")
    swatches = (sampler.measure(deck.pictures[c, real[c]], np.flatnonzero(real[c])) for c in range(TRAITS))
    return np.array([np.median(each[:, 0], 0) * 255 for each in swatches])


def _real(deck: Deck) -> Array:
    return np.array([tile not in deck.legend.inferred for tile in EVERY_TILE]).reshape(TRAITS, TRAITS)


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
    photo, reader, seen = find_candidates(photo, replace(deck, model=None))
    assert isinstance(reader, DeckReader)
    seen = seen.tiles()
    if not len(seen):
        raise Problem(N_("No tiles of this deck show in the photo. Lay them face up, in good light."))
    tiles = [likeliest(odds)[0] for odds in seen.odds(reader)]
    crops = turned(photo.cropper.cut(seen.poses, size=PICTURE), reader.compare(photo.cropper.cut(seen.poses))[1])
    pictures, legend = deck.pictures.copy(), deck.legend
    for tile in set(legend.inferred) & set(tiles):
        pictures[tile] = crops[tiles.index(tile)]
    legend = replace(legend, inferred=tuple(tile for tile in legend.inferred if tile not in tiles))
    if whole_box:
        copies = [[min(tiles.count(Tile(c, e)), COPIES) for e in range(TRAITS)] for c in range(TRAITS)]
        legend = replace(legend, copies=tuple(map(tuple, copies)))
    return Deck(legend, pictures)


def _check_whole(deck: Deck) -> None:
    if deck.legend.learning:
        raise Problem(N_("This deck is only part of one, so it cannot be mended. Teach the whole deck instead."))
