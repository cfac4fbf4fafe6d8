"""A deck: 6 x 6 reference crops and their names. It holds pictures, not descriptions, so it outlives a model."""

import io
import json
import struct
import zipfile
import zlib
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Annotated, Literal, get_args

import numpy as np
from annotated_types import Interval, Len
from pydantic import TypeAdapter

from companion.arrays import Array
from companion.backends import pictures as backend
from companion.game.moves import Name
from companion.game.tiles import COPIES, EVERY_TILE, TRAITS, Tile
from companion.problems import N_, Problem

PICTURE = 96  # pixels along the side of a reference crop
FORMAT, VERSION = "facegram-deck", 2
SHEET = TRAITS * PICTURE
PNG_START = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + struct.pack(">II", SHEET, SHEET)  # so no huge picture is ever decoded
MOST_DECK_BYTES = 8 * 2**20
PAPER, INK = 222, 110  # grey levels of a tile that nobody has seen yet

Shape = Literal["square", "round"]
Mood = Literal[
    "happy", "laughing", "sad", "crying", "angry", "surprised", "scared", "worried",
    "neutral", "winking", "cheeky", "sleepy", "loving", "kissing", "cool", "dizzy",
]  # fmt: skip
MOODS: tuple[Mood, ...] = get_args(Mood)
Names = Annotated[tuple[Name, ...], Len(TRAITS, TRAITS)]
Moods = Annotated[tuple[Mood | None, ...], Len(TRAITS, TRAITS)]
Copies = Annotated[tuple[Annotated[int, Interval(ge=0, le=COPIES)], ...], Len(TRAITS, TRAITS)]


@dataclass(frozen=True)
class Legend:
    """All of a deck but its pictures."""

    colours: Names
    expressions: Names = tuple(f"e{number + 1}" for number in range(TRAITS))
    shape: Shape = "square"
    inferred: Annotated[tuple[Tile, ...], Len(0, TRAITS * TRAITS)] = ()  # drawn from the others, not photographed
    copies: Annotated[tuple[Copies, ...], Len(TRAITS, TRAITS)] = ((COPIES,) * TRAITS,) * TRAITS
    learning: bool = False  # a game is still showing it, so the inferred tiles are blanks
    moods: Moods | None = None  # of each expression, once they have been looked for

    def __post_init__(self) -> None:
        if any(len({name.casefold() for name in names}) < len(names) for names in (self.colours, self.expressions)):
            raise Problem(N_("Each colour and each expression needs a name of its own."))

    @property
    def pictured(self) -> list[Tile]:
        return [tile for tile in EVERY_TILE if tile not in self.inferred]

    @property
    def is_pictured(self) -> Array:
        """(colours, expressions)."""
        return np.reshape([tile not in self.inferred for tile in EVERY_TILE], (TRAITS, TRAITS))

    @property
    def box(self) -> int:
        return sum(map(sum, self.copies))


_LEGEND = TypeAdapter(Legend)


@dataclass(frozen=True, eq=False)
class Deck:
    legend: Legend
    pictures: Array = field(repr=False)  # (colours, expressions, PICTURE, PICTURE, 3)
    model: Path | None = None  # a detector tuned to these pictures; no part of the file

    @property
    def sheet(self) -> Array:
        """One picture of all 36: a row for each colour."""
        return self.pictures.swapaxes(1, 2).reshape(SHEET, SHEET, 3)

    def to_bytes(self) -> bytes:
        packed = io.BytesIO()
        legend = {"format": FORMAT, "version": VERSION, **_LEGEND.dump_python(self.legend, mode="json")}
        with zipfile.ZipFile(packed, "w") as archive:
            archive.writestr(zipfile.ZipInfo("deck.json"), json.dumps(legend, ensure_ascii=False))
            archive.writestr(zipfile.ZipInfo("sheet.png"), backend.as_png(self.sheet))
        return packed.getvalue()

    @classmethod
    def from_bytes(cls, data: bytes, name: str = "deck") -> "Deck":
        try:
            with zipfile.ZipFile(io.BytesIO(data)) as archive:
                if max(len(data), sum(member.file_size for member in archive.infolist())) > MOST_DECK_BYTES:
                    raise ValueError
                legend = json.loads(archive.read("deck.json"))
                if legend["format"] != FORMAT:
                    raise ValueError
                if legend["version"] > VERSION:
                    raise Problem(N_("%(name)s was made by a newer FACEGRAM companion. Update this one."), name=name)
                sheet = archive.read("sheet.png")
            if not sheet.startswith(PNG_START):
                raise ValueError
            pictures = backend.decode(sheet, SHEET)[0].reshape(TRAITS, PICTURE, TRAITS, PICTURE, 3).swapaxes(1, 2)
            return cls(_LEGEND.validate_python(legend), pictures.copy())
        except (zipfile.BadZipFile, zlib.error, KeyError, TypeError, ValueError, OSError, RuntimeError, EOFError):
            message = N_("%(name)s is not a deck file, or is damaged. Teach or export the deck again.")
            raise Problem(message, name=name) from None


def open_deck(path: Path | str) -> Deck:
    with Path(path).open("rb") as file:
        return Deck.from_bytes(file.read(MOST_DECK_BYTES + 1), str(path))


def blank_deck() -> Deck:
    """What a game starts with when nobody has taught a deck."""
    legend = Legend(tuple(f"c{number + 1}" for number in range(TRAITS)), inferred=EVERY_TILE, learning=True)
    return Deck(legend, np.tile(_question_mark()[..., None], (TRAITS, TRAITS, 1, 1, 3)))


@cache
def _question_mark() -> Array:
    """(PICTURE, PICTURE), drawn with a round pen along points x + iy."""
    hook = 48 + 36j + 12 * np.exp(1j * np.linspace(-np.pi, 1.1, 40))
    pen = np.concatenate([hook, np.linspace(hook[-1], 48 + 52j, 6), np.linspace(48 + 52j, 48 + 57j, 5), [48 + 70j]])
    down, across = np.indices((PICTURE, PICTURE))
    distances = np.abs((across + 1j * down)[..., None] - pen).min(2)
    return np.asarray(PAPER + (INK - PAPER) * (3.5 - distances).clip(0, 1), np.uint8)
