"""What a version stored must open whole in every later version. The fixtures are never made again."""

import json
import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner

from companion.cli import main
from companion.store import backups, damage, decks, history, links, matches, photos, statistics
from companion.store.database import Database
from companion.vision.deck import open_deck
from tests.store.devices import Device

V1 = Path(__file__).parent.parent / "fixtures" / "v1"
V2, V3 = V1.with_name("v2"), V1.with_name("v3")
EVERY_KIND = ["play", "swap", "pass", "points", "board", "spare", "adjust", "seats", "give_turn", "rules", "recount"]


@pytest.mark.parametrize("source", ["data", "backup.zip", "match.json"])
def test_a_stored_match_opens_whole(source, tmp_path):
    if source == "data":
        shutil.copytree(V1 / source, tmp_path, dirs_exist_ok=True)
    db = Database(tmp_path)
    if source != "data":
        with (V1 / source).open("rb") as file:
            backups.import_file(db, file, source)
    (summary,) = history.listed(db, history.Wanted())
    kept = matches.load(db, summary.id)
    match = kept.sheet.match
    assert (match.totals, match.player, match.bag) == ({"José": 6, "Ana": 3, "Eva": 0}, "Eva", 50)
    assert [entry.move.kind for entry in match.entries] == [*EVERY_KIND, "dispute"]
    assert (match.board, sorted(kept.people)) == ({(0, col): (0, col) for col in range(3)}, ["Eva", "José"])
    assert (decks.load(db, kept.deck).deck.pictures == open_deck(V1 / "tiles.deck").pictures).all()
    if source != "match.json":
        assert kept.sheet.pending.draft.play == {(0, 3): (4, 4)}
        assert photos.existing(db, kept.id, match.entries[0].move.photo).stat().st_size > 1000


def test_a_watched_game_that_is_still_learning_its_deck_opens_whole(tmp_path):
    with (V1 / "learning.zip").open("rb") as file:
        backups.import_file(db := Database(tmp_path), file, "learning.zip")
    kept = matches.load(db, history.listed(db, history.Wanted())[0].id)
    pending, legend = kept.sheet.pending, decks.load(db, kept.deck).deck.legend
    assert (sorted(kept.sheet.match.board.values()), kept.sheet.corrected) == ([(0, 0), (0, 5)], set())
    assert (pending.hands_free.camera, pending.hands_free.countdown, pending.draft.provisional) == ("phone", 6, True)
    assert (legend.learning, legend.pictured) == (True, [(0, 0), (0, 1)])


def test_a_deck_and_a_problem_report_open():
    assert open_deck(V1 / "tiles.deck").legend.colours == ("red", "orange", "yellow", "green", "blue", "purple")
    replayed = json.loads(CliRunner().invoke(main, ["replay", str(V1 / "report.zip"), "--json"]).stdout)
    assert replayed["rules"] == ["mismatch"]


@pytest.mark.parametrize("source", ["data", "backup.zip", "match.json"])
def test_a_match_of_version_2_opens_whole(source, tmp_path):
    if source == "data":
        shutil.copytree(V2 / source, tmp_path, dirs_exist_ok=True)
    db = Database(tmp_path)
    if source != "data":
        with (V2 / source).open("rb") as file:
            backups.import_file(db, file, source)
    kept = matches.load(db, history.listed(db, history.Wanted())[0].id)
    match = kept.sheet.match
    assert match.totals == {"José": 9, "Ana": 9}
    assert [entry.move.kind for entry in match.entries] == ["play", "hints", "hint", "play", "points"]
    for deck in (decks.load(db, kept.deck).deck, open_deck(V2 / "tiles.deck")):
        assert set(deck.legend.moods) >= {"happy", "angry"}


def test_a_problem_report_of_version_2_opens():
    assert json.loads(CliRunner().invoke(main, ["replay", str(V2 / "report.zip"), "--json"]).stdout)["points"] == 3


@pytest.mark.parametrize("source", ["data", "backup.zip"])
def test_version_2s_games_that_went_two_ways_open_and_count_once(source, tmp_path):
    """One is undecided, and one has a version in the bin. Abe also played as abe."""
    if source == "data":
        shutil.copytree(V2 / "versions" / source, tmp_path, dirs_exist_ok=True)
    device, backup = Device(tmp_path), (V2 / "versions" / "backup.zip").read_bytes()
    if source != "data":
        device.take(backup)
    for _ in range(2):
        (undecided,) = history.undecided(device.db)
        assert len(history.other_versions(device.db, undecided)) == 1
        assert sorted(game.lower() for game in device.games(binned=True)) == ["abe 5 luis 3", "eva 5 abe 3"]
        games = {each.name.lower(): each.games for each in statistics.rankings(device.db).values()}
        assert (games, len(device.jpegs())) == ({"abe": 2, "ana": 2, "eva": 1, "luis": 1}, 8)
        assert damage.find(device.db) == []
        assert device.take(backup).changed == []


@pytest.mark.parametrize("source", ["data", "backup.zip", "match.json", "link.txt"])
def test_version_3_opens_whole(source, tmp_path):
    """A game that two devices changed, one that went two ways, and one that was deleted."""
    if source == "data":
        shutil.copytree(V3 / source, tmp_path, dirs_exist_ok=True)
    device, link = Device(tmp_path), (V3 / "link.txt").read_text()
    if source != "data":
        device.take(link if source == "link.txt" else (V3 / source).read_bytes())
    kept = matches.load(device.db, links.read(link).file.id)
    assert (kept.sheet.match.totals, kept.sheet.match.player) == ({"José": 10, "Ana": 3}, "José")
    assert (decks.load(device.db, kept.deck).deck.legend.colours[0], len(kept.people)) == ("cherry", 2)
    assert device.take(link).games["known"] == 1
    if source in ("data", "backup.zip"):
        assert list(kept.sheet.pending.draft.play.values()) == [(4, 4)]
        assert [bool(photos.load(device.db, kept.id, photo)) for photo in kept.sheet.photos] == [True] * 3
        assert device.take((V3 / "deleted.txt").read_text()).can_restore
        assert (sorted(device.games()), len(history.undecided(device.db))) == (["Eva 4 Pepe 1", "José 10 Ana 3"], 1)
    assert damage.find(device.db) == []
