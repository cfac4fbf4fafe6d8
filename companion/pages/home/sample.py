"""The sample game: drawn photos that go through the same reading as real ones."""

from pathlib import Path

from companion.assets import WEB
from companion.game import moves
from companion.pages.services import Original
from companion.problems import N_, Problem
from companion.scorekeeper.keeper import Scorekeeper
from companion.scorekeeper.sheet import Sheet, tiles_of
from companion.vision.photo import decode

PHOTOS = sorted((WEB / "sample").glob("turn-*.jpg"))
MISTAKE = 4  # the photo with the illegal play. In those after it, its tile has been taken back


def next_photo(sheet: Sheet) -> Path | None:
    """By how many photos the sheet has used, so that Undo goes back one."""
    used = {getattr(entry.move, "photo", None) for entry in sheet.match.entries} - {None}
    return next(iter(PHOTOS[len(used) :]), None)


def take_next_photo(keeper: Scorekeeper) -> Original:
    sheet = keeper.sheet
    if not (path := next_photo(sheet)) or not keeper.eyes:
        raise Problem(N_("The sample game has no more photos."))
    if PHOTOS.index(path) == MISTAKE + 1:
        # Whatever the player ruled, the drawn table no longer has that tile.
        shot = [entry for entry in sheet.match.entries if getattr(entry.move, "photo", None)]
        if stayed := tiles_of(shot[-1]).keys() & sheet.match.board.keys():
            sheet.add(moves.FixBoard(cleared=tuple(sorted(stayed))))
    original = Original(path.read_bytes(), keeper.eyes.deck, keeper.known)
    keeper.photo(decode(original.data, path.name))
    return original
