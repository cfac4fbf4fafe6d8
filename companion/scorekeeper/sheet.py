"""A score sheet: the log of a match, and whatever is waiting for the table's word."""

from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import takewhile
from typing import Annotated, Any, Literal

from annotated_types import Interval, Len

from companion.game import log, moves
from companion.game.log import Change, Event
from companion.game.match import Entry, Match, is_typed
from companion.game.moves import Move, Setup
from companion.game.referee import Verdict, judge
from companion.game.refusals import check_event
from companion.game.tiles import HAND, Cell, Placed, Tile, Tiles, as_placed, by_cell, without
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
# Why one legal play may be more than one turn: the camera was away, a photo went unread, tiles of an undone turn still
# lie there, the first of several turns was just shared out, or the last photo scored nothing and was in doubt.
Gap = Literal["away", "unread", "undone", "shared", "unsure"]
Hands = tuple[tuple[Cell, tuple[str, ...]], ...]  # who could have laid each tile, by the side that the arm came from


def not_on_offer() -> Problem:
    return Problem(N_("That choice is no longer on offer."))


@dataclass(frozen=True)
class Draft:
    """Tiles that have no turn yet. All that is answered about them enters the log with them, or not at all."""

    reading: Reading = field(default_factory=Reading)
    photo: str | None = None
    by_hand: bool = False  # someone is tapping tiles in, so it waits for their "score"
    watched: bool = False  # a camera saw it, so nobody has said where the turn began
    provisional: bool = False  # more tiles may come
    unnamed: bool = False  # the deck is being learned
    pauses: tuple[tuple[Cell, ...], ...] = ()  # parts of it that were seen lying alone
    hands: Hands = ()
    taken: float | None = None
    gap: Gap | None = None
    turns: Literal["one", "several"] | None = None  # the table's word
    guesses: tuple[Question, ...] = ()  # passed over with no answer
    look: moves.Look = moves.Look()  # noqa: RUF009
    staged: tuple[Change, ...] = ()  # what it changes in the older record; the match shows them already
    later: tuple["Draft", ...] = ()  # photos that came after it, and show its tiles and more

    @property
    def play(self) -> dict[Cell, Tile]:
        return by_cell(self.reading.play)

    def with_play(self, play: Tiles) -> "Draft":
        return replace(self, reading=replace(self.reading, play=as_placed(play)))

    def asking(self, questions: Iterable[Question]) -> "Draft":
        return replace(self, reading=replace(self.reading, questions=tuple(questions)))

    def less(self, cells: Container[Cell]) -> "Draft":
        """Those cells are settled."""
        asked = (replace(q, cells=tuple(at for at in q.cells if at not in cells)) for q in self.reading.questions)
        pauses = (tuple(at for at in pause if at not in cells) for pause in self.pauses)
        left = self.with_play(without(self.play, cells)).asking(q for q in asked if q.cells)
        return replace(left, pauses=tuple(filter(None, pauses)))


@dataclass(frozen=True)
class HandsFree:
    """Which device watches the table, and which speaks. Each names itself."""

    camera: Device = ""
    speaker: Device = ""
    countdown: Countdown = COUNTDOWN


@dataclass(frozen=True)
class News:
    """What the latest photo, frame or action did. It is for telling: nothing is ever decided by it."""

    notice: Notice | None = None
    turns: tuple[str, ...] = ()  # the entries that it scored
    replaces: bool = False  # they stand in place of a play that was taken back
    withdrawn: tuple[Placed, ...] = ()  # waiting tiles that left the table
    lost_tiles: tuple[Placed, ...] = ()  # tapped in, and pushed aside
    lost_correction: bool = False


@dataclass
class Pending:
    """Stored with the match, so that every phone sees it and a reload loses nothing."""

    draft: Draft | None = None
    proposal: tuple[Change, ...] = ()  # a correction, shown before it is saved
    news: News = field(default_factory=News)
    hands_free: HandsFree = field(default_factory=HandsFree)


