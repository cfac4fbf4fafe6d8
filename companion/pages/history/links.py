"""A game in a link: making one, and looking at one before it joins the history."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

from flask import Blueprint, Response, abort, g, jsonify, render_template, request, url_for
from pydantic import TypeAdapter
from qrcode import ERROR_CORRECT_L

from companion.game.results import results
from companion.game.tiles import TRAITS, Tile
from companion.pages import words
from companion.pages.access import address_for_others
from companion.pages.guards import opens_with
from companion.pages.match.table_view import TableView
from companion.pages.pictures import Art, BoardPicture
from companion.pages.qr_codes import qr_code
from companion.pages.replies import sent
from companion.pages.services import db, host
from companion.problems import Problem
from companion.scorekeeper.sheet import Sheet, tiles_of
from companion.store import decks, history, links
from companion.store.drawn_tiles import STROKES, Looks, drawn
from companion.store.links import Linked
from companion.vision.photo import as_jpeg

routes = Blueprint("links", __name__)
MOST_IN_A_CODE = 2400  # letters; a denser code cannot be read from a phone's screen


@dataclass(frozen=True)
class Sent:
    link: str


SENT = TypeAdapter(Sent)


@dataclass(frozen=True)
class DrawnArt(Art):
    looks: Looks

    def url(self, tile: Tile) -> str:
        ink, mood, pips = self.looks.parts(tile)
        return url_for("links.tile", ink=ink, mood=mood or "unknown", pips=pips)


class LinkView:
    """What the score sheet's macros need of a game that is not stored."""

    def __init__(self, linked: Linked) -> None:
        self.file, looks = linked.file, linked.looks or Looks.of(decks.sample(db()).deck)
        self.sheet = Sheet(self.file.setup, [logged.event for logged in self.file.events])
        self.match, self.results = self.sheet.match, results(self.sheet.match)
        whole = replace(deck := looks.deck(), legend=replace(deck.legend, learning=False, inferred=()))
        self.art = DrawnArt(decks.KeptDeck(looks.id, "", 0, whole), looks)
        self._people = {person.id: person for person in self.file.people}

    def who(self, seat: str | None) -> str:
        person = self._people.get(self.file.seats.get(seat or "") or "")
        return self._people.get(person.merged_into or "", person).name if person else seat or ""

    def face(self, seat: str) -> int:
        return self.match.faces.get(seat, 0)

    def listed(self, seats: Iterable[str]) -> str:
        return words.listed(map(self.who, seats))

    def url(self, _page: str, entry: str) -> str:
        return f"#turn-{entry}"

    def board_after(self, step: int) -> BoardPicture:
        if not step:
            return BoardPicture(self.art, {})
        match = self.sheet.before(entry := self.match.entries[step - 1])
        match.apply(entry.move)
        return BoardPicture(self.art, match.board, tiles_of(entry), entry.verdict)


@routes.app_template_global()
def game_link(match: str) -> dict[str, Any] | None:
    """None for a game that is too long for one."""
    base = host().site_url or address_for_others() + request.script_root
    try:
        link = f"{base.rstrip('/')}/#{links.fragment(db(), match)}"
    except Problem:
        return None
    return {"link": link, "qr": qr_code(link, ERROR_CORRECT_L) if len(link) <= MOST_IN_A_CODE else None}


@routes.get("/matches/<match>/link")
@opens_with("table")
def share(match: str) -> str:
    return render_template("history/share.html", t=TableView(match))


@routes.get("/link")
@opens_with("none")
def paste() -> str:
    return render_template("history/paste.html")


@routes.post("/link")
@opens_with("none")
def look() -> str:
    """It stores nothing. Only the browser sees a link's fragment, so the page sends it."""
    game = LinkView(linked := links.read(link := request.form.get("link", "")))
    steps = len(game.match.entries)
    return render_template(
        "history/linked.html",
        game=game,
        link=link.rpartition("#")[2].strip(),
        step=min(max(request.form.get("step", steps, int), 0), steps),
        held=links.holder(db(), linked) if g.is_owner else None,
    )


@routes.post("/api/link")
def add() -> Response:
    match, report = links.take_in(db(), links.read(sent(SENT).link))
    if not match:
        return jsonify(**report.as_json(), id=None, next=url_for("data.overview", imported=1))
    goes_on = not history.summary(db(), match).ending and not history.other_versions(db(), match)
    return jsonify(
        **report.as_json(), id=match, next=url_for("match.table" if goes_on else "history.summary", match=match)
    )


@routes.get(f"/link/tiles/<string(length=6):ink>-<mood>-<int(max={TRAITS}):pips>.jpg")
@opens_with("none")
def tile(ink: str, mood: str, pips: int) -> Response:
    if ink.strip("0123456789abcdef"):
        abort(404)
    jpeg = as_jpeg(drawn(ink, mood if mood in STROKES else None, pips), 90)
    return Response(jpeg, mimetype="image/jpeg", headers={"Cache-Control": "max-age=31536000, immutable"})
