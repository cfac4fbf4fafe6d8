"""Where each tap on the private panel leads: to another panel, or to the address of a page."""

from dataclasses import dataclass
from typing import Any

from companion.game import moves
from companion.game.starter import most_alike
from companion.game.tiles import Tile
from companion.pages.match.table_view import TableView
from companion.pages.racks import starts
from companion.pages.racks.held_rack import HeldRack, Step
from companion.pages.racks.panel import RackView
from companion.pages.services import db, services
from companion.problems import N_, Problem
from companion.store import matches
from companion.vision.decide.rack import read_rack
from companion.vision.photo import decode
from companion.vision.quality import ADVICE


@dataclass(frozen=True)
class Panel:
    name: str
    view: RackView
    details: dict[str, Any]


def after_photo(view: RackView, data: bytes) -> Panel | str:
    if not view.t.kept.deck:
        raise Problem(N_("This game has no camera, so tap the tiles in."))
    deck, laid = services().games.deck(view.t.kept.deck), list(view.t.match.board.values())
    reading = read_rack(decode(data, "photo"), deck, laid, view.held)
    if not reading.tiles:
        none = N_("No tiles show in the photo. Set yours in a row, and photograph them from close by.")
        raise Problem(ADVICE[reading.advice] if reading.advice == "dark" else none)
    read = RackView(view.t, view.rack.read_as(reading))
    # A hint shows the tiles again, so a clear photo needs no check before it.
    return after(read, Step("hint")) if read.rack.purpose == "hint" and read.is_clear else rack_panel(read)


def after(view: RackView, step: Step) -> Panel | str:
    t, rack = view.t, view.rack
    match step.do:
        case "pick":
            return _picker(view, min(step.slot, len(rack.tiles)), step.colour)
        case "put":
            changed = RackView(t, rack.with_tile(step.slot, step.tile))
            is_tapping_in = len(rack.tiles) < len(changed.rack.tiles) < view.held
            return _picker(changed, len(changed.rack.tiles)) if is_tapping_in else rack_panel(changed)
        case "settle" if rack.purpose == "start" and step.can_lay:
            return _shown(view, step.can_lay)
    if step.do == "show" or not rack.tiles or view.doubt is not None:
        return rack_panel(view)
    if rack.purpose == "start":
        return _shown(view, most_alike(rack.faces))
    if rack.purpose == "challenge":
        if view.entry:
            ruling = moves.Dispute("corrected" if view.best else "upheld", view.entry.id)
            if ruling not in t.match.challenges_to(view.entry):
                _remark(t, ruling)
        hidden = RackView(t, HeldRack(rack.purpose, rack.player, rack.entry))
        return _panel("answer", hidden, could_play=bool(view.best), count=len(rack.tiles))
    if rack.player not in t.match.hinted:
        _remark(t, moves.Hint(rack.player))
    return _panel("hint", view, level=step.level)


def rack_panel(view: RackView) -> Panel | str:
    if view.doubt is None:
        return _panel("rack", view)
    return _picker(view, view.doubt) if view.t.legend.learning else _panel("doubt", view, slot=view.doubt)


def _picker(view: RackView, slot: int, colour: int | None = None) -> Panel | str:
    if not view.t.legend.learning:
        return _panel("pick", view, slot=slot)
    # A deck that is being learned has no picture of most tiles, so a tile is named by what it is like.
    if colour is None and len(colours := view.samples(slot, 0)) == 1:
        (colour,) = colours
    if colour is not None and len(expressions := view.samples(slot, 1)) == 1:
        return after(view, Step("put", slot, Tile(colour, *expressions)))
    return _panel("alike", view, slot=slot, colour=colour)


def _shown(view: RackView, can_lay: int) -> Panel | str:
    starts.note_shown(view.t.id, view.t.match.seats, view.rack.player, can_lay)
    return view.t.url("racks.who_starts")


def _remark(t: TableView, remark: moves.Remark) -> None:
    matches.update(db(), t.id, lambda sheet: sheet.add(remark))


def _panel(name: str, view: RackView, **details: Any) -> Panel:
    return Panel(name, view, details)
