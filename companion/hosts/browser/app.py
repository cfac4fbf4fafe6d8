"""The Flask app, with what the builder made beforehand in place of what a browser cannot make, or makes slowly."""

import hashlib
from pathlib import Path

from flask import Flask, redirect, request, send_from_directory
from jinja2 import FileSystemBytecodeCache
from werkzeug.wrappers import Response

from companion.assets import WEB
from companion.pages.app import create_app
from companion.pages.host import Host
from companion.pages.language import language
from companion.store import decks
from companion.store.database import Database
from companion.vision.deck import open_deck

COMPILED_TEMPLATES, BUILT_IN_DECKS = WEB / "compiled", WEB / "built-in"
PRINTING = "decks.print_and_play"


class BrowserHost(Host):
    in_browser = True  # the templates in `site/` show only here


def create_browser_app(folder: Path) -> Flask:
    app = create_app(BrowserHost(), folder)
    app.jinja_env.bytecode_cache = FileSystemBytecodeCache(str(COMPILED_TEMPLATES))
    app.jinja_env.auto_reload = False
    app.jinja_env.globals["has_games"] = lambda: bool(database_of(app).one("SELECT 1 FROM matches WHERE NOT sample"))
    app.before_request(_send_to_printed_sheets)
    app.add_url_rule("/sample/<int:number>.jpg", view_func=_sample_photo)
    for path in BUILT_IN_DECKS.glob("*.deck"):
        _add_once(database_of(app), path)
    return app


def database_of(app: Flask) -> Database:
    return app.extensions["services"].db  # type: ignore[no-any-return]


def printed_sheets(paper: str, tag: str) -> str:
    """Their path in the site."""
    return f"printed/{tag}/facegram-{paper}.pdf"


def _send_to_printed_sheets() -> Response | None:
    if request.endpoint != PRINTING or not request.view_args:
        return None
    return redirect(request.root_url + printed_sheets(request.view_args["paper"], language()))


def _sample_photo(number: int) -> Response:
    """For “Test this phone”."""
    return send_from_directory(WEB / "sample", f"turn-{number}.jpg")


def _add_once(db: Database, path: Path) -> None:
    """Its id comes from its bytes, so one that the players have renamed or removed stays that way."""
    deck_id = hashlib.sha256(path.read_bytes()).hexdigest()[:12]
    if not decks.exists(db, deck_id) and decks.deleted_at(db, deck_id) < 0:
        decks.add(db, open_deck(path), path.stem, deck_id)
