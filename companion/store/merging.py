"""Merges the games, decks and players of a file into those that are here."""

import base64
import json
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from itertools import chain

from companion.scorekeeper.sheet import Sheet
from companion.store import (
    bin_marks,
    deck_notes,
    decks,
    history,
    import_report,
    match_files,
    matches,
    people,
    photos,
)
from companion.store.bin_marks import Bin, Marks
from companion.store.database import Database, new_id
from companion.store.deck_notes import DeckNote
from companion.store.import_report import Report, What
from companion.store.lineage import Logged
from companion.store.match_files import MatchFile, StoredLog
from companion.store.people import PersonNote
from companion.store.versions import state, versions

PhotoSource = Callable[[str, str], bytes | None]  # the JPEG of a match's photo


@contextmanager
def merge(db: Database, jpeg: PhotoSource = lambda _match, _photo: None, restore: bool = False) -> Iterator["Merge"]:
    """All that is given to it is merged, or nothing is. With `restore`, what was deleted comes back."""
    try:
        with db.writing():
            yield (under_way := Merge(db, jpeg, restore))
            under_way.finish()
    finally:
        photos.settle_doubts(db)


class Merge:
    def __init__(self, db: Database, jpeg: PhotoSource, restore: bool) -> None:
        self._db, self._jpeg, self._restore, self.report = db, jpeg, restore, Report()
        self._players_before = self._players()
        self._people_in_file: dict[str, PersonNote] = {}
        self._games: list[tuple[What, str]] = []

    def add_deck(self, note: DeckNote, data: bytes, own_backup: bool = False) -> None:
        self._tell_of_deck(note.id, deck_notes.take_in(self._db, note, data, own_backup, self._restore))

    def delete_deck(self, deck: str, at: int) -> None:
        if deck_notes.take_deletion(self._db, deck, at):
            self._tell_of_deck(deck, [("deck_binned", "")])

    def _tell_of_deck(self, deck: str, happened: list[tuple[What, str]]) -> None:
        # Nobody knows a built-in deck, or one that a game is still learning, as a deck of their own.
        if deck not in decks.BUILT_IN and not (kept := deck_notes.note(self._db, deck)).hidden:
            for what, was in happened:
                self.report.note(what, deck, kept.name, was)

    def add_people(self, notes: Sequence[PersonNote]) -> None:
        self._people_in_file |= {note.id: note for note in notes}
        people.take_in(self._db, notes)

    def add_game(self, copies: Sequence[MatchFile], incomplete: bool = False) -> None:
        """Takes all of the file's versions of one game. Its decks must be in already."""
        for copy in copies:
            self.add_people(copy.people)
        old = bin_marks.from_version_2([(copy.ids, copy.binned, copy.binned_at) for copy in copies if copy.version < 3])
        marks = bin_marks.latest([old, *(copy.marks for copy in copies)])
        self._settle(copies[0].origin or copies[0].id, list(map(self._with_known_deck, copies)), marks, incomplete)

    def delete_game(self, origin: str, marks: Marks) -> None:
        self._settle(origin, [], marks)

    def _settle(self, origin: str, theirs: list[MatchFile], marks: Marks, incomplete: bool = False) -> None:
        db, ours = self._db, []
        marks = bin_marks.latest([marks, bin_marks.load(db, origin)])
        for copy in theirs:
            if self._restore and not copy.binned and any(marks.get(event, (0, 0))[1] for event in copy.ids):
                marks = bin_marks.moved(marks, copy.ids, Bin.OUT)
        bin_marks.keep(db, origin, marks)
        for (match,) in db.run("SELECT id FROM matches WHERE id = ?1 OR origin = ?1 ORDER BY id", origin):
            if not (log := match_files.stored_log(db, match)).is_whole:
                log = self._mended(match, log, theirs)
            if not log.is_whole:
                self._games.append(("game_damaged_here", match))
                self.report.games["known"] += len(theirs)
                return
            ours.append(match_files.stored_file(db, match, log))
        merged = versions(origin, ours, theirs, marks) if ours or theirs else []
        sizes: dict[str, int] = {}
        for copy in ours:
            sizes |= dict(map(tuple, db.run("SELECT id, bytes FROM photos WHERE match = ?", copy.id)))
        before = self._put_in_place(ours, merged)
        for version in merged:
            self._write(version, before.get(version.id))
            self._write_photos(version, before.get(version.id), [copy.id for copy in (*ours, *theirs)], sizes)
        matches.count_one(db, origin)
        self._tell(merged, before, theirs, is_new=not ours, incomplete=incomplete)

    def finish(self) -> None:
        people.work_out_who_is_who(self._db)
        decks.forget_unused(self._db)
        for what, match in self._games:
            scores = history.summary(self._db, match).players
            self.report.note(what, match, ", ".join(f"{score.name} {score.total}" for score in scores))
        self._tell_of_players()
        import_report.keep(self._db, self.report)

    def _with_known_deck(self, copy: MatchFile) -> MatchFile:
        return copy if copy.deck and decks.exists(self._db, copy.deck.id) else replace(copy, deck=None)

    def _mended(self, match: str, log: StoredLog, theirs: Sequence[MatchFile]) -> StoredLog:
        """Takes the damaged parts from a copy that agrees with all the rest."""
        for copy in theirs:
            pairs = list(zip(log.events, copy.events, strict=False))
            if all(event == other.event if event else at == other.at for (event, at), other in pairs):
                for number, ((event, at), other) in enumerate(pairs, 1):
                    if not (event and at):
                        self._write_event(match, number, other)
                if not log.setup:
                    setup = matches.SETUP.dump_json(copy.setup).decode()
                    self._db.run("UPDATE matches SET setup = ? WHERE id = ?", setup, match)
                if (log := match_files.stored_log(self._db, match)).is_whole:
                    self._db.run("UPDATE matches SET revision = revision + 1 WHERE id = ?", match)
                    self._games.append(("game_mended", match))
                    break
        return log

    def _put_in_place(self, ours: list[MatchFile], merged: list[MatchFile]) -> dict[str, MatchFile]:
        """Gives each copy here the id of the version that holds most of it. Its keys go with it."""
        places: dict[str, MatchFile] = {}
        pairs = [(copy, version) for copy in ours for version in merged]
        for copy, version in sorted(pairs, key=lambda pair: (len(pair[0].ids - pair[1].ids), -len(pair[0].ids))):
            if version.id not in places and all(copy is not other for other in places.values()):
                places[version.id] = copy
        for copy in ours:
            staying = {photo for version in merged if version.id == copy.id for photo in version.photos}
            photos.doubt(self._db, copy.id, copy.photos.keys() - staying)
            if all(copy is not other for other in places.values()):
                self._db.run("DELETE FROM matches WHERE id = ?", copy.id)
        # By way of spare ids, since two may change places.
        moving = [(copy.id, new_id(), name) for name, copy in places.items() if name != copy.id]
        for old, spare, _ in moving:
            self._change_id(old, spare)
        for _, spare, new in moving:
            self._change_id(spare, new)
        if renamed := {old: new for old, _, new in moving}:
            self._games = [(what, renamed.get(match, match)) for what, match in self._games]
        return places

    def _change_id(self, old: str, new: str) -> None:
        db = self._db
        db.run("PRAGMA defer_foreign_keys = ON")
        referring = db.run(
            'SELECT t.name, k."from" FROM sqlite_master t, pragma_foreign_key_list(t.name) k WHERE k."table" = ?',
            "matches",
        )
        for table, column in [("matches", "id"), ("matches", "rematch"), ("receipts", "scope"), *referring]:
            db.run(f"UPDATE {table} SET {column} = ? WHERE {column} = ?", new, old)

    def _write(self, version: MatchFile, before: MatchFile | None) -> None:
        db, match, started = self._db, version.id, history.stored(version.started)
        if not before:
            matches.create(db, version.setup, None, version.setup.players, started=started, match=match)
        elif _stored_part(before) == _stored_part(version):
            return
        db.run("DELETE FROM events WHERE match = ?", match)
        for number, event in enumerate(version.events, 1):
            self._write_event(match, number, event)
        db.run("DELETE FROM seats WHERE match = ?", match)
        for seat, person in version.seats.items():
            sql = "INSERT INTO seats (match, name, person) VALUES (?, ?, (SELECT id FROM people WHERE id = ?))"
            db.run(sql, match, seat, person)
            db.run("UPDATE people SET seen = max(seen, ?) WHERE id = ?", started, person)
        sheet = Sheet(version.setup, [logged.event for logged in version.events], version.pending)
        matches.save(db, match, sheet, guests=sheet.match.totals)
        db.run("UPDATE matches SET deck = ? WHERE id = ?", version.deck and version.deck.id, match)
        # Last, since the changes above are dated now. The revision passes that of any game that had this id.
        db.run(
            "UPDATE matches SET origin = ?2, started = ?3, binned = ?4, changed_at = ?5, dated_at = ?6,"
            " revision = (SELECT max(revision) + 1 FROM matches WHERE id IN (?1, ?7) OR origin = ?7) WHERE id = ?1",
            match, version.origin, started, version.binned, version.changed_at, version.dated_at,
            version.origin or match,
        )  # fmt: skip

    def _write_event(self, match: str, number: int, logged: Logged) -> None:
        text = matches.EVENT.dump_json(logged.event).decode()
        sql = "REPLACE INTO events (match, number, at, event, after) VALUES (?, ?, ?, ?, ?)"
        self._db.run(sql, match, number, history.stored(logged.at), text, logged.after and json.dumps(logged.after))

    def _write_photos(
        self, version: MatchFile, before: MatchFile | None, holders: list[str], sizes: dict[str, int]
    ) -> None:
        """It only ever adds files, since a later version may need to copy from them. `sizes` are of those here."""
        db, match = self._db, version.id
        rows = {}
        for photo, layout in version.layouts.items():
            path, size = photos.path(db, match, photo), sizes.get(photo)
            if not (path.is_file() and path.stat().st_size == size) and (jpeg := self._find_photo(holders, photo)):
                photos.doubt(db, match, [photo])
                db.write_file(path, jpeg)
                size = len(jpeg)
                if before and before.id == match and photo in before.photos:
                    self._games.append(("game_photos", match))
            if size:
                rows[photo] = size, base64.b64decode(layout)
        held = {
            row[0]: (row[1], row[2]) for row in db.run("SELECT id, bytes, layout FROM photos WHERE match = ?", match)
        }
        if rows != held:
            db.run("DELETE FROM photos WHERE match = ?", match)
            for photo, row in rows.items():
                db.run("INSERT INTO photos VALUES (?, ?, ?, ?)", match, photo, *row)

    def _find_photo(self, holders: list[str], photo: str) -> bytes | None:
        in_file = (self._jpeg(match, photo) for match in holders)
        on_disk = (path.read_bytes() for match in holders if (path := photos.path(self._db, match, photo)).is_file())
        return next((jpeg for jpeg in chain(in_file, on_disk) if jpeg and photos.is_whole_jpeg(jpeg)), None)

    def _tell(
        self,
        merged: list[MatchFile],
        before: dict[str, MatchFile],
        theirs: list[MatchFile],
        is_new: bool,
        incomplete: bool,
    ) -> None:
        for version in merged:
            if was := before.get(version.id):
                happened: dict[What, bool] = {
                    "game_binned": version.binned > was.binned,
                    "game_restored": version.binned < was.binned,
                    "game_redated": version.started != was.started,
                    "game_joined": was.ids < version.ids and all(copy.ids != version.ids for copy in theirs),
                }
                self._games += [(what, version.id) for what, did in happened.items() if did]
        if sum(not each.binned for each in merged) > max(1, sum(not each.binned for each in before.values())):
            self._games.append(("game_different", merged[0].id))
        for copy in theirs:
            if not (holding := next((version for version in merged if copy.ids <= version.ids), None)):
                if not copy.binned:
                    scores = ", ".join(f"{player.name} {player.total}" for player in copy.players)
                    self.report.note("game_stays_deleted", copy.id, scores)
                continue
            self._games += [("game_incomplete", holding.id)] if incomplete else []
            if not (was := before.get(holding.id)):
                self.report.games["added" if is_new else "different"] += 1
                continue
            self.report.games["known" if _shown_part(was) == _shown_part(holding) else "extended"] += 1
            left: dict[What, bool] = {
                "game_later_here": was.ids > copy.ids,
                "game_stays_binned": holding.binned > copy.binned,
                "game_stays_listed": holding.binned < copy.binned,
                "game_dated_later_here": holding.started != copy.started,
            }
            self._games += [(what, holding.id) for what, did in left.items() if did]

    def _players(self) -> dict[str, people.Person]:
        return {alias: people.Person(*player) for alias, *player in self._db.run("SELECT alias, id, name FROM players")}

    def _tell_of_players(self) -> None:
        today, rows = self._players(), {note.id: note for note in people.notes(self._db)}
        for alias, was in self._players_before.items():
            if (player := today[alias]).name == was.name:
                continue
            if today[was.id] != player:
                self.report.note("player_separated", player.id, player.name, was.name)
            else:
                what: What = "player_merged" if rows[was.id].merged_into and player.id != was.id else "player_renamed"
                self.report.note(what, player.id, player.name, was.name)
        for alias, note in self._people_in_file.items():
            if (note.name, note.merged_into) != (rows[alias].name, rows[alias].merged_into):
                self.report.note("player_later_here", today[alias].id, today[alias].name, note.name)


def _shown_part(copy: MatchFile) -> object:
    return copy.ids, copy.started, copy.binned, state(copy)


def _stored_part(copy: MatchFile) -> object:
    return _shown_part(copy), copy.id, copy.events, copy.changed_at, copy.dated_at, copy.origin
