"""From any number of copies of one game to its versions: one, unless changes clash. No I/O.

The result depends on neither the order of the copies nor repeats.
"""

import hashlib
from collections.abc import Sequence
from dataclasses import replace

from companion.game import moves
from companion.game.log import replay
from companion.scorekeeper.sheet import Pending, Sheet
from companion.store.bin_marks import UNMARKED, Bin, Marks
from companion.store.clashes import clash
from companion.store.drawn_tiles import DRAWN
from companion.store.lineage import START, Lineage, Logged, plays_on
from companion.store.match_files import MatchFile

Events = frozenset[str]


def state(copy: MatchFile) -> object:
    """All that two copies with the same log can disagree on, but for the date and the bin."""
    return copy.deck and copy.deck.id, sorted(copy.seats.items()), copy.setup, copy.pending


def versions(origin: str, ours: Sequence[MatchFile], theirs: Sequence[MatchFile], marks: Marks) -> list[MatchFile]:
    """The one that counts comes first, and has the game's id. What was deleted is left out, or binned if it is here."""
    copies = sorted([*ours, *theirs], key=lambda copy: (copy.changed_at, _has_pictures(copy), repr(state(copy))))
    lineage = Lineage(copy.nodes for copy in copies)
    ways = _ways(lineage, copies[-1].setup, _places(lineage, marks))
    kept = Events().union(*(events for events, place in ways.items() if place != Bin.EMPTIED))
    only_here = Events().union(*(copy.ids for copy in ours)) - kept
    logs = {
        events: lineage.log(lineage.in_order(events))
        for events, place in ways.items()
        if place != Bin.EMPTIED or events & only_here
    }

    def rank(events: Events) -> tuple[object, ...]:
        is_finished = len(logs) > 1 and bool(replay(copies[-1].setup, logs[events]).winners)
        return ways[events], not is_finished, -len(events), [logged.at for logged in logs[events]], sorted(events)

    dated, found = max(copies, key=lambda copy: (copy.dated_at, copy.started)), list[MatchFile]()
    for events in sorted(logs, key=rank):
        name = hashlib.sha256(" ".join([origin, *sorted(events)]).encode()).hexdigest()[:12] if found else origin
        turns = Events(name for name in events - {START} if plays_on(lineage.nodes[name].logged))
        related = [copy for copy in copies if copy.ids <= events or copy.ids & lineage.heads(events)]
        version = replace(
            _settled(events, turns, logs[events], related), id=name, origin=origin if found else None,
            binned=ways[events] != Bin.OUT, marks=marks, started=dated.started, dated_at=dated.dated_at,
        )  # fmt: skip
        found.append(replace(version, photos=_photos(version, related, copies)))
    return found


def _has_pictures(copy: MatchFile) -> bool:
    return bool(copy.deck and not copy.deck.id.startswith(DRAWN))


def _places(lineage: Lineage, marks: Marks) -> dict[str, Bin]:
    """A correction goes where its game went. A further turn is news to whoever deleted the game, and stays."""
    found = {START: marks.get(START, UNMARKED)}
    for name, node in lineage.nodes.items():
        inherited = UNMARKED if plays_on(node.logged) else max(found[parent] for parent in node.parents)
        found[name] = marks.get(name, inherited)
    return {name: place for name, (_, place) in found.items()}


def _ways(lineage: Lineage, setup: moves.Setup, places: dict[str, Bin]) -> dict[Events, Bin]:
    """Each device's log, joined with all the others that it does not clash with."""
    logs: dict[Events, Bin] = {}
    for place in Bin:
        heads = lineage.heads(lineage.past(*(name for name, other in places.items() if other <= place)))
        for past in sorted(map(lineage.past, heads), key=lambda past: (-len(past), sorted(past))):
            logs.setdefault(past, place)
    ways: dict[Events, Bin] = {}
    for joined, place in logs.items():
        if not any(joined <= way for way in ways):
            for other in logs:
                if not clash(lineage, setup, joined, other):
                    joined |= other
            ways[joined] = place
    return ways


def _settled(events: Events, turns: Events, log: tuple[Logged, ...], related: list[MatchFile]) -> MatchFile:
    """`related` has the copy that was changed last at its end."""

    # A deck names the tiles of the turns that it saw, so one that saw these turns, and no others, comes first.
    def has_say(copy: MatchFile) -> bool:
        return turns == {name for name, node in copy.nodes.items() if plays_on(node.logged)}

    latest = max(reversed(related), key=lambda copy: (_has_pictures(copy), bool(copy.deck), has_say(copy)))
    players = {player.seat: player for copy in related for player in copy.players}
    whole = [copy for copy in related if copy.ids == events and copy.changed_at]
    pending = (whole[-1] if whole else latest).pending
    if not whole and latest.ids != events and pending != Pending():
        # A play still waits after another device's correction, but not after its turn. A proposal names old numbers.
        counts = [len(Sheet(latest.setup, list(each)).turns) for each in (latest.events, log)]
        pending = replace(pending, proposal=()) if counts[0] == counts[1] else Pending(hands_free=pending.hands_free)
    changed_at = max((copy.changed_at for copy in related if has_say(copy)), default=0)
    return replace(latest, events=log, players=tuple(players.values()), pending=pending, changed_at=changed_at)


def _photos(version: MatchFile, related: list[MatchFile], copies: list[MatchFile]) -> dict[str, str]:
    """Those that it names, from whichever copy has them; and both, where two devices photographed the same play."""
    layouts = {photo: layout for copy in copies for photo, layout in copy.layouts.items()}
    named = version.logged_photos | version.waiting_photos
    for copy in related:
        if copy.ids <= version.ids:
            named |= copy.layouts.keys() - (copy.waiting_photos - copy.logged_photos)
    return {photo: layouts[photo] for photo in sorted(named & layouts.keys())}
