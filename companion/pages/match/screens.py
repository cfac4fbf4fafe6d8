"""The pages of a match."""

import io
from collections.abc import Callable

from flask import Blueprint, Response, g, make_response, redirect, render_template, request, send_file, url_for
from flask.typing import ResponseReturnValue

from companion.game import finale
from companion.game.referee import fitting
from companion.pages.guards import opens_with
from companion.pages.history import summaries
from companion.pages.history.paper_sheet import PaperSheet
from companion.pages.home.sample import next_photo
from companion.pages.language import language
from companion.pages.match import cell_lists
from companion.pages.match.table_view import TableView
from companion.pages.pictures import Art, BoardPicture
from companion.pages.services import db, one_at_a_time, services
from companion.problems import N_, NotFound
from companion.scorekeeper.corrections import offers
from companion.scorekeeper.corrections.edits import laid_by, turn_for
from companion.scorekeeper.prompts import share_out
from companion.scorekeeper.reconciling import Stretch
from companion.scorekeeper.report import write_report
from companion.store import decks, history, keys, people, photos

routes = Blueprint("match", __name__, url_prefix="/matches/<match>")
routes.add_app_template_global(PaperSheet, "paper_of")
routes.record_once(lambda state: state.app.jinja_env.globals.update(finale=finale))


@routes.app_template_global()
def show_art(t: TableView) -> Art:
    """Tiles for examples. A deck that is being learned has blanks, and changes with every photo."""
    return Art(decks.sample(db())) if not t.art.kept.playable else t.art


@routes.app_template_global()
def game_in_trouble() -> str | None:
    """One whose box does not read, so that a deck which has just been taught can be offered to it."""
    with services().memory:
        return next((match for match, trouble in services().troubles.items() if trouble.needs_rescue), None)


def _live(match: str, render: Callable[[str], str]) -> Response:
    """A page that phones keep asking for. Unless the match has changed, nothing is rendered."""
    stamp = f"{services().stamp(match)}.{language()}"
    reply = Response(status=304) if request.if_none_match.contains(stamp) else make_response(render(stamp))
    reply.set_etag(stamp)
    return reply


@routes.get("")
@opens_with("table")
def table(match: str) -> Response:
    def render(stamp: str) -> str:
        t, latest = TableView(match), cell_lists.cells_in("latest")
        board = t.board
        if t.screen == "catch_up":
            board = t.choosing(t.match.board, t.sheet.draft.play, latest, cell_lists.toggling("latest"))
        samples_left = t.kept.sample and bool(next_photo(t.sheet))
        return render_template(
            "match/table.html", t=t, stamp=stamp, board=board, latest=sorted(latest), samples_left=samples_left
        )

    return _live(match, render)


@routes.get("/scoreboard")
@opens_with("watch")
def scoreboard(match: str) -> ResponseReturnValue:
    if keys.rematch_of(db(), match) and history.summary(db(), match).ending:
        return redirect(url_for("access.rematch", match=match, watch=1))
    return _live(match, lambda stamp: render_template("match/scoreboard.html", t=TableView(match), stamp=stamp))


@routes.get("/cell/<int(signed=True):row>/<int(signed=True):col>")
@opens_with("table")
def cell(match: str, row: int, col: int) -> str:
    t, at = TableView(match), (row, col)
    entry = t.sheet.entry(name) if (name := request.args.get("entry")) else None
    owner = laid_by(t.sheet, at)
    tile = t.match.board.get(at) or (t.draft.play.get(at) if t.draft and not entry else None)
    photo = t.entry_photo(entry) if entry else t.draft_photo() or t.entry_photo(owner)
    table = t.board_after(entry).tiles if entry else t.board.tiles
    return render_template(
        "match/cell.html",
        t=t,
        board=BoardPicture(t.art, table, asked=[at]),
        fits=None if tile or t.match.behind else fitting(table, at, t.match.rules),
        cell=at,
        tile=tile,
        entry=entry,
        owner=owner,
        edited=turn_for(t.sheet, at, entry),
        photo=photo,
    )


@routes.get("/turns")
@opens_with("table")
def turns(match: str) -> Response:
    return _live(match, lambda stamp: render_template("match/turns.html", t=TableView(match), stamp=stamp))


@routes.get("/turns/<entry>")
@opens_with("table")
def turn(match: str, entry: str) -> str:
    t = TableView(match)
    found = t.sheet.entry(entry)
    return render_template(
        "match/turn.html", t=t, entry=found, offers=found.is_turn and offers.for_turn(t.sheet, found)
    )


@routes.get("/turns/<entry>/<any(before, after):when>")
@opens_with("table")
def whole_photo(match: str, entry: str, when: str) -> str:
    t = TableView(match)
    found = t.sheet.entry(entry)
    if not (photo := t.photo_before(found) if when == "before" else t.entry_photo(found)):
        raise NotFound(N_("That photo is not kept."))
    return render_template("match/photo.html", t=t, entry=found, photo=photo, when=when)


@routes.get("/turns/<entry>/missing")
@opens_with("table")
def missing_turn(match: str, entry: str) -> str:
    t, chosen = TableView(match), cell_lists.cells_in("chosen")
    then = t.sheet.before(found := t.sheet.entry(entry))
    board = t.missing_before(found, chosen, cell_lists.toggling("chosen"))
    return render_template("match/missing.html", t=t, entry=found, then=then, board=board, chosen=sorted(chosen))


@routes.get("/turns/<entry>/share")
@opens_with("table")
def share_again(match: str, entry: str) -> str:
    t = TableView(match)
    if not (stretch := Stretch.around(t.sheet, found := t.sheet.entry(entry))) or not stretch.ways:
        raise NotFound(N_("That choice is no longer on offer."))
    return render_template("match/share_again.html", t=t, entry=found, prompt=share_out(stretch, *t.said))


@routes.get("/<any(more, fix, seats, count, screens, settings, tileset):page>")
@opens_with("table")
def form(match: str, page: str) -> str:
    # Who else plays in this house, and with which decks, is the owner's business.
    arts = [Art(kept) for kept in decks.playable(db()) if g.is_owner or kept.built_in] if page == "tileset" else []
    known = people.everyone(db()) if g.is_owner and page == "seats" else []
    return render_template(f"match/{page}.html", t=TableView(match), people=known, arts=arts)


@routes.get("/card")
@opens_with("table")
def card(match: str) -> str:
    t = TableView(match)
    return render_template("match/card.html", t=t, card=summaries.card(t))


@routes.get("/photos/<photo>.jpg")
@opens_with("table")
def photo(match: str, photo: str) -> Response:
    reply = send_file(photos.existing(db(), match, photo))
    reply.headers["Cache-Control"] = "private, max-age=31536000, immutable"
    return reply


@routes.get("/report")
@one_at_a_time
def report(match: str) -> Response:
    """The owner's alone: the whole photo may show a rack."""
    t = TableView(match)
    with services().memory:
        original = services().originals.get(match)
    if not original:
        raise NotFound(N_("Whole photos are kept for an hour at most. Take the photo again, then save the report."))
    file = write_report(original.data, original.deck, original.known)
    return send_file(io.BytesIO(file), as_attachment=True, download_name=f"facegram-report-{t.id}.zip")
