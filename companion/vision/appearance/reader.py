"""Compare faces with those of a deck."""

from itertools import permutations
from typing import Protocol

import numpy as np

from companion.arrays import Array
from companion.game.tiles import TRAITS
from companion.vision.appearance.colours import Palette
from companion.vision.appearance.embeddings import angles_for, embed, embed_turned
from companion.vision.appearance.lookalikes import LOOKALIKE, Lookalikes
from companion.vision.appearance.swatches import Swatches
from companion.vision.crops import shrunk, turned
from companion.vision.deck import Deck
from companion.vision.networks import shared_out
from companion.vision.numerics import chances, unit
from companion.vision.photo import Photo

# The gap in likeness that makes one expression e times likelier than another: this much for a perfect match, plus a
# share of what the best match falls short by. Fitted on rendered games.
LEAST_GAP, GAP_PER_SHORTFALL = 0.003, 0.2
SETTLED, ODDS_PER_LEAN = 12, 8  # log odds: past which a lookalike needs no closer look, and for a full lean
DRAWN_WEIGHT = 0.01  # an inferred picture adds only the flaws of its drawing to an expression
GOOD_FIT = 6.0  # the cost of a colour; 199 tiles in 200 fit theirs better


class Reader(Protocol):
    """Names faces. The shipped pair of networks is one; a YOLO tuned to a deck is another."""

    is_round: bool

    def read(self, photo: Photo, poses: Array) -> tuple[Array, Array]:
        """Each face's likeness to each expression, (poses, TRAITS), and whatever else `odds` needs of it."""

    def odds(self, likeness: Array, measures: Array, known_colours: Array | None = None) -> tuple[Array, Array]:
        """The chance of each tile, as (rows, colours, expressions), and how ill each row fits its best colour."""


class DeckReader:
    def __init__(self, deck: Deck) -> None:
        self.is_round = deck.legend.shape == "round"
        self._angles = angles_for(self.is_round)
        crops = shrunk(deck.pictures.reshape(-1, *deck.pictures.shape[2:]))
        each = embed_turned(crops, self._angles).reshape(TRAITS, TRAITS, len(self._angles), -1)
        for tile in deck.legend.inferred:
            each[tile] *= DRAWN_WEIGHT
        self._models = unit(each.mean(0))
        self._lookalikes = self._find_lookalikes(crops.reshape(TRAITS, TRAITS, *crops.shape[1:]))
        self._swatches = Swatches(list(deck.pictures.swapaxes(0, 1)), self.is_round)
        measured = self._swatches.measure(crops, np.tile(np.arange(TRAITS), TRAITS))
        self._palette = Palette(np.median(measured.reshape(TRAITS, TRAITS, -1, 3), 1))

    def compare(self, crops: Array) -> tuple[Array, Array]:
        """Each face's likeness to each expression, and the turn that stands the likeliest upright."""
        likeness = np.tensordot(embed(crops), self._models, (1, 2))
        best = likeness.reshape(len(likeness), TRAITS * len(self._angles)).argmax(1)
        return likeness.max(2), -self._angles[best % len(self._angles)]

    def read(self, photo: Photo, poses: Array) -> tuple[Array, Array]:
        def read(share: Array) -> tuple[Array, Array]:
            crops = photo.cropper.cut(share)
            likeness, angles = self.compare(crops)
            return self._with_details(crops, likeness, angles), self._swatches.measure(
                crops, likeness.argmax(1), angles
            )

        likeness, measures = shared_out(read, poses)
        return likeness, measures

    def odds(self, likeness: Array, measures: Array, known_colours: Array | None = None) -> tuple[Array, Array]:
        costs, shortfall = self._palette.costs(measures, known_colours), 1 - likeness
        misfits = costs.min(1)
        # A tile that fits no colour well is no good witness for the one that it fits least badly.
        doubt = 1 + (misfits[:, None] - GOOD_FIT).clip(0) / GOOD_FIT
        return chances(costs / doubt)[:, :, None] * chances(shortfall / _gap(likeness))[:, None], misfits

    def _find_lookalikes(self, crops: Array) -> dict[tuple[int, int], Lookalikes]:
        """For each expression and each lookalike of it, with both the first one's way up."""
        likeness, lookalikes = np.tensordot(self._models[:, 0], self._models, (1, 2)), {}
        for one, other in permutations(range(TRAITS), 2):
            if likeness[one, other].max() > LOOKALIKE:
                turns = np.full(TRAITS, self._angles[likeness[one, other].argmax()])
                lookalikes[one, other] = Lookalikes(crops[:, one], turned(crops[:, other], turns))
        return lookalikes

    def _with_details(self, crops: Array, likeness: Array, angles: Array) -> Array:
        """Moves the likeness to each lookalike of a face's best expression by what their detail says."""
        if not self._lookalikes:
            return likeness
        best, gaps, judged = likeness.argmax(1), _gap(likeness)[:, 0], likeness.copy()
        for (one, other), lookalikes in self._lookalikes.items():
            rows = np.flatnonzero((best == one) & (likeness[:, one] - likeness[:, other] < SETTLED * gaps))
            if not len(rows):
                continue
            leans = lookalikes.leans(turned(crops[rows], angles[rows]))
            by_network = (likeness[rows, one] - likeness[rows, other]) / 2
            judged[rows, other] = likeness[rows, one] - by_network - ODDS_PER_LEAN * leans * gaps[rows]
        return np.asarray(judged + (likeness.max(1) - judged.max(1))[:, None])


def _gap(likeness: Array) -> Array:
    return np.asarray(LEAST_GAP + GAP_PER_SHORTFALL * (1 - likeness.max(1, keepdims=True)))
