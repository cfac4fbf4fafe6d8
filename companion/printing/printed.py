"""A deck of our own, for those who have no box."""

from functools import cache
from typing import Literal

from companion.assets import WEB
from companion.problems import N_
from companion.vision.deck import Deck, open_deck

Paper = Literal["a4", "letter"]
EXPRESSIONS = N_("happy"), N_("sad"), N_("cross"), N_("amazed"), N_("sleepy"), N_("cheeky")
FILE = WEB / "printed.deck"  # `python -m companion.printing.artwork` draws it again


@cache
def printed_deck() -> Deck:
    return open_deck(FILE)
