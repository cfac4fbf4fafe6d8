"""The database's tables. A released step is never edited: a change is one more step."""

MIGRATIONS = [
    """
    CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL);
    CREATE TABLE decks (
        id TEXT PRIMARY KEY,
        name TEXT NOT NULL,
        revision INTEGER NOT NULL DEFAULT 0,
        used TEXT NOT NULL,
        hidden INTEGER NOT NULL DEFAULT 0,
        file BLOB NOT NULL
    );
    CREATE TABLE people (id TEXT PRIMARY KEY, name TEXT NOT NULL, seen TEXT NOT NULL);
    CREATE TABLE matches (
        id TEXT PRIMARY KEY,
        started TEXT NOT NULL,
        deck TEXT REFERENCES decks,
        sample INTEGER NOT NULL DEFAULT 0,
        key TEXT NOT NULL UNIQUE,
        code TEXT NOT NULL UNIQUE,
        revision INTEGER NOT NULL DEFAULT 0,
        ending TEXT,
        binned INTEGER NOT NULL DEFAULT 0,
        setup TEXT NOT NULL,
        pending TEXT NOT NULL DEFAULT '{}'
    );
    CREATE INDEX matches_by_date ON matches (binned, started, id, ending, sample);
    CREATE INDEX open_matches ON matches (started) WHERE ending IS NULL AND binned = 0;
    CREATE TABLE events (
        match TEXT NOT NULL REFERENCES matches ON DELETE CASCADE,
        number INTEGER NOT NULL,
        at TEXT NOT NULL,
        event TEXT NOT NULL,
        PRIMARY KEY (match, number)
    ) WITHOUT ROWID;
    CREATE TABLE requests (
        match TEXT NOT NULL REFERENCES matches ON DELETE CASCADE,
        id TEXT NOT NULL,
        PRIMARY KEY (match, id)
    ) WITHOUT ROWID;
    CREATE TABLE photos (
        match TEXT NOT NULL REFERENCES matches ON DELETE CASCADE,
        id TEXT NOT NULL,
        bytes INTEGER NOT NULL,
        layout TEXT NOT NULL,
        PRIMARY KEY (match, id)
    );
    -- All but the first three columns are worked out from the log whenever it grows.
    CREATE TABLE seats (
        match TEXT NOT NULL REFERENCES matches ON DELETE CASCADE,
        name TEXT NOT NULL,
        person TEXT REFERENCES people,
        seat INTEGER NOT NULL DEFAULT 0,
        total INTEGER NOT NULL DEFAULT 0,
        rank INTEGER,
        won INTEGER NOT NULL DEFAULT 0,
        turns INTEGER NOT NULL DEFAULT 0,
        turn_points INTEGER NOT NULL DEFAULT 0,
        best_play INTEGER NOT NULL DEFAULT 0,
        extras INTEGER NOT NULL DEFAULT 0,
        PRIMARY KEY (match, name)
    ) WITHOUT ROWID;
    CREATE INDEX seats_by_person ON seats (person);
    """,
    """
    ALTER TABLE matches ADD COLUMN rematch TEXT;
    CREATE TABLE receipts (
        scope TEXT NOT NULL,
        id TEXT NOT NULL,
        at TEXT NOT NULL,
        answer BLOB,
        PRIMARY KEY (scope, id)
    ) WITHOUT ROWID;
    INSERT INTO receipts SELECT match, id, '', NULL FROM requests;
    DROP TABLE requests;
    CREATE INDEX receipts_by_age ON receipts (at) WHERE answer IS NOT NULL;
    CREATE TRIGGER receipts_go AFTER DELETE ON matches BEGIN DELETE FROM receipts WHERE scope = old.id; END;

    -- A column that ends in _at says when its value was last edited, so that backups can merge: see store/edits.py.
    INSERT INTO settings VALUES ('device', lower(hex(randomblob(6))));
    ALTER TABLE decks ADD COLUMN changed_at INTEGER NOT NULL DEFAULT 0;
    ALTER TABLE decks ADD COLUMN named_at INTEGER NOT NULL DEFAULT 0;
    ALTER TABLE decks ADD COLUMN binned INTEGER NOT NULL DEFAULT 0;
    ALTER TABLE decks ADD COLUMN binned_at INTEGER NOT NULL DEFAULT 0;
    ALTER TABLE decks ADD COLUMN binned_here INTEGER NOT NULL DEFAULT 0;
    ALTER TABLE decks ADD COLUMN made_here INTEGER NOT NULL DEFAULT 1;
    -- Version 1 hid a removed deck as it hid one that a game was learning. Its deck files are not compressed.
    UPDATE decks SET hidden = 0, binned = 1, binned_here = 1
        WHERE hidden AND NOT instr(file, CAST('"learning": true' AS BLOB));
    -- Some of these lie behind the file, so to read them from the row is to read all of it.
    CREATE INDEX decks_without_files ON decks (id, revision, name, binned, hidden, used);
    UPDATE decks SET name = 'Printed tiles' WHERE id = 'printed' AND name = 'FACEGRAM';
    UPDATE decks SET name = 'Sample tiles' WHERE id = 'sample' AND name = 'FACEGRAM';
    UPDATE decks SET (changed_at, named_at, binned_at) = (SELECT at, at, at FROM (SELECT strftime('%s') + 0 AS at));

    ALTER TABLE people ADD COLUMN named_at INTEGER NOT NULL DEFAULT 0;
    ALTER TABLE people ADD COLUMN merged_into TEXT;
    ALTER TABLE people ADD COLUMN merged_at INTEGER NOT NULL DEFAULT 0;
    ALTER TABLE people ADD COLUMN same_as TEXT NOT NULL DEFAULT '';
    UPDATE people SET same_as = id, named_at = strftime('%s');
    -- Who each row of `people` is today, after merges.
    CREATE VIEW players (alias, id, name) AS
        SELECT id, same_as, (SELECT name FROM people WHERE id = own.same_as) FROM people own;

    ALTER TABLE matches ADD COLUMN origin TEXT;
    ALTER TABLE matches ADD COLUMN changed_at INTEGER NOT NULL DEFAULT 0;
    ALTER TABLE matches ADD COLUMN dated_at INTEGER NOT NULL DEFAULT 0;
    ALTER TABLE matches ADD COLUMN binned_at INTEGER NOT NULL DEFAULT 0;
    UPDATE matches SET changed_at = strftime('%s'), binned_at = strftime('%s');
    CREATE INDEX matches_by_origin ON matches (origin) WHERE origin IS NOT NULL;
    CREATE INDEX matches_by_deck ON matches (deck);
    CREATE TRIGGER match_changed AFTER UPDATE OF pending, deck ON matches
        WHEN new.changed_at = old.changed_at AND (new.pending != old.pending OR new.deck IS NOT old.deck)
    BEGIN
        UPDATE matches SET changed_at = max(changed_at + 1, strftime('%s') * 1000 + substr(strftime('%f'), 4))
            WHERE id = new.id;
    END;
    """,
    # store/upgrades.py does the rest of this step.
    """
    ALTER TABLE events ADD COLUMN after TEXT;
    -- Another version of this game is the one that counts.
    ALTER TABLE matches ADD COLUMN aside INTEGER NOT NULL DEFAULT 0;
    DROP INDEX matches_by_date;
    CREATE INDEX matches_by_date ON matches (binned, started, id, ending, sample, aside);
    CREATE TABLE bin_marks (game TEXT PRIMARY KEY, marks TEXT NOT NULL);
    CREATE TABLE deleted_decks (id TEXT PRIMARY KEY, at INTEGER NOT NULL) WITHOUT ROWID;
    INSERT INTO deleted_decks SELECT id, binned_at FROM decks WHERE binned = 2;
    ALTER TABLE decks ADD COLUMN fields TEXT;
    """,
]
