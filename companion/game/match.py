"""A match: board, totals, turn, bag and winner, all worked out from its moves."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from enum import StrEnum
from functools import lru_cache
from typing import Literal

from companion.game import moves
from companion.game.moves import Move, Setup, TurnMove
from companion.game.referee import HouseRules, Verdict, judge
from companion.game.scoring import LAST_TILE_BONUS
from companion.game.tiles import HAND, Cell, Tile, by_cell


class Ending(StrEnum):
    TARGET = "target"
    WENT_OUT = "went_out"
    ALL_PASSED = "all_passed"
    AGREED = "agreed"
    ABANDONED = "abandoned"


@dataclass(frozen=True)
class Entry:
    """A line of the score sheet."""

    id: str
    move: Move
    player: str | None = None
    points: int = 0
    verdict: Verdict = field(default_factory=Verdict)
    totals: dict[str, int] = field(default_factory=dict)
    void: bool = False  # a correction ended the game before this turn
    hinted: bool = False
    turn_of: str = ""  # who was next at the time

    @property
    def is_turn(self) -> bool:
        return isinstance(self.move, TurnMove) and not self.void


@dataclass(frozen=True)
class SheetLine:
    """One reason for a player's points."""

    player: str
    points: int
    total: int
    reason: Literal["starting_total", "head_start", "entry", "last_tile"]
    entry: Entry | None = None


def is_typed(move: Move) -> bool:
    """Credit with no tiles yet."""
    return isinstance(move, moves.TypedPoints) or (
        isinstance(move, moves.Play) and not move.tiles and bool(move.points)
    )


@lru_cache(maxsize=512)
def _judged(board: tuple[tuple[Cell, Tile], ...], play: tuple[tuple[Cell, Tile], ...], rules: HouseRules) -> Verdict:
    """Every page and every correction replays the same turns."""
    return judge(dict(board), dict(play), rules)


