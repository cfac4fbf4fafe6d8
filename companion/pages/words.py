"""Verdicts and tiles in the reader's language."""

from collections.abc import Iterable, Sequence
from datetime import datetime

from babel.dates import format_date
from babel.lists import format_list
from babel.numbers import format_decimal
from markupsafe import Markup, escape

from companion.game.referee import Fault, Rule, Verdict
from companion.game.tiles import Tiles
from companion.pages.language import _, locale
from companion.pages.tile_names import colour as colour
from companion.pages.tile_names import expressions as expressions
from companion.pages.tile_names import tile as tile
from companion.problems import N_
from companion.store.decks import KeptDeck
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


def fault(broken: Fault, picture: Markup | None) -> Markup:
    """With no picture of it, the tile is only pointed at."""
    is_row = len({row for row, _col in broken.line}) == 1
    sentence = {
        Rule.NOT_ONE_LINE: N_("The new tiles are not all in one row or one column."),
        Rule.GAP: N_("There is an empty space between the new tiles."),
        Rule.NOT_CONNECTED: N_("No new tile touches the board along a side."),
        Rule.MISMATCH: N_("%(line)s must share one colour or one expression, and the %(tile)s does not fit."),
        Rule.DUPLICATE: N_("%(line)s already has the %(tile)s."),
        Rule.TOO_LONG: N_("%(line)s has more than 6 tiles."),
        Rule.OCCUPIED: N_("That cell already holds a tile."),
        Rule.FOURTH_COPY: N_("The box has only 3 of the %(tile)s, so one of these was misread. Tap it to fix it."),
    }[broken.rule]
    blanks = {"line": _("This row") if is_row else _("This column"), "tile": picture or _("marked tile")}
    return escape(_(sentence)) % blanks


def rule(broken: Fault) -> str:
    """In our own words, with the rulebook's terms."""
    one_line = _("A play lies in one unbroken line. Its tiles may also join crossing lines: a fork (bifurcación).")
    no_twins = _("No tile appears twice in a line, so a line has 6 at most.")
    joined = _("Every play joins the tiles on the table, side by side. A corner is not enough.")
    return {
        Rule.NOT_ONE_LINE: one_line,
        Rule.GAP: one_line,
        Rule.NOT_CONNECTED: joined,
        Rule.MISMATCH: _("A row or column is all one colour or all one expression."),
        Rule.DUPLICATE: no_twins,
        Rule.TOO_LONG: no_twins,
        Rule.OCCUPIED: joined,
        Rule.FOURTH_COPY: _("The box has 108 tiles: 6 colours, 6 expressions, 3 of each."),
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
    """A letter for each colour, or two where it is shared (Rj and Rs for rojo and rosa), or else a number."""
    marks: list[str] = []

    def mark(number: int, name: str) -> str:
        others = [other.casefold() for other in (*colours[:number], *colours[number + 1 :])]
        rivals, own = [other for other in others if other[:1] == name[:1].casefold()], name.casefold()
        if name[:1].isalpha() and not rivals:
            return name[0].upper()
        for place, letter in enumerate(own[1:], 1):
            if (own[0] + letter).isalpha() and all(other[place : place + 1] != letter for other in rivals):
                pair = (own[0] + letter).capitalize()
                return pair if pair not in marks else str(number + 1)
        return str(number + 1)

    for number, name in enumerate(colours):
        marks.append(mark(number, name))
    return marks


def advice(flaw: Advice) -> str:
    return _(ADVICE[flaw])


def aim(trouble: Trouble) -> str:
    return {
        "small": _("The tiles are too small. Bring the camera closer."),
        "low": _("The camera is too low. Prop it up higher."),
        "left": _("The board is near the left of the picture. Turn the camera a little to the left."),
        "right": _("The board is near the right of the picture. Turn the camera a little to the right."),
        "up": _("The board is near the top of the picture. Tip the camera up a little."),
        "down": _("The board is near the bottom of the picture. Tip the camera down a little."),
        "covered": _("Something is covering the board. Move it, and I will go on."),
        "unsteady": _("The picture will not settle. Steady the camera, or switch off any light that flashes."),
        "back": _("The board is near the edge of the picture. Move the camera back."),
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
