"""Everything like a tile in one photo, and what the reader makes of it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from weakref import WeakKeyDictionary

import numpy as np

from companion.arrays import Array
from companion.game.tiles import TRAITS, Cell, Tile
from companion.vision import networks
from companion.vision.deck import Deck
from companion.vision.detection.outlines import LIKELY, outlines
from companion.vision.faces.naming import fits
from companion.vision.faces.reader import Comparison, Reader
from companion.vision.faces.tuned import TunedReader
from companion.vision.geometry.poses import corners_of, moved, rotations, sizes_of, steps_between
from companion.vision.numerics import chances, expit, logit
from companion.vision.photo import Photo
from companion.vision.reading import Corners

SPECIMEN = 0.98  # the chance that the likeliest thing is a tile, below which a photo with no deck shows none
WORTH_NAMING = 0.8  # the chance that a name is right


@dataclass(frozen=True)
class Sighting:
    photo: Photo  # at the scale that suits its tiles
    deck: Deck
    is_round: bool
    poses: Array  # (things, 2, 3)
    tileness: Array  # (things,)
    tokens: Array  # (things, ...), the reader's own
    # The board's tiles as an earlier photo showed them, square to its rows. Only a symmetric board needs them.
    earlier: Callable[[], Mapping[Cell, Array]] = dict

    def __len__(self) -> int:
        return len(self.poses)

    def __getitem__(self, rows: Array | list[int]) -> "Sighting":
        return replace(self, poses=self.poses[rows], tileness=self.tileness[rows], tokens=self.tokens[rows])

    def plus(self, poses: Array, tileness: Array) -> "Sighting":
        if not len(poses):
            return self
        tokens = np.concatenate([self.tokens, self.reader.tokens(self.photo, poses)])
        poses, tileness = np.concatenate([self.poses, poses]), np.concatenate([self.tileness, tileness])
        return replace(self, poses=poses, tileness=tileness, tokens=tokens)

    def studied(self, rows: list[int] | slice = slice(None)) -> "Sighting":
        """With a closer look at some, or at all."""
        tokens = self.tokens.copy()
        # A round token may lie at any angle, so quarter turns alone would keep whatever is odd about that one.
        turns = rotations(np.radians([0, 30, 60] if self.is_round else [0]))
        tokens[rows] = np.mean(
            [self.reader.tokens(self.photo, moved(self.poses[rows], turn), True) for turn in turns], 0
        )
        return replace(self, tokens=tokens)

    def with_deck(self, deck: Deck) -> "Sighting":
        tokens = self.tokens if deck.model == self.deck.model else reader_for(deck).tokens(self.photo, self.poses)
        return replace(self, deck=deck, tokens=tokens)

    @property
    def reader(self) -> Reader:
        return reader_for(self.deck)

    @cached_property
    def comparison(self) -> Comparison:
        return self.reader.compared(self.tokens)

    @cached_property
    def outline(self) -> Array:
        """(things,): log odds of a tile, by its outline alone."""
        return logit(self.tileness.clip(0.002, 0.998))

    @cached_property
    def presence(self) -> Array:
        """(things,): the chance that each is a tile of this box, from its outline and its face together."""
        return expit(self.comparison.belongs + self.outline / 2)

    @cached_property
    def fits(self) -> Array:
        """(2, things, TRAITS): log odds of each colour and each expression, by the deck's pictures."""
        odds = self.comparison.odds[:, : len(self), len(self) :]
        return np.stack([fits(odds[trait], self.reader.names[:, trait]) for trait in (0, 1)])

    @cached_property
    def odds(self) -> Array:
        """(things, colours, expressions) of chances, by the deck's pictures."""
        colours, expressions = chances(-self.fits)
        return np.asarray(colours[:, :, None] * expressions[:, None])

    def tiles(self) -> "Sighting":
        """Those that are likely tiles of the box. Tiles never overlap, so of two that do, the likelier stays."""
        # With no deck, the squares of an empty grid vouch for each other, but none of them is ever sure.
        is_a_box = bool(self.deck.legend.pictured) or (self.presence > SPECIMEN).any()
        rows = np.flatnonzero((self.presence > LIKELY) & is_a_box)
        merit = self.comparison.belongs[rows] + self.outline[rows]
        inside = steps_between(self.poses[rows], self.poses[rows, :, 2]) < 0.5
        overlap, sizes = inside | inside.T, sizes_of(self.poses[rows])
        # Two tiles side by side can pass for one seen from a low angle, and together they are likelier than it.
        holds = inside & (sizes < sizes[:, None])
        is_a_pair = ((holds.astype(np.float32) @ ~overlap > 0) & holds).any(1) & (holds @ merit > merit)
        beaten = is_a_pair | (overlap & (merit > merit[:, None]) & ~is_a_pair).any(1)
        return self if len(rows) - beaten.sum() == len(self) else self[rows[~beaten]]

    def corners(self, poses: Array) -> list[Corners]:
        """In pixels of the upright original."""
        return list(np.round((corners_of(poses) + 0.5) * self.photo.scale, 1).tolist())


@dataclass(frozen=True)
class Detection:
    corners: Corners
    colour: str
    expression: str
    confidence: float


_readers: WeakKeyDictionary[Deck, Reader] = WeakKeyDictionary()


def reader_for(deck: Deck) -> Reader:
    if deck not in _readers:
        _readers[deck] = TunedReader(deck, deck.model) if deck.model else Reader(deck)
    return _readers[deck]


def sight(photo: Photo, deck: Deck) -> Sighting:
    photo, found = outlines(photo, deck.model or networks.FINDER)
    seen = Sighting(
        photo,
        deck,
        deck.legend.shape == "round",
        found.poses,
        found.tileness,
        reader_for(deck).tokens(photo, found.poses),
    )
    if deck.legend.pictured or not len(seen):
        return seen
    return replace(seen, is_round=bool(np.average(found.roundness, weights=seen.presence + 1e-9) > LIKELY))


def likeliest(odds: Array, count: int = 1) -> list[Tile]:
    """From the chance of each tile, as (colours, expressions)."""
    return [Tile(*divmod(int(index), TRAITS)) for index in np.argsort(-odds, axis=None, kind="stable")[:count]]


def detect(photo: Photo, deck: Deck) -> list[Detection]:
    """Every tile of the deck that lies face up in the photo, on the board or not."""
    seen, found = sight(photo, deck).tiles().studied(), []
    for corners, odds, presence in zip(seen.corners(seen.poses), seen.odds, seen.presence, strict=True):
        colour, expression = likeliest(odds)[0]
        names = deck.legend.colours[colour], deck.legend.expressions[expression]
        found.append(Detection(corners, *names, float(odds.max() * presence)))
    return found


def tile_at_middle(photo: Photo, deck: Deck) -> Tile | None:
    """The one that a camera points at, if it is clear which."""
    if not deck.legend.pictured or not len(seen := sight(photo, deck).tiles()):
        return None
    steps = steps_between(seen.poses, seen.photo.size[None] / 2)[:, 0]
    odds = seen.odds[steps.argmin()]
    return likeliest(odds)[0] if steps.min() < 1 and odds.max() > WORTH_NAMING else None
