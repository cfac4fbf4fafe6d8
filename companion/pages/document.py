"""What the one document loads at the start, for every page that it will show."""

from flask import Blueprint

from companion.assets import WEB

routes = Blueprint("document", __name__)
STYLESHEETS = sorted(
    (path.name for path in (WEB / "static").glob("*.css")), key=lambda name: (name != "page.css", name)
)


@routes.app_template_global()
def stylesheets() -> list[str]:
    return STYLESHEETS
