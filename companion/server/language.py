"""Spanish or English, from the browser unless the reader has chosen."""

import gettext
import io
from functools import cache

from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po
from flask import Flask, Response, request

from companion.assets import WEB

LANGUAGES = {"en": "English", "es": "Español"}
COOKIE = "facegram_language"


def install(app: Flask) -> None:
    app.jinja_env.add_extension("jinja2.ext.i18n")
    app.jinja_env.install_gettext_callables(  # type: ignore[attr-defined]
        lambda text: _catalogue(language()).gettext(text),
        lambda one, many, count: _catalogue(language()).ngettext(one, many, count),
        newstyle=True,
    )
    app.jinja_env.globals.update(language=language, LANGUAGES=LANGUAGES)
    app.after_request(_remember_choice)


def language() -> str:
    chosen = request.args.get("lang") or request.cookies.get(COOKIE)
    liked = (tag.lower().replace("_", "-").split("-")[0] for tag in request.accept_languages.values())
    return next((tag for tag in (chosen, *liked) if tag in LANGUAGES), "en")


def locale() -> str:
    """For numbers and dates. The Spanish is Mexican, like the rulebook."""
    return {"es": "es_MX"}.get(language(), language())


def _(text: str, **values: object) -> str:
    translated = _catalogue(language()).gettext(text)
    return translated % values if values else translated


@cache
def _catalogue(tag: str) -> gettext.NullTranslations:
    """Compiled in memory, so there is no build step to forget."""
    if tag == "en":
        return gettext.NullTranslations()
    compiled = io.BytesIO()
    with (WEB / "translations" / f"{tag}.po").open("rb") as source:
        write_mo(compiled, read_po(source))
    compiled.seek(0)
    return gettext.GNUTranslations(compiled)


def _remember_choice(reply: Response) -> Response:
    if request.args.get("lang") in LANGUAGES:
        reply.set_cookie(COOKIE, request.args["lang"], 365 * 24 * 3600, samesite="Lax")
    return reply
