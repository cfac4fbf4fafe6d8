"""Typing a code, inviting other screens, following a rematch, and changing keys."""

from flask import Blueprint, g, jsonify, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from companion.pages.guards import give_key, opens_with
from companion.pages.language import _
from companion.pages.match.table_view import TableView
from companion.pages.qr_codes import qr_code
from companion.pages.replies import failure
from companion.pages.services import db, host
from companion.problems import N_, NotFound
from companion.store import keys, matches

routes = Blueprint("access", __name__)
GAMES_LISTED = 3


def address_for_others() -> str:
    """A page opened on the laptop itself must still show an address that phones can reach."""
    return host().url_for_others(request.host_url.rstrip("/"))


@routes.app_template_global()
def invitation(path: str, key: str, code: str) -> dict[str, object]:
    base = address_for_others()
    link, half = host().link(base, path, key), len(code) // 2
    return {"base": base, "link": link, "qr": qr_code(link), "code": f"{code[:half]} {code[half:]}"}


@routes.app_template_global()
def watching_invitation(t: TableView) -> dict[str, object]:
    return invitation(t.url("match.scoreboard"), *keys.watching(t.id, t.kept.key))


@routes.app_template_global()
def may_play(match: str) -> bool:
    return bool(g.is_owner or match in g.playing)


@routes.app_template_global()
def rematch_url(match: str) -> str | None:
    """It leads a scoreboard to the next scoreboard, and any other page to the next game."""
    if not keys.rematch_of(db(), match):
        return None
    return url_for("access.rematch", match=match, watch=1 if request.endpoint == "match.scoreboard" else None)


@routes.app_template_global()
def joined_games() -> list[tuple[TableView, str]]:
    """A guest's latest games, each with the page that its key opens."""
    tables = map(TableView, g.get("matches", [])[:GAMES_LISTED])
    return [(t, t.url("match.table" if may_play(t.id) else "match.scoreboard")) for t in tables]


@routes.get("/join")
@opens_with("any")
def join() -> str:
    return render_template("locked.html", message=_("Type the game's code, or scan the QR code on a player's phone."))


@routes.post("/unlock")
@opens_with("none")
def unlock() -> ResponseReturnValue:
    if not (key := host().guess(request.remote_addr or "", lambda: keys.for_code(db(), request.form.get("code", "")))):
        return failure(_("That code opens nothing here. Check it and try again."), 403)
    pages = [
        *(url_for("match.table", match=match) for match in keys.matches_opened(db(), [key])),
        *(url_for("match.scoreboard", match=match) for match in keys.matches_watched(db(), [key])),
        url_for("home.home"),
    ]
    return give_key(redirect(pages[0], 303), key)


@routes.get("/matches/<match>/next")
@opens_with("watch")
def rematch(match: str) -> ResponseReturnValue:
    """Whoever could play in a game, or watch it, can do the same in its rematch."""
    if not (following := keys.rematch_of(db(), match)):
        raise NotFound(N_("This game has no rematch yet."))
    key = matches.load(db(), following).key
    page = "match.table" if may_play(match) and "watch" not in request.args else "match.scoreboard"
    reply = redirect(url_for(page, match=following))
    return reply if g.is_owner else give_key(reply, key if may_play(match) else keys.watching(following, key)[0])


@routes.get("/matches/<match>/invite")
@opens_with("table")
def invite(match: str) -> str:
    return render_template("match/invite.html", t=TableView(match))


@routes.post("/api/matches/<match>/key")
@opens_with("table")
def change_match_key(match: str) -> ResponseReturnValue:
    key = keys.change_match(db(), matches.load(db(), match).id)
    return give_key(jsonify(key=key), key)


@routes.get("/owner")
def owner() -> str:
    key, code = keys.owner(db())
    return render_template("owner.html", key=key, code=code)


@routes.post("/api/key")
def change_owner_key() -> ResponseReturnValue:
    key = keys.change_owner(db())[0]
    return give_key(jsonify(key=key), key)
