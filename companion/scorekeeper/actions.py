"""Everything that a phone can ask of a match, in the form in which it is sent."""

from dataclasses import dataclass
from typing import Annotated, Literal

from annotated_types import Ge, Len
from pydantic import Field

from companion.game import moves
from companion.game.log import Change
from companion.game.sharings import Said
from companion.game.tiles import FULL_BOX, Coordinate, Tile

At = tuple[Coordinate, Coordinate]


@dataclass(frozen=True)
class MakeMove:
    action: Literal["move"]
    move: Annotated[moves.Move, Field(discriminator="kind")]


@dataclass(frozen=True)
class Correct:
    action: Literal["correct"]
    changes: Annotated[tuple[Change, ...], Len(1, 16)]


@dataclass(frozen=True)
class Place:
    """With no tile, empties the cell. An empty cell joins the draft, or the turn named by `entry`."""

    action: Literal["place"]
    cell: At
    tile: Tile | None = None
    entry: str | None = None


@dataclass(frozen=True)
class SetAside:
    action: Literal["spare"]
    cell: At


@dataclass(frozen=True)
class Score:
    action: Literal["score"]
    overrule: bool = False
    allow_forks: bool = False
    points: moves.TurnPoints | None = None


@dataclass(frozen=True)
class Pick:
    action: Literal["choose"]
    index: Annotated[int, Ge(0)]


@dataclass(frozen=True)
class Split:
    """One of the ways to share out the draft, or the photo of an entry, counted from the likeliest."""

    action: Literal["split"]
    index: Annotated[int, Ge(0)]
    entry: str | None = None
    said: Annotated[tuple[Said, ...], Len(0, FULL_BOX)] = ()


@dataclass(frozen=True)
class CatchUp:
    action: Literal["catch_up"]
    latest: moves.Cells = ()


@dataclass(frozen=True)
class Finish:
    action: Literal["finish_earlier_turn"]
    entry: str | None = None
    at_once: bool = False


@dataclass(frozen=True)
class Compare:
    action: Literal["compare"]
    same: bool


@dataclass(frozen=True)
class Share:
    """Each of `plays` is a turn, out of the draft's tiles or an entry's."""

    action: Literal["share"]
    plays: Annotated[tuple[moves.Cells, ...], Len(1, FULL_BOX)]
    entry: str | None = None
    overrule: bool = False


@dataclass(frozen=True)
class Credit:
    """What is left out stays as it is."""

    action: Literal["credit"]
    entry: str
    player: moves.Name | None = None
    points: moves.TurnPoints | None = None


@dataclass(frozen=True)
class StrikeOut:
    action: Literal["strike_out"]
    entry: str


@dataclass(frozen=True)
class InsertTurn:
    """`cells` are on the board or in the draft already; `tiles` are not."""

    action: Literal["insert_turn"]
    before: str | None = None
    cells: moves.Cells = ()
    tiles: moves.Laid = ()
    points: moves.TurnPoints | None = None


@dataclass(frozen=True)
class Step:
    """With `event`, it is refused once that is no longer the latest."""

    action: Literal["undo", "redo"]
    event: Annotated[int, Ge(1)] | None = None


@dataclass(frozen=True)
class Plain:
    action: Literal[
        "take_back",
        "discard",
        "go_on",
        "confirm",
        "read_afresh",
        "accept_missing",
        "keep_straight_part",
        "save",
        "finalise",
        "unsplit",
        "several_turns",
        "undo_play",
        "change_play",
    ]


AnyAction = (
    MakeMove | Correct | Place | SetAside | Score | Pick | Split | CatchUp | Finish | Compare
    | Share | Credit | StrikeOut | InsertTurn | Step | Plain
)  # fmt: skip
Action = Annotated[AnyAction, Field(discriminator="action")]


def is_remark(action: Action) -> bool:
    """It changes no score, so it can be made whatever else has happened meanwhile."""
    return isinstance(action, MakeMove) and isinstance(action.move, moves.Remark)