class Sheet:
    def __init__(self, setup: Setup, events: list[Event] | None = None, pending: Pending | None = None) -> None:
        self.setup, self.events, self.pending = setup, events or [], pending or Pending()
        self.time: float | None = None  # when what is being entered happened, if there is a clock
        self.unattended = False  # nobody can be asked, and more tiles after the end mean that the family played on
        self._replayed: tuple[object, Match] | None = None

    @property
    def match(self) -> Match:
        key = self.setup, len(self.events), self._staged
        if not self._replayed or self._replayed[0] != key:
            self._replayed = key, Match(self.setup, self.played())
        return self._replayed[1]

    @property
    def _staged(self) -> tuple[Change, ...]:
        return self.pending.draft.staged if self.pending.draft else ()

    def played(self) -> list[tuple[str, Move]]:
        """The moves in the order of play."""
        return log.moves_of(self.as_if().events)

    def as_if(self, *changes: Change) -> "Sheet":
        """With those changes recorded, and nothing waiting."""
        return Sheet(self.setup, [*self.events, Event(unsaved)] if (unsaved := self._staged + changes) else self.events)

    def append(self, event: Event) -> None:
        check_event(self.setup, self.events, event)
        self.events.append(event)

    def check(self, *changes: Change) -> None:
        check_event(self.setup, self.events, Event((*self._staged, *changes)))

    def record(self, *changes: Change, checked: bool = True) -> None:
        """Makes one event of them and of whatever is staged. What was worked out from the log needs no check."""
        event = Event((*self._staged, *(self._reopening(changes) if self.unattended else changes)))
        if event.changes:
            (self.append if checked else self.events.append)(event)
        if self._staged:
            self.revise(staged=())

    def add(self, *made: Move) -> None:
        self.record(*(Change(move, taken=self.time if isinstance(move, moves.TurnMove) else None) for move in made))

    def stage(self, *changes: Change) -> None:
        self.revise(staged=(*self._staged, *changes))

    def revise(self, **fields: Any) -> None:
        self.pending.draft = replace(self.draft, **fields)

    def tell(self, notice: Notice | None = None, **fields: Any) -> None:
        self.pending.news = replace(self.pending.news, notice=notice or self.pending.news.notice, **fields)

    def _reopening(self, changes: tuple[Change, ...]) -> Iterator[Change]:
        match = Match(self.setup, self.played())
        for change in changes:
            if change.move and not change.entry and not change.before:
                hands = dict.fromkeys(match.seats, HAND)
                for way_on in (
                    moves.ChangeRules(replace(match.rules, no_target=True)),
                    moves.Recount(match.bag, hands),
                ):
                    if match.ending and isinstance(change.move, moves.Play):
                        yield Change(match.apply(way_on).move)
                match.apply(change.move)
            yield change

    def watch_with(self, hands_free: HandsFree) -> None:
        self.pending.hands_free = hands_free

    def entry(self, name: str) -> Entry:
        for entry in self.match.entries:
            if entry.id == name:
                return entry
        raise NotFound(N_("That turn is no longer on the score sheet."))

    def before(self, entry: Entry | None) -> Match:
        return log.before_entry(self.setup, self.played(), entry.id) if entry else self.match

    @property
    def draft(self) -> Draft:
        if not self.pending.draft:
            raise Problem(N_("No play is waiting. Take a photo, or tap a cell."))
        return self.pending.draft

    @property
    def waiting(self) -> list[Draft]:
        """The draft, and those behind it."""
        draft = self.pending.draft
        return [replace(draft, later=()), *draft.later] if draft else []

    def wait(self, drafts: Sequence[Draft]) -> None:
        self.pending.draft = replace(drafts[0], later=tuple(drafts[1:])) if drafts else None

    @property
    def is_over(self) -> bool:
        return bool(self.match.ending) and not self.unattended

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
        return {entry.id: known[entry.id] for entry in self.match.entries if entry.id in known}

    def turn_after(self, time: float | None) -> Entry | None:
        """The first of the last turns that were all made after it."""
        later = takewhile(lambda pair: time and pair[1] > time, reversed(self.times.items()))
        return next((self.entry(name) for name, _ in reversed(list(later))), None)

    @property
    def following(self) -> Entry | None:
        """The first turn that was made after the draft's photo."""
        return self.turn_after(self.pending.draft.taken) if self.pending.draft else None

    @property
    def verdict(self) -> Verdict:
        """On the draft, as one play."""
        then, draft = self.before(self.following), self.pending.draft
        return judge(then.board, draft.play if draft else {}, then.rules)

    @property
    def photos(self) -> set[str]:
        """All that the log or the table still needs."""
        changes = [*(change for event in self.events for change in event.changes), *self.pending.proposal]
        return set(filter(None, map(photo_of, [*self.waiting, *(change.move for change in changes)])))

    @property
    def latest_photo(self) -> str | None:
        return next(filter(None, map(photo_of, reversed(self.waiting))), last_photo(self.match))

    @property
    def corrected(self) -> set[str]:
        """The entries that a player changed, or put in afterwards. A photo that fills in tiles corrects nothing."""
        was, found = dict[str, Move | None](), set[str]()
        for entry, change in log.named_changes(self.events):
            old, was[entry] = was.get(entry), change.move
            is_photos_work = photo_of(change.move) and (
                not old or is_typed(old) or photo_of(old) != photo_of(change.move)
            )
            if (change.entry or change.before) and not change.regroups and not is_photos_work:
                found.add(entry)
        return found


def photo_of(holder: Move | Draft | None) -> str | None:
    return getattr(holder, "photo", None)


def last_photo(match: Match) -> str | None:
    """Of tiles that are on the board."""
    laid = (entry.move for entry in reversed(match.entries) if isinstance(entry.move, moves.Play | moves.FixBoard))
    return next(filter(None, map(photo_of, laid)), None)


def tiles_of(*entries: Entry) -> dict[Cell, Tile]:
    """What those entries put on the board."""
    laying = (entry.move for entry in entries if isinstance(entry.move, moves.Play | moves.FixBoard) and not entry.void)
    return by_cell(tile for move in laying for tile in move.tiles)
