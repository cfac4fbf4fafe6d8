"""Everything like a tile in one photo, as arrays with a row for each."""

from dataclasses import dataclass, fields
from functools import lru_cache
from pathlib import Path

import numpy as np
from scipy.special import expit, logit

from companion.game.tiles import TRAITS, Tile
from companion.vision import finder, networks
from companion.vision.deck import Deck
from companion.vision.frames import Array, corners_of, sizes_of, steps_between
from companion.vision.learning.reader import LearningReader
from companion.vision.photo import Photo
from companion.vision.reader import DeckReader, Reader
from companion.vision.squarer import HOPELESS, Squared, square
from companion.vision.tuned import TunedReader

TOO_COARSE = 34  # pixels a tile, below which a photo is decoded again at a larger scale
STRANGER, MEMBER = 0.55, 0.8  # likeness to the deck: of most things that are not its tiles, and of most that are
LIKELY = 0.5
CLEAR_OUTLINE = 0.95


@dataclass(frozen=True)
class Sighting:
    frames: Array
    tileness: Array
    likeness: Array  # to each expression
    measures: Array  # the reader's own

    def __len__(self) -> int:
        return len(self.frames)

    def __getitem__(self, rows: Array | list[int]) -> "Sighting":
        return Sighting(*(getattr(self, column.name)[rows] for column in fields(self)))

    def __add__(self, other: "Sighting") -> "Sighting":
        return Sighting(*(np.concatenate([getattr(self, c.name), getattr(other, c.name)]) for c in fields(self)))

    @property
    def presence(self) -> Array:
        """The chance that each is a tile of the deck, from its outline and its face together."""
        outline = logit(self.tileness.clip(0.01, 0.95))
        face = (self.likeness.max(1) - (STRANGER + MEMBER) / 2) / (MEMBER - STRANGER) * 9
        # A clear outline with a strange face may be a tile under a finger or a glint, so it is never ruled out.
        return np.asarray(np.maximum(expit(0.7 * outline + face - 0.7), 0.2 * (self.tileness > CLEAR_OUTLINE)))

    def tiles(self) -> "Sighting":
        """Those that are likely tiles of the deck. Tiles never overlap, so of two that do, the likelier stays."""
        merit = self.presence + self.likeness.max(1)
        rows = np.flatnonzero(self.presence > LIKELY)
        inside = steps_between(self.frames[rows], self.frames[rows, :, 2]) < 0.5
        beaten = ((inside | inside.T) & (merit[rows] > merit[rows, None])).any(1)
        return self[rows[~beaten]]

    def odds(self, reader: Reader) -> Array:
        return reader.odds(self.likeness, self.measures)[0]


@dataclass(frozen=True)
class Detection:
    corners: list[list[float]]  # in pixels of the upright original
    colour: str
    expression: str
    confidence: float


def outlines(photo: Photo, model: Path = networks.FINDER) -> tuple[Photo, Squared]:
    """Where tiles of any deck lie, and the photo at the scale that they were found in."""
    rough, scores = finder.find(photo, model)
    if (
        photo.scale > 1
        and (scores > finder.CLEAR).any()
        and np.median(sizes_of(rough[scores > finder.CLEAR])) < TOO_COARSE
    ):
        coarse, photo = photo, photo.sharper()
        rough = rough * coarse.scale / photo.scale
    squared = square(photo, rough)
    kept = [
        row
        for row in finder.best_of_each(squared.frames, squared.tileness + scores)
        if squared.tileness[row] > HOPELESS
    ]
    return photo, Squared(*(column[kept] for column in squared))


def examine(photo: Photo, reader: Reader, frames: Array, tileness: Array) -> Sighting:
    return Sighting(frames, tileness, *reader.read(photo, frames))


@lru_cache(maxsize=32)
def reader_for(deck: Deck) -> Reader:
    if deck.legend.learning:
        return LearningReader(deck)
    return TunedReader(deck.model, deck.legend.shape == "round") if deck.model else DeckReader(deck)


def sight(photo: Photo, reader: Reader) -> tuple[Photo, Sighting]:
    photo, squared = outlines(photo, reader.finder)
    return photo, examine(photo, reader, squared.frames, squared.tileness)


def likeliest(odds: Array, count: int = 1) -> list[Tile]:
    return [Tile(*divmod(int(index), TRAITS)) for index in np.argsort(-odds, axis=None)[:count]]


def original_corners(photo: Photo, frames: Array) -> list[list[list[float]]]:
    return list(np.round((corners_of(frames) + 0.5) * photo.scale, 1).tolist())


def detect(photo: Photo, deck: Deck) -> list[Detection]:
    """Every tile of the deck that lies face up in the photo, on the board or not."""
    reader = reader_for(deck)
    photo, seen = sight(photo, reader)
    seen = seen.tiles()
    found = []
    for corners, odds, presence in zip(
        original_corners(photo, seen.frames), seen.odds(reader), seen.presence, strict=True
    ):
        colour, expression = likeliest(odds)[0]
        names = deck.legend.colours[colour], deck.legend.expressions[expression]
        found.append(Detection(corners, *names, float(odds.max() * presence)))
    return found
