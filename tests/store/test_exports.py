import csv
import io
import json
import zipfile

import pytest
from PIL import Image

from companion.game.log import Event
from companion.problems import Problem
from companion.store import backups, history, match_files, matches, people, spreadsheets, statistics
from companion.store.database import Database
from tests.support import kitchen


@pytest.fixture
def match(site):
    """A game with photos, a correction, a dispute and a guest, beside one in the bin."""
    match = site.start(["José", "=SUM(1;2)"], guests=["=SUM(1;2)"])
    for drawing in ("r0 r1", "r0 r1 b4"):
        site.photo(match, kitchen.shot(drawing))
    site.act(match, "take_back")
    site.lay(match, "r0 r1 R2")
    site.act(match, "place", cell=[0, 2], tile=[0, 5])
    site.move(match, "adjust", player="José", points=-1, note='+1, "no";\nnever')
    site.move(match, "end", how="agreed")
    site.call(f"/api/matches/{site.finished({'José': 9, 'Eva': 8})}/delete", {})
    return match


def everything(db):
    tables = {
        "matches": "id, started, deck, ending, binned, setup, pending",
        "decks": "id, name, hidden, file",
        "people": "id, name",
        **dict.fromkeys(("events", "seats", "photos"), "*"),
    }
    rows = {table: sorted(map(tuple, db.run(f"SELECT {columns} FROM {table}"))) for table, columns in tables.items()}
    return rows, {path.relative_to(db.folder): path.read_bytes() for path in db.folder.rglob("*.jpg")}


def backup_of(db):
    return b"".join(backups.backup_pieces(db))


def imported(db, data):
    return {
        outcome: count for outcome, count in backups.import_file(db, io.BytesIO(data), "mine").games.items() if count
    }


def rezipped(data, change):
    old, out = zipfile.ZipFile(io.BytesIO(data)), io.BytesIO()
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as new:
        for name, content in change({name: old.read(name) for name in old.namelist()}).items():
            new.writestr(name, content)
    return out.getvalue()


def test_a_backup_imported_into_an_empty_folder_gives_the_same_history(site, match, tmp_path):
    site.photo(site.start(), kitchen.shot("r0 b1"))
    backup, other = backup_of(site.db), Database(tmp_path / "other")
    assert imported(other, backup) == {"added": 3}
    assert everything(other) == everything(site.db)
    assert len(everything(other)[1]) == 3
    assert imported(other, backup) == {"known": 3}
    assert everything(other) == everything(site.db)
    assert site.key.encode() not in b"".join(
        map((archive := zipfile.ZipFile(io.BytesIO(backup))).read, archive.namelist())
    )


def test_importing_extends_a_game_and_keeps_both_ways_that_it_went_on(site, tmp_path):
    match, other = site.start(), Database(tmp_path / "other")
    assert imported(other, match_files.export_match(site.db, match)) == {"added": 1}
    site.lay(match, "R0 R1")
    assert imported(other, match_files.export_match(site.db, match)) == {"extended": 1}
    matches.update(other, match, lambda sheet: sheet.append(Event()))
    site.move(match, "pass")
    assert imported(other, match_files.export_match(site.db, match)) == {"different": 1}
    assert (len(history.listed(other, history.Wanted())), len(history.other_versions(other, match))) == (1, 1)


@pytest.mark.parametrize(
    "resave",
    [
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.replace("\n", "\r\n\r\n").encode("utf-16"),
        lambda text: text.replace('"kind": "play"', '"Kind" :  " PLAY"').replace('"events"', '"EVENTS "').encode(),
    ],
)
def test_an_export_reads_the_same_however_it_was_saved(site, match, tmp_path, resave):
    other, text = Database(tmp_path / "other"), match_files.export_match(site.db, match).decode()
    imported(other, resave(text))
    assert match_files.export_match(other, match).decode() == text


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda data: b"", "is empty"),
        (lambda data: '{"format": "José"}'.encode("cp1252"), "not Unicode text, from byte 16"),
        (lambda data: b"hello", "not a FACEGRAM export"),
        (lambda data: data[: len(data) // 2], "damaged"),
        (lambda data: rezipped(data, lambda files: {**files, "backup.json": b'{"version": 4}'}), "newer"),
        (lambda data: rezipped(data, lambda files: {**files, "padding": bytes(400 * 2**20)}), "larger than"),
        (lambda data: rezipped(data, lambda files: dict(list(files.items())[:-1])), "damaged"),
    ],
)
def test_a_bad_backup_is_named_and_adds_nothing(site, match, tmp_path, spoil, cause):
    other = Database(tmp_path / "other")
    with pytest.raises(Problem, match=f"mine .*{cause}"):
        imported(other, spoil(backup_of(site.db)))
    assert everything(other) == everything(Database(tmp_path / "empty"))


