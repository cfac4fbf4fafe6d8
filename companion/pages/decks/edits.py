"""What the page of a deck can change in it."""

from dataclasses import dataclass, replace
from typing import Annotated

from annotated_types import Interval, Len

from companion.game.moves import FEWEST_PLAYERS, Name
from companion.game.tiles import COPIES, HAND, TRAITS, Tile, Trait
from companion.pages import words
from companion.problems import N_, Problem
from companion.text import clean_name
from companion.vision.deck import Deck, Legend, Names
from companion.vision.faces.moods import with_moods
from companion.vision.teaching import mending

FAR = HAND  # a count that differs from the last by more tiles is likelier a poor photo than a loss
FEWEST_TILES = HAND * FEWEST_PLAYERS

Copies = Annotated[tuple[Annotated[int, Interval(ge=0, le=COPIES)], ...], Len(TRAITS**2, TRAITS**2)]


@dataclass(frozen=True)
class Edit:
    name: Name | None = None
    colours: Names | None = None
    expressions: Names | None = None
    swap: Annotated[tuple[Tile, ...], Len(2, 2)] | None = None
    redraw: Tile | None = None
    turn: Trait | None = None
    full_box: bool = False
    copies: Copies | None = None  # of each tile, by colour and then expression

    def apply(self, deck: Deck) -> Deck:
        if self.swap:
            deck = mending.swapped(deck, *self.swap)
        if self.redraw:
            deck = mending.inferring(deck, self.redraw)
        if self.turn is not None:
            deck = mending.quarter_turned(deck, self.turn)
        old = deck.legend
        # A name that comes back as it was shown stays as it was, and so stays translated.
        colours = _renamed(old.colours, [words.colour(name) for name in old.colours], self.colours)
        expressions = _renamed(old.expressions, words.expressions(with_moods(deck)), self.expressions)
        return replace(deck, legend=replace(old, colours=colours, expressions=expressions, copies=self._copies(old)))

    def _copies(self, old: Legend) -> tuple[tuple[int, ...], ...]:
        if not self.copies:
            return ((COPIES,) * TRAITS,) * TRAITS if self.full_box else old.copies
        if sum(self.copies) < FEWEST_TILES:
            raise Problem(N_("There are too few tiles to deal six to each player."))
        return tuple(self.copies[start : start + TRAITS] for start in range(0, TRAITS**2, TRAITS))


def _renamed(names: Names, shown: list[str], typed: Names | None) -> Names:
    cleaned = map(clean_name, typed or shown)
    return tuple(name if new in ("", was) else new for name, was, new in zip(names, shown, cleaned, strict=True))


def count_is_doubtful(old: Legend, new: Legend) -> bool:
    return new.box != old.box and (abs(new.box - old.box) > FAR or new.box < FEWEST_TILES)
