"""A data folder that is edited as its owner would, with no server."""

import hashlib
import io
from dataclasses import asdict, replace

from companion.game import moves
from companion.game.log import Change, Event
from companion.game.referee import HouseRules
from companion.scorekeeper.kept_photos import KeptPhoto, Layout
from companion.scorekeeper.sheet import Sheet
from companion.store import backups, decks, deleting, history, links, match_files, matches, people, photos, statistics
from companion.store.database import Database, new_id


class Device:
    def __init__(self, folder):
        self.db = Database(folder)
        self.db.run("PRAGMA synchronous = OFF")

    def start(self, players=("Ana", "Luis"), deck=None, **more):
        return matches.create(self.db, moves.Setup(tuple(players), rules=HouseRules(no_target=True)), deck, **more)

    def append(self, match, event):
        with self.db.writing():
            sheet = matches.load(self.db, match).sheet
            matches.save(self.db, match, Sheet(sheet.setup, [*sheet.events, event], sheet.pending))

    def log(self, match, move):
        self.append(match, Event((Change(move),)))

    def correct(self, match, turn, points):
        entry = matches.load(self.db, match).sheet.turns[turn - 1]
        self.append(match, Event((Change(replace(entry.move, points=points), entry.id),)))

    def score(self, match, *points):
        for each in points:
            self.log(match, moves.TypedPoints(each))

    def photograph(self, match, points=1):
        photo = new_id()
        with self.db.writing():
            jpeg = b"\xff\xd8" + photo.encode() + b"\xff\xd9"
            photos.keep(self.db, match, photo, KeptPhoto(jpeg, Layout((0, 0, 1, 1), ())))
            self.log(match, moves.Play((), photo=photo, points=points))

    def finished(self, players=("Ana", "Luis"), points=(5, 3), **more):
        self.score(match := self.start(players, **more), *points)
        self.log(match, moves.End("agreed"))
        return match

    def person(self, name):
        return next(person.id for person in people.everyone(self.db) if person.name == name)

    def backup(self):
        return b"".join(backups.backup_pieces(self.db))

    def link(self, match):
        return links.fragment(self.db, match)

    def take(self, data, restore=False):
        if isinstance(data, str):
            return links.take_in(self.db, links.read(data), restore)[1]
        return backups.import_file(self.db, io.BytesIO(data), "backup.zip", restore)

    def delete(self, match):
        deleting.set_binned(self.db, match, True)
        deleting.empty_bin(self.db)

    def rename(self, deck, trait, place, name):
        def edit(old):
            names = tuple(name if at == place else was for at, was in enumerate(getattr(old.legend, trait)))
            return replace(old, legend=replace(old.legend, **{trait: names}))

        decks.change(self.db, deck, edit)

    def jpegs(self):
        return {path.relative_to(self.db.folder): path.read_bytes() for path in self.db.folder.rglob("*.jpg*")}

    def games(self, binned=False):
        found = history.listed(self.db, history.Wanted(binned=binned), most=-1)
        return [" ".join(f"{score.name} {score.total}" for score in game.players) for game in found]

    def events(self, match):
        return [event for event, _at in match_files.stored_log(self.db, match).events]

    def named_log(self, match):
        """Each undo names its event, as it does once the game has been merged."""
        return [node.logged for node in match_files.on_its_own(self.db, match).nodes.values()]

    def history(self):
        """All that a user could see, outside the bin."""
        db = self.db
        games = [match for (match,) in db.run("SELECT id FROM matches WHERE NOT binned ORDER BY id")]
        kept = {match: matches.load(db, match) for match in games}
        shown = {each.deck for each in kept.values() if each.deck} | {each.id for each in decks.listed(db)}
        pictured = [decks.load(db, deck) for deck in sorted(shown)]
        return {
            "games": history.listed(db, history.Wanted(), -1),
            "versions": [history.summary(db, match) for match in games],
            "logs": [self.named_log(match) for match in games],
            "decks of games": [each.deck for each in kept.values()],
            "decks": [
                (d.id, d.name, d.binned, hashlib.sha256(d.deck.pictures).digest(), d.deck.legend) for d in pictured
            ],
            "players": statistics.rankings(db),
            "records": statistics.records(db),
            "photos": {path: jpeg for path, jpeg in self.jpegs().items() if path.parent.name in games},
        }


def told(details):
    return [detail.message % asdict(detail) for detail in details]
