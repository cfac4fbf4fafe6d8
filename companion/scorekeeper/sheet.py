"""A score sheet: the log of a match, and whatever is waiting for the table's word."""

from collections.abc import Container
from dataclasses import dataclass, field, replace
from typing import Annotated, Literal

from annotated_types import Interval, Len

from companion.game import log, moves
from companion.game.log import Change, Event
from companion.game.match import Entry, Match
from companion.game.moves import Move, Setup
from companion.game.referee import Verdict, judge
from companion.game.refusals import check_event
from companion.game.tiles import HAND, Cell, Placed, Tile, Tiles, as_placed, by_cell
from companion.problems import N_, NotFound, Problem
from companion.scorekeeper.countdown import COUNTDOWN, LONGEST_COUNTDOWN, SHORTEST_COUNTDOWN
from companion.vision.reading import Question, Reading

Device = Annotated[str, Len(0, 40)]
LAPTOP = "laptop"  # the device that `serve --camera` opens
Countdown = Annotated[float, Interval(ge=SHORTEST_COUNTDOWN, le=LONGEST_COUNTDOWN)]
Notice = Literal[
    "unchanged", "caught_up", "undone", "redone", "corrected", "taken_back", "either", "split", "long_wait",
    "old_news", "put_in_order", "mended", "deck_changed",
]  # fmt: skip
# Why new tiles may be more than one turn: the camera was away, a photo went unread, tiles of an undone turn still lie
# there, the first of several turns was just shared out, or the last photo scored nothing and was in doubt.
Gap = Literal["away", "unread", "undone", "shared", "unsure"]
CellSets = tuple[tuple[Cell, ...], ...]


def not_on_offer() -> Problem:
    return Problem(N_("That choice is no longer on offer."))


@dataclass(frozen=True)
class Draft:
    """A play that is not scored yet."""

    reading: Reading = field(default_factory=Reading)
    photo: str | None = None
    by_hand: bool = False  # someone is tapping tiles in, so it waits for their "score"
    watched: bool = False  # a camera saw it, so nobody has said where the turn began
    provisional: bool = False  # more tiles may come
    pauses: CellSets = ()  # parts of it that were seen lying alone
    taken: float | None = None
    gap: Gap | None = None
    guesses: tuple[Question, ...] = ()  # passed over with no answer

    @property
    def play(self) -> dict[Cell, Tile]:
        return by_cell(self.reading.play)

    def with_play(self, play: Tiles) -> "Draft":
        return replace(self, reading=replace(self.reading, play=as_placed(play)))

    def asking(self, questions: tuple[Question, ...]) -> "Draft":
        return replace(self, reading=replace(self.reading, questions=questions))


@dataclass(frozen=True)
class HandsFree:
    """Which device watches the table, and which speaks. Each names itself."""

    camera: Device = ""
    speaker: Device = ""
    countdown: Countdown = COUNTDOWN


@dataclass(frozen=True)
class Dropped:
    """What was waiting when a photo or a move came."""

    correction: tuple[Change, ...] = ()
    tiles: tuple[Placed, ...] = ()


@dataclass
class Pending:
    """Stored with the match, so that every phone sees it and a reload loses nothing."""

    draft: Draft | None = None
    proposal: tuple[Change, ...] = ()  # a correction, shown before it is saved
    notice: Notice | None = None
    dropped: Dropped | None = None
    contradicted: CellSets = ()  # the old tiles that each of the last photos read otherwise
    vouched_for: tuple[Cell, ...] = ()  # old tiles that a player has looked at
    guessed: tuple[Cell, ...] = ()  # old tiles that were in doubt, and that nobody confirmed
    empty: tuple[Cell, ...] = ()  # cells in which a player said that there is no tile
    doubts: tuple[Question, ...] = ()  # about which cells the last turn filled, for the next photo to settle
    withdrawn: tuple[Placed, ...] = ()  # the play in whose place the last turn was scored
    split: tuple[str, ...] = ()  # the turns that a camera saw as one heap of tiles
    gap: Gap | None = None  # since the last reading
    photographed: float | None = None  # when the latest photo was taken, whether or not it could be read
    hands_free: HandsFree = field(default_factory=HandsFree)


