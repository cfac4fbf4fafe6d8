"""Several turns in one photo, as the page shows them. What the table has said so far is in the page's address."""

import re
from dataclasses import dataclass

from flask import request

from companion.game.sharings import Said
from companion.game.tiles import FULL_BOX, Cell
from companion.pages.language import _
from companion.pages.pictures import Art, BoardPicture
from companion.pages.replies import here
from companion.scorekeeper.prompts import ShareOut


def said_so_far() -> tuple[Said, ...]:
    found = re.findall(r"(-?\d{1,3})\.(-?\d{1,3})\.(\d{1,3})\.([01])", request.args.get("said", ""))
    return tuple(Said(int(row), int(col), int(turn), is_of == "1") for row, col, turn, is_of in found[-FULL_BOX:])


@dataclass(frozen=True)
class SharingView:
    prompt: ShareOut
    art: Art
    names: dict[str, str]
    faces: dict[str, int]
    revision: int

    def colour(self, seat: str) -> str:
        return f"seat-{self.faces[seat]}"

    @property
    def board(self) -> BoardPicture:
        """A tap on a tile says that it is not of the turn that it shows."""
        turns = self.prompt.likeliest.turns
        places = {cell: place for place, turn in enumerate(turns) for cell in turn.tiles}
        tiles = {**self.prompt.board, **{cell: turns[place].tiles[cell] for cell, place in places.items()}}
        owners = {
            cell: (self.colour(seat), place + 1, _("laid by %(name)s", name=self.names.get(seat, seat)))
            for cell, place in places.items()
            for seat in [turns[place].player]
        }
        return BoardPicture(
            self.art, tiles, link=lambda at: self.saying(at, places[at], False) if at in places else None, owners=owners
        )

    def saying(self, cell: Cell, turn: int, is_of: bool) -> str:
        """It overrides whatever was said before that it could clash with."""
        said = [old for old in self.prompt.said if old[:2] != cell or not (is_of or old.is_of)]
        said = [old for old in said if not (is_of and old.is_of and old.turn == turn)]
        spelt = "_".join(".".join(str(int(part)) for part in each) for each in [*said, Said(*cell, turn, is_of)])
        return here(said=spelt, turns=len(self.prompt.likeliest.turns), at=self.revision)

    def with_turns(self, step: int) -> str | None:
        """The next count of turns that the tiles allow, up or down."""
        counts = self.prompt.counts
        place = counts.index(len(self.prompt.likeliest.turns)) + step
        return here(turns=counts[place], said=None, at=self.revision) if 0 <= place < len(counts) else None
