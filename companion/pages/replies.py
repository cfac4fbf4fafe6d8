"""Reading requests, and answering those that fail."""

import json
import time
from collections.abc import Callable
from contextlib import suppress
from importlib.metadata import metadata
from typing import Any, TypeVar
from urllib.parse import urlencode

from flask import Flask, Response, current_app, jsonify, render_template, request, url_for
from flask.typing import ResponseReturnValue
from pydantic import TypeAdapter, ValidationError
from werkzeug.exceptions import HTTPException

from companion.pages import words
from companion.pages.guards import View
from companion.pages.language import _
from companion.pages.services import db
from companion.problems import N_, CannotStore, NotFound, Outdated, Problem, Refused
from companion.store import receipts
from companion.text import clean_name, decoded
from companion.vision.decide.turn import OtherTiles

MOST_JSON = 64 * 2**10
BODY_LOST = "facegram.body_lost"  # in a request's environment: its host had nowhere to put the body
STATUS = {Refused: 403, NotFound: 404, Outdated: 409, CannotStore: 507}
HTTP_MESSAGES = {
    401: N_("Scan the QR code on the laptop or on a player's phone, or type its code."),
    403: N_("This needs the owner's key. Scan the QR code that the laptop shows, or type its code."),
    404: N_("There is no such page."),
    429: N_("Too many wrong codes. Wait a minute, or scan the QR code."),
    500: N_("Something went wrong. Nothing was changed; try again."),
}
NAME_RULE = N_("A name needs 1 to 40 characters.")
# By the field that was refused.
VALUE_MESSAGES = {
    "players": N_("A game needs 2 to 8 players, each with a name of 1 to 40 characters."),
    "target": N_("The points to win must be a whole number from 10 to 500."),
    "points": N_("Points must be a whole number, of three digits at most."),
    "totals": N_("Each total must be a whole number, of four digits at most."),
    "head_start": N_("A head start must be less than the points to win."),
    "count": N_("A player holds 6 tiles at most."),
    "hands": N_("A player holds 6 tiles at most."),
    "bag": N_("The bag holds 0 to 108 tiles."),
    "note": N_("A note can have 500 characters at most."),
    "day": N_("That is not a date that I can use. Write it as 2026-12-25."),
    "countdown": N_("The countdown must be from 1 to 30 seconds."),
    **dict.fromkeys(("name", "player", "guests", "colours", "expressions"), NAME_RULE),
}
OLDEST = 30 * 24 * 3600  # seconds
T = TypeVar("T")


def install(app: Flask) -> None:
    app.register_error_handler(Problem, _refusal)
    app.register_error_handler(HTTPException, _http_failure)
    app.before_request(_limit_body)
    app.before_request(_repeat_answer)
    app.after_request(_keep_answer)
    app.jinja_env.globals.update(words=words, here=here, VERSION=metadata("facegram-companion")["Version"])


def _refusal(problem: Problem) -> ResponseReturnValue:
    status = next((status for kind, status in STATUS.items() if isinstance(problem, kind)), 422)
    if isinstance(problem, OtherTiles) and request.endpoint == "match_api.photo":
        way_on = url_for("match.form", page="tileset", **request.view_args or {})
        return jsonify(error=in_words(problem), way_on=way_on), status
    return failure(in_words(problem), status)


def in_words(problem: Problem) -> str:
    return _(problem.message, **problem.values)


def failure(message: str, status: int) -> ResponseReturnValue:
    if request.path.startswith("/api/"):
        return jsonify(error=message), status
    return render_template("locked.html" if status in (401, 403, 429) else "error.html", message=message), status


def _http_failure(error: HTTPException) -> ResponseReturnValue:
    if error.code == 413:
        limit = words.size(request.max_content_length or 0)
        return failure(_("That is larger than the limit of %(limit)s. Send a smaller one.", limit=limit), 413)
    return failure(
        _(HTTP_MESSAGES.get(error.code or 500, N_("That request could not be understood."))), error.code or 500
    )


def takes_up_to(most_bytes: int) -> Callable[[View], View]:
    """For a route that takes a file. Any other takes only a little JSON."""

    def mark(view: View) -> View:
        view.most_bytes = most_bytes  # type: ignore[attr-defined]
        return view

    return mark


def _limit_body() -> None:
    if request.environ.get(BODY_LOST):
        raise CannotStore(N_("This computer has no room for the upload. Free some space on its disk and try again."))
    view = current_app.view_functions.get(request.endpoint or "")
    request.max_content_length = getattr(view, "most_bytes", MOST_JSON)


def sent(form: TypeAdapter[T]) -> T:
    """The request's JSON, checked."""
    try:
        # Through JSON's own parser again, which refuses half a surrogate pair.
        return form.validate_json(json.dumps(json.loads(decoded(request.get_data(), _("The request")))))
    except ValidationError as error:
        known = [VALUE_MESSAGES[part] for each in error.errors() for part in each["loc"] if part in VALUE_MESSAGES]
        raise Problem(
            known[0] if known else N_("A value is missing or out of range. Check it and try again.")
        ) from None
    except (ValueError, RecursionError):
        raise Problem(N_("That request could not be understood.")) from None


def file_name() -> str:
    """For messages only."""
    return clean_name(request.args.get("name", ""))[:100] or _("The file")


def request_id() -> str | None:
    return request.headers.get("Idempotency-Key", "")[:80] or None


def time_taken() -> float:
    """When the sender made this request. It gives an age, so that its clock need not agree with ours."""
    age = request.args.get("age", 0.0, float)
    return time.time() - (age if 0 <= age < OLDEST else 0)


def here(**changed: Any) -> str:
    """This page's address, with some of its query changed."""
    query = {name: value for name, value in {**request.args, "key": None, "lang": None, **changed}.items() if value}
    return "?" + urlencode(query)


def once(start: Callable[[], Response]) -> Response:
    """For a change that must not be made twice, even across a crash: it is stored together with its receipt."""
    with db().writing():
        if not (reply := _repeat_answer()):
            receipts.keep(db(), request.path, request_id(), (reply := start()).get_data())
    return reply


def _repeat_answer() -> Response | None:
    """A phone that lost the answer sends its request again. A turn's receipt is kept by `Games`, with the turn."""
    receipt = receipts.find(db(), request.path, request_id()) if request.method == "POST" and request_id() else None
    return Response(receipt["answer"], mimetype="application/json") if receipt else None


def _keep_answer(reply: Response) -> Response:
    if request.method == "POST" and reply.status_code == 200 and "match" not in (request.view_args or {}):
        with suppress(CannotStore):
            receipts.keep(db(), request.path, request_id(), reply.get_data())
    return reply
