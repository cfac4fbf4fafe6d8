"""Noticing that a box does not read, so that the page can offer another way to keep score."""

from dataclasses import dataclass

from companion.game.tiles import Tiles
from companion.scorekeeper.actions import Action
from companion.scorekeeper.sheet import Sheet

MOST_UNREAD, MOST_NEEDLESS = 2, 3
ANSWERS = "place", "compare", "confirm", "go_on"


@dataclass
class Trouble:
    unread: int = 0  # photos in a row
    needless: int = 0  # questions in a row whose answer changed no tile

    @property
    def needs_rescue(self) -> bool:
        return self.unread >= MOST_UNREAD or self.needless >= MOST_NEEDLESS

    def after_photo(self, sheet: Sheet) -> None:
        self.unread = 0
        if asked_about(sheet) is None:
            self.needless = 0

    def after_action(self, action: Action, guess: Tiles | None, sheet: Sheet) -> None:
        """`guess` is what `asked_about` gave before the action."""
        self.unread = 0
        if guess is not None and action.action in ANSWERS:
            self.needless = self.needless + 1 if guess == _table(sheet) else 0
        elif action.action == "move":
            self.needless = 0


def asked_about(sheet: Sheet) -> Tiles | None:
    """The best guess at the table, while a question is open."""
    return _table(sheet) if sheet.pending.draft and sheet.draft.reading.questions else None


def _table(sheet: Sheet) -> Tiles:
    return sheet.match.board | (sheet.draft.play if sheet.pending.draft else {})
