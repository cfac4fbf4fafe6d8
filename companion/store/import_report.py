"""What an import changed, and what it left as it was."""

from contextlib import suppress
from dataclasses import asdict, dataclass, field
from typing import Any, Literal, get_args

from pydantic import TypeAdapter, ValidationError

from companion.problems import N_
from companion.store.database import Database

Outcome = Literal["added", "extended", "known", "different"]
What = Literal[
    "game_different", "game_binned", "game_restored", "game_redated", "game_mended", "game_photos", "game_incomplete",
    "deck_added", "deck_changed", "deck_renamed", "deck_binned", "deck_restored",
    "player_renamed", "player_merged", "player_separated",
    "game_later_here", "game_stays_binned", "game_stays_listed", "game_dated_later_here", "game_damaged_here",
    "deck_later_here", "deck_named_later_here", "deck_stays_binned", "deck_stays_listed", "player_later_here",
    "game_joined", "game_stays_deleted", "deck_stays_deleted", "deck_known",
]  # fmt: skip
CHANGED: dict[What, str] = {
    "game_different": N_("%(name)s: two devices went on differently with this game. Choose which version counts."),
    "game_joined": N_("%(name)s: the changes from both devices are joined."),
    "game_binned": N_("%(name)s: moved to the bin."),
    "game_restored": N_("%(name)s: taken out of the bin."),
    "game_redated": N_("%(name)s: its date is corrected."),
    "game_mended": N_("%(name)s: it was damaged here, and is mended."),
    "game_photos": N_("%(name)s: its missing photos are back."),
    "game_incomplete": N_("%(name)s: it was damaged when the backup was made, so the backup lacks its last turns."),
    "deck_added": N_("The deck %(name)s is added."),
    "deck_changed": N_("The deck %(name)s is brought up to date."),
    "deck_renamed": N_("The deck %(was)s is now called %(name)s."),
    "deck_binned": N_("The deck %(name)s is moved to the bin."),
    "deck_restored": N_("The deck %(name)s is taken out of the bin."),
    "player_renamed": N_("%(was)s is now called %(name)s."),
    "player_merged": N_("%(was)s is merged into %(name)s."),
    "player_separated": N_("%(name)s is no longer merged into %(was)s."),
}
LEFT: dict[What, str] = {
    "game_later_here": N_("%(name)s: the game is further on here than in the file."),
    "game_stays_binned": N_("%(name)s: it stays in the bin, where it was put later."),
    "game_stays_listed": N_("%(name)s: it is in the file's bin, but was restored or played on since."),
    "game_dated_later_here": N_("%(name)s: its date was corrected later here."),
    "game_damaged_here": N_("%(name)s: it is damaged here, and this file does not hold the damaged part."),
    "game_stays_deleted": N_("%(name)s: it was deleted, so it is not brought back."),
    "deck_stays_deleted": N_("The deck %(name)s was deleted, so it is not brought back."),
    "deck_known": N_("The deck %(name)s is already here."),
    "deck_later_here": N_("The deck %(name)s was changed later here."),
    "deck_named_later_here": N_("The file's deck %(was)s was renamed %(name)s later."),
    "deck_stays_binned": N_("The deck %(name)s stays in the bin, where it was put later."),
    "deck_stays_listed": N_("The deck %(name)s is in the file's bin, but was restored since."),
    "player_later_here": N_("The file's player %(was)s is %(name)s here, by a later change."),
}


@dataclass(frozen=True)
class Detail:
    what: What
    id: str  # of the game, deck or player
    name: str
    was: str = ""

    @property
    def message(self) -> str:
        return (CHANGED | LEFT)[self.what]


@dataclass
class Report:
    games: dict[Outcome, int] = field(default_factory=lambda: dict.fromkeys(get_args(Outcome), 0))
    changed: list[Detail] = field(default_factory=list)
    left: list[Detail] = field(default_factory=list)

    def note(self, what: What, subject: str, name: str, was: str = "") -> None:
        details = self.changed if what in CHANGED else self.left
        if (detail := Detail(what, subject, name, was)) not in details:
            details.append(detail)

    @property
    def can_restore(self) -> bool:
        return any(detail.what.endswith("_stays_deleted") for detail in self.left)

    def as_json(self) -> dict[str, Any]:
        return {
            **{str(kind): count for kind, count in self.games.items()},
            "changed": list(map(asdict, self.changed)),
            "left": list(map(asdict, self.left)),
        }


_REPORT = TypeAdapter(Report)


def keep(db: Database, report: Report) -> None:
    db.run("REPLACE INTO settings VALUES ('last_import', ?)", _REPORT.dump_json(report).decode())


def last(db: Database) -> Report | None:
    if row := db.one("SELECT value FROM settings WHERE name = 'last_import'"):
        with suppress(ValidationError):
            return _REPORT.validate_json(row[0])
    return None