class Match:
    """Applying a move never fails: after a correction, later moves count as best they can."""

    def __init__(self, setup: Setup, played: Iterable[tuple[str, Move]] = ()) -> None:
        self.setup, self.rules, self.target = setup, setup.rules, setup.target
        self.seats = list(setup.players)
        self.player = self.opener = self.seats[0]
        self.board: dict[Cell, Tile] = {}
        self.spares: dict[Cell, Tile] = {}
        self.cleared: dict[Cell, Tile] = {}  # tiles that left the table, while their turns kept their points
        self.entries: list[Entry] = []
        self.bag, self.hands = setup.box, dict.fromkeys(self.seats, 0)
        self.is_lost = bool(setup.totals)  # the table holds tiles of which the sheet can tell nothing
        self._is_typed_ahead, self._typed_tiles = False, 0
        self._points = {name: setup.totals.get(name, 0) + setup.head_start.get(name, 0) for name in self.seats}
        self.hints_for: set[str] = set()  # who may have hints
        self.hinted: set[str] = set()  # who has had one for their coming turn
        self.unread_tiles = 0  # taken off the board to be read afresh
        self._passes, self._confirmed = 0, False
        self._stopped: Ending | None = None
        for name in self.seats:
            self._draw(name)
        for entry, move in played:
            if not isinstance(move, moves.Mark):
                self.apply(move, entry)

    @property
    def behind(self) -> bool:
        """Whether the table holds tiles that the board lacks."""
        return self.is_lost or self._is_typed_ahead

    @property
    def order(self) -> list[str]:
        """The seats, from the one whose turn it is."""
        first = self.seats.index(self.player)
        return [*self.seats[first:], *self.seats[:first]]

    @property
    def starter(self) -> str | None:
        return next((entry.player for entry in self.entries if entry.is_turn), self.opener)

    @property
    def went_out(self) -> str | None:
        return None if self.bag else next((name for name in self.seats if not self.hands[name]), None)

    @property
    def totals(self) -> dict[str, int]:
        """Of everyone who has played, with the last-tile bonus."""
        return {name: points + LAST_TILE_BONUS * (name == self.went_out) for name, points in self._points.items()}

    @property
    def faces(self) -> dict[str, int]:
        """Whoever picked none, or one that is taken, gets the first that is free."""
        faces: dict[str, int] = {}
        for name, face in zip(self.setup.players, self.setup.faces, strict=False):
            if face not in faces.values():
                faces[name] = face
        for place, name in enumerate(self._points):
            free = (face for face in range(moves.MOST_PLAYERS) if face not in faces.values())
            faces.setdefault(name, next(free, place % moves.MOST_PLAYERS))
        return faces

    @property
    def ending(self) -> Ending | None:
        if self._stopped:
            return self._stopped
        if self.went_out:
            return Ending.WENT_OUT
        if self._target_reached and (not self.rules.finish_round or self.player == self.opener):
            return Ending.TARGET
        return Ending.ALL_PASSED if not self.bag and self._passes >= len(self.seats) else None

    @property
    def _target_reached(self) -> bool:
        return not self.rules.no_target and any(self._points[name] >= self.target for name in self.seats)

    @property
    def last_round(self) -> bool:
        return self._target_reached and not self.ending

    @property
    def lines(self) -> list[SheetLine]:
        """Every turn and every point. Each player's lines add up to their total."""
        lines, totals = list[SheetLine](), dict.fromkeys(self._points, 0)

        def write(line: SheetLine) -> None:
            totals[line.player] += line.points
            lines.append(replace(line, total=totals[line.player]))

        for name in self.setup.players:
            if points := self.setup.totals.get(name):
                write(SheetLine(name, points, 0, "starting_total"))
            if points := self.setup.head_start.get(name):
                write(SheetLine(name, points, 0, "head_start"))
        for entry in self.entries:
            if entry.player in totals:
                write(SheetLine(entry.player, entry.points, 0, "entry", entry))
        if self.went_out:
            write(SheetLine(self.went_out, LAST_TILE_BONUS, 0, "last_tile"))
        return lines

    def challenges_to(self, turn: Entry) -> list[moves.Dispute]:
        made = (entry.move for entry in self.entries)
        return [move for move in made if isinstance(move, moves.Dispute) and move.about == turn.id]

    @property
    def needs_confirming(self) -> bool:
        """These endings rest on our count of the tiles, which can be off."""
        return self.ending in (Ending.WENT_OUT, Ending.ALL_PASSED) and not self._confirmed

    @property
    def winners(self) -> list[str]:
        if self.ending in (None, Ending.ABANDONED):
            return []
        totals = self.totals
        best = max(totals[name] for name in self.seats)
        return [name for name in self.seats if totals[name] == best]

    def apply(self, move: Move, entry: str = "") -> Entry:
        player, points, verdict, turn_of = None, 0, Verdict(), self.player
        void = isinstance(move, TurnMove) and self.ending is not None
        if isinstance(move, TurnMove):
            if not void:
                player = move.player if move.player in self.seats else turn_of
                points, verdict = self._take_turn(move, player)
        elif isinstance(move, moves.Adjust):
            # A correction may have taken away the move by which that player joined.
            player, points = move.player, move.points if move.player in self._points else 0
        else:
            self._arrange(move)
        if player in self._points:
            self._points[player] += points
        self._confirmed &= self.ending is not None
        hinted = isinstance(move, TurnMove) and player in self.hinted
        self.hinted -= {player} if hinted else set()
        self.entries.append(Entry(entry, move, player, points, verdict, self.totals, void, hinted, turn_of))
        return self.entries[-1]

    def _take_turn(self, move: TurnMove, player: str) -> tuple[int, Verdict]:
        points, verdict = 0, Verdict()
        if isinstance(move, moves.Play):
            play = by_cell(move.tiles)
            verdict = _judged(tuple(self.board.items()), tuple(play.items()), self.rules)
            points = verdict.points if move.points is None else move.points
            self.board |= play
            self._lay(player, len(play))
        elif isinstance(move, moves.TypedPoints):
            points = move.points
            self._typed_tiles += move.count
            self._lay(player, move.count)
        # A photo shows the whole table, so no earlier turn has tiles still to come.
        self._is_typed_ahead = is_typed(move) or (self._is_typed_ahead and not getattr(move, "photo", None))
        self._passes = self._passes + 1 if isinstance(move, moves.Pass) and not self.bag else 0
        self.player = self._after(self.player, self.seats)
        return points, verdict

    def _arrange(self, move: Move) -> None:
        match move:
            case moves.FixBoard():
                self._fix_board(move)
            case moves.Spare():
                self.spares |= by_cell(move.tiles)
            case moves.GiveTurn(player) if player in self.seats:
                self.player = player
                if not any(entry.is_turn for entry in self.entries):
                    self.opener = player
            case moves.Reseat(players):
                self._reseat(list(players))
            case moves.ChangeRules(rules, target):
                self.rules, self.target = rules, target or self.target
            case moves.Recount(bag, hands):
                self.bag, self._passes = bag, 0
                self.hands |= {name: held for name, held in hands.items() if name in self.hands}
            case moves.AllowHints(players):
                self.hints_for = set(players)
            case moves.Hint(player):
                self.hinted.add(player)
            case moves.End("confirmed"):
                self._confirmed = True
            case moves.End(how):
                self._stopped = Ending(how)

    def _fix_board(self, move: moves.FixBoard) -> None:
        known, cleared = len(self.board), {cell: self.board[cell] for cell in move.cleared if cell in self.board}
        self.board = {cell: tile for cell, tile in self.board.items() if cell not in cleared} | by_cell(move.tiles)
        if move.falls_behind:
            self.is_lost, self.cleared, self.spares = True, {}, {}
            self.unread_tiles += len(cleared)
            return
        self.cleared |= cleared
        if move.catches_up:
            known += self.unread_tiles + self._typed_tiles
            self.is_lost, self._is_typed_ahead, self.unread_tiles, self._typed_tiles = False, False, 0, 0
        # With an empty bag there is no telling whose hand a tile came from, so the count stays.
        self.bag = max(self.bag + known - len(self.board), 0) if self.bag else 0

    def _reseat(self, seats: list[str]) -> None:
        staying = [name for name in self.seats if name in seats]
        self.player, self.opener = (
            name if name in seats else self._after(name, staying) if staying else seats[0]
            for name in (self.player, self.opener)
        )
        self.bag += sum(held for name, held in self.hands.items() if name not in seats)
        self.seats, self.hands, self._passes = seats, {name: self.hands.get(name, 0) for name in seats}, 0
        for name in seats:
            self._points.setdefault(name, 0)
            if name not in staying:
                self._draw(name)

    def _after(self, name: str, among: list[str]) -> str:
        seat = self.seats.index(name)
        return next(other for other in self.seats[seat + 1 :] + self.seats if other in among)

    def _lay(self, name: str, count: int) -> None:
        self.hands[name] = max(self.hands[name] - count, 0)
        self._draw(name)

    def _draw(self, name: str) -> None:
        drawn = min(HAND - self.hands[name], self.bag)
        self.hands[name] += drawn
        self.bag -= drawn
