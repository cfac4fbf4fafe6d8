"""Who may ask for what. A route needs the owner's key unless it is marked otherwise."""

import re
from collections.abc import Callable
from typing import TypeVar
from urllib.parse import quote, urlencode, urlsplit

from flask import Flask, Response, abort, current_app, g, redirect, render_template, request
from werkzeug.wrappers import Response as Reply

from companion.pages.services import db, host
from companion.problems import N_, Refused
from companion.store import keys

COOKIE, SECURE_COOKIE = "facegram_keys", "__Host-facegram_keys"
KEYS_KEPT = 16
YEAR = 365 * 24 * 3600
HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' blob:; "
    "font-src 'self'; connect-src 'self' blob:; form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
}
View = TypeVar("View", bound=Callable[..., object])


def opens_with(key: str) -> Callable[[View], View]:
    """`table`: the key of the match in the URL. `watch`: that, or its watching key. `any`: any key. `none`: no key."""

    def mark(view: View) -> View:
        view.opens_with = key  # type: ignore[attr-defined]
        return view

    return mark


def install(app: Flask) -> None:
    app.before_request(_check_origin)
    app.before_request(_lead_to_https)
    app.before_request(_check_key)
    app.after_request(_add_headers)


def give_key(reply: Reply, given: str) -> Reply:
    # The owner's key must outlast any number of matches joined after it.
    held = sorted(dict.fromkeys([given, *_held()]), key=lambda key: not keys.is_owner(db(), [key]))
    reply.set_cookie(_cookie(), ".".join(held[:KEYS_KEPT]), YEAR, secure=_needs_https(), httponly=True, samesite="Lax")
    return reply


def _held() -> list[str]:
    return [key for key in request.cookies.get(_cookie(), "").split(".") if key][:KEYS_KEPT]


def _cookie() -> str:
    return SECURE_COOKIE if _needs_https() else COOKIE


def _name_asked_for() -> str:
    try:
        return urlsplit(f"//{request.host}").hostname or ""
    except ValueError:
        return ""


def _needs_https() -> bool:
    return host().needs_https(_name_asked_for(), request.remote_addr or "localhost")


def _lead_to_https() -> Reply | None:
    """Over plain HTTP, another device gets one page, which asks for no key and looks at none."""
    if request.is_secure or request.endpoint in ("static", "home.lettering") or not _needs_https():
        return None
    secure = f"https://{re.sub(r':[0-9]+$', '', request.host)}:{host().https_port}"
    if request.path.startswith("/api/"):
        raise Refused(N_("Other devices must use %(address)s, so that nobody can overhear their keys."), address=secure)
    page = render_template("doorway.html", secure=secure + quote(request.path if request.method == "GET" else "/"))
    reply = Response(page, 200 if request.method in ("GET", "HEAD") else 403)
    if COOKIE in request.cookies:
        reply.delete_cookie(COOKIE)
    return reply


def _check_origin() -> None:
    host().note_visitor(request.remote_addr or "localhost")
    if not host().answers_to(_name_asked_for()):
        raise Refused(N_("This is not one of this computer's addresses. Use the one that it shows, or --allow-host."))
    if request.method not in ("GET", "HEAD"):
        foreign = request.headers.get("Sec-Fetch-Site") in ("cross-site", "same-site")
        if foreign or request.headers.get("Origin", request.host_url.rstrip("/")) != request.host_url.rstrip("/"):
            raise Refused(N_("That request came from another site, so it was refused."))


def _check_key() -> Reply | None:
    if request.endpoint == "static":
        return None
    offered = request.args.get("key") if request.method == "GET" and request.url_rule else None
    if offered and any(opens(db(), [offered]) for opens in (keys.is_owner, keys.matches_opened, keys.matches_watched)):
        rest = urlencode([pair for pair in request.args.items() if pair[0] != "key"])
        return give_key(redirect(request.script_root + request.path + (f"?{rest}" if rest else "")), offered)
    bearer = request.authorization.token if request.authorization else None
    held = [bearer] if bearer else _held()
    g.is_owner = not host().is_shared or keys.is_owner(db(), held)
    # A guest's matches: those that it may change, and all that it may see.
    g.playing = [] if g.is_owner else keys.matches_opened(db(), held)
    g.matches = [] if g.is_owner else list(dict.fromkeys(g.playing + keys.matches_watched(db(), held)))
    needed = getattr(current_app.view_functions.get(request.endpoint or ""), "opens_with", "owner")
    match = (request.view_args or {}).get("match")
    opened = {"none": True, "any": g.matches, "watch": match in g.matches, "table": match in g.playing}
    if g.is_owner or opened.get(needed):
        return None
    if not g.matches:
        abort(401)
    if needed not in ("watch", "table"):
        abort(403)
    if match in g.matches:
        raise Refused(N_("This screen can only watch. To keep score, ask a player for the game's code."))
    raise Refused(N_("Ask a player for this game's code. Scan the QR code on their phone, or type the code."))


def _add_headers(reply: Response) -> Response:
    reply.headers.update(HEADERS)
    reply.headers.setdefault("Cache-Control", "no-store")
    return reply
