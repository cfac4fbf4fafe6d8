"""Outlines for the camera in the page, before a photo is taken."""

from flask import Blueprint, Response, jsonify, request

from companion.pages import words
from companion.pages.guards import opens_with
from companion.pages.match import camera_words
from companion.pages.match.table_view import TableView
from companion.pages.replies import file_name, takes_up_to
from companion.pages.services import one_at_a_time
from companion.vision.live.aim import aim
from companion.vision.photo import Photo, decode
from companion.vision.sighting import tile_at_middle

routes = Blueprint("viewfinder", __name__)
MOST_BYTES = 2 * 2**20


@routes.post("/api/matches/<match>/viewfinder")
@opens_with("table")
@takes_up_to(MOST_BYTES)
@one_at_a_time
def outline(match: str) -> Response:
    """It changes nothing. Before a photo the picture is a small copy, so only its light says anything of that."""
    photo = decode(request.get_data(cache=False), file_name())
    seen, name = aim(photo, None, {}), _name_at_middle(match, photo) if "marks" in request.args else None
    if "propped" in request.args:
        return jsonify(name=name, **camera_words.about(seen))
    return jsonify(outlines=seen.outlines, warning=words.aim("dark") if seen.warning == "dark" else None, name=name)


def _name_at_middle(match: str, photo: Photo) -> str | None:
    """For a colour-blind player."""
    art = TableView(match).art
    return art.name(tile) if (tile := tile_at_middle(photo, art.kept.deck)) else None
