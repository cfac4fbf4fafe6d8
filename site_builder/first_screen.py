"""What a browser needs before Python has started: the first screen, the icons, and the manifests for installing."""

import base64
import hashlib
import io
import json
import re
from typing import Any

from flask import Flask, get_template_attribute
from markupsafe import Markup
from PIL import Image, ImageDraw

from companion.assets import PACKAGE, WEB
from companion.translations import LANGUAGES

HOST = PACKAGE / "hosts" / "browser" / "static"
ICON_SIDES = 180, 192, 512  # an iPhone's, and the two that Android asks for
# Nothing may be sent anywhere else, whatever a library or an imported file tries.
POLICY = (
    "default-src 'self'; script-src 'self' {script} 'wasm-unsafe-eval'; style-src 'self' {style}; "
    "connect-src 'self' blob:; img-src 'self' blob:; font-src 'self' data:; form-action 'self'; base-uri 'none'"
)


def first_screen(app: Flask) -> dict[str, bytes]:
    page_style = (WEB / "static" / "page.css").read_text("utf-8")
    colours = {name: _colour(name, page_style) for name in ("paper", "felt", "gold", "ink")}
    font = base64.b64encode(app.test_client().get("/lettering.ttf").data).decode()
    style = page_style.replace("../lettering.ttf", f"data:font/ttf;base64,{font}")
    style += (HOST / "launch.css").read_text("utf-8")
    script = (HOST / "launch.js").read_text("utf-8")
    policy = POLICY.format(script=_allowed(script), style=_allowed(style))
    sections = {tag: _rendered(app, tag, "words") for tag in LANGUAGES}
    page = _rendered(app, "en", "page", sections, Markup(style), Markup(script), policy, colours["felt"])
    files = {"index.html": page.encode()}
    files |= {f"icons/{side}.png": _icon(side, colours) for side in ICON_SIDES}
    return files | {f"{tag}.webmanifest": _manifest(app, tag, colours) for tag in LANGUAGES}


def _rendered(app: Flask, tag: str, macro: str, *values: Any) -> Markup:
    with app.test_request_context(query_string={"lang": tag}):
        return Markup(get_template_attribute("site/launch.html", macro)(*values))


def _colour(name: str, style: str) -> str:
    """As it is by day, which comes first."""
    return str(re.findall(rf"--{name}: (#\w+)", style)[0])


def _allowed(inline: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(inline.encode()).digest()).decode()}'"


def _manifest(app: Flask, tag: str, colours: dict[str, str]) -> bytes:
    icons = [
        {"src": f"icons/{side}.png", "sizes": f"{side}x{side}", "type": "image/png", "purpose": purpose}
        for side in ICON_SIDES[1:]
        for purpose in ("any", "maskable")
    ]
    manifest = {
        "name": "FACEGRAM",
        "description": _rendered(app, tag, "description").unescape(),
        "lang": tag,
        "start_url": ".",
        "scope": ".",
        "display": "standalone",
        "background_color": colours["paper"],
        "theme_color": colours["felt"],
        "icons": icons,
    }
    return json.dumps(manifest, ensure_ascii=False, indent=1).encode()


def _icon(side: int, colours: dict[str, str]) -> bytes:
    """The page's face, well inside the middle, since a phone cuts an icon to its own shape."""
    icon = Image.new("RGB", (2000, 2000), colours["felt"])
    pen = ImageDraw.Draw(icon)
    pen.circle((1000, 1000), 660, colours["gold"])
    for across in (-1, 1):
        pen.rounded_rectangle((940 + 250 * across, 720, 1060 + 250 * across, 950), 60, colours["ink"])
        pen.circle((1000 + 311 * across, 1161), 59, colours["ink"])
    pen.arc((560, 503, 1440, 1383), 35, 145, colours["ink"], 120)
    icon.resize((side, side), Image.Resampling.LANCZOS).save(packed := io.BytesIO(), "PNG", optimize=True)
    return packed.getvalue()
