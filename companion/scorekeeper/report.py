"""A problem report: one file with a photo, the deck and the board, from which the reading can be run again."""

import io
import zipfile
import zlib
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from pydantic import TypeAdapter

from companion.game.moves import Cells, FixBoard, Laid, Look, Setup, Spare, Vouch
from companion.game.referee import HouseRules
from companion.game.tiles import as_placed
from companion.problems import N_, Problem
from companion.scorekeeper.marks import WITNESSES
from companion.scorekeeper.sheet import Sheet
from companion.vision.deck import Deck
from companion.vision.known import Known
from companion.vision.photo import Photo, as_jpeg, decode

FULL_SIZE = 4000  # pixels along the longer side; a larger photo is halved until it is under twice this
MOST_BYTES = 100 * 2**20


@dataclass(frozen=True)
class _Situation:
    format: Literal["facegram-report"]
    version: Literal[1, 2]
    board: Laid
    rules: HouseRules
    spares: Laid
    suspects: Cells
    vouched_for: Cells = ()
    guessed: Cells = ()


_SITUATION = TypeAdapter(_Situation)


def write_report(original: bytes, deck: Deck, known: Known) -> bytes:
    board, spares = as_placed(known.board), as_placed(known.spares)
    marks = (tuple(cells) for cells in (known.suspects, known.vouched_for, known.guessed))
    situation = _Situation("facegram-report", 2, board, known.rules, spares, *marks)
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        archive.writestr("report.json", _SITUATION.dump_json(situation))
        archive.writestr("tiles.deck", deck.to_bytes())
        archive.writestr("photo.jpg", as_jpeg(decode(original, enough=FULL_SIZE).pixels, 97))
    return packed.getvalue()


def open_report(path: Path) -> tuple[Photo, Deck, Sheet]:
    """The sheet knows what the game's did when the photo was read."""
    try:
        with zipfile.ZipFile(path) as archive:
            if sum(member.file_size for member in archive.infolist()) > MOST_BYTES:
                raise ValueError
            situation = _SITUATION.validate_json(archive.read("report.json"))
            photo, deck = decode(archive.read("photo.jpg")), Deck.from_bytes(archive.read("tiles.deck"))
    except (zipfile.BadZipFile, zlib.error, KeyError, ValueError, RuntimeError, EOFError):
        message = N_("%(name)s is not a problem report that this version can open. Save it again from the page.")
        raise Problem(message, name=path) from None
    looks = [Look(situation.guessed, contradicted=situation.suspects)] * WITNESSES
    sheet = Sheet(Setup(("Player 1", "Player 2"), rules=situation.rules))
    sheet.add(FixBoard(situation.board), Spare(situation.spares), Vouch(situation.vouched_for), *looks)
    return photo, deck, sheet
