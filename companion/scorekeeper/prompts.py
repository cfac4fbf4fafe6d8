"""What the table is being told or asked. Each prompt carries the actions that it offers."""

from dataclasses import dataclass
from typing import ClassVar

from companion.game import moves
from companion.game.match import Entry, Match
from companion.game.referee import Verdict
from companion.game.tiles import Cell, Tile, Tiles
from companion.scorekeeper.actions import CatchUp, Compare, Finish, MakeMove, Pick, Place, Plain, Score, SetAside, Share
from companion.scorekeeper.sheet import Gap
from companion.vision.reading import Question

DISCARD, TAKE_BACK, PASS = Plain("discard"), Plain("take_back"), MakeMove("move", moves.Pass())
GO_ON, CONFIRM, ACCEPT = Plain("go_on"), Plain("confirm"), Plain("accept_missing")


@dataclass(frozen=True)
class Turn:
    player: str
    points: int
    tiles: Tiles


@dataclass(frozen=True)
class Way:
    """One way to share tiles out as turns."""

    turns: tuple[Turn, ...]
    action: Share


@dataclass(frozen=True)
class Join:
    """The tiles would legally finish an earlier turn."""

    earlier: Entry
    action: Finish


@dataclass(frozen=True)
class Result:
    screen: ClassVar = "result"
    last: Entry | None
    two_turns: list[Way]
    join: Join | None  # where a camera could not tell whose the tiles were
    split: list[Entry]  # the last turns, if a camera saw them as one heap
    unsplit: Plain = Plain("unsplit")
    skip: MakeMove = PASS


@dataclass(frozen=True)
class Provisional:
    screen: ClassVar = "provisional"
    verdict: Verdict
    finalise: Plain = Plain("finalise")
    skip: MakeMove = PASS


@dataclass(frozen=True)
class TakenBack:
    screen: ClassVar = "taken_back"
    turns: list[Entry]
    instead: Verdict | None  # on what lies there in their place
    undo: Plain = Plain("change_play")
    go_on: Plain = CONFIRM
    accept: Plain = ACCEPT


@dataclass(frozen=True)
class Rivals:
    screen: ClassVar = "rivals"
    choices: list[tuple[Verdict, Pick]]


@dataclass(frozen=True)
class Doubt:
    """Which of the answers are on offer depends on what the question is about."""

    screen: ClassVar = "question"
    question: Question
    tiles: list[Place]
    no_tile: Place | None = None
    spare: SetAside | None = None
    same: Compare | None = None
    different: Compare | None = None
    accept: Plain | None = None
    confirm: Plain = CONFIRM
    guess: Plain = GO_ON


@dataclass(frozen=True)
class CatchingUp:
    """The player adds the cells of the latest play to `action`."""

    screen: ClassVar = "catch_up"
    action: CatchUp = CatchUp("catch_up")


@dataclass(frozen=True)
class ShareOut:
    screen: ClassVar = "share"
    gap: Gap
    verdict: Verdict  # on all the tiles as one play
    as_one: Score | None
    ways: list[Way]
    firsts: list[Way]  # each scores one turn, and asks again about the rest
    take_back: Plain = TAKE_BACK
    skip: MakeMove = PASS


@dataclass(frozen=True)
class Ready:
    screen: ClassVar = "ready"
    verdict: Verdict
    is_stale: bool  # the board lacks tiles, so the points may be too few
    join: Join | None
    score: Score = Score("score")
    discard: Plain = DISCARD


@dataclass(frozen=True)
class Corner:
    """The one fault on which the rulebook can be read two ways."""

    straight_points: int
    straighten: Plain = Plain("keep_straight_part")
    allow: Score = Score("score", allow_forks=True)


@dataclass(frozen=True)
class Illegal:
    screen: ClassVar = "illegal"
    verdict: Verdict
    is_stale: bool
    corner: Corner | None
    ways: list[Way]  # if a photo was forgotten
    firsts: list[Way]
    join: Join | None
    spares: dict[Cell, tuple[Tile, SetAside]]
    accept: CatchUp | None
    take_back: Plain = TAKE_BACK
    overrule: Score = Score("score", overrule=True)


@dataclass(frozen=True)
class Proposal:
    screen: ClassVar = "proposal"
    changes: list[tuple[Entry | None, Entry | None]]
    after: Match
    save: Plain = Plain("save")
    discard: Plain = DISCARD


@dataclass(frozen=True)
class ConfirmEnd:
    screen: ClassVar = "confirm_end"
    confirm: MakeMove = MakeMove("move", moves.End("confirmed"))


@dataclass(frozen=True)
class Winner:
    screen: ClassVar = "winner"


Prompt = (
    Result | Provisional | TakenBack | Rivals | Doubt | CatchingUp | ShareOut | Ready | Illegal | Proposal
    | ConfirmEnd | Winner
)  # fmt: skip
