"""The languages that the page and the printed sheets come in."""

import gettext
import io
from functools import cache

from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po

from companion.assets import WEB

LANGUAGES = {"en": "English", "es": "Español"}


@cache
def catalogue(tag: str) -> gettext.NullTranslations:
    """Compiled in memory, so there is no build step to forget."""
    if tag == "en":
        return gettext.NullTranslations()
    compiled = io.BytesIO()
    with (WEB / "translations" / f"{tag}.po").open("rb") as source:
        write_mo(compiled, read_po(source))
    compiled.seek(0)
    return gettext.GNUTranslations(compiled)
