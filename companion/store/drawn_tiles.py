"""Stand-ins for a deck's pictures, drawn from its colours and moods, for a game that came in a link."""

import hashlib
from dataclasses import dataclass, replace
from functools import cache
from typing import Annotated

import numpy as np
from annotated_types import Len
from pydantic import StringConstraints

from companion.arrays import Array
from companion.game.tiles import TRAITS, Tile
from companion.vision.deck import PICTURE, Deck, Legend, Mood, Moods, Names, blank_deck
from companion.vision.teaching.portraits import described, portraits

DRAWN = "drawn"  # starts the id of such a deck, and no other
Ink = Annotated[str, StringConstraints(pattern=r"^[0-9a-f]{6}$")]
FACE, PEN = (255, 244, 214), (44, 36, 60)
VIVID_SHARE = 0.2  # of a tile's pixels, which are taken to carry its colour


def _arc(middle: complex, width: float, sag: float) -> Array:
    along = np.linspace(-1, 1, 25)
    return np.asarray(middle + width * along + 1j * sag * (1 - along**2))


def _ring(middle: complex, radius: float) -> Array:
    return np.asarray(middle + radius * np.exp(1j * np.linspace(0, 2 * np.pi, 33)))


def _line(*points: complex) -> Array:
    return np.concatenate([np.linspace(start, end, 14) for start, end in zip(points, points[1:], strict=False)])  # noqa: RUF007


# Points x + iy for a round pen, in a tile of 96. Eyes are the left one; the right is its mirror.
DOT, WIDE, GLAD, SHUT = _ring(35 + 41j, 1.5), _ring(35 + 40j, 5), _arc(35 + 43j, 6, -5), _arc(35 + 40j, 6, 4)
CROSS, FRETTING = _line(27 + 29j, 42 + 35j), _line(28 + 33j, 40 + 28j)
SMILE, FROWN, FLAT = _arc(48 + 58j, 16, 10), _arc(48 + 67j, 13, -8), _arc(48 + 63j, 12, 0)
WAVY = _line(34 + 65j, 41 + 61j, 48 + 65j, 55 + 61j, 62 + 65j)
STROKES: dict[Mood | None, tuple[list[Array], list[Array]]] = {  # those that are mirrored, and the rest
    "happy": ([DOT], [SMILE]),
    "laughing": ([GLAD], [_arc(48 + 56j, 17, sag) for sag in (0, 4, 8, 12, 16)]),
    "sad": ([DOT], [FROWN]),
    "crying": ([SHUT, _line(30 + 50j, 28 + 61j)], [FROWN]),
    "angry": ([DOT, CROSS], [FROWN]),
    "surprised": ([WIDE], [_ring(48 + 64j, 7)]),
    "scared": ([WIDE, FRETTING - 2j], [_arc(48 + 69j, 12, sag) for sag in (0, -10)]),
    "worried": ([DOT, FRETTING], [WAVY]),
    "neutral": ([DOT], [FLAT]),
    "winking": ([], [DOT, GLAD + 26, SMILE]),
    "cheeky": ([DOT], [_arc(48 + 57j, 16, 4), _arc(52 + 61j, 6, 12)]),
    "sleepy": ([SHUT], [_ring(48 + 64j, 3)]),
    "loving": ([_line(35 + 47j, 29 + 39j, 32 + 36j, 35 + 40j, 38 + 36j, 41 + 39j, 35 + 47j)], [SMILE]),
    "kissing": ([GLAD], [_line(46 + 56j, 54 + 59j, 47 + 63j, 54 + 67j, 46 + 70j)]),
    "cool": ([_line(22 + 37j, 48 + 37j), *(_arc(35 + 38j, 8, sag) for sag in (3, 6, 9))], [_arc(50 + 61j, 12, 5)]),
    "dizzy": ([_line(30 + 36j, 40 + 46j), _line(40 + 36j, 30 + 46j)], [WAVY]),
    None: ([DOT], [FLAT]),
}


@dataclass(frozen=True)
class Looks:
    """All that a link says of a deck."""

    inks: Annotated[tuple[Ink, ...], Len(TRAITS, TRAITS)]
    moods: Moods
    colours: Names
    expressions: Names = Legend.expressions

    @classmethod
    def of(cls, deck: Deck) -> "Looks":
        legend, pictures, inks = described(deck), portraits(deck), []
        for colour in range(TRAITS):
            seen = [tile.expression for tile in legend.pictured if tile.colour == colour] or [0]
            pixels = pictures[colour, seen, ::4, ::4].reshape(-1, 3)
            vividness = np.ptp(pixels, axis=1)
            ink = np.median(pixels[vividness >= np.quantile(vividness, 1 - VIVID_SHARE)], 0)
            inks.append(ink.astype(np.uint8).tobytes().hex())
        return cls(tuple(inks), legend.moods or (None,) * TRAITS, legend.colours, legend.expressions)

    @property
    def id(self) -> str:
        return DRAWN + hashlib.sha256(repr(self).encode()).hexdigest()[:12]

    def parts(self, tile: Tile) -> tuple[str, Mood | None, int]:
        """Its ink, its mood, and the pips that tell apart expressions whose moods do not."""
        mood = self.moods[tile[1]]
        return self.inks[tile[0]], mood, 0 if mood and self.moods.count(mood) == 1 else tile[1] + 1

    def deck(self) -> Deck:
        """It has no tile pictured, so a photo treats it as blank, and learns."""
        legend = replace(blank_deck().legend, colours=self.colours, expressions=self.expressions, moods=self.moods)
        rows = [[drawn(*self.parts(Tile(colour, face))) for face in range(TRAITS)] for colour in range(TRAITS)]
        return Deck(legend, np.array(rows))


def drawn(ink: str, mood: Mood | None, pips: int) -> Array:
    """(PICTURE, PICTURE, 3)."""
    face, pen = _shares(mood, pips)
    under = face * FACE + (1 - face) * np.frombuffer(bytes.fromhex(ink), np.uint8)
    return np.asarray(pen * PEN + (1 - pen) * under).round().astype(np.uint8)


@cache
def _shares(mood: Mood | None, pips: int) -> tuple[Array, Array]:
    """How much of each pixel is face, and how much is pen."""
    mirrored, rest = STROKES[mood]
    dots = [_ring(48 + 11 * (pip - (pips - 1) / 2) + 89j, 1) for pip in range(pips)]
    down, across = np.indices((PICTURE, PICTURE))
    pixels = (across + 1j * down)[..., None]
    strokes = [*mirrored, *(PICTURE - stroke.conj() for stroke in mirrored), *rest, *dots]
    distance = np.min([np.abs(pixels - stroke).min(2, keepdims=True) for stroke in strokes], 0)
    return (35 - np.abs(pixels - (48 + 48j))).clip(0, 1), (2.8 - distance).clip(0, 1)