def test_an_archive_writes_nowhere_but_the_data_folder(site, match, tmp_path):
    other, backup = Database(tmp_path / "deep" / "other"), backup_of(site.db)
    imported(other, rezipped(backup, lambda files: {**files, "../outside.jpg": b"x", "photos/../../outside.jpg": b"x"}))
    member = f"matches/{match}.json"
    climbing = rezipped(
        backup, lambda files: {**files, member: json.dumps(json.loads(files[member]) | {"id": "../.."})}
    )
    with pytest.raises(Problem, match="wrong value"):
        imported(other, climbing)
    assert ([path.name for path in (tmp_path / "deep").iterdir()], list(tmp_path.rglob("outside*"))) == (["other"], [])


@pytest.mark.parametrize(("separator", "mark"), spreadsheets.SEPARATORS.items())
def test_spreadsheets_keep_names_as_text(site, match, separator, mark):
    def rows(kind):
        data = spreadsheets.spreadsheet(site.db, kind, separator)
        assert data.startswith(b"\xef\xbb\xbf")
        return list(csv.DictReader(io.StringIO(data.decode("utf-8-sig"), newline=""), delimiter=mark))

    assert [(row["player"], row["total"], row["won"]) for row in rows("results")] == [
        ("'=SUM(1;2)", "3", "1"),
        ("José", "1", "0"),
    ]
    assert [(row["points"], row["note"]) for row in rows("turns")] == [
        ("2", ""),
        ("3", ""),
        ("-1", '\'+1, "no";\nnever'),
    ]


def test_kept_photos_are_cropped_and_carry_no_exif(site):
    exif = Image.Exif()
    exif.get_ifd(0x8825)[2] = (19.0, 25.0, 0.0)
    Image.fromarray(kitchen.scene("r0 r1", margin=5, clutter=True).photo).save(file := io.BytesIO(), "JPEG", exif=exif)
    match = site.start()
    site.photo(match, file.getvalue())
    (kept,) = map(Image.open, (site.db.folder / "photos" / match).iterdir())
    assert (dict(kept.getexif()), kept.width < 600) == ({}, True)
    report = zipfile.ZipFile(io.BytesIO(site.ask("GET", f"/matches/{match}/report")[1]))
    whole = Image.open(report.open("photo.jpg"))
    assert (dict(whole.getexif()), whole.size) == ({}, (1200, 900))


def test_statistics_follow_corrections_and_the_bin(site):
    match = site.start()
    site.lay(match, "R0 R1 R2 R3 R4 R5", "r0\nB0")
    site.move(match, "end", how="agreed")

    def figures():
        careers = [statistics.career(site.db, people.load(site.db, person)) for person in statistics.rankings(site.db)]
        return [(c.name, c.wins, c.points_per_turn, c.best_play, c.extras, c.rating > 1000) for c in careers]

    assert figures() == [("Ana", 1, 12, 12, 1, True), ("Luis", 0, 2, 2, 0, False)]
    site.act(match, "correct", changes=[{"move": {"kind": "pass"}, "before": "1.0"}])
    site.act(match, "save")
    assert figures() == [("Luis", 1, 12, 12, 1, True), ("Ana", 0, 1, 2, 0, False)]
    assert statistics.records(site.db)["best_play"].name == "Luis"
    site.call(f"/api/matches/{match}/delete", {})
    assert (figures(), statistics.records(site.db)) == ([], {})


def test_two_who_met_at_the_table_cannot_be_merged(site):
    site.finished({"Ana": 1, "Aña": 2})
    one, other = (row[0] for row in site.db.run("SELECT id FROM people"))
    assert site.ask("POST", f"/api/players/{one}", {"merge_into": other})[0] == 422


def test_pages_of_history_hold_every_game_once(site):
    made = {site.finished({"Ana": number, "Luis": 0}, day="2025-01-01") for number in range(7)}
    seen = []
    while page := history.listed(site.db, history.Wanted(after=seen[-1] if seen else None), most=3):
        seen += [summary.id for summary in page]
    assert sorted(seen) == sorted(made)
