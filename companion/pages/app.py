"""The Flask app."""

import mimetypes
from importlib import import_module
from pathlib import Path

from flask import Flask

from companion.assets import WEB
from companion.pages import guards, language, replies
from companion.pages.host import Host
from companion.pages.services import Services
from companion.store.database import Database

BLUEPRINTS = (
    "access",
    "check",
    "decks.routes",
    "document",
    "history.data",
    "history.links",
    "history.routes",
    "home.routes",
    "match.api",
    "match.hands_free",
    "match.screens",
    "match.trials",
    "match.viewfinder",
    "racks.routes",
)

# Windows takes these from its registry, and a browser runs no script that is sent as plain text.
for _kind, _suffix in (
    ("text/javascript", ".js"),
    ("text/css", ".css"),
    ("image/svg+xml", ".svg"),
    ("image/jpeg", ".jpg"),
):
    mimetypes.add_type(_kind, _suffix)


def create_app(host: Host, folder: Path | None = None, model: Path | None = None) -> Flask:
    app = Flask(__name__, template_folder=WEB / "templates", static_folder=WEB / "static")
    app.jinja_options = {"trim_blocks": True, "lstrip_blocks": True}
    app.jinja_env.globals["host"] = host
    app.extensions["services"] = Services(Database(folder), host, model)
    for part in (language, guards, replies):
        part.install(app)
    for area in BLUEPRINTS:
        app.register_blueprint(import_module(f"companion.pages.{area}").routes)
    return app
