"""Enough of a reader to find a half-learned deck's tiles, and to fit them to the board."""

import numpy as np

from companion.game.tiles import TRAITS
from companion.vision import networks
from companion.vision.crops import CROP
from companion.vision.deck import Deck
from companion.vision.frames import Array
from companion.vision.learning.likeness import matched, same_expression
from companion.vision.photo import Photo
from companion.vision.reader import angles_for, chances, describe, describe_turned
from companion.vision.swatches import shrunk

# Being from the same box is put on the scale of a likeness, from a plain stranger's to a usual tile's.
EVEN_LIKENESS, LIKENESS_PER_ODDS, LIKENESS_RANGE = 0.72, 0.07, (0.3, 0.96)
SAME_BOX = 3.0  # log odds; what a tile falls short of this is how ill it fits the deck


class LearningReader:
    finder = networks.FINDER

    def __init__(self, deck: Deck) -> None:
        self.is_round = deck.legend.shape == "round"
        self._tiles = np.array(deck.legend.pictured, int).reshape(-1, 2)
        self._unseen = TRAITS - len(set(self._tiles[:, 1]))  # expressions
        self._crops = shrunk(deck.pictures[tuple(self._tiles.T)], CROP)
        self._descriptions = describe_turned(self._crops, angles_for(self.is_round))

    def read(self, photo: Photo, frames: Array) -> tuple[Array, Array]:
        """The measures are log odds of each colour, each expression, and this box. An unknown trait has even odds."""
        crops, measures = photo.cropper.cut(frames), np.zeros((len(frames), 3, TRAITS))
        if not len(self._tiles):
            return np.zeros((len(frames), 1)), measures
        match, likeness = matched(crops, self._crops), np.tensordot(describe(crops), self._descriptions, (1, 2)).max(2)
        for trait, odds in enumerate((match.relit_colour, same_expression(likeness))):
            for value in np.unique(self._tiles[:, trait]):
                measures[:, trait, value] = odds[:, self._tiles[:, trait] == value].mean(1)
        measures[:, 2] = np.percentile(match.box, 75, axis=1, keepdims=True)
        kin, face = _as_likeness(measures[:, 2]), likeness.max(1, keepdims=True)
        # A face unlike any known one may be a new expression, until all six have been seen.
        lowest = kin if self._unseen else 0
        return np.maximum((kin + face) / 2, lowest), measures

    def odds(self, likeness: Array, measures: Array, known_colours: Array | None = None) -> tuple[Array, Array]:
        colours, expressions = (chances(-measures[:, trait] / 2) for trait in (0, 1))
        return colours[:, :, None] * expressions[:, None], (SAME_BOX - measures[:, 2, 0]).clip(0)


def _as_likeness(odds: Array) -> Array:
    return np.asarray(EVEN_LIKENESS + LIKENESS_PER_ODDS * odds).clip(*LIKENESS_RANGE)
