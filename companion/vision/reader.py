"""Compare faces with those of a deck. The network knows no face by name: it only tells like from unlike."""

from functools import lru_cache

import numpy as np
from scipy.special import softmax

from companion.game.tiles import TRAITS
from companion.vision import networks
from companion.vision.crops import CROP
from companion.vision.deck import Deck
from companion.vision.frames import Array
from companion.vision.swatches import Swatches, shrunk, turned

QUARTER_TURNS = np.arange(0, 360, 90)
ANY_TURN = np.arange(0, 360, 6)  # faces that differ only in a detail need this fine a step
# The gap in likeness that makes one expression e times likelier than another: this much for a perfect match, plus a
# share of what the best match falls short by. Fitted on rendered games.
LEAST_GAP, GAP_PER_SHORTFALL = 0.003, 0.2


def unit(vectors: Array) -> Array:
    return np.asarray(vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-9))


def describe(crops: Array) -> Array:
    """Unit vectors. Their dot product is the *likeness* of two faces: 1 for the same expression, the same way up."""
    return unit(networks.run(networks.READER, crops))


def describe_turned(crops: Array, angles: Array) -> Array:
    """An array of crops x angles x description."""
    return np.stack([describe(turned(crops, np.full(len(crops), angle))) for angle in angles], 1)


def expression_odds(likeness: Array) -> Array:
    gap = LEAST_GAP + GAP_PER_SHORTFALL * (1 - likeness.max(1, keepdims=True))
    return np.asarray(softmax(likeness / gap, 1)) if len(likeness) else likeness


class Reader:
    def __init__(self, deck: Deck) -> None:
        self.is_round = deck.legend.shape == "round"
        self.angles = ANY_TURN if self.is_round else QUARTER_TURNS
        crops = shrunk(deck.pictures.reshape(-1, *deck.pictures.shape[2:]), CROP)
        each = describe_turned(crops, self.angles).reshape(TRAITS, TRAITS, len(self.angles), -1)
        self._models = unit(each.mean(0))
        self._swatches = Swatches(list(deck.pictures.swapaxes(0, 1)), self.is_round)
        measured = self._swatches.measure(crops, np.tile(np.arange(TRAITS), TRAITS))
        self.palette = np.median(measured.reshape(TRAITS, TRAITS, -1, 3), 1)

    def compare(self, descriptions: Array) -> tuple[Array, Array]:
        """Each face's likeness to each expression, and the angle at which it shows the likeliest."""
        likeness = np.tensordot(descriptions, self._models, (1, 2))
        best = likeness.reshape(len(likeness), TRAITS * len(self.angles)).argmax(1)
        return likeness.max(2), self.angles[best % len(self.angles)]

    def measure(self, crops: Array, likeness: Array, angles: Array) -> Array:
        return self._swatches.measure(turned(crops, -angles), likeness.argmax(1))


@lru_cache(maxsize=32)
def reader_for(deck: Deck) -> Reader:
    return Reader(deck)
