"""A deck's tiles as the page shows them. A game's photos give them in many lights, and leave some unseen."""

from dataclasses import replace
from weakref import WeakKeyDictionary

import numpy as np

from companion.arrays import Array
from companion.game.tiles import TRAITS
from companion.vision.deck import Deck, Legend
from companion.vision.faces.moods import with_moods
from companion.vision.teaching.inks import inks_of, name_colours, redrawn

WHITE, MOST_GAIN = 238, 1.8  # what the brightest print is brought to, and how far
MOST_TINT = 0.06  # as a log; with more, a tile in the wrong row would take that row's colour

_portraits: WeakKeyDictionary[Deck, Array] = WeakKeyDictionary()
_legends: WeakKeyDictionary[Deck, Legend] = WeakKeyDictionary()


def described(deck: Deck) -> Legend:
    """With moods, and with the colours that a game has shown so far named by their look."""
    legend = with_moods(deck)
    if not legend.learning or not legend.pictured:
        return legend
    if deck not in _legends:
        shown, colours = np.flatnonzero(legend.is_pictured.any(1)), list(legend.colours)
        order, names = name_colours(inks_of(Deck(legend, portraits(deck)))[shown])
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
        pictures[*tiles.T] = _evenly_lit(deck.pictures[*tiles.T].astype(np.float32), tiles).clip(0, 255)
        _portraits[deck] = redrawn(Deck(deck.legend, pictures)).pictures
    return _portraits[deck]


def _evenly_lit(pictures: Array, tiles: Array) -> Array:
    """A tile's mean is its colour's times its expression's. What that leaves unexplained is the light."""
    means, traits = np.log(pictures[:, ::3, ::3].mean((1, 2)) + 1), np.eye(TRAITS)[tiles].reshape(len(tiles), -1)
    light = means - traits @ np.linalg.lstsq(traits, means, rcond=None)[0]
    brightness = light.mean(1, keepdims=True)
    gains = np.exp(-brightness - (light - brightness).clip(-MOST_TINT, MOST_TINT))[:, None, None]
    gains *= np.clip(WHITE / (np.percentile((pictures[:, ::6, ::6] * gains).max(3), 97) + 1), 1, MOST_GAIN)
    return np.asarray(pictures * gains.astype(np.float32))
