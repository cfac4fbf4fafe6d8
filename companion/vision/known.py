"""What is known before a photo is taken."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field

from companion.arrays import Array
from companion.game.referee import RULEBOOK, HouseRules
from companion.game.tiles import Cell, Tiles
from companion.vision.geometry.grid import mirrored


@dataclass(frozen=True)
class Known:
    board: Tiles = field(default_factory=dict)
    rules: HouseRules = RULEBOOK
    spares: Tiles = field(default_factory=dict)
    suspects: Collection[Cell] = ()  # old tiles that earlier photos contradicted
    vouched_for: Collection[Cell] = ()  # old tiles that a player has looked at
    guessed: Collection[Cell] = ()  # old tiles that nobody confirmed, which yield to a clearer photo
    photo: str | None = None  # the latest kept photo of the board, which shows which way up its tiles lie
    middles: Mapping[Cell, Array] = field(default_factory=dict)  # pixels where a fixed camera last saw each cell

    def mirrored(self) -> "Known":
        """With its columns the other way round."""
        board, spares = ({mirrored(cell): tile for cell, tile in tiles.items()} for tiles in (self.board, self.spares))
        suspects, vouched_for, guessed = (
            set(map(mirrored, each)) for each in (self.suspects, self.vouched_for, self.guessed)
        )
        return Known(board, self.rules, spares, suspects, vouched_for, guessed)
