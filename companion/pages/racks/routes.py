"""A player's own tiles. These pages hold no rack: one shows only in the answer to a request that brought it."""

from dataclasses import replace
from typing import Any, get_args

from flask import Blueprint, Response, abort, jsonify, make_response, render_template, request
from pydantic import TypeAdapter

from companion.game.outlook import dead_lines, unseen_tiles
from companion.game.review import review
from companion.game.tiles import EVERY_TILE
from companion.pages.guards import opens_with
from companion.pages.language import language
from companion.pages.match.table_view import TableView
from companion.pages.pictures import BoardPicture
from companion.pages.racks import starts, steps
from companion.pages.racks.held_rack import HeldRack, Purpose, Tap
from companion.pages.racks.panel import RackView, has_begun, open_to_challenge
from companion.pages.replies import sent, takes_up_to
from companion.pages.services import one_at_a_time
from companion.problems import N_, Problem
from companion.vision.photo import MOST_BYTES

routes = Blueprint("racks", __name__)
routes.add_app_template_global(review, "review_of")
routes.add_app_template_global(BoardPicture, "board_picture")
routes.add_app_template_global(has_begun)
TAP, RACK = TypeAdapter(Tap), TypeAdapter(HeldRack)


@routes.get("/matches/<match>/tiles/challenge")
@opens_with("table")
def challenge(match: str) -> str:
    t = TableView(match)
    return render_template("racks/challenge.html", t=t, idle=open_to_challenge(t.match))


@routes.get("/matches/<match>/tiles/start")
@opens_with("table")
def who_starts(match: str) -> Response:
    t = TableView(match)
    showing = starts.showing_at(match, t.match.seats)
    stamp = f"{t.kept.revision}.{language()}.{showing.stamp}"
    page = render_template("racks/start.html", t=t, stamp=stamp, showing=showing)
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
    view = _asked_for(match, may_ask=True)
    return render_template("racks/show.html", t=view.t, view=view, rack=view.rack, state=_plain(view))


@routes.post("/api/matches/<match>/rack/photo")
@opens_with("table")
@takes_up_to(MOST_BYTES)
@one_at_a_time
def photo(match: str) -> Response:
    return _answer(steps.after_photo(_asked_for(match), request.get_data(cache=False)))


@routes.post("/api/matches/<match>/rack")
@opens_with("table")
def tap(match: str) -> Response:
    tapped = sent(TAP)
    view = RackView(TableView(match), tapped.rack)
    view.check()
    return _answer(steps.after(view, tapped.step))


def _asked_for(match: str, may_ask: bool = False) -> RackView:
    asked: dict[str, Any] = request.args.to_dict()
    if asked.get("purpose") not in get_args(Purpose):
        abort(404)
    view = RackView(TableView(match), HeldRack(asked["purpose"], asked.get("player", ""), asked.get("entry")))
    view.check(may_ask)
    return view


def _answer(shown: steps.Panel | str) -> Response:
    if isinstance(shown, str):
        return jsonify(next=shown)
    view = shown.view
    html = render_template(f"racks/panel/{shown.name}.html", t=view.t, view=view, rack=view.rack, **shown.details)
    return jsonify(html=html, rack=_plain(view))


def _plain(view: RackView) -> Any:
    return RACK.dump_python(replace(view.rack, since=view.since), mode="json")
