"""Tiles in the reader's language. Names that teaching gave are translated; names that a player typed are not."""

import re
from collections import Counter
from typing import NamedTuple

from companion.game.tiles import Tile
from companion.pages.language import _
from companion.printing.printed import EXPRESSIONS as PRINTED_EXPRESSIONS
from companion.problems import N_
from companion.vision.deck import Legend
from companion.vision.teaching.inks import NAMES

# Listed here to be translated.
MOODS = (
    N_("happy"), N_("laughing"), N_("sad"), N_("crying"), N_("angry"), N_("surprised"), N_("scared"), N_("worried"),
    N_("neutral"), N_("winking"), N_("cheeky"), N_("sleepy"), N_("loving"), N_("kissing"), N_("cool"), N_("dizzy"),
)  # fmt: skip
# A message for each colour, since in Spanish the colour agrees with "cara".
FACES = (
    N_("red %(expression)s face"), N_("orange %(expression)s face"), N_("yellow %(expression)s face"),
    N_("lime %(expression)s face"), N_("green %(expression)s face"), N_("turquoise %(expression)s face"),
    N_("blue %(expression)s face"), N_("purple %(expression)s face"), N_("pink %(expression)s face"),
    N_("brown %(expression)s face"), N_("white %(expression)s face"), N_("grey %(expression)s face"),
    N_("black %(expression)s face"),
)  # fmt: skip


class ExpressionName(NamedTuple):
    word: str  # empty for a picture that is no face
    number: str = ""  # only where the word alone would not tell it from the others

    def __str__(self) -> str:
        return f"{self.word} {self.number}".strip()


def colour(name: str) -> str:
    if re.fullmatch("c[1-6]", name):
        return _("colour %(number)s", number=name[1])
    return _(name) if name in NAMES else name


def expressions(legend: Legend) -> list[str]:
    """Six names, no two alike."""
    return [str(name) for name in _expression_names(legend)]


def tile(legend: Legend, which: Tile) -> str:
    """As in "red angry face", or "red face no. 5"."""
    name, (word, number) = legend.colours[which.colour], _expression_names(legend)[which.expression]
    if (message := f"{name} %(expression)s face") in FACES:
        return _joined(_(message, expression=word), number)
    return _joined(_("%(colour)s %(expression)s face", colour=colour(name), expression=word), number)


def _expression_names(legend: Legend) -> list[ExpressionName]:
    names, unnamed = [], [_is_unnamed(name) for name in legend.expressions]
    for place, name in enumerate(legend.expressions):
        if not unnamed[place]:
            names.append(ExpressionName(_(name) if name in PRINTED_EXPRESSIONS else name))
        elif mood := legend.moods and legend.moods[place]:
            names.append(ExpressionName(_(mood)))
        else:
            names.append(ExpressionName("", _number(place)))
    # A typed name keeps its word to itself. It takes a number only if it still clashes, as "triste" does with "sad".
    for may_change in (unnamed, *[[True] * len(names)] * len(names)):
        uses = Counter(str(name).casefold() for name in names)
        names = [
            name._replace(number=_number(place)) if may_change[place] and uses[str(name).casefold()] > 1 else name
            for place, name in enumerate(names)
        ]
        if len(uses) == len(names):
            break
    return names


def _is_unnamed(name: str) -> bool:
    return bool(re.fullmatch("e[1-6]", name))


def _number(place: int) -> str:
    return _("no. %(number)s", number=place + 1)


def _joined(*parts: str) -> str:
    return " ".join(" ".join(parts).split())
