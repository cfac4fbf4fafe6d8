"""A deck's tiles as the page shows them. A game's photos give them in many lights, and leave some unseen."""

from dataclasses import replace
from weakref import WeakKeyDictionary

import numpy as np

from companion.arrays import Array
from companion.game.tiles import TRAITS
from companion.vision.deck import Deck, Legend
from companion.vision.faces.moods import with_moods
from companion.vision.teaching.palette import name_colours

WHITE, MOST_GAIN = 238, 1.8  # what the brightest print is brought to, and how far
MOST_TINT = 0.06  # as a log; with more, a tile in the wrong row would take that row's colour
INK_SHARE = 0.2  # of a tile's pixels, the most vivid, which are taken to carry its colour
SAME_INK = 70.0  # levels; a pixel this far from the ink carries little of it

_portraits: WeakKeyDictionary[Deck, Array] = WeakKeyDictionary()
_legends: WeakKeyDictionary[Deck, Legend] = WeakKeyDictionary()


def described(deck: Deck) -> Legend:
    """With moods, and with the colours that a game has shown so far named by their look."""
    legend = with_moods(deck)
    if not legend.learning or not legend.pictured:
        return legend
    if deck not in _legends:
        tiles, colours = np.array(legend.pictured), list(legend.colours)
        shown, pictures = np.unique(tiles[:, 0]), portraits(deck)[*tiles.T]
        order, names = name_colours(np.array([_ink(pictures[tiles[:, 0] == colour]) for colour in shown]) / 255)
        for place, name in zip(order, names, strict=True):
            colours[shown[place]] = name
        _legends[deck] = replace(legend, colours=tuple(colours))
    return _legends[deck]


def portraits(deck: Deck) -> Array:
    """(colours, expressions, PICTURE, PICTURE, 3). Reading never uses these."""
    if not deck.legend.pictured:
        return deck.pictures
    if deck not in _portraits:
        pictures, tiles = deck.pictures.copy(), np.array(deck.legend.pictured)
        seen = _evenly_lit(deck.pictures[*tiles.T].astype(np.float32), tiles)
        pictures[*tiles.T] = seen.clip(0, 255)
        inks = {colour: _ink(seen[tiles[:, 0] == colour]) for colour in set(tiles[:, 0])}
        for colour, expression in deck.legend.inferred:
            if colour in inks and (others := tiles[:, 1] == expression).any():
                theirs = np.array([inks[other] for other in tiles[others, 0]])
                pictures[colour, expression] = _drawn(seen[others], theirs, inks[colour]).clip(0, 255)
        _portraits[deck] = pictures
    return _portraits[deck]


def _evenly_lit(pictures: Array, tiles: Array) -> Array:
    """A tile's mean is its colour's times its expression's. What that leaves unexplained is the light."""
    means, traits = np.log(pictures[:, ::3, ::3].mean((1, 2)) + 1), np.eye(TRAITS)[tiles].reshape(len(tiles), -1)
    light = means - traits @ np.linalg.lstsq(traits, means, rcond=None)[0]
    brightness = light.mean(1, keepdims=True)
    gains = np.exp(-brightness - (light - brightness).clip(-MOST_TINT, MOST_TINT))[:, None, None]
    gains *= np.clip(WHITE / (np.percentile((pictures[:, ::6, ::6] * gains).max(3), 97) + 1), 1, MOST_GAIN)
    return np.asarray(pictures * gains.astype(np.float32))


def _ink(pictures: Array) -> Array:
    pixels = pictures[:, ::3, ::3].reshape(-1, 3)
    vividness = np.ptp(pixels, axis=1)
    return np.asarray(np.median(pixels[vividness >= np.quantile(vividness, 1 - INK_SHARE)], 0))


def _drawn(others: Array, inks: Array, wanted: Array) -> Array:
    """The expression in its other colours shows which pixels take the ink. With only one, those that look like it."""
    if len(others) > 1:
        spread = inks - inks.mean(0)
        share = np.einsum("nyxc,nc->yx", others - others.mean(0), spread) / (np.square(spread).sum() + 1)
    else:
        share = np.exp(-np.square((others[0] - inks[0]) / SAME_INK).sum(2))
    return np.asarray(others.mean(0) + share.clip(0, 1.2)[..., None] * (wanted - inks.mean(0)))
