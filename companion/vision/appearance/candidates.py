"""Everything like a tile in one photo, as arrays with a row for each."""

from dataclasses import dataclass, replace
from functools import cached_property
from weakref import WeakKeyDictionary

import numpy as np

from companion.arrays import Array
from companion.game.tiles import TRAITS, Tile
from companion.vision import networks
from companion.vision.appearance.learning_reader import LearningReader, with_a_specimen
from companion.vision.appearance.reader import DeckReader, Reader
from companion.vision.deck import Deck
from companion.vision.detection.outlines import CLEAR_OUTLINE, LIKELY, outlines
from companion.vision.detection.tuned import TunedReader
from companion.vision.geometry.poses import corners_of, steps_between
from companion.vision.numerics import expit, logit
from companion.vision.photo import Photo

STRANGER, MEMBER = 0.55, 0.8  # likeness to the deck: of most things that are not its tiles, and of most that are
COLUMNS = "poses", "tileness", "likeness", "measures"


@dataclass(frozen=True)
class Candidates:
    poses: Array  # (candidates, 2, 3)
    tileness: Array  # (candidates,)
    likeness: Array  # (candidates, expressions)
    measures: Array  # (candidates, ...), the reader's own
    strangers: int = 0  # things in the photo that were left out, though they have a tile's outline

    def __len__(self) -> int:
        return len(self.poses)

    def __getitem__(self, rows: Array | list[int]) -> "Candidates":
        return replace(self, **{name: getattr(self, name)[rows] for name in COLUMNS})

    def __add__(self, other: "Candidates") -> "Candidates":
        poses, tileness, likeness, measures = (np.concatenate([getattr(self, n), getattr(other, n)]) for n in COLUMNS)
        return Candidates(poses, tileness, likeness, measures, self.strangers)

    @cached_property
    def presence(self) -> Array:
        """The chance that each is a tile of the deck, from its outline and its face together."""
        outline = logit(self.tileness.clip(0.01, 0.95))
        face = (self.likeness.max(1) - (STRANGER + MEMBER) / 2) / (MEMBER - STRANGER) * 9
        # A clear outline with a strange face may be a tile under a finger or a glint, so it is never ruled out.
        return np.asarray(np.maximum(expit(0.7 * outline + face - 0.7), 0.2 * (self.tileness > CLEAR_OUTLINE)))

    def tiles(self) -> "Candidates":
        """Those that are likely tiles of the deck. Tiles never overlap, so of two that do, the likelier stays."""
        merit = self.presence + self.likeness.max(1)
        rows = np.flatnonzero(self.presence > LIKELY)
        inside = steps_between(self.poses[rows], self.poses[rows, :, 2]) < 0.5
        beaten = ((inside | inside.T) & (merit[rows] > merit[rows, None])).any(1)
        strangers = int(((self.tileness > LIKELY) & (self.presence < LIKELY)).sum())
        return replace(self[rows[~beaten]], strangers=strangers)

    def odds(self, reader: Reader) -> Array:
        return reader.odds(self.likeness, self.measures)[0]


def examine(photo: Photo, reader: Reader, poses: Array, tileness: Array) -> Candidates:
    return Candidates(poses, tileness, *reader.read(photo, poses))


_readers: WeakKeyDictionary[Deck, Reader] = WeakKeyDictionary()


def reader_for(deck: Deck) -> Reader:
    """A reader is slow to make, so it is kept for as long as its deck is."""
    if deck not in _readers:
        if deck.legend.learning:
            _readers[deck] = LearningReader(deck)
        else:
            _readers[deck] = TunedReader(deck, deck.model) if deck.model else DeckReader(deck)
    return _readers[deck]


def find_candidates(photo: Photo, deck: Deck) -> tuple[Photo, Reader, Candidates]:
    """The photo at the scale that suits its tiles, the deck's reader, and what it makes of every outline."""
    photo, found = outlines(photo, deck.model or networks.FINDER)
    reader = reader_for(with_a_specimen(deck, photo, found))
    return photo, reader, examine(photo, reader, found.poses, found.tileness)


def likeliest(odds: Array, count: int = 1) -> list[Tile]:
    return [Tile(*divmod(int(index), TRAITS)) for index in np.argsort(-odds, axis=None)[:count]]


def original_corners(photo: Photo, poses: Array) -> list[list[list[float]]]:
    return list(np.round((corners_of(poses) + 0.5) * photo.scale, 1).tolist())
