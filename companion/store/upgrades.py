"""What the step to version 3 does besides changing tables. It runs in the migration's transaction."""

from contextlib import suppress

from pydantic import TypeAdapter, ValidationError

from companion.scorekeeper.kept_photos import Layout
from companion.store import bin_marks, match_files, matches, people, photos
from companion.store.database import Database

LAYOUT = TypeAdapter(Layout)


def to_version_3(db: Database) -> None:
    for (row,) in db.run("SELECT rowid FROM photos"):
        with suppress(ValidationError):
            layout = LAYOUT.validate_json(db.run("SELECT CAST(layout AS BLOB) FROM photos WHERE rowid = ?", row)[0][0])
            db.run("UPDATE photos SET layout = ? WHERE rowid = ?", photos.packed(layout), row)
    for (game,) in db.run("SELECT DISTINCT coalesce(origin, id) FROM matches WHERE binned OR binned_at OR origin > ''"):
        rows = db.run("SELECT id, binned, binned_at FROM matches WHERE id = ?1 OR origin = ?1", game)
        copies = [(match_files.stored_log(db, match).ids, bool(binned), at) for match, binned, at in rows]
        bin_marks.keep(db, game, bin_marks.from_version_2(copies))
        matches.count_one(db, game)
    people.work_out_who_is_who(db)
