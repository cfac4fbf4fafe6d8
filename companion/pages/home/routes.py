"""The first screen, setting up a game, and the rules."""

import io
import zipfile
from contextlib import suppress
from datetime import date
from importlib.metadata import metadata

from flask import Blueprint, Response, g, jsonify, redirect, render_template, request, send_file, url_for
from flask.typing import ResponseReturnValue
from font_fredoka_one import font_files
from pydantic import TypeAdapter

from companion.assets import MODELS, PACKAGE, WEB
from companion.game import moves
from companion.pages.guards import opens_with
from companion.pages.home import new_games
from companion.pages.home.last_table import LastTable, last_result, last_table
from companion.pages.home.rule_examples import examples
from companion.pages.match.table_view import TableView
from companion.pages.pictures import Art
from companion.pages.replies import once, sent
from companion.pages.services import LEARN, db
from companion.problems import Problem
from companion.store import decks, deleting, matches, people

routes = Blueprint("home", __name__)
OPEN_SHOWN = 24
WEEK = 7 * 24 * 3600
WINNERS_SHARE = 520  # a whole box yields some 450 points, and the winner takes a little over an even share
NEW_MATCH = TypeAdapter(new_games.NewMatch)


@routes.get("/")
@opens_with("any")
def home() -> ResponseReturnValue:
    if not g.is_owner:
        return redirect(url_for("access.join"))
    tables = []
    for match in matches.under_way(db(), OPEN_SHOWN):
        # History lists a damaged game, and says what to do about it.
        with suppress(Problem):
            tables.append(TableView(match))
    return render_template("home.html", tables=tables, art=_own_art(), result=last_result(db()))


def _own_art() -> Art:
    """The tiles that were played with last, if I have seen them all."""
    deck = last_table(db()).deck
    with suppress(Problem):
        if deck and (kept := decks.load(db(), deck)).playable:
            return Art(kept)
    return Art(decks.sample(db()))


@routes.app_template_global()
def usual_faces() -> dict[str, int]:
    return people.faces(db(), people.everyone(db()))


@routes.get("/new")
def new() -> str:
    past = request.args.get("past")
    last = LastTable() if past else last_table(db())
    return render_template(
        "new.html",
        arts=[Art(kept) for kept in decks.playable(db())],
        last=last,
        seated=[(None, name) for name in last.players],
        targets=(moves.CHILDRENS_TARGET, moves.HIGHEST_TARGET),
        people=(known := people.everyone(db())),
        faces=people.faces(db(), known) | last.faces,
        reach=WINNERS_SHARE,
        deck=request.args.get("deck") or (None if last.typed or past == "totals" else LEARN),
        past=past,
        today=date.today(),
    )


@routes.post("/api/matches")
def create() -> ResponseReturnValue:
    form = sent(NEW_MATCH)
    return once(lambda: _opening(new_games.start(form), "history.summary" if form.finished else "match.table"))


@routes.post("/api/matches/<match>/rematch")
def rematch(match: str) -> ResponseReturnValue:
    return _opening(new_games.rematch(match))


@routes.post("/api/sample")
def sample() -> ResponseReturnValue:
    deleting.forget_old_samples(db())
    return once(lambda: _opening(new_games.sample()))


def _opening(match: str, page: str = "match.table") -> Response:
    return jsonify(id=match, next=url_for(page, match=match))


@routes.get("/rules")
@opens_with("any")
def rules() -> str:
    art = _own_art() if g.is_owner else Art(decks.sample(db()))
    return render_template("rules.html", art=art, examples=examples(art))


@routes.get("/lettering.ttf")
@opens_with("none")
def lettering() -> ResponseReturnValue:
    return send_file(font_files["FredokaOne"], "font/ttf", max_age=WEEK)


@routes.get("/source.zip")
@opens_with("any")
def source() -> ResponseReturnValue:
    """The licence asks that everyone who uses the page can get the code that serves it, internet or not."""
    root, packed = WEB.parent, io.BytesIO()
    folders = {PACKAGE, WEB, MODELS, root / "datasets", root / "tools", root / "site_builder"}
    files = {path for folder in folders for path in folder.rglob("*") if "__pycache__" not in path.parts}
    files |= {root / name for name in ("LICENSE", "Makefile", "pyproject.toml", "package.json", "package-lock.json")}
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
        archive.writestr("README.md", metadata("facegram-companion").json.get("description", ""))  # type: ignore[arg-type]
        for path in sorted(path for path in files if path.is_file()):
            archive.write(path, path.relative_to(root))
    packed.seek(0)
    return send_file(packed, as_attachment=True, download_name="facegram-companion-source.zip")
