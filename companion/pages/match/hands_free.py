"""A camera that watches the table: choosing it, and its frames."""

from dataclasses import dataclass, replace
from typing import Any
from urllib.parse import urlsplit

from flask import Blueprint, Response, abort, g, jsonify, render_template, request
from pydantic import TypeAdapter

from companion.backends import imaging
from companion.pages.guards import opens_with
from companion.pages.match import camera_words
from companion.pages.match.table_view import TableView
from companion.pages.replies import sent, takes_up_to, time_taken
from companion.pages.services import db, host, services
from companion.problems import N_, NotFound, Outdated, Problem
from companion.scorekeeper import readings
from companion.scorekeeper.sheet import LAPTOP, Countdown, Device, Sheet
from companion.store import matches
from companion.vision.live.frames import Frame
from companion.vision.photo import as_jpeg

routes = Blueprint("hands_free", __name__)
routes.add_app_template_global(camera_words.trouble, "camera_trouble")
MOST_FRAME_BYTES = 8 * 2**20
PREVIEW = 800  # pixels wide


@dataclass(frozen=True)
class Settings:
    """What is left out stays as it is."""

    camera: Device | None = None
    speaker: Device | None = None
    countdown: Countdown | None = None


SETTINGS = TypeAdapter(Settings)


@routes.get("/matches/<match>/hands-free")
@opens_with("table")
def set_up(match: str) -> str:
    t, port = TableView(match), host().https_port
    name = request.host.removesuffix(f":{urlsplit(request.host_url).port}")
    secure = port and f"https://{name}:{port}{t.url('hands_free.set_up', key=t.kept.key)}"
    return render_template("match/hands_free.html", t=t, secure=secure, webcam=g.is_owner and host().webcam)


@routes.post("/api/matches/<match>/hands-free")
@opens_with("table")
def change(match: str) -> Response:
    given = {name: value for name, value in vars(sent(SETTINGS)).items() if value is not None}
    if given.get("camera") and not matches.load(db(), match).deck:
        raise Problem(N_("This game has no camera yet. Choose its tiles under More, in “Put something right”."))
    before = matches.hands_free(db(), match).camera
    with db().writing():
        if given.get("camera") == LAPTOP:
            if not g.is_owner:
                abort(403)
            if not host().webcam:
                raise Problem(N_("The laptop has no camera to use. Start it again with --camera 0."))
            for other in matches.watched_by(db(), LAPTOP):
                matches.update(db(), other, lambda sheet: _set(sheet, camera=""))
        matches.update(db(), match, lambda sheet: _set(sheet, **given))
    if given.get("camera"):
        services().stop_watching(match)
    elif before and "camera" in given and (feed := services().feed_if_any(match)):
        feed.stop(before)
    return jsonify(vars(matches.load(db(), match).sheet.pending.hands_free))


def _set(sheet: Sheet, **settings: Any) -> None:
    sheet.watch_with(replace(sheet.pending.hands_free, **settings))
    if "camera" in settings:
        readings.stop_watching(sheet)


@routes.post("/api/matches/<match>/frame")
@opens_with("table")
@takes_up_to(MOST_FRAME_BYTES)
def frame(match: str) -> Response:
    settings, device, taken = matches.hands_free(db(), match), request.args.get("camera", ""), time_taken()
    is_camera = device == settings.camera and device not in ("", LAPTOP)
    feed = services().feed(match) if is_camera else services().feed_if_any(match)
    if not feed or not (is_camera or feed.is_owed(device, taken)):
        raise Outdated(N_("This phone is no longer the game's camera."))
    feed.see(Frame.from_bytes(taken, request.get_data(cache=False), "glimpse" not in request.args), settings.countdown)
    watcher = feed.camera.watcher
    return jsonify(wait=watcher.pace, whole=watcher.wants_look, **camera_words.about(feed.camera.aim))


@routes.get("/matches/<match>/webcam.jpg")
def preview(match: str) -> Response:
    """The owner's alone: the whole picture may show a rack."""
    latest = webcam.latest if (webcam := host().webcam) else None
    if not latest or matches.hands_free(db(), match).camera != LAPTOP:
        raise NotFound(N_("The laptop's camera is not watching this game."))
    pixels = latest.whole()
    picture = imaging.resized(pixels, PREVIEW, PREVIEW * len(pixels) // pixels.shape[1])
    return Response(as_jpeg(services().feed(match).camera.aim.drawn_on(picture)), mimetype="image/jpeg")
