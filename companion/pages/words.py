"""Verdicts and tiles in the reader's language."""

from collections.abc import Iterable, Sequence
from datetime import datetime

from babel.dates import format_date
from babel.lists import format_list
from babel.numbers import format_decimal

from companion.game.referee import Fault, Rule, Verdict
from companion.game.tiles import Tiles
from companion.pages.language import _, locale
from companion.pages.tile_names import colour as colour
from companion.pages.tile_names import expressions as expressions
from companion.pages.tile_names import tile as tile
from companion.store.decks import KeptDeck
from companion.vision.deck import Legend
from companion.vision.live.aim import Trouble
from companion.vision.quality import ADVICE
from companion.vision.reading import Advice

PLACING = "REGLAS DE COLOCACIÓN"
SECTIONS = {
    Rule.NOT_ONE_LINE: f"{PLACING} 1",
    Rule.GAP: f"{PLACING} 1",
    Rule.NOT_CONNECTED: f"{PLACING} 4",
    Rule.MISMATCH: "PREPARACIÓN A, B",
    Rule.DUPLICATE: f"{PLACING} 2, 3",
    Rule.TOO_LONG: f"{PLACING} 2, 3",
    Rule.OCCUPIED: f"{PLACING} 4",
    Rule.FOURTH_COPY: "Nota informativa",
}


def fault(broken: Fault, table: Tiles, legend: Legend | None) -> str:
    """With no legend, the tile is only pointed at."""
    is_row = len({row for row, _col in broken.line}) == 1
    line = _("This row") if is_row else _("This column")
    face = tile(legend, table[broken.cells[0]]) if legend and broken.cells[0] in table else _("marked tile")
    return {
        Rule.NOT_ONE_LINE: _("The new tiles are not all in one row or one column."),
        Rule.GAP: _("There is an empty space between the new tiles."),
        Rule.NOT_CONNECTED: _("No new tile touches the board along a side."),
        Rule.MISMATCH: _(
            "%(line)s must share one colour or one expression, and the %(tile)s does not fit.", line=line, tile=face
        ),
        Rule.DUPLICATE: _("%(line)s already has the %(tile)s.", line=line, tile=face),
        Rule.TOO_LONG: _("%(line)s has more than 6 tiles.", line=line),
        Rule.OCCUPIED: _("That cell already holds a tile."),
        Rule.FOURTH_COPY: _(
            "The box has only 3 of the %(tile)s, so one of these was misread. Tap it to fix it.", tile=face
        ),
    }[broken.rule]


def section(broken: Fault, table: Tiles) -> str:
    if broken.rule is Rule.DUPLICATE:
        one_colour, one_expression = (len({table[cell][trait] for cell in broken.line}) == 1 for trait in (0, 1))
        if one_colour != one_expression:
            return f"{PLACING} {3 if one_colour else 2}"
    return SECTIONS[broken.rule]


def terms(verdict: Verdict) -> list[str]:
    lengths = [str(len(line.cells)) for line in verdict.lines]
    return lengths + [_("%(points)s bonus", points=line.bonus) for line in verdict.lines if line.bonus]


def addition(verdict: Verdict) -> str:
    """As in "4 + 6 + 6 bonus = 16"."""
    added = terms(verdict)
    if len(added) == 1:
        return _("a line of %(count)s", count=added[0]) if verdict.points > 1 else _("one tile")
    return f"{' + '.join(added)} = {verdict.points}" if added else "0"


def deck(kept: KeptDeck) -> str:
    return _(kept.name) if kept.built_in else kept.name


def initials(colours: Sequence[str]) -> list[str]:
    """One letter for each colour, or two where the first is shared, or else its number."""

    def mark(number: int, name: str) -> str:
        others = [other.casefold() for other in (*colours[:number], *colours[number + 1 :])]
        for start in (name[:1], name[:2]):
            if start.isalpha() and not any(other.startswith(start.casefold()) for other in others):
                return start.capitalize()
        return str(number + 1)

    return [mark(number, name) for number, name in enumerate(colours)]


def advice(flaw: Advice) -> str:
    return _(ADVICE[flaw])


def aim(trouble: Trouble) -> str:
    return {
        "small": _("The tiles are too small. Bring the camera closer."),
        "edge": _("The board is near the edge of the picture. Move the camera back."),
        "dark": _("It is too dark. Switch on a light."),
        "blurred": _("The picture is blurred. Wipe the lens, or move the camera back."),
        "no_board": _("I cannot see the board."),
    }[trouble]


def listed(names: Iterable[str]) -> str:
    return format_list(list(names), locale=locale())


def number(value: float) -> str:
    return format_decimal(value, "#,##0.#", locale=locale())


def size(count: int) -> str:
    """Of a file, given in bytes."""
    unit = max((count.bit_length() - 1) // 10, 1)
    return f"{number(count / 1024**unit)} {('KB', 'MB', 'GB')[unit - 1]}"


def day(moment: str) -> str:
    """In the laptop's time zone, which is the players' too."""
    return format_date(datetime.fromisoformat(moment).astimezone().date(), locale=locale())
