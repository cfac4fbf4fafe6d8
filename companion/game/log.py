"""The append-only log of a match. Corrections and undos are further events; nothing is rewritten."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import takewhile
from typing import ClassVar

from companion.game.match import Entry, Match
from companion.game.moves import AllowHints, ChangeRules, Dispute, Hint, Move, Remark, Setup


@dataclass(frozen=True)
class Change:
    """Adds a move (at the end, or `before` an entry), or gives an `entry` a new move, or none."""

    move: Move | None = None
    entry: str | None = None
    before: str | None = None
    regroups: bool = False  # only the provisional names of a deck that is being learned change
    taken: float | None = None  # when it happened on the table, in seconds since 1970

    __pydantic_config__: ClassVar = {"extra": "forbid"}


@dataclass(frozen=True)
class Event:
    """What one tap did. With no changes, it undoes an event: the one named, or else the latest that can be undone."""

    changes: tuple[Change, ...] = ()
    undoes: int | None = None
    redoes: int | None = None  # the number of an undo, which then counts for nothing

    # Otherwise a damaged key would turn a play into an undo.
    __pydantic_config__: ClassVar = {"extra": "forbid"}

    @property
    def can_be_undone(self) -> bool:
        """A remark changes no score, so an undo that names no event passes over it."""
        return not self.regroups and any(not isinstance(change.move, Remark) for change in self.changes)

    @property
    def is_remark(self) -> bool:
        """Made by a player, and not by a photo."""
        return bool(self.changes) and all(isinstance(c.move, AllowHints | Hint | Dispute) for c in self.changes)

    @property
    def is_aside(self) -> bool:
        """It adds no turn, and changes none."""
        return self.regroups or all(not c.entry and isinstance(c.move, Remark | ChangeRules) for c in self.changes)

    @property
    def regroups(self) -> bool:
        return any(change.regroups for change in self.changes)


def standing(events: Sequence[Event]) -> list[tuple[int, Event]]:
    """The events that are not undone, each with its number in the log."""
    kept: list[tuple[int, Event]] = []
    redone = {event.redoes for event in events}
    for number, event in enumerate(events, 1):
        if event.changes:
            kept.append((number, event))
        elif not event.redoes and number not in redone:
            undone = event.undoes or max((at for at, other in kept if other.can_be_undone), default=number)
            # A later regrouping would bring the undone tiles back, so it goes too.
            kept = [(at, other) for at, other in kept if at < undone or (at > undone and not other.regroups)]
    return kept


def latest_step(events: Sequence[Event]) -> int | None:
    """The latest event that a player made and that still stands, disputes included."""
    for number, event in reversed(standing(events)):
        if event.can_be_undone or any(isinstance(change.move, Dispute) for change in event.changes):
            return number
    return None


def latest_undo(events: Sequence[Event]) -> int | None:
    """The undo that Redo would reverse. Anything since puts an end to that, but for remarks and house rules."""
    since = list(takewhile(lambda pair: pair[1].is_aside, reversed(list(enumerate(events, 1)))))
    redone = {event.redoes for _, event in since}
    return next((at for at, event in since if not (event.changes or event.redoes or at in redone)), None)


def can_undo(events: Sequence[Event]) -> bool:
    return any(event.can_be_undone for _, event in standing(events))


def named_changes(events: Sequence[Event]) -> Iterator[tuple[str, Change]]:
    """Each standing change, with its entry. An entry is named after the change that added it."""
    for number, event in standing(events):
        for index, change in enumerate(event.changes):
            yield change.entry or f"{number}.{index}", change


def moves_of(events: Sequence[Event]) -> list[tuple[str, Move]]:
    """The moves in the order of play."""
    order: list[str] = []
    moves: dict[str, Move | None] = {}
    for entry, change in named_changes(events):
        if not change.entry:
            order.insert(order.index(change.before) if change.before in order else len(order), entry)
        moves[entry] = change.move
    return [(entry, move) for entry in order if (move := moves[entry])]


def replay(setup: Setup, events: Sequence[Event]) -> Match:
    return Match(setup, moves_of(events))


def before_entry(setup: Setup, played: Sequence[tuple[str, Move]], entry: str | None) -> Match:
    """The match as it stood just before an entry, or at its end if there is no such entry."""
    return Match(setup, takewhile(lambda pair: pair[0] != entry, played))


def differences(before: Match, after: Match) -> Iterator[tuple[Entry | None, Entry | None]]:
    """The entries that a correction adds, removes, or gives another player, score or verdict."""

    def outcome(entry: Entry) -> object:
        return entry.player, entry.points, entry.verdict.rules, entry.void

    old = {entry.id: entry for entry in before.entries}
    for entry in after.entries:
        was = old.pop(entry.id, None)
        if not was or outcome(was) != outcome(entry):
            yield was, entry
    yield from ((entry, None) for entry in old.values())
