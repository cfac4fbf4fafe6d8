"""Check a table: a verdict on any photo, which scores nothing."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

from flask import Blueprint, Response, jsonify, render_template, request, url_for
from flask.typing import ResponseReturnValue

from companion.game.referee import FACE_RULES, RULEBOOK, Verdict, board_faults, judge
from companion.game.tiles import Cell, Tile, among, by_cell, without
from companion.pages.home.rule_examples import examples
from companion.pages.match.cell_lists import cells_in, choosing, spelt, tiles_in, toggling
from companion.pages.match.table_view import TableView
from companion.pages.pictures import Art, BoardPicture, PhotoPicture
from companion.pages.replies import file_name, here, takes_up_to
from companion.pages.services import Check, db, one_at_a_time, services
from companion.problems import N_, NotFound, Problem
from companion.scorekeeper.kept_photos import KeptPhoto, Layout
from companion.store import decks
from companion.store.database import new_id
from companion.store.decks import KeptDeck
from companion.vision.board_pictures import board_picture
from companion.vision.decide.recognising import read_table_with_any
from companion.vision.decide.table import read_table
from companion.vision.deck import blank_deck
from companion.vision.photo import MOST_BYTES, Photo, as_jpeg, decode
from companion.vision.reading import Reading
from companion.vision.teaching.learning import learned
from companion.vision.teaching.portraits import portraits

routes = Blueprint("sandbox", __name__)


@routes.get("/check")
def start_check() -> str:
    return render_template("check/start.html", example=examples(Art(decks.sample(db())))["mismatch"][0])


@routes.post("/api/checks")
@takes_up_to(MOST_BYTES)
@one_at_a_time
def check_photo() -> ResponseReturnValue:
    named = decks.load(db(), name) if (name := request.args.get("deck")) else None
    photo = decode(request.get_data(), file_name())
    deck, reading = _read(photo, named)
    if not reading.play:
        raise Problem(N_("No tiles show in this photo. Point the camera at the board, from above."))
    name, check = new_id(), Check(deck, reading, kept(photo, reading))
    with services().memory:
        services().checks[name] = check
    return jsonify(id=name, next=url_for("sandbox.page", name=name))


def _read(photo: Photo, named: KeptDeck | None) -> tuple[KeptDeck, Reading]:
    """With the named deck, or a kept one that the photo shows, or else one made from the photo and never stored."""
    if named:
        return named, read_table(photo, services().games.deck(named.id))
    on_offer = {each.deck: each for each in decks.playable(db())}
    deck, reading = read_table_with_any(photo, blank_deck(), lambda: list(on_offer))
    if deck in on_offer:
        return on_offer[deck], reading
    return KeptDeck("", "", 0, learned(deck, photo, reading.outlines, by_cell(reading.play))), reading


def kept(photo: Photo, reading: Reading, board: Collection[Cell] = ()) -> KeptPhoto:
    jpeg, box = board_picture(photo, reading, board)
    return KeptPhoto(jpeg, Layout(box, reading.outlines))


@dataclass(frozen=True)
class _CheckArt(Art):
    address: dict[str, Any]

    def url(self, tile: Tile) -> str:
        return url_for(".tile", colour=tile[0], expression=tile[1], **self.address)


def found(name: str, match: str | None = None) -> Check:
    with services().memory:
        check = services().checks.get(name)
    if not check or check.match != match:
        raise NotFound(N_("That photo is not kept."))
    return check


@routes.get("/check/<name>")
def page(name: str, t: TableView | None = None) -> str:
    """In a game whose board is up to date, the new tiles are the play. Otherwise the table says which are."""
    check, fixed, address = found(name, t.id if t else None), tiles_in("tiles"), request.view_args or {}
    art, new = _CheckArt(check.deck, address), by_cell(check.reading.play)
    table, rules, is_known = {**check.board, **new, **fixed}, t.match.rules if t else RULEBOOK, t and not t.match.behind
    play = among(table, table.keys() - check.board.keys() if is_known else cells_in("latest"))
    unsure = {cell for question in check.reading.questions for cell in question.cells} - fixed.keys()
    unsure |= new.keys() - fixed.keys() if t and check.reading.rivals else set()
    faults = (fault for fault in board_faults(table) if not (rules.points_only and fault.rule in FACE_RULES))
    # A fault that rests on a tile in doubt may be our own misreading.
    sure_faults = tuple(fault for fault in faults if unsure.isdisjoint(fault.cells))
    verdict = judge(without(table, play), play, rules) if play else Verdict(sure_faults)
    toggle, fixing = toggling("latest"), bool(is_known or request.args.get("fixing"))

    def link(cell: Cell) -> str | None:
        if fixing or cell in unsure:
            return here(pick=spelt({cell}), fixing=None)
        return toggle(cell) if cell in table else None

    board = BoardPicture(art, table, play, verdict, unsure, link)
    photo = PhotoPicture(url_for(".picture", **address), check.photo.layout, board)
    for cell in cells_in("pick"):
        return render_template(
            "pick.html",
            board=BoardPicture(art, table, asked=[cell]),
            cell=cell,
            tile=table.get(cell),
            photo=photo,
            choosing=choosing(cell, fixed),
            removable=cell in fixed,
        )
    return render_template(
        "check/result.html",
        t=t,
        board=board,
        photo=photo,
        verdict=verdict,
        play=play,
        unsure=unsure,
        fixing=fixing,
        is_current=t and t.kept.revision == check.revision,
        scoring=url_for("trials.score", **address) if is_known and not fixed else None,
    )


@routes.get("/check/<name>/photo.jpg")
def picture(name: str, match: str | None = None) -> Response:
    return Response(found(name, match).photo.jpeg, mimetype="image/jpeg")


@routes.get("/check/<name>/tiles/<int(max=5):colour>-<int(max=5):expression>.jpg")
def tile(name: str, colour: int, expression: int, match: str | None = None) -> Response:
    reply = Response(as_jpeg(portraits(found(name, match).deck.deck)[colour, expression], 90), mimetype="image/jpeg")
    reply.headers["Cache-Control"] = "private, max-age=86400"
    return reply
