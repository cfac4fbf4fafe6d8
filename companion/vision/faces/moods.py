"""The mood of each expression of a deck, and which way is up, from all its pictures together."""

from collections.abc import Collection
from dataclasses import replace
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from companion.arrays import Array
from companion.game.tiles import TRAITS
from companion.vision import networks
from companion.vision.crops import each_way, shrunk, turned
from companion.vision.deck import MOODS, Deck, Legend, Mood
from companion.vision.numerics import chances

LABELS = (*MOODS, None)  # in the order of the network's outputs, after uprightness and tilt
TURNS = {"square": np.arange(0, 360, 90), "round": np.arange(0, 360, 30)}  # the network forgives 20 degrees
FITS_NONE = 0.3  # the chance below which even the likeliest mood is a mere guess


class Bearing(NamedTuple):
    mood: Mood | None = None
    turn: float = 0  # degrees anticlockwise that stand it upright


_with_moods: WeakKeyDictionary[Deck, Legend] = WeakKeyDictionary()


def with_moods(deck: Deck) -> Legend:
    """A deck from before moods were looked for gains them here. Its pictures stay, so a tuned model still fits."""
    if deck.legend.moods is not None:
        return deck.legend
    if deck not in _with_moods:
        _with_moods[deck] = replace(deck.legend, moods=tuple(_bearing_of(deck, each).mood for each in range(TRAITS)))
    return _with_moods[deck]


def stood_upright(deck: Deck, changed: Collection[int] = range(TRAITS)) -> Deck:
    """With the changed expressions upright, and their moods read afresh."""
    moods, pictures = list(deck.legend.moods or [None] * TRAITS), deck.pictures.copy()
    for expression in changed:
        moods[expression], turn = _bearing_of(deck, expression)
        colours = [colour for colour, own in deck.legend.pictured if own == expression]
        if turn:
            pictures[colours, expression] = turned(pictures[colours, expression], np.full(len(colours), turn))
    return Deck(replace(deck.legend, moods=tuple(moods)), pictures)


def _bearing_of(deck: Deck, expression: int) -> Bearing:
    if not (colours := [colour for colour, own in deck.legend.pictured if own == expression]):
        return Bearing()
    crops = each_way(shrunk(deck.pictures[colours, expression]), turns := TURNS[deck.legend.shape])
    found = networks.run(networks.MOODS, np.concatenate(crops)).reshape(*crops.shape[:2], -1)
    return _bearing(found, turns, deck.legend.shape == "round")


def _bearing(found: Array, turns: Array, is_round: bool) -> Bearing:
    """From the network's outputs for one expression: (pictures, turns, outputs)."""
    together = found.mean(0)
    best = together[:, 0].argmax()
    tilt, odds = together[best, 1], chances(-together[:, 2:])[best]
    if (mood := LABELS[odds.argmax()]) is None:
        return Bearing()
    return Bearing(mood if odds.max() > FITS_NONE else None, float(turns[best] - np.degrees(tilt) * is_round))
