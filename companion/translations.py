"""The languages that the page and the printed sheets come in."""

import gettext
import io
from datetime import UTC, datetime
from functools import cache

from companion.assets import WEB

LANGUAGES = {"en": "English", "es": "Español"}
FOLDER = WEB / "translations"


@cache
def catalogue(tag: str) -> gettext.NullTranslations:
    return gettext.NullTranslations() if tag == "en" else gettext.GNUTranslations(io.BytesIO(compiled(tag)))


def compiled(tag: str) -> bytes:
    """In memory, so there is no build step to forget. Only the site carries it ready made."""
    if (ready := FOLDER / f"{tag}.mo").exists():
        return ready.read_bytes()
    from babel.messages import Catalog, mofile, pofile

    whole = Catalog(fuzzy=False, creation_date=datetime(2026, 1, 1, tzinfo=UTC))  # or each build would differ
    for area in sorted((FOLDER / tag).glob("*.po")):
        for message in pofile.read_po(io.BytesIO(area.read_bytes())):
            if message.id:
                whole[message.id] = message
    mofile.write_mo(packed := io.BytesIO(), whole)
    return packed.getvalue()
