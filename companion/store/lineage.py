"""Gives events ids that are unique across devices, so that the logs of a game's copies can be joined. No I/O.

An id is a hash of what the event did and of the events that it came after. So none is stored or sent, and the same tap
at the same point on two devices is one event. The bin keeps ids, so the hash must never change.
"""

import hashlib
import json
from collections.abc import Callable, Iterable, Sequence
from dataclasses import MISSING, Field, dataclass, field, fields, is_dataclass, replace
from functools import cache, cached_property
from heapq import heappop, heappush
from typing import Any

from pydantic import AwareDatetime

from companion.game.log import Change, Event, standing
from companion.game.moves import End, TurnMove

START = "0"  # the id of the setup, which every event comes after
MOST_HEADS = 32  # events that nothing comes after; there is one for each device that changed the game apart
INCIDENTAL = ("photo", "taken")  # fields that make no event another, and that a link leaves out
Renumber = Callable[[int], Any]


@dataclass(frozen=True)
class Logged(Event):
    at: AwareDatetime = field(kw_only=True)
    after: tuple[int, ...] | None = field(default=None, kw_only=True)  # where it was made without all that is before it

    @cached_property
    def event(self) -> Event:
        return Event(**{part.name: getattr(self, part.name) for part in fields(Event)})


def plays_on(event: Event) -> bool:
    """It adds a turn or ends the game, and does not just correct it."""
    return any(isinstance(change.move, TurnMove | End) and not change.entry for change in event.changes)


@dataclass(frozen=True)
class Node:
    parents: frozenset[str]
    logged: Logged
    ids: Sequence[str]  # of the log that it came from, by number

    def renumbered(self, name: Callable[[str], Any]) -> Logged:
        return _renumbered(self.logged, lambda number: name(self.ids[number]) if 0 < number < len(self.ids) else 0)

    @property
    def detail(self) -> tuple[int, str]:
        """Of two records of one event, the fuller is kept: a link has no clock times and no photos' names."""
        parts = (part for change in self.logged.changes for part in (change, change.move))
        told = repr([getattr(part, name, None) for part in parts for name in INCIDENTAL])
        return len(told), told


def nodes_of(log: Sequence[Logged]) -> dict[str, Node]:
    """By id, in the log's order."""
    ids, heads, nodes = [START], {START}, dict[str, Node]()
    for number, logged in enumerate(log, 1):
        if not (logged.changes or logged.undoes or logged.redoes):
            undoable = (at for at, other in standing(log[: number - 1]) if other.can_be_undone)
            logged = replace(logged, undoes=max(undoable, default=number))
        parents = frozenset({ids[at] for at in logged.after or () if 0 <= at < number} or heads)
        node = Node(parents, logged, ids)
        text = json.dumps([sorted(parents), essence(node.renumbered(str).event)], sort_keys=True)
        ids.append(own := hashlib.sha256(text.encode()).hexdigest()[:12])
        heads, nodes[own] = heads - parents | {own}, node
    return nodes


def essence(value: Any) -> Any:
    """As JSON, without defaults, clock times or the names of photos."""
    if is_dataclass(value):
        pairs = ((name, getattr(value, name), default) for name, default in _defaults(value.__class__))
        return {name: essence(inner) for name, inner, default in pairs if name == "kind" or inner != default}
    if isinstance(value, tuple | list):
        return [essence(inner) for inner in value]
    return {name: essence(inner) for name, inner in value.items()} if isinstance(value, dict) else value


@cache
def _defaults(kind: Any) -> list[tuple[str, Any]]:
    def default(part: Field[Any]) -> Any:
        return part.default if part.default_factory is MISSING else part.default_factory()

    return [(part.name, default(part)) for part in fields(kind) if part.name not in INCIDENTAL]


def _renumbered(logged: Logged, to: Renumber) -> Logged:
    def entry(name: Any) -> Any:
        if isinstance(name, tuple):
            return tuple(map(entry, name))
        number, _, index = (name or "").partition(".")
        return f"{to(int(number))}.{index}" if number.isdecimal() and len(number) < 9 else name

    def change(old: Change) -> Change:
        move: Any = old.move
        if about := getattr(move, "about", None):
            old = replace(old, move=replace(move, about=entry(about)))
        return replace(old, entry=entry(old.entry), before=entry(old.before)) if old.entry or old.before else old

    undoes, redoes = (number and to(number) for number in (logged.undoes, logged.redoes))
    return replace(logged, changes=tuple(map(change, logged.changes)), undoes=undoes, redoes=redoes)


class Lineage:
    """All the events of any number of copies of one game."""

    def __init__(self, copies: Iterable[dict[str, Node]]) -> None:
        self.nodes: dict[str, Node] = {}  # parents first
        for nodes in copies:
            for name, node in nodes.items():
                if other := self.nodes.get(name):
                    fuller = max(other, node, key=lambda each: each.detail)
                    node = replace(fuller, logged=replace(fuller.logged, at=min(other.logged.at, node.logged.at)))
                self.nodes[name] = node

    def parents(self, name: str) -> frozenset[str]:
        return self.nodes[name].parents if name != START else frozenset()

    def past(self, *names: str) -> frozenset[str]:
        """Those events, and all that they came after."""
        found, waiting = set(), list(names)
        while waiting:
            if (name := waiting.pop()) not in found:
                found.add(name)
                waiting += self.parents(name)
        return frozenset(found)

    def heads(self, names: frozenset[str]) -> frozenset[str]:
        return names.difference(*map(self.parents, names))

    def in_order(self, names: frozenset[str]) -> list[str]:
        """By number: each after its parents, and otherwise by time."""
        children: dict[str, list[str]] = {name: [] for name in names}
        for name in names:
            for parent in self.parents(name):
                children[parent].append(name)
        order, lacking = [], {name: len(self.parents(name)) for name in names}
        ready: list[tuple[Any, str]] = [(None, START)]
        while ready:
            order.append(name := heappop(ready)[1])
            for child in children[name]:
                lacking[child] -= 1
                if not lacking[child]:
                    heappush(ready, (self.nodes[child].logged.at, child))
        return order

    def log(self, order: list[str]) -> tuple[Logged, ...]:
        numbers, heads, log = {name: number for number, name in enumerate(order)}, {START}, []
        for name in order[1:]:
            node = self.nodes[name]
            after = None if node.parents == heads else tuple(sorted(numbers[parent] for parent in node.parents))
            log.append(replace(node.renumbered(lambda other: numbers.get(other, 0)), after=after))
            heads = heads - node.parents | {name}
        return tuple(log)
