"""A rack on its way between one phone and the server. Only that phone keeps it: it comes with every request."""

from base64 import b64encode
from dataclasses import dataclass, replace
from typing import Annotated, Literal

from annotated_types import Interval, Len
from pydantic import StringConstraints

from companion.game.tiles import HAND, Tile, Trait
from companion.vision.decide.rack import RackReading
from companion.vision.reading import Advice

Purpose = Literal["start", "challenge", "hint"]
Slot = Annotated[int, Interval(ge=0, lt=HAND)]
HINTS = 4  # that a play exists, which tile, where, and the best play


@dataclass(frozen=True)
class HeldTile:
    tile: Tile
    face: Annotated[str, StringConstraints(pattern=r"^[A-Za-z0-9+/=]*$")] = ""  # its crop, as a JPEG in base 64
    options: Annotated[tuple[Tile, ...], Len(0, HAND)] = ()  # while it is in doubt


@dataclass(frozen=True)
class HeldRack:
    purpose: Purpose
    player: str = ""
    entry: str | None = None  # the swap or pass that is challenged, if it is on the sheet already
    since: str = ""  # what the game was like when the tiles were shown
    tiles: Annotated[tuple[HeldTile, ...], Len(0, HAND)] = ()
    needs_checking: bool = False  # the photo may not have shown the whole rack
    advice: Advice | None = None

    @property
    def faces(self) -> list[Tile]:
        return [each.tile for each in self.tiles]

    def read_as(self, reading: RackReading) -> "HeldRack":
        tiles = tuple(HeldTile(each.tile, b64encode(each.jpeg).decode(), each.options) for each in reading.tiles)
        return replace(self, tiles=tiles, needs_checking=not reading.is_whole, advice=reading.advice)

    def with_tile(self, slot: int, tile: Tile | None) -> "HeldRack":
        """A slot past the last adds a tile, and no tile empties the slot."""
        face = self.tiles[slot].face if slot < len(self.tiles) else ""
        put = (HeldTile(tile, face),) if tile else ()
        return replace(self, tiles=(*self.tiles[:slot], *put, *self.tiles[slot + 1 :]))


@dataclass(frozen=True)
class Step:
    """One tap on the private panel."""

    do: Literal["show", "pick", "put", "hint", "settle"]
    slot: Slot = 0
    tile: Tile | None = None
    colour: Trait | None = None  # already picked, where a tile is picked one trait at a time
    level: Annotated[int, Interval(ge=1, le=HINTS)] = 1
    can_lay: Annotated[int, Interval(ge=1, le=HAND)] | None = None  # said, instead of shown


@dataclass(frozen=True)
class Tap:
    rack: HeldRack
    step: Step
