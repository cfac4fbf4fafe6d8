"""The reader knows no face by name. It compares a photo's tiles with each other, and with a deck's pictures."""

import hashlib
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from companion.arrays import Array
from companion.vision import networks
from companion.vision.crops import FACE, shrunk
from companion.vision.deck import Deck
from companion.vision.photo import Photo


class Comparison(NamedTuple):
    # (2, tiles + pictures, tiles + pictures): log likelihood ratios that two share a colour, and an expression
    odds: Array
    belongs: Array  # (tiles,): log odds that each is a tile of this box


class Reader:
    def __init__(self, deck: Deck) -> None:
        self.names = np.array(deck.legend.pictured, int).reshape(-1, 2)  # of each picture that it remembers
        self._memory = self._remember(deck)

    def tokens(self, photo: Photo, poses: Array, studied: bool = False) -> Array:
        """A row for each pose. One that is `studied` is read four ways round, which evens out the network's noise."""
        return networks.shared_out(lambda share: [encoded(photo.cropper.cut(share, size=FACE), studied)], poses)[0]

    def compared(self, tokens: Array) -> Comparison:
        return compared(np.concatenate([tokens, self._memory]), np.repeat([1, 0], [len(tokens), len(self._memory)]))

    def _remember(self, deck: Deck) -> Array:
        return remembered(deck.pictures[*self.names.T])


def encoded(crops: Array, studied: bool = False) -> Array:
    ways = [np.rot90(crops, quarters, (1, 2)) for quarters in range(4 if studied else 1)]
    tokens = networks.run(networks.ENCODER, np.concatenate(ways))
    return np.asarray(tokens.reshape(len(ways), len(crops), tokens.shape[1]).mean(0))


def compared(tokens: Array, photos: Array) -> Comparison:
    """`photos` numbers each token's photo from 1. A deck's pictures come last, and have 0."""
    if not len(tokens):
        return Comparison(np.zeros((2, 0, 0)), np.zeros(0))
    found = networks.run(networks.COMPARER, tokens, photos.astype(np.float32))
    return Comparison(found[:2], found[2, photos > 0, 0])


def remembered(pictures: Array) -> Array:
    """The tokens of a deck's pictures. A deck that is being learned keeps most of them from turn to turn."""
    slots = [_slot(hashlib.sha1(picture.tobytes(), usedforsecurity=False).digest()) for picture in pictures]
    if new := [index for index, slot in enumerate(slots) if not slot]:
        [tokens] = networks.shared_out(lambda share: [encoded(shrunk(share, FACE), studied=True)], pictures[new])
        for index, token in zip(new, tokens, strict=True):
            slots[index].append(token)
    return np.array([slot[0] for slot in slots], np.float32).reshape(-1, networks.WIDTHS[networks.ENCODER])


@lru_cache(maxsize=4096)  # a hundred decks
def _slot(_digest: bytes) -> list[Array]:
    return []
