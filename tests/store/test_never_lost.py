import os
import resource
import signal
import sqlite3
import sys
import tempfile
import traceback

import pytest

from benchmarks.kills import kill
from companion.game import moves
from companion.problems import CannotStore
from companion.store import database, matches
from companion.store.database import Database

SETUP = moves.Setup(("Ana", "Luis"))


def add_points(db, match, points):
    matches.update(db, match, lambda sheet: sheet.add(moves.TypedPoints(points)))


def test_killing_the_server_loses_no_confirmed_turn_and_doubles_none(tmp_path):
    tally = kill(tmp_path, 25)
    assert (tally.lost, tally.doubled, tally.damaged) == (0, 0, 0)
    assert tally.confirmed > 25


def test_writes_are_synced_before_they_are_confirmed(tmp_path, monkeypatch):
    db, synced = Database(tmp_path), []
    assert db.run("PRAGMA synchronous")[0][0] == 2  # FULL
    monkeypatch.setattr(os, "fsync", lambda handle: synced.append(os.fstat(handle).st_ino))
    db.write_file(path := tmp_path / "photos" / "a" / "b.jpg", b"photo")
    assert synced[:2] == [path.stat().st_ino, path.parent.stat().st_ino]


def test_a_full_disk_gives_a_message_and_damages_nothing(tmp_path):
    db = Database(tmp_path)
    match = matches.create(db, SETUP, None)
    db.run(f"PRAGMA max_page_count = {db.run('PRAGMA page_count')[0][0]}")
    with pytest.raises(CannotStore, match="is full"):
        for _ in range(200):
            before = matches.load(db, match).sheet.events
            matches.update(db, match, lambda sheet: sheet.add(moves.Adjust("Ana", 0, "x" * 500)))
    assert matches.load(db, match).sheet.events == before
    db.run("PRAGMA max_page_count = 100000")
    add_points(db, match, 7)
    assert matches.load(db, match).sheet.match.totals["Ana"] == 7


def in_a_child(check):
    """Limits and users cannot be given back, so they are set in a process of their own."""
    if not (child := os.fork()):
        try:
            check()
        except BaseException:
            traceback.print_exc(file=sys.__stderr__)
            os._exit(1)
        os._exit(0)
    assert os.waitpid(child, 0)[1] == 0


def test_a_photo_that_does_not_fit_leaves_no_half_file(tmp_path):
    def check():
        db = Database(tmp_path)
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (10**6, 10**6))
        with pytest.raises(CannotStore, match="is full"):
            db.write_file(tmp_path / "photos" / "a.jpg", bytes(2 * 10**6))

    in_a_child(check)
    assert list((tmp_path / "photos").iterdir()) == []


def test_an_upload_with_nowhere_to_go_gives_a_message(site, tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "gone"))
    status, answer = site.ask("POST", "/api/import", bytes(3 * 2**20))
    assert (status, b"no room for the upload" in answer) == (507, True)


def test_a_read_only_folder_gives_a_message(tmp_path):
    def check():
        if os.geteuid() == 0:
            os.setuid(65534)  # root may write anywhere
        with pytest.raises(CannotStore, match="read-only"):
            matches.create(Database(tmp_path), SETUP, None)

    tmp_path.chmod(0o555)
    in_a_child(check)
    tmp_path.chmod(0o755)
    assert list(tmp_path.iterdir()) == []


def test_a_newer_or_damaged_database_is_refused_untouched(tmp_path):
    file = tmp_path / database.FILE
    connection = sqlite3.connect(file)
    connection.execute("PRAGMA user_version = 99")
    connection.close()
    for content, cause in [(file.read_bytes(), "newer"), (b"not a database" * 99, "damaged")]:
        file.write_bytes(content)
        with pytest.raises(CannotStore, match=cause):
            Database(tmp_path)
        assert file.read_bytes() == content


def test_a_migration_makes_a_backup_first_and_fails_whole(tmp_path, monkeypatch):
    add_points(db := Database(tmp_path), match := matches.create(db, SETUP, None), 7)
    steps, version = database.MIGRATIONS, len(database.MIGRATIONS)
    monkeypatch.setattr(database, "MIGRATIONS", [*steps, "DELETE FROM events; SELECT no_such_column"])
    with pytest.raises(sqlite3.OperationalError):
        Database(tmp_path)
    monkeypatch.setattr(database, "MIGRATIONS", [*steps, "ALTER TABLE people ADD COLUMN colour"])
    db = Database(tmp_path)
    assert (db.run("PRAGMA user_version")[0][0], matches.load(db, match).sheet.match.totals["Ana"]) == (version + 1, 7)
    backup = sqlite3.connect(tmp_path / f"facegram.v{version}.sqlite")
    assert backup.execute("SELECT count(*), user_version FROM events, pragma_user_version").fetchone() == (1, version)
