"""Everything that can happen in a match. These are stored, so a field is never renamed."""

from dataclasses import dataclass, field, replace
from typing import Annotated, Literal

from annotated_types import Interval, Len

from companion.game.referee import RULEBOOK, Fault, HouseRules
from companion.game.tiles import FULL_BOX, HAND, Coordinate, Placed, Tiles

FEWEST_PLAYERS, MOST_PLAYERS = 2, 8
LOWEST_TARGET, HIGHEST_TARGET = 100, 500  # by the rulebook
CHILDRENS_TARGET = 10  # the lowest that our house rule allows
LONGEST_NAME, LONGEST_NOTE = 40, 500

Name = Annotated[str, Len(1, LONGEST_NAME)]
Note = Annotated[str, Len(0, LONGEST_NOTE)]
Points = Annotated[int, Interval(ge=-9999, le=9999)]
TurnPoints = Annotated[int, Interval(ge=0, le=999)]
Count = Annotated[int, Interval(ge=0, le=FULL_BOX)]
Target = Annotated[int, Interval(ge=CHILDRENS_TARGET, le=HIGHEST_TARGET)]
Face = Annotated[int, Interval(ge=0, lt=MOST_PLAYERS)]  # the picture and colour that stand for a player
Held = Annotated[int, Interval(ge=0, le=HAND)]
Laid = Annotated[tuple[Placed, ...], Len(0, 2 * FULL_BOX)]
Cells = Annotated[tuple[tuple[Coordinate, Coordinate], ...], Len(0, 2 * FULL_BOX)]


@dataclass(frozen=True)
class Setup:
    players: Annotated[tuple[Name, ...], Len(FEWEST_PLAYERS, MOST_PLAYERS)]  # in turn order; the first starts
    target: Target = LOWEST_TARGET
    rules: HouseRules = RULEBOOK
    box: Count = FULL_BOX
    totals: dict[Name, Points] = field(default_factory=dict)  # for a game that is joined half way
    head_start: dict[Name, Annotated[int, Interval(ge=0, le=HIGHEST_TARGET)]] = field(default_factory=dict)
    faces: Annotated[tuple[Face, ...], Len(0, MOST_PLAYERS)] = ()  # in the order of the players


@dataclass(frozen=True)
class Play:
    tiles: Laid
    overruled: bool = False
    photo: str | None = None
    points: TurnPoints | None = None  # the table's own figure, in place of the referee's
    player: Name | None = None
    guessed: bool = False  # its place among the turns of its photo, until the table confirms it
    kind: Literal["play"] = "play"


@dataclass(frozen=True)
class TypedPoints:
    """A play whose tiles the board does not know yet."""

    points: TurnPoints
    count: Held = 0  # of tiles laid; 0 if nobody said
    player: Name | None = None
    kind: Literal["points"] = "points"


@dataclass(frozen=True)
class Swap:
    count: Annotated[int, Interval(ge=1, le=HAND)]
    player: Name | None = None
    kind: Literal["swap"] = "swap"


@dataclass(frozen=True)
class Pass:
    player: Name | None = None
    kind: Literal["pass"] = "pass"


@dataclass(frozen=True)
class FixBoard:
    """Makes the board match the table, for no points."""

    tiles: Laid = ()
    cleared: Cells = ()
    catches_up: bool = False
    photo: str | None = None
    falls_behind: bool = False  # the cleared tiles are still on the table, to be read afresh
    kind: Literal["board"] = "board"


@dataclass(frozen=True)
class Spare:
    """Tiles that lie near the board and are no part of the game."""

    tiles: Laid
    kind: Literal["spare"] = "spare"


@dataclass(frozen=True)
class Adjust:
    player: Name
    points: Points
    note: Note = ""
    kind: Literal["adjust"] = "adjust"


@dataclass(frozen=True)
class GiveTurn:
    player: Name
    kind: Literal["give_turn"] = "give_turn"


@dataclass(frozen=True)
class Reseat:
    """A new seating, in turn order. Whoever is new joins, and whoever is left out leaves."""

    players: Annotated[tuple[Name, ...], Len(FEWEST_PLAYERS, MOST_PLAYERS)]
    kind: Literal["seats"] = "seats"


@dataclass(frozen=True)
class ChangeRules:
    rules: HouseRules
    target: Target | None = None  # a new one, to play on to
    kind: Literal["rules"] = "rules"


@dataclass(frozen=True)
class Recount:
    bag: Count
    hands: dict[Name, Held] = field(default_factory=dict)
    kind: Literal["recount"] = "recount"


@dataclass(frozen=True)
class Dispute:
    """How a challenge, or a verdict that the table took back, came out."""

    outcome: Literal["upheld", "corrected", "taken_back"]
    about: str | None = None  # the entry that was challenged
    note: Note = ""
    tiles: Laid = ()
    photo: str | None = None
    faults: Annotated[tuple[Fault, ...], Len(0, 4 * FULL_BOX)] = ()  # as they were told
    unnamed: bool = False  # the deck was being learned, so the tiles' names meant nothing lasting
    kind: Literal["dispute"] = "dispute"


@dataclass(frozen=True)
class AllowHints:
    """Who may have hints from now on."""

    players: Annotated[tuple[Name, ...], Len(0, MOST_PLAYERS)] = ()
    kind: Literal["hints"] = "hints"


@dataclass(frozen=True)
class Hint:
    """The player's next turn had a hint. It holds no tile, since racks are private."""

    player: Name
    kind: Literal["hint"] = "hint"


@dataclass(frozen=True)
class End:
    how: Literal["confirmed", "agreed", "abandoned"]
    kind: Literal["end"] = "end"


@dataclass(frozen=True)
class Look:
    """What one photo left for later ones to settle. A photo that leaves nothing has no look."""

    guessed: Cells = ()  # tiles that were in doubt, and that nobody confirmed
    settled: Cells = ()  # earlier guesses that this photo showed clearly
    contradicted: Cells = ()  # old tiles that it read otherwise
    doubted: Cells = ()  # its turn may or may not have filled these
    cut_off: Cells = ()  # its turn may go on into these, past the photo's edge
    empty: Laid = ()  # things that look like these tiles, and that a player said are none
    hidden: Laid = ()  # the play in whose place its turn was scored
    missed: Literal["unread", "unsure"] | None = None  # it scored nothing, though a turn may have been played
    taken: float | None = None  # given with `missed`
    kind: Literal["look"] = "look"


@dataclass(frozen=True)
class Vouch:
    """A player has looked at these cells. That holds until another tile is laid there."""

    cells: Cells
    kind: Literal["vouch"] = "vouch"


Mark = Look | Vouch  # these are about the table, and make no line on the score sheet
Remark = Dispute | AllowHints | Hint | Look  # these change no score
TurnMove = Play | TypedPoints | Swap | Pass  # `player` credits one to someone other than whoever is next
Move = TurnMove | FixBoard | Spare | Adjust | GiveTurn | Reseat | ChangeRules | Recount | End | Vouch | Remark


def renamed(move: Move, names: Tiles) -> Move:
    """The move, with those names for any of its tiles that lie in those cells."""
    if not isinstance(move, Play | FixBoard):
        return move
    return replace(move, tiles=tuple(Placed(row, col, *names.get((row, col), tile)) for row, col, *tile in move.tiles))
