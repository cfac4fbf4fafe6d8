"""The data folder and its SQLite file. A write that has returned is on the disk."""

import errno
import os
import secrets
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, closing, contextmanager, nullcontext, suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated, Any

from pydantic import StringConstraints

from companion.problems import N_, CannotStore
from companion.store.schema import MIGRATIONS

FILE = "facegram.sqlite"
PATIENCE = 30  # seconds to wait for another writer
PARTIAL = ".partial"  # ends the name of a file that is still being written

# Ids become file names, so they can hold nothing else.
Id = Annotated[str, StringConstraints(pattern=r"^[0-9a-z]{1,32}$")]


class DamagedDatabase(CannotStore):
    pass


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="milliseconds")


def new_id() -> str:
    return secrets.token_hex(6)


def usual_folder() -> Path:
    import platformdirs  # only a host with a user's folders has it

    return platformdirs.user_data_path("facegram", appauthor=False)


class Database:
    def __init__(self, folder: Path | None = None) -> None:
        self.folder = (folder or usual_folder()).resolve()
        self._local, self._writer = threading.local(), threading.RLock()
        self._shared: sqlite3.Connection | None = None
        self._in_turn: AbstractContextManager[object] = nullcontext()
        with self.explained():
            self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            try:
                self._connection.execute("PRAGMA user_version")
            except sqlite3.OperationalError as error:
                if not error.sqlite_errorname.startswith("SQLITE_IOERR_SHM"):
                    raise
                # A full disk has no room for the file by which connections share the log. A lone one needs none.
                self.close()
                self._shared, self._in_turn = self._connect("EXCLUSIVE"), self._writer
            self._migrate()

    def _connect(self, locking: str) -> sqlite3.Connection:
        connection = sqlite3.connect(self.folder / FILE, PATIENCE, isolation_level=None, check_same_thread=False)
        connection.row_factory = sqlite3.Row
        connection.create_function("casefold", 1, str.casefold, deterministic=True)
        try:
            connection.executescript(
                f"PRAGMA locking_mode = {locking}; PRAGMA foreign_keys = ON;"
                " PRAGMA synchronous = FULL; PRAGMA fullfsync = ON"
            )
        except sqlite3.Error:
            connection.close()
            raise
        return connection

    @property
    def _connection(self) -> sqlite3.Connection:
        if self._shared:
            return self._shared
        if not hasattr(self._local, "connection"):
            self._local.connection = self._connect("NORMAL")
        return self._local.connection  # type: ignore[no-any-return]

    def close(self) -> None:
        """Closes this thread's connection. Its next query opens another."""
        if connection := vars(self._local).pop("connection", None):
            connection.close()

    @property
    def device(self) -> str:
        """A random name for this data folder, by which it knows its own backups."""
        return str(self.run("SELECT value FROM settings WHERE name = 'device'")[0][0])

    def run(self, sql: str, *values: Any) -> list[sqlite3.Row]:
        with self._in_turn, self.explained():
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
        with self._in_turn, self._transaction("BEGIN"):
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
        partial = path.with_name(f"{path.name}.{new_id()}{PARTIAL}")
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

    def copy_to(self, path: Path) -> None:
        """The database as it is at one moment, in a file that is whole or is not there."""
        partial = path.with_name(f"{path.name}.{new_id()}{PARTIAL}")
        with self._in_turn, self.explained():
            path.parent.mkdir(exist_ok=True)
            try:
                with closing(sqlite3.connect(partial)) as copy:
                    self._connection.backup(copy)
                    copy.execute("PRAGMA journal_mode = DELETE")
                partial.replace(path)
            finally:
                partial.unlink(missing_ok=True)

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
            elif name.startswith(("SQLITE_NOTADB", "SQLITE_CORRUPT")) or "UTF-8" in str(error):
                message = N_("The database in %(folder)s is damaged. Run “facegram check” to see how to recover.")
                raise DamagedDatabase(message, folder=self.folder) from error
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
        if version == len(MIGRATIONS):
            return
        if version:
            self.copy_to(self.folder / f"facegram.v{version}.sqlite")
        try:
            self._connection.executescript(f"BEGIN IMMEDIATE; {';'.join(MIGRATIONS[version:])}")
            if 0 < version < 3:
                from companion.store.upgrades import to_version_3  # it needs the rest of the store

                to_version_3(self)
            self.run(f"PRAGMA user_version = {len(MIGRATIONS)}")
            self.run("COMMIT")
        finally:
            self._connection.rollback()
        with suppress(CannotStore):  # the room that the step freed is only a bonus
            self.run("VACUUM")
            self.shorten_log()

    def shorten_log(self) -> None:
        """After a large change. A browser holds the write-ahead log in memory."""
        with suppress(CannotStore):
            self.run("PRAGMA wal_checkpoint(TRUNCATE)")
