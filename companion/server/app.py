"""The Flask app."""

from collections.abc import Iterable
from pathlib import Path

from flask import Flask

from companion.assets import WEB
from companion.server import guards, language, replies
from companion.server.house import House
from companion.server.routes import access, data, decks, hands_free, history, home, match_api, match_pages, sandbox
from companion.store.database import Database


def create_app(folder: Path | None = None, hosts: Iterable[str] = (), model: Path | None = None) -> Flask:
    """`hosts` are names that reach this computer, besides its own."""
    app = Flask(__name__, template_folder=WEB / "templates", static_folder=WEB / "static")
    app.jinja_options = {"trim_blocks": True, "lstrip_blocks": True}
    app.extensions["house"] = House(Database(folder), hosts, model)
    for part in (language, guards, replies):
        part.install(app)
    for area in (access, home, decks, match_pages, match_api, hands_free, sandbox, history, data):
        app.register_blueprint(area.routes)
    return app