class Sheet:
    def __init__(self, setup: Setup, events: list[Event] | None = None, pending: Pending | None = None) -> None:
        self.setup, self.events, self.pending = setup, events or [], pending or Pending()
        self.match = log.replay(setup, self.events)
        self.time: float | None = None  # when what is being entered happened, if there is a clock
        self.plays_on = False  # more tiles after the end mean that the family played on

    def append(self, event: Event) -> None:
        check_event(self.setup, self.events, event)
        self.events.append(event)
        self.match = log.replay(self.setup, self.events)

    def record(self, *changes: Change) -> None:
        """With no changes, undoes the last event."""
        self.append(Event(changes))

    def add(self, *made: Move, taken: float | None = None) -> None:
        """Only the last turn of several is known to have been complete at that time."""
        made = self._reopening(made) if self.plays_on else made
        last = next((move for move in reversed(made) if isinstance(move, moves.TurnMove)), None)
        self.record(*(Change(move, taken=(taken or self.time) if move is last else None) for move in made))

    def _reopening(self, made: tuple[Move, ...]) -> tuple[Move, ...]:
        match = log.replay(self.setup, self.events)
        count = len(match.entries)
        for move in made:
            if isinstance(move, moves.Play) and match.ending:
                match.apply(moves.ChangeRules(replace(match.rules, no_target=True)))
                if match.ending:
                    match.apply(moves.Recount(match.bag, dict.fromkeys(match.seats, HAND)))
            match.apply(move)
        return tuple(entry.move for entry in match.entries[count:])

    def set_up(self, setup: Setup) -> None:
        self.setup, self.match = setup, log.replay(setup, self.events)

    def watch_with(self, hands_free: HandsFree) -> None:
        self.pending.hands_free = hands_free

    def after(self, *changes: Change) -> Match:
        """How the match would stand. Raises a `Problem` if the changes are refused."""
        check_event(self.setup, self.events, Event(changes))
        return log.replay(self.setup, [*self.events, Event(changes)])

    def entry(self, name: str) -> Entry:
        for entry in self.match.entries:
            if entry.id == name:
                return entry
        raise NotFound(N_("That turn is no longer on the score sheet."))

    def before(self, entry: Entry | None) -> Match:
        return log.before_entry(self.setup, log.moves_of(self.events), entry.id) if entry else self.match

    @property
    def draft(self) -> Draft:
        if not self.pending.draft:
            raise Problem(N_("No play is waiting. Take a photo, or tap a cell."))
        return self.pending.draft

    @property
    def is_over(self) -> bool:
        return bool(self.match.ending) and not self.plays_on

    @property
    def turns(self) -> list[Entry]:
        return [entry for entry in self.match.entries if entry.is_turn]

    @property
    def last_turn(self) -> Entry | None:
        return next(reversed(self.turns), None)

    @property
    def times(self) -> dict[str, float]:
        """When each turn was made, where that is known."""
        known = {entry: change.taken for entry, change in log.named_changes(self.events) if change.taken}
        return {turn.id: known[turn.id] for turn in self.turns if turn.id in known}

    @property
    def verdict(self) -> Verdict:
        """On the draft."""
        draft = self.pending.draft
        return judge(self.match.board, draft.play if draft else {}, self.match.rules)

    @property
    def photos(self) -> set[str]:
        """All that the log or the table still needs."""
        changes = [*(change for event in self.events for change in event.changes), *self.pending.proposal]
        names = (getattr(holder, "photo", None) for holder in [self.pending.draft, *(each.move for each in changes)])
        return set(filter(None, names))

    @property
    def latest_photo(self) -> str | None:
        holders = [self.pending.draft, *(entry.move for entry in reversed(self.match.entries))]
        photos = (each.photo for each in holders if isinstance(each, Draft | moves.Play | moves.FixBoard))
        return next(filter(None, photos), None)

    @property
    def corrected(self) -> set[str]:
        """The entries that were changed, or put in afterwards."""
        changes = log.named_changes(self.events)
        return {entry for entry, change in changes if (change.entry or change.before) and not change.regroups}


def tiles_of(*entries: Entry) -> dict[Cell, Tile]:
    """What those entries put on the board."""
    laying = (entry.move for entry in entries if isinstance(entry.move, moves.Play | moves.FixBoard) and not entry.void)
    return by_cell(tile for move in laying for tile in move.tiles)


def among(tiles: Tiles, cells: Container[Cell]) -> dict[Cell, Tile]:
    return {cell: tile for cell, tile in tiles.items() if cell in cells}


def without(tiles: Tiles, cells: Container[Cell]) -> dict[Cell, Tile]:
    return {cell: tile for cell, tile in tiles.items() if cell not in cells}
