"""Text as people type and save it."""

import json
import unicodedata

from companion.problems import N_, Problem

INVISIBLE = dict.fromkeys(map(ord, "\u200b\u200e\u200f\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069\ufeff"))


def decoded(data: bytes, name: str) -> str:
    """JSON's text, which is Unicode: UTF-8 or UTF-16, with or without a byte-order mark."""
    try:
        return data.decode(json.detect_encoding(data))
    except UnicodeDecodeError as error:
        message = N_("%(name)s is not Unicode text, from byte %(place)s on. Save it as UTF-8, or export it again.")
        raise Problem(message, name=name, place=error.start + 1) from None


def clean_name(typed: str) -> str:
    """One form for accents, single spaces, and nothing invisible."""
    words = " ".join(unicodedata.normalize("NFC", typed.translate(INVISIBLE)).split())
    return "".join(letter for letter in words if unicodedata.category(letter) not in ("Cc", "Cs"))


def folded(name: str) -> str:
    """What is left of a name without its case, accents and spaces."""
    letters = unicodedata.normalize("NFKD", clean_name(name).casefold())
    return "".join(letter for letter in letters if not unicodedata.combining(letter) and not letter.isspace())
