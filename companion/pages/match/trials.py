"""Is it allowed? A verdict on a play that has not been made: tapped in, photographed, or on an earlier board."""

from flask import Blueprint, Response, jsonify, render_template, request, url_for

from companion.game.referee import fitting, judge
from companion.game.tiles import as_placed, by_cell, without
from companion.pages import check
from companion.pages.guards import opens_with
from companion.pages.match.cell_lists import cells_in, choosing, spelt, tiles_in
from companion.pages.match.table_view import TableView
from companion.pages.pictures import BoardPicture
from companion.pages.replies import file_name, here, request_id, takes_up_to, time_taken
from companion.pages.services import Check, Original, db, one_at_a_time, services
from companion.problems import N_, NotFound, Problem
from companion.store import matches
from companion.store.database import new_id
from companion.store.decks import KeptDeck
from companion.vision.photo import MOST_BYTES, decode

routes = Blueprint("trials", __name__)


@routes.get("/matches/<match>/allowed")
@opens_with("table")
def tapped(match: str) -> str:
    t = TableView(match)
    entry = t.sheet.entry(name) if (name := request.args.get("entry")) else None
    then = t.sheet.before(entry)
    play = without(tiles_in("tiles"), then.board)
    table, verdict = then.board | play, judge(then.board, play, then.rules)
    for cell in cells_in("pick") - then.board.keys():
        return render_template(
            "pick.html",
            t=t,
            board=BoardPicture(t.art, table, play, asked=[cell]),
            tile=play.get(cell),
            fits=None if then.behind else fitting(table, cell, then.rules),
            choosing=choosing(cell, play),
            removable=cell in play,
            photographing=None if entry or t.hands_free.camera else t.url("trials.photo"),
        )
    board = BoardPicture(
        t.art, table, play, verdict, link=lambda at: None if at in then.board else here(pick=spelt({at}))
    )
    shown = {"entry": entry, "then": then, "board": board, "play": as_placed(play), "verdict": verdict}
    return render_template("match/trial.html", t=t, **shown)


@routes.post("/api/matches/<match>/trials")
@opens_with("table")
@takes_up_to(MOST_BYTES)
@one_at_a_time
def photo(match: str) -> Response:
    kept, data = matches.load(db(), match), request.get_data(cache=False)
    keeper, picture = services().games.onlooker(kept), decode(data, file_name())
    if not (eyes := keeper.eyes):
        raise Problem(N_("This game has no camera, so tap the tiles in."))
    original = Original(data, eyes.deck, keeper.known)
    reading = eyes.read(picture, keeper.known)
    if not reading.play:
        raise Problem(N_("No new tiles in that photo."))
    board = kept.sheet.match.board | by_cell(reading.regrouped)
    eyes.learn(picture, reading.outlines, {}, board | by_cell(reading.play))
    deck, name = KeptDeck("", "", 0, eyes.deck), new_id()
    with services().memory:
        services().originals[name] = original
        services().checks[name] = Check(deck, reading, check.kept(picture, reading, board), match, kept.revision, board)
    return jsonify(next=url_for("trials.photographed", match=match, name=name))


@routes.get("/matches/<match>/trials/<name>")
@opens_with("table")
def photographed(match: str, name: str) -> str:
    return check.page(name, TableView(match))


@routes.get("/matches/<match>/trials/<name>/photo.jpg")
@opens_with("table")
def picture(match: str, name: str) -> Response:
    return check.picture(name, match)


@routes.get("/matches/<match>/trials/<name>/tiles/<int(max=5):colour>-<int(max=5):expression>.jpg")
@opens_with("table")
def tile(match: str, name: str, colour: int, expression: int) -> Response:
    return check.tile(name, colour, expression, match)


@routes.post("/api/matches/<match>/trials/<name>")
@opens_with("table")
@one_at_a_time
def score(match: str, name: str) -> Response:
    """The photo becomes the turn's, as if it had been taken for that."""
    found = check.found(name, match)
    with services().memory:
        original = services().originals.get(name)
    if not original:
        raise NotFound(N_("That photo is not kept."))
    picture = decode(original.data, "photo")
    services().games.keep_score(match, lambda keeper: keeper.photo(picture, time_taken()), found.revision, request_id())
    return jsonify(next=url_for("match.table", match=match))
