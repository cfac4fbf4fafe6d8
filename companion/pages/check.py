"""Check a table: a verdict on any photo, which scores nothing."""

from dataclasses import dataclass
from typing import Any

from flask import Blueprint, Response, jsonify, render_template, request, url_for
from flask.typing import ResponseReturnValue

from companion.game.referee import Verdict, board_faults, judge
from companion.game.tiles import Cell, Tile, Tiles, by_cell
from companion.pages.home.rule_examples import examples
from companion.pages.match.cell_lists import cells_in, spelt, tiles_in, toggling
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


def _picker(art: Art, cell: Cell, typed: Tiles, **shown: Any) -> str:
    def choosing(tile: Tile | None) -> str:
        others = {at: other for at, other in typed.items() if at != cell}
        return here(pick=None, tiles=spelt(others | ({cell: Tile(*tile)} if tile else {})))

    return render_template("pick.html", art=art, cell=cell, choosing=choosing, **shown)


@routes.get("/check")
def start_check() -> str:
    return render_template("check/start.html", example=examples(Art(decks.sample(db())))["mismatch"][0])


@routes.post("/api/checks")
@takes_up_to(MOST_BYTES)
@one_at_a_time
def check_photo() -> ResponseReturnValue:
    named = decks.load(db(), name) if (name := request.args.get("deck")) else None
    photo = decode(request.get_data(), file_name())
    kept, reading = _read(photo, named)
    if not reading.play:
        raise Problem(N_("No tiles show in this photo. Point the camera at the board, from above."))
    (jpeg, box), name = board_picture(photo, reading, ()), new_id()
    with services().memory:
        services().checks[name] = Check(kept, reading, KeptPhoto(jpeg, Layout(box, reading.outlines)))
    return jsonify(id=name, next=url_for("sandbox.check", name=name))


def _read(photo: Photo, named: KeptDeck | None) -> tuple[KeptDeck, Reading]:
    """With the named deck, or a kept one that the photo shows, or else one made from the photo and never stored."""
    if named:
        return named, read_table(photo, services().games.deck(named.id))
    on_offer = {kept.deck: kept for kept in decks.playable(db())}
    deck, reading = read_table_with_any(photo, blank_deck(), lambda: list(on_offer))
    if deck in on_offer:
        return on_offer[deck], reading
    return KeptDeck("", "", 0, learned(deck, photo, reading.outlines, by_cell(reading.play))), reading


@dataclass(frozen=True)
class _CheckArt(Art):
    check: str

    def url(self, tile: Tile) -> str:
        return url_for("sandbox.check_tile", name=self.check, colour=tile[0], expression=tile[1])


def _check(name: str) -> Check:
    with services().memory:
        if not (found := services().checks.get(name)):
            raise NotFound(N_("That photo is not kept."))
    return found


@routes.get("/check/<name>")
def check(name: str) -> str:
    found, fixed = _check(name), tiles_in("tiles")
    art, table = _CheckArt(found.deck, name), by_cell(found.reading.play) | fixed
    play = {cell: table[cell] for cell in cells_in("latest") & table.keys()}
    before = {cell: tile for cell, tile in table.items() if cell not in play}
    verdict = judge(before, play) if play else Verdict(tuple(board_faults(table)))
    unsure = {cell for question in found.reading.questions for cell in question.cells} - fixed.keys()
    toggle, fixing = toggling("latest"), bool(request.args.get("fixing"))

    def link(cell: Cell) -> str | None:
        if fixing or cell in unsure:
            return here(pick=spelt({cell}), fixing=None)
        return toggle(cell) if cell in table else None

    board = BoardPicture(art, table, play, verdict, unsure, link)
    photo = PhotoPicture(url_for("sandbox.check_picture", name=name), found.photo.layout, board)
    for cell in cells_in("pick"):
        return _picker(art, cell, fixed, tile=table.get(cell), photo=photo, removable=cell in fixed)
    return render_template(
        "check/result.html", board=board, photo=photo, verdict=verdict, play=play, unsure=unsure, fixing=fixing
    )


@routes.get("/check/<name>/photo.jpg")
def check_picture(name: str) -> Response:
    return Response(_check(name).photo.jpeg, mimetype="image/jpeg")


@routes.get("/check/<name>/tiles/<int(max=5):colour>-<int(max=5):expression>.jpg")
def check_tile(name: str, colour: int, expression: int) -> Response:
    reply = Response(as_jpeg(portraits(_check(name).deck.deck)[colour, expression], 90), mimetype="image/jpeg")
    reply.headers["Cache-Control"] = "private, max-age=86400"
    return reply
