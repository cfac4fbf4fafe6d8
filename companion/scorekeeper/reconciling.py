"""Matches the tiles that a photo showed with the turns that were made since the photo before it.

A forgotten photo, typed points, a late photo or move, and a camera's gap are all this one question.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import takewhile

from companion.game import moves
from companion.game.log import Change
from companion.game.match import Entry, Match, is_typed
from companion.game.sharings import Claim, Puzzle, Said, Way, credit, ways
from companion.game.tiles import Cell, Tile, among, as_placed, by_cell
from companion.scorekeeper.sheet import Draft, Sheet, photo_of

SHAPING = moves.TurnMove | moves.FixBoard | moves.GiveTurn | moves.Reseat


def laid_in(*entries: Entry) -> dict[Cell, Tile]:
    """Even in a turn after the end, since another sharing may end the game later."""
    return by_cell(tile for entry in entries for tile in getattr(entry.move, "tiles", ()))


def is_loose(entry: Entry) -> bool:
    """It says only what a photo showed, so another sharing may replace it."""
    if isinstance(move := entry.move, moves.Play):
        return bool(move.photo and move.tiles) and not move.overruled and move.points is None
    return move == moves.FixBoard(catches_up=True, photo=photo_of(move))


def is_guessed(entry: Entry) -> bool:
    return isinstance(entry.move, moves.Play) and entry.move.guessed


def is_open(entry: Entry) -> bool:
    """Its points were typed, and its tiles are unknown or only guessed."""
    return is_typed(entry.move) or (is_guessed(entry) and not is_loose(entry))


def photo_groups(sheet: Sheet) -> list[list[Entry]]:
    """The entries up to each point where the whole table is known, and last those since."""
    entries = [entry for entry in sheet.match.entries if isinstance(entry.move, SHAPING)]
    last_with = {photo_of(entry.move): entry for entry in entries if is_loose(entry) or entry.move.kind == "play"}
    groups: list[list[Entry]] = [[]]
    for entry in entries:
        groups[-1].append(entry)
        if isinstance(move := entry.move, moves.FixBoard):
            is_whole = move.catches_up or move.falls_behind or bool(move.cleared)
        elif photo := photo_of(move):
            is_whole = last_with.get(photo, entry) is entry
        else:
            is_whole = bool(laid_in(entry)) and not any(is_typed(other.move) for other in groups[-1])
        groups += [[]] * is_whole
    return groups


@dataclass(frozen=True)
class Stretch:
    """Some entries, and the tiles that lay on the table after them."""

    sheet: Sheet
    entries: Sequence[Entry]
    photo: Draft  # its tiles are those that no entry holds
    following: Entry | None
    earlier: Draft | None = None  # a photo that came late, of part of the tiles
    said: tuple[Said, ...] = ()

    @classmethod
    def of_draft(cls, sheet: Sheet) -> "Stretch":
        following = sheet.following
        entries = list(takewhile(lambda entry: entry != following, photo_groups(sheet)[-1]))
        return cls(sheet, entries, sheet.draft, following)

    @classmethod
    def around(cls, sheet: Sheet, entry: Entry) -> "Stretch | None":
        entries = next((group for group in photo_groups(sheet)[:-1] if entry in group), None)
        if not entries or not photo_of(entries[-1].move):
            return None
        after = sheet.match.entries[sheet.match.entries.index(entries[-1]) + 1 :]
        photo = Draft(photo=photo_of(entries[-1].move), taken=sheet.times.get(entries[-1].id))
        return cls(sheet, entries, photo, next(iter(after), None))

    @cached_property
    def tiles(self) -> dict[Cell, Tile]:
        return laid_in(*self.entries) | self.photo.play

    @cached_property
    def claimed(self) -> list[Entry]:
        return [entry for entry in self.entries if not is_loose(entry)]

    @cached_property
    def start(self) -> Match:
        return self.sheet.before(self.entries[0] if self.entries else self.following)

    @cached_property
    def ways(self) -> tuple[Way, ...]:
        then, times, seen = self.start, self.sheet.times, self.earlier.taken if self.earlier else None
        claims = tuple(
            Claim(
                getattr(entry.move, "points", None) if is_open(entry) else None,
                frozenset(() if is_open(entry) else laid_in(entry)),
                isinstance(entry.move, moves.TurnMove),
                times[entry.id] <= seen if seen and entry.id in times else None,
            )
            for entry in self.claimed
        )
        confirmed = (entry for entry in self.entries if is_loose(entry) and not is_guessed(entry))
        puzzle = Puzzle(
            as_placed(then.board), as_placed(self.tiles), self.sheet.before(self.following).rules, len(then.seats),
            claims, tuple(frozenset(laid_in(entry)) for entry in confirmed), tuple(map(frozenset, self.photo.pauses)),
            frozenset(self.earlier.play if self.earlier else ()), self.said,
        )  # fmt: skip
        return () if then.behind else ways(puzzle)

    def is_sure(self, way: Way, among_ways: Sequence[Way]) -> bool:
        """Whether all of those give the same totals."""
        seats = len(self.sheet.match.seats)
        return all(credit(other, seats) == credit(way, seats) for other in among_ways)

    def is_witnessed(self, way: Way) -> bool:
        """Whether it needs no slip, and any other such way gives the same totals."""
        return not way.slips and self.is_sure(way, [other for other in self.ways if not other.slips])

    def changes(self, way: Way, guessed: bool = False) -> list[Change]:
        places, laid = self._places(way), set[Cell]()
        kept = [holder for holder, _ in places]
        changes = [Change(None, entry.id) for entry in self.entries if entry not in kept]
        for step, (holder, following) in zip(way.steps, places, strict=True):
            laid |= step.cells
            if is_kept := holder in self.claimed and not (step.cells and holder and is_open(holder)):
                changes += [Change(moves.TypedPoints(step.points), holder.id)] if holder and is_guessed(holder) else []
                continue
            photo = self.earlier if self.earlier and laid <= self.earlier.play.keys() else self.photo
            is_shown = step is way.steps[-1] or (photo is self.earlier and laid == photo.play.keys())
            keeps_points = step.miscounted or (guessed and step.claim is not None)
            move = moves.Play(
                as_placed(among(self.tiles, step.cells)), False, photo.photo, step.points if keeps_points else None,
                getattr(holder and holder.move, "player", None), guessed,
            )  # fmt: skip
            if not holder or move != holder.move or is_shown:
                entry, before = (holder.id, None) if holder else (None, following.id if following else None)
                changes.append(Change(move, entry, before, taken=photo.taken if is_shown else None))
        if is_kept:
            # The photo came after a turn that is not its own.
            shown = moves.FixBoard(catches_up=True, photo=self.photo.photo)
            changes.append(Change(shown, before=self.following.id if self.following else None, taken=self.photo.taken))
        return changes

    def _places(self, way: Way) -> list[tuple[Entry | None, Entry | None]]:
        """For each step, its entry if it has one, and the entry after. Challenges name entries, so they stay."""
        left, following, times = list(self.entries), self.following, self.sheet.times
        places: list[tuple[Entry | None, Entry | None]] = []
        for step in reversed(way.steps):
            loose = takewhile(is_loose, reversed(left))
            # An entry keeps its time, which is right only for the last.
            fitting = (e for e in loose if laid_in(e).keys() & step.cells and (e.id not in times or not places))
            holder = next(fitting, None) if step.claim is None else self.claimed[step.claim]
            places.append((holder, following))
            if holder:
                left, following = left[: left.index(holder)], holder
        return places[::-1]

    def best_changes(self, candidates: Sequence[Way]) -> list[Change]:
        """For the likeliest of them. If it is not sure, the table is asked until it answers."""
        return self.changes(candidates[0], not self.is_witnessed(candidates[0])) if candidates else []


def with_tiles_found(sheet: Sheet, changes: tuple[Change, ...]) -> tuple[Change, ...]:
    """Points that are typed into the past find their tiles in the photo that came after them."""
    then, old = sheet.as_if(*changes), [(entry.id, entry.move) for entry in sheet.match.entries]
    typed = next((e for e in then.match.entries if is_typed(e.move) and (e.id, e.move) not in old), None)
    if not typed or not (stretch := Stretch.around(then, typed)):
        return changes
    plays = sum(is_loose(entry) and entry.is_turn for entry in stretch.entries)
    exact = [way for way in stretch.ways if len(way.plays) == plays and not any(s.miscounted for s in way.steps)]
    return (*changes, *stretch.best_changes(exact))


def in_doubt(sheet: Sheet) -> Stretch | None:
    """The first photo whose turns were only guessed."""
    guessed = filter(is_guessed, sheet.match.entries)
    return next((stretch for entry in guessed if (stretch := Stretch.around(sheet, entry)) and stretch.ways), None)
