"""My tiles. Its pages hold no rack: one shows only in the answer to a request that brought it."""

from dataclasses import replace
from typing import Any, get_args

from flask import Blueprint, Response, abort, jsonify, make_response, render_template, request
from pydantic import TypeAdapter

from companion.game import moves
from companion.game.outlook import dead_lines, unseen_tiles
from companion.game.review import review
from companion.game.starter import most_alike
from companion.game.tiles import EVERY_TILE, Tile
from companion.pages.guards import opens_with
from companion.pages.language import language
from companion.pages.match.table_view import TableView
from companion.pages.pictures import BoardPicture
from companion.pages.racks import starts
from companion.pages.racks.held_rack import HeldRack, Purpose, Step, Tap
from companion.pages.racks.panel import RackView, has_begun, open_to_challenge
from companion.pages.replies import sent, takes_up_to
from companion.pages.services import db, one_at_a_time, services
from companion.problems import N_, Problem
from companion.store import matches
from companion.vision.decide.rack import read_rack
from companion.vision.photo import MOST_BYTES, decode
from companion.vision.quality import ADVICE

routes = Blueprint("racks", __name__)
routes.add_app_template_global(review, "review_of")
routes.add_app_template_global(BoardPicture, "board_picture")
TAP, RACK = TypeAdapter(Tap), TypeAdapter(HeldRack)


@routes.get("/matches/<match>/tiles")
@opens_with("table")
def my_tiles(match: str) -> str:
    t = TableView(match)
    return render_template("racks/menu.html", t=t, has_begun=has_begun(t.match))


@routes.get("/matches/<match>/tiles/<any(hints, challenge):page>")
@opens_with("table")
def whose(match: str, page: str) -> str:
    t = TableView(match)
    return render_template(f"racks/{page}.html", t=t, idle=open_to_challenge(t.match))


@routes.get("/matches/<match>/tiles/start")
@opens_with("table")
def who_starts(match: str) -> Response:
    t = TableView(match)
    showing = starts.showing_at(match, t.match.seats)
    stamp = f"{t.kept.revision}.{language()}.{showing.stamp}"
    page = render_template("racks/start.html", t=t, stamp=stamp, showing=showing, has_begun=has_begun(t.match))
    reply = make_response(page)
    reply.set_etag(stamp)
    reply.make_conditional(request)
    return reply


@routes.post("/api/matches/<match>/start-again")
@opens_with("table")
def start_again(match: str) -> Response:
    starts.showing_at(match, TableView(match).match.seats, afresh=True)
    return jsonify({})


@routes.get("/matches/<match>/tiles/left")
@opens_with("table")
def what_is_left(match: str) -> str:
    t = TableView(match)
    if not t.match.rules.show_unseen:
        raise Problem(N_("This needs the house rule “Show what is left”."))
    box = {tile: t.legend.copies[tile.colour][tile.expression] for tile in EVERY_TILE}
    dead, board = dead_lines(t.match.board, box, t.match.rules), BoardPicture(t.art, t.match.board)
    board.lines = [line.cells for line in dead]
    return render_template("racks/left.html", t=t, unseen=unseen_tiles(t.match.board, box), dead=dead, board=board)


@routes.get("/matches/<match>/tiles/show")
@opens_with("table")
def show(match: str) -> str:
    view = _asked_for(match)
    return render_template("racks/show.html", t=view.t, view=view, rack=view.rack, state=_plain(view))


@routes.post("/api/matches/<match>/rack/photo")
@opens_with("table")
@takes_up_to(MOST_BYTES)
@one_at_a_time
def photo(match: str) -> Response:
    view = _asked_for(match)
    if not view.t.kept.deck:
        raise Problem(N_("This game has no camera, so tap the tiles in."))
    deck, laid = services().games.deck(view.t.kept.deck), list(view.t.match.board.values())
    reading = read_rack(decode(request.get_data(cache=False), "photo"), deck, laid, view.held)
    if not reading.tiles:
        none = N_("No tiles show in the photo. Set yours in a row, and photograph them from close by.")
        raise Problem(ADVICE[reading.advice] if reading.advice == "dark" else none)
    return _rack(RackView(view.t, view.rack.read_as(reading)))


@routes.post("/api/matches/<match>/rack")
@opens_with("table")
def tap(match: str) -> Response:
    tapped = sent(TAP)
    view = RackView(TableView(match), tapped.rack)
    view.check()
    return _after(view, tapped.step)


def _asked_for(match: str) -> RackView:
    asked: dict[str, Any] = request.args.to_dict()
    if asked.get("purpose") not in get_args(Purpose):
        abort(404)
    view = RackView(TableView(match), HeldRack(asked["purpose"], asked.get("player", ""), asked.get("entry")))
    view.check()
    return view


def _after(view: RackView, step: Step) -> Response:
    t, rack = view.t, view.rack
    match step.do:
        case "pick":
            return _picker(view, min(step.slot, len(rack.tiles)), step.colour)
        case "put":
            changed = RackView(t, rack.with_tile(step.slot, step.tile))
            is_tapping_in = len(rack.tiles) < len(changed.rack.tiles) < view.held
            return _picker(changed, len(changed.rack.tiles)) if is_tapping_in else _rack(changed)
        case "choose":
            return _panel("choose", view, cell=step.cell)
        case "lay":
            return _panel("try", RackView(t, rack.with_tried(step.cell, step.tile)))
        case "try" | "clear":
            return _panel("try", RackView(t, replace(rack, tried=()) if step.do == "clear" else rack))
        case "settle" if rack.purpose == "start" and step.can_lay:
            return _shown(view, step.can_lay)
    if step.do == "show" or not rack.tiles or view.doubt is not None:
        return _rack(view)
    if rack.purpose == "start":
        return _shown(view, most_alike(rack.faces))
    if rack.purpose == "challenge":
        hidden = RackView(t, HeldRack(rack.purpose, rack.player, rack.entry))
        return _panel("answer", hidden, could_play=bool(view.best), count=len(rack.tiles))
    if rack.purpose == "hint":
        _mark_hint(t, rack.player)
        return _panel("hint", view, level=step.level)
    return _panel("try", view)


def _rack(view: RackView) -> Response:
    if view.doubt is None:
        return _panel("rack", view)
    return _picker(view, view.doubt) if view.t.legend.learning else _panel("doubt", view, slot=view.doubt)


def _picker(view: RackView, slot: int, colour: int | None = None) -> Response:
    if not view.t.legend.learning:
        return _panel("pick", view, slot=slot)
    # A deck that is being learned has no picture of most tiles, so a tile is named by what it is like.
    if colour is None and len(colours := view.samples(slot, 0)) == 1:
        (colour,) = colours
    if colour is not None and len(expressions := view.samples(slot, 1)) == 1:
        return _after(view, Step("put", slot, Tile(colour, *expressions)))
    return _panel("alike", view, slot=slot, colour=colour)


def _shown(view: RackView, can_lay: int) -> Response:
    starts.note_shown(view.t.id, view.t.match.seats, view.rack.player, can_lay)
    return jsonify(next=view.t.url("racks.who_starts"))


def _mark_hint(t: TableView, player: str) -> None:
    if player not in t.match.hinted:
        matches.update(db(), t.id, lambda sheet: sheet.add(moves.Hint(player)))


def _plain(view: RackView) -> Any:
    return RACK.dump_python(replace(view.rack, since=view.since), mode="json")


def _panel(name: str, view: RackView, **shown: Any) -> Response:
    html = render_template(f"racks/panel/{name}.html", t=view.t, view=view, rack=view.rack, **shown)
    return jsonify(html=html, rack=_plain(view))
