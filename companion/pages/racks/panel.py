"""What the private panel shows of a rack, and what it may be used for."""

from collections import Counter
from functools import cached_property
from hashlib import sha256

from companion.game import moves
from companion.game.board import neighbours
from companion.game.match import Entry, Match
from companion.game.search import LegalPlay, best_play
from companion.game.tiles import COPIES, TRAITS, Cell, Tile
from companion.pages.match.table_view import TableView
from companion.pages.pictures import BoardPicture
from companion.pages.racks.held_rack import HINTS, HeldRack, HeldTile
from companion.problems import N_, Outdated, Problem
from companion.scorekeeper.actions import StrikeOut


def open_to_challenge(match: Match) -> list[Entry]:
    """Swaps and passes whose player has not moved since, so still has a rack to show for them. Latest first."""
    last = {entry.player: entry for entry in match.entries if entry.is_turn}
    idle = [entry for entry in last.values() if isinstance(entry.move, moves.Swap | moves.Pass)]
    return sorted((entry for entry in idle if entry.player in match.seats), key=match.entries.index, reverse=True)


def has_begun(match: Match) -> bool:
    return match.behind or bool(match.board) or any(entry.is_turn for entry in match.entries)


class RackView:
    def __init__(self, t: TableView, rack: HeldRack) -> None:
        self.t, self.rack = t, rack
        self.entry = next((each for each in open_to_challenge(t.match) if each.id == rack.entry), None)
        self.match = t.sheet.before(self.entry) if self.entry else t.match  # as the rack is judged against it
        self.held = self.match.hands.get(rack.player, 0)

    @cached_property
    def since(self) -> str:
        """A rack lasts until its player moves. A learning deck's numbers last only until the board changes."""
        match, kept = self.t.match, self.t.art.kept
        turns = sum(entry.is_turn and entry.player == self.rack.player for entry in match.entries)
        names = (sorted(match.board.items()), kept.deck.legend.inferred) if kept.deck.legend.learning else ()
        return sha256(repr((kept.id, turns, names)).encode()).hexdigest()[:16]

    def check(self, may_ask: bool = False) -> None:
        """Refuses to answer where the answer could be wrong."""
        rack, t = self.rack, self.t
        if rack.player not in t.match.seats:
            raise Problem(N_("%(name)s is not in this game."), name=t.who(rack.player))
        if rack.entry and not (self.entry and self.entry.player == rack.player):
            raise Problem(N_("That swap or pass can no longer be challenged."))
        if self.needs_permission and not may_ask:
            raise Problem(N_("Hints are off for %(name)s. The table can turn them on."), name=t.who(rack.player))
        if rack.purpose == "start" and has_begun(t.match):
            raise Problem(N_("The game has already begun."))
        if rack.purpose != "start" and self.match.behind:
            raise Problem(N_("The board lacks some of the table's tiles. Photograph the table first."))
        if rack.purpose in ("hint", "challenge") and not self.entry:
            if t.match.ending:
                raise Problem(N_("The game is over. Undo the last turn to play on."))
            if t.draft and t.draft.play and t.sheet.verdict.legal:
                raise Problem(N_("A play is still waiting on the game's page. Finish that first."))
        if rack.tiles and rack.since != self.since:
            raise Outdated(N_("The game has moved on. Show your tiles again."))

    @property
    def needs_permission(self) -> bool:
        return self.rack.purpose == "hint" and self.rack.player not in self.t.match.hints_for

    @property
    def is_clear(self) -> bool:
        """Whether the photo left nothing for its player to check."""
        rack = self.rack
        return (
            not (rack.needs_checking or rack.advice or self.too_many)
            and self.doubt is None
            and len(rack.tiles) == self.held
        )

    @property
    def plays_again(self) -> StrikeOut | None:
        """For a swap or a pass that was not allowed, while nobody has played since."""
        return StrikeOut("strike_out", self.entry.id) if self.entry and self.entry == self.t.sheet.last_turn else None

    @property
    def doubt(self) -> int | None:
        return next((slot for slot, each in enumerate(self.rack.tiles) if each.options), None)

    @cached_property
    def too_many(self) -> set[Tile]:
        """Tiles of which the board and the rack together hold more than a box does."""
        copies = Counter([*self.match.board.values(), *self.rack.faces])
        return set() if self.match.rules.points_only else {tile for tile in self.rack.faces if copies[tile] > COPIES}

    def samples(self, slot: int, trait: int) -> dict[int, tuple[HeldTile, int | None] | None]:
        """While a deck is being learned: a tile for each known value, with its slot if it is held, and a free value."""
        pictured, laid = self.t.legend.pictured, self.t.match.board.values()
        found: dict[int, tuple[HeldTile, int | None] | None] = {}
        for tile in (*(tile for tile in laid if tile in pictured), *laid):
            found.setdefault(tile[trait], (HeldTile(tile), None))
        for other, each in enumerate(self.rack.tiles):
            if other != slot and not each.options:
                found.setdefault(each.tile[trait], (each, other))
        free = [value for value in range(TRAITS) if value not in found]
        return dict(sorted(found.items())) | dict.fromkeys(free[:1])

    @cached_property
    def best(self) -> LegalPlay | None:
        is_last = not self.match.bag and len(self.rack.tiles) == self.held
        return best_play(self.match.board, self.rack.faces, self.match.rules, bag_is_empty=is_last)

    def hinted(self, level: int) -> dict[Cell, Tile]:
        """The part of the best play that a hint gives away. Its first tile touches the board, so can be laid alone."""
        if not self.best or level == 1:
            return {}
        tiles, board = self.best.tiles, self.match.board
        first = max(tiles, key=lambda cell: any(beside in board for beside in neighbours(cell)))
        return tiles if level == HINTS else {first: tiles[first]}

    def slots_of(self, tiles: dict[Cell, Tile]) -> set[int]:
        slots: set[int] = set()
        for tile in tiles.values():
            slots |= set([slot for slot, own in enumerate(self.rack.faces) if own == tile and slot not in slots][:1])
        return slots

    def hint_board(self, level: int) -> BoardPicture:
        board, tiles = self.match.board, self.hinted(level)
        if level < HINTS or not self.best:
            return BoardPicture(self.t.art, board, asked=tiles)
        picture = BoardPicture(self.t.art, board | tiles, tiles, self.best.verdict)
        if self.t.legend.learning:
            crops = {each.tile: each.face for each in self.rack.tiles if each.face}
            picture.crops = {cell: crops[tile] for cell, tile in tiles.items() if tile in crops}
        return picture
