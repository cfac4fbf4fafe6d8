"""The data folder and its SQLite file. A write that has returned is on the disk."""

import errno
import os
import secrets
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import platformdirs

from companion.problems import N_, CannotStore
from companion.store.schema import MIGRATIONS

FILE = "facegram.sqlite"
PATIENCE = 30  # seconds to wait for another writer


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="milliseconds")


def new_id() -> str:
    return secrets.token_hex(6)


class Database:
    def __init__(self, folder: Path | None = None) -> None:
        self.folder = (folder or platformdirs.user_data_path("facegram", appauthor=False)).resolve()
        self._local, self._writer = threading.local(), threading.RLock()
        with self.explained():
            self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            self._migrate()

    @property
    def _connection(self) -> sqlite3.Connection:
        if not hasattr(self._local, "connection"):
            connection = sqlite3.connect(self.folder / FILE, PATIENCE, isolation_level=None)
            connection.row_factory = sqlite3.Row
            connection.executescript("PRAGMA foreign_keys = ON; PRAGMA synchronous = FULL; PRAGMA fullfsync = ON")
            self._local.connection = connection
        return self._local.connection  # type: ignore[no-any-return]

    def run(self, sql: str, *values: Any) -> list[sqlite3.Row]:
        with self.explained():
            return self._connection.execute(sql, values).fetchall()

    def one(self, sql: str, *values: Any) -> sqlite3.Row | None:
        return next(iter(self.run(sql, *values)), None)

    @contextmanager
    def writing(self) -> Iterator[None]:
        """All or nothing. Threads queue on a lock, which is quicker than SQLite's own polling."""
        with self._writer, self._transaction("BEGIN IMMEDIATE"):
            yield

    @contextmanager
    def reading(self) -> Iterator[None]:
        """Several queries that see one moment."""
        with self._transaction("BEGIN"):
            yield

    @contextmanager
    def _transaction(self, begin: str) -> Iterator[None]:
        if self._connection.in_transaction:
            yield
            return
        self.run(begin)
        try:
            yield
            self.run("COMMIT")
        finally:
            if self._connection.in_transaction:
                self._connection.rollback()

    def write_file(self, path: Path, data: bytes, private: bool = False) -> None:
        """The file is whole and on the disk, or is not there."""
        partial = path.with_name(f"{path.name}.{new_id()}.partial")
        with self.explained():
            path.parent.mkdir(parents=True, exist_ok=True)
            try:
                partial.touch(0o600 if private else 0o666)
                with partial.open("wb") as file:
                    file.write(data)
                    file.flush()
                    os.fsync(file.fileno())
                partial.replace(path)
            finally:
                partial.unlink(missing_ok=True)
            # Windows cannot sync a folder, and journals its names itself.
            for folder in (path.parent, path.parent.parent) if os.name == "posix" else ():
                handle = os.open(folder, os.O_RDONLY)
                try:
                    os.fsync(handle)
                finally:
                    os.close(handle)

    @contextmanager
    def explained(self) -> Iterator[None]:
        """Turns the disk's failures into messages."""
        try:
            yield
        except (sqlite3.IntegrityError, sqlite3.ProgrammingError):
            raise
        except (OSError, sqlite3.DatabaseError) as error:
            name = getattr(error, "sqlite_errorname", "")
            if name == "SQLITE_ERROR":
                raise
            if name == "SQLITE_FULL" or getattr(error, "errno", 0) in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
                message = N_(
                    "The disk that holds %(folder)s is full, so this was not saved. Free some space and try again."
                )
            elif name.startswith(("SQLITE_NOTADB", "SQLITE_CORRUPT")):
                message = N_("The database in %(folder)s is damaged. Move it aside, and import a backup.")
            else:
                message = N_("%(folder)s is read-only or out of reach. Fix that, or choose another folder with --data.")
            raise CannotStore(message, folder=self.folder) from error

    def _migrate(self) -> None:
        version = self.run("PRAGMA user_version")[0][0]
        if version > len(MIGRATIONS):
            message = N_(
                "The data in %(folder)s is from a newer FACEGRAM companion, and was left untouched. Update this one."
            )
            raise CannotStore(message, folder=self.folder)
        self.run("PRAGMA journal_mode = WAL")
        if 0 < version < len(MIGRATIONS):
            with closing(sqlite3.connect(self.folder / f"facegram.v{version}.sqlite")) as backup:
                self._connection.backup(backup)
        for number, script in enumerate(MIGRATIONS[version:], version + 1):
            try:
                self._connection.executescript(f"BEGIN IMMEDIATE; {script}; PRAGMA user_version = {number}; COMMIT")
            finally:
                self._connection.rollback()
