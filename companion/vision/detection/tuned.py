"""A YOLO tuned to one deck: it finds tiles, and names them as 36 classes."""

import hashlib
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

import numpy as np

from companion.arrays import Array
from companion.game.tiles import TRAITS
from companion.problems import Problem
from companion.vision import networks
from companion.vision.appearance.reader import DeckReader
from companion.vision.deck import Deck
from companion.vision.detection.finder import STRIDE
from companion.vision.numerics import chances
from companion.vision.photo import Photo

FORMAT = "facegram-detector 1"
TILE_PIXELS = 44  # the middle of the sizes that it is tuned on
WINDOW = 3 * STRIDE
ANCHORS = WINDOW // 8
CLASSES = TRAITS * TRAITS
VOTE, LEAST_SCORE = 0.5, 1e-3  # the weight of its log scores, and the score below which it has no opinion


def fingerprint(deck: Deck) -> str:
    return hashlib.sha256(np.ascontiguousarray(deck.pictures).tobytes()).hexdigest()


def tuned_for(model: Path) -> str:
    """The fingerprint of the deck that a model file was tuned to."""
    notes = networks.notes(model)
    if notes.get("format") != FORMAT:
        raise Problem("%(name)s is not a detector that this version can use. Make one with `make tune`.", name=model)
    return notes["deck"]


@lru_cache(maxsize=32)
def with_model(deck: Deck, model: Path) -> Deck:
    if tuned_for(model) != fingerprint(deck):
        raise Problem("%(name)s was tuned to other pictures than this deck's. Run `make tune` again.", name=model)
    return replace(deck, model=model)


class TunedReader:
    """It has seen one picture of each tile, in one light. So it votes with the deck's reader, which knows lamps."""

    def __init__(self, deck: Deck, model: Path) -> None:
        self._model, self._shipped = model, DeckReader(deck)
        self.is_round = self._shipped.is_round

    def read(self, photo: Photo, poses: Array) -> tuple[Array, Array]:
        """Each face is straightened and brought to one size, and scored by the anchors at its middle."""
        scores = np.zeros((len(poses), CLASSES), np.float32)
        if len(poses):
            windows = photo.cropper.cut(poses, WINDOW / TILE_PIXELS, WINDOW).transpose(0, 3, 1, 2) / np.float32(255)
            found = networks.run(self._model, windows)[:, 4:-1].reshape(len(poses), -1, ANCHORS, ANCHORS)
            middle = slice(ANCHORS // 2 - 1, ANCHORS // 2 + 1)
            scores = found[:, :, middle, middle].mean((2, 3))
        likeness, colours = self._shipped.read(photo, poses)
        return likeness, np.concatenate([np.log(scores + LEAST_SCORE).reshape(-1, CLASSES // 3, 3), colours], 1)

    def odds(self, likeness: Array, measures: Array, known_colours: Array | None = None) -> tuple[Array, Array]:
        votes, colours = np.split(measures, [CLASSES // 3], 1)
        odds, misfits = self._shipped.odds(likeness, colours, known_colours)
        costs = -np.log(odds.reshape(-1, CLASSES) + 1e-30) - VOTE * votes.reshape(-1, CLASSES)
        return chances(costs).reshape(odds.shape), misfits
