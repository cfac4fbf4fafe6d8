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
from companion.vision.deck import Deck
from companion.vision.detection.finder import STRIDE
from companion.vision.faces.reader import Comparison, Reader
from companion.vision.numerics import logit
from companion.vision.photo import Photo

FORMAT = "facegram-detector 2"
TILE_PIXELS = 44  # the size that it names tiles at
WINDOW = 3 * STRIDE
ANCHORS = WINDOW // 8
LEAST_SCORE = 1e-5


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


class TunedReader(Reader):
    """It names each tile by itself, with no help from the shipped reader. A tile's token is its 36 scores."""

    def __init__(self, deck: Deck, model: Path) -> None:
        super().__init__(deck)
        self._model = model

    def tokens(self, photo: Photo, poses: Array, studied: bool = False) -> Array:
        """Each face is straightened and brought to one size, and scored by the anchors at its middle."""
        if not len(poses):
            return np.zeros((0, TRAITS * TRAITS))
        windows = photo.cropper.cut(poses, WINDOW / TILE_PIXELS, WINDOW).transpose(0, 3, 1, 2) / np.float32(255)
        ways = np.concatenate([np.rot90(windows, quarters, (2, 3)) for quarters in range(4 if studied else 1)])
        found = networks.run(self._model, ways)[:, 4:-1].reshape(-1, len(poses), TRAITS * TRAITS, ANCHORS, ANCHORS)
        middle = slice(ANCHORS // 2 - 1, ANCHORS // 2 + 1)
        return np.asarray(found[..., middle, middle].mean((0, 3, 4)))

    def compared(self, tokens: Array) -> Comparison:
        scores = np.concatenate([tokens, self._memory]).reshape(-1, TRAITS, TRAITS) + LEAST_SCORE
        traits = np.stack([scores.sum(2), scores.sum(1)]) / scores.sum((1, 2))[:, None]
        same = traits @ traits.swapaxes(1, 2)
        return Comparison(
            logit(same) - logit(1 / TRAITS), logit(tokens.max(1, initial=0).clip(LEAST_SCORE, 1 - LEAST_SCORE))
        )

    def _remember(self, deck: Deck) -> Array:
        return np.asarray(np.eye(TRAITS * TRAITS)[self.names @ (TRAITS, 1)])
