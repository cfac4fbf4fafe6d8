"""Whether what two devices did to a game can both stand. In doubt, they clash, and the players are asked."""

from dataclasses import dataclass
from typing import Any

from companion.game import log, moves
from companion.game.match import Match
from companion.store.lineage import Lineage, essence


@dataclass(frozen=True)
class Line:
    """An entry, named so that it can be compared between logs."""

    move: Any
    player: str | None
    void: bool
    moves_on: bool  # adding or removing it changes what comes next
    cells: frozenset[tuple[int, int]]


def clash(lineage: Lineage, setup: moves.Setup, one: frozenset[str], other: frozenset[str]) -> bool:
    if one <= other or other <= one:
        return False
    base, ours, theirs, joined = (_lines(lineage, setup, names) for names in (one & other, one, other, one | other))
    apart = {entry for entry in {*ours, *theirs} if ours.get(entry) != theirs.get(entry)}
    sides = [
        {entry: side.get(entry) for entry in apart if side.get(entry) != base.get(entry)} for side in (ours, theirs)
    ]
    if sides[0].keys() & sides[1].keys() or joined != {e: ln for e, ln in (ours | sides[1]).items() if ln}:
        return True

    def goes_on(side: dict[str, Line | None]) -> bool:
        added_or_removed = (line or base[entry] for entry, line in side.items() if not (line and entry in base))
        return any(line.moves_on for line in added_or_removed)

    cells = [{cell for line in side.values() if line for cell in line.cells} for side in sides]
    # Tiles that one side laid would keep names that the other has since given to other tiles.
    regroups = [any(lineage.nodes[name].logged.regroups for name in names) for names in (one - other, other - one)]
    misnamed = (regroups[0] and cells[1]) or (regroups[1] and cells[0])
    return bool(all(map(goes_on, sides)) or cells[0] & cells[1] or misnamed)


def _lines(lineage: Lineage, setup: moves.Setup, names: frozenset[str]) -> dict[str, Line]:
    order = lineage.in_order(names)

    def by_id(entry: str) -> str:
        number, _, index = entry.partition(".")
        return f"{order[int(number)]}.{index}"

    lines = {}
    for entry in Match(setup, log.moves_of(lineage.log(order))).entries:
        move = {name: value for name, value in essence(entry.move).items() if name != "about"}
        moves_on = not isinstance(entry.move, moves.Adjust | moves.Remark)
        cells = frozenset(tile[:2] for tile in getattr(entry.move, "tiles", ()) if moves_on)
        lines[by_id(entry.id)] = Line(move, entry.player, entry.void, moves_on, cells)
    return lines
