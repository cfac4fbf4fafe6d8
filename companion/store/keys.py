"""Keys for links and cookies, and short codes for typing. The owner's opens everything; a match's opens that match."""

import secrets
from collections.abc import Sequence

from companion.store.database import Database

LETTERS = "ABCDEFGHJKMNPQRSTUVWXYZ23456789"  # none that is easily taken for another
OWNER_CODE, MATCH_CODE = 8, 6


def new_key() -> str:
    return secrets.token_urlsafe(16)


def new_match_code(db: Database) -> str:
    while db.one("SELECT 1 FROM matches WHERE code = ?", code := _new_code(MATCH_CODE)):
        pass
    return code


def _new_code(length: int) -> str:
    return "".join(secrets.choice(LETTERS) for _ in range(length))


def owner(db: Database) -> tuple[str, str]:
    """The owner's key and code, made on first use."""
    row = db.one("SELECT value FROM settings WHERE name = 'owner'")
    key, code = row[0].split() if row else change_owner(db)
    return key, code


def change_owner(db: Database) -> tuple[str, str]:
    key, code = new_key(), _new_code(OWNER_CODE)
    with db.writing():
        db.run("REPLACE INTO settings VALUES ('owner', ?)", f"{key} {code}")
    return key, code


def change_match(db: Database, match: str) -> str:
    with db.writing():
        code = new_match_code(db)
        db.run(
            "UPDATE matches SET key = ?, code = ?, revision = revision + 1 WHERE id = ?", key := new_key(), code, match
        )
    return key


def is_owner(db: Database, keys: Sequence[str]) -> bool:
    wanted = owner(db)[0].encode()
    return any(secrets.compare_digest(key.encode(), wanted) for key in keys)


def matches_opened(db: Database, keys: Sequence[str]) -> list[str]:
    """In the order of the keys."""
    rows = (db.one("SELECT id FROM matches WHERE key = ? AND NOT binned", key) for key in keys)
    return [row["id"] for row in rows if row]


def for_code(db: Database, typed: str) -> str | None:
    code = "".join(filter(str.isalnum, typed)).upper()
    key, owner_code = owner(db)
    if secrets.compare_digest(code.encode(), owner_code.encode()):
        return key
    # Only games under way: every finished one would be another code to hit upon.
    row = db.one("SELECT key FROM matches WHERE code = ? AND ending IS NULL AND NOT binned", code)
    return row["key"] if row else None
