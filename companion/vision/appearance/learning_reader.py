"""Enough of a reader to find a half-learned deck's tiles, and to fit them to the board."""

from dataclasses import replace

import numpy as np

from companion.arrays import Array
from companion.game.tiles import EVERY_TILE, TRAITS
from companion.vision.appearance.embeddings import angles_for, embed, embed_turned
from companion.vision.appearance.matcher import matched, same_expression
from companion.vision.crops import shrunk
from companion.vision.deck import PICTURE, Deck, Shape
from companion.vision.detection.outlines import LIKELY
from companion.vision.detection.squarer import Squared
from companion.vision.numerics import chances, logit
from companion.vision.photo import Photo

# Being from the same box is put on the scale of a likeness, from a plain stranger's to a usual tile's.
EVEN_LIKENESS, LIKENESS_PER_ODDS, LIKENESS_RANGE = 0.72, 0.07, (0.3, 0.96)
SAME_BOX = 3.0  # log odds; what a tile falls short of this is how ill it fits the deck


class LearningReader:
    def __init__(self, deck: Deck) -> None:
        self.is_round = deck.legend.shape == "round"
        self._tiles = np.array(deck.legend.pictured, int).reshape(-1, 2)
        self._unseen = TRAITS - len(set(self._tiles[:, 1]))  # expressions
        self._crops = shrunk(deck.pictures[tuple(self._tiles.T)])
        self._embeddings = embed_turned(self._crops, angles_for(self.is_round))

    def read(self, photo: Photo, poses: Array) -> tuple[Array, Array]:
        """The measures are log odds of each colour, each expression, and this box. An unknown trait has even odds."""
        crops, measures = photo.cropper.cut(poses), np.zeros((len(poses), 3, TRAITS))
        if not len(self._tiles):
            return np.zeros((len(poses), 1)), measures
        match, likeness = matched(crops, self._crops), np.tensordot(embed(crops), self._embeddings, (1, 2)).max(2)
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


def with_a_specimen(deck: Deck, photo: Photo, found: Squared) -> Deck:
    """A blank deck starts with the likeliest tile near the photo's middle, so that the rest can be its kin."""
    if deck.legend.pictured:
        return deck
    crops = photo.cropper.cut(found.poses)
    off_centre = np.abs(found.poses[..., 2] / photo.size * 2 - 1).max(1)
    merit = logit(found.tileness.clip(1e-3, 1 - 1e-4)) + matched(crops, crops).box.diagonal() - 6 * off_centre
    if not len(merit) or found.tileness[best := merit.argmax()] < LIKELY:
        return deck
    pictures = deck.pictures.copy()
    pictures[EVERY_TILE[0]] = photo.cropper.cut(found.poses[[best]], size=PICTURE)[0]
    shape: Shape = "round" if found.roundness[best] > LIKELY else "square"
    return Deck(replace(deck.legend, shape=shape, inferred=EVERY_TILE[1:]), pictures)
