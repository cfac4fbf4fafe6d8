"""Two devices hold one game or deck, and each changes it."""

import json
import os
import time
from dataclasses import replace

import pytest

from companion.game import moves
from companion.game.log import Change, Event
from companion.problems import Problem
from companion.scorekeeper.kept_photos import Layout
from companion.store import (
    backups,
    damage,
    decks,
    deleting,
    edits,
    history,
    match_files,
    matches,
    people,
    photos,
    statistics,
    upkeep,
)
from companion.store.database import Database
from companion.vision.deck import blank_deck
from companion.vision.reading import Outline
from tests.store.devices import told
from tests.support.commands import run
from tests.support.servers import DECK_FILE


def exchange(a, b):
    backups = a.backup(), b.backup()
    reports = b.take(backups[0]), a.take(backups[1])
    assert a.history() == b.history()
    assert damage.find(a.db) == damage.find(b.db) == []
    return reports[0]


def games_counted(device):
    return [ranking.games for ranking in statistics.rankings(device.db).values()]


def test_a_game_that_went_on_differently_keeps_every_photo_and_counts_once(a, b, monkeypatch):
    match = a.start()
    for _ in range(3):
        a.photograph(match)
    b.take(a.backup())
    for device, points in ((a, 7), (b, 2)):
        device.photograph(match, points)
        device.log(match, moves.End("agreed"))
    taken = {*a.jpegs().values(), *b.jpegs().values()}
    assert "Choose which version counts" in told(exchange(a, b).changed)[0]
    (other,) = history.other_versions(b.db, match)
    assert (set(b.jpegs().values()), len(b.jpegs())) == (taken, 8)
    assert (b.games(), games_counted(b), history.undecided(b.db)) == (["Luis 8 Ana 2"], [1, 1], [match])

    deleting.keep_only(a.db, match)
    monkeypatch.setattr(edits, "time_ns", lambda: time.time_ns() + 10**9)
    deleting.keep_only(b.db, other.id)
    exchange(a, b)
    assert (a.games(), a.games(binned=True), history.undecided(a.db)) == (["Luis 3 Ana 2"], ["Luis 8 Ana 2"], [])


def test_corrections_to_two_turns_join_and_to_one_turn_clash(a, b):
    match = a.finished(points=(5, 3))
    b.take(a.backup())
    a.correct(match, 1, 6)
    b.correct(match, 2, 4)
    assert told(exchange(a, b).changed) == ["Ana 6, Luis 4: the changes from both devices are joined."]
    assert (games_counted(a), history.undecided(a.db)) == ([1, 1], [])
    a.correct(match, 1, 7)
    b.correct(match, 1, 8)
    exchange(a, b)
    assert (games_counted(a), history.undecided(a.db)) == ([1, 1], [match])


def test_what_refers_to_a_turn_or_an_event_still_does_after_a_join(a, b):
    a.score(match := a.start(), 5, 3)
    b.take(a.backup())
    a.log(match, moves.Adjust("Ana", 10))
    b.score(match, 2, 9)
    b.append(match, Event())
    b.log(match, moves.Dispute("upheld", about="3.0"))
    b.append(match, Event((Change(moves.TypedPoints(4), "3.0"),)))
    exchange(a, b)
    sheet = matches.load(a.db, match).sheet
    assert sheet.match.totals == {"Ana": 19, "Luis": 3}
    assert sheet.entry(sheet.match.entries[-1].move.about).points == 4


def test_an_undone_turn_clashes_with_the_turn_after_it(a, b):
    a.score(match := a.start(), 5, 3)
    b.take(a.backup())
    a.append(match, Event())
    b.score(match, 2)
    exchange(a, b)
    assert history.undecided(a.db) == [match]


def test_an_events_id_never_changes(a):
    """The bin's marks hold ids."""
    a.score(match := a.start(), 5)
    a.log(match, moves.Play(((0, 0, 1, 2),), photo="abc"))
    assert list(match_files.on_its_own(a.db, match).nodes) == ["665b3c0f108a", "68b6433e5e8c"]


def test_a_decks_names_merge_one_by_one(a, b, deck):
    kept = decks.add(a.db, deck, "Ours")
    b.take(a.backup())
    a.rename(kept, "expressions", 0, "glad")
    a.rename(kept, "colours", 2, "gold")
    b.rename(kept, "colours", 0, "cherry")
    b.rename(kept, "colours", 1, "Gold")
    exchange(a, b)
    legend = decks.load(a.db, kept).deck.legend
    assert (legend.expressions[0], legend.colours[0]) == ("glad", "cherry")
    assert sorted(name.lower() for name in legend.colours[1:3]) == ["gold", "gold 2"]


def test_a_deletion_travels_and_an_older_backup_restores_only_when_asked(a, b, deck, tmp_path):
    match = a.finished(deck=(kept := decks.add(a.db, deck, "Ours")))
    b.take(older := a.backup())
    decks.set_binned(a.db, kept, True)
    a.delete(match)
    b.correct(match, 1, 6)
    exchange(a, b)
    assert (a.games(), a.games(binned=True), b.games(), b.games(binned=True)) == ([], [], [], ["Ana 6 Luis 3"])
    assert (decks.listed(b.db), len(decks.listed(b.db, decks.Bin.IN))) == ([], 1)

    (file := tmp_path / "older.zip").write_bytes(older)
    assert "--restore" in run("import", file, "--data", a.db.folder).stdout
    assert (a.games(), decks.listed(a.db)) == ([], [])
    run("import", file, "--restore", "--data", a.db.folder)
    exchange(a, b)
    assert (a.games(), decks.count(b.db)) == (["Ana 6 Luis 3"], 1)


def test_deleting_a_half_played_copy_leaves_the_finished_game(a, b):
    a.score(match := a.start(), 5)
    b.take(a.backup())
    a.score(match, 3)
    b.delete(match)
    exchange(a, b)
    assert b.games() == ["Ana 5 Luis 3"]


def test_correcting_an_imported_game_copies_no_deck(a, b, deck):
    match = a.finished(deck=decks.add_blank(a.db, "Learned"))
    learned = replace(deck, legend=replace(deck.legend, learning=True))
    decks.save_learned(a.db, match, learned, listed=True)
    for turned in (learned.pictures, learned.pictures[::-1], learned.pictures):
        b.take(a.backup())
        decks.save_learned(b.db, match, replace(learned, pictures=turned), listed=True)
    assert decks.count(b.db) == 1


def test_a_game_that_gives_up_a_whole_deck_leaves_it_whole(a, deck):
    match = a.start(deck=(whole := decks.add(a.db, deck, "Ours")))
    assert decks.save_learned(a.db, match, blank_deck()) != whole
    assert [kept.playable for kept in decks.listed(a.db)] == [True]


def test_teaching_the_same_photo_after_a_rename_adds_no_deck(a, deck):
    a.rename(kept := decks.add(a.db, deck, "Ours"), "colours", 0, "cherry")
    assert (decks.add(a.db, deck, "Again"), decks.load(a.db, kept).deck.legend.colours[0]) == (kept, "cherry")


def test_a_killed_import_leaves_no_stray_photo(a, b):
    match = a.start()
    for _ in range(3):
        a.photograph(match)
    backup = a.backup()
    b.db.close()
    if not (child := os.fork()):
        people.work_out_who_is_who = lambda _db: os._exit(0)
        b.take(backup)
        os._exit(1)
    assert (os.waitpid(child, 0)[1], len(b.jpegs())) == (0, 3)
    upkeep.daily(Database(b.db.folder))
    assert (b.games(), b.jpegs()) == ([], {})


def test_a_name_is_one_player_in_any_case(a, b):
    a.finished(["Abe", "Zoé"])
    a.finished(["abe", "Zoe"])
    b.finished(["ABE", "ZOÉ"])
    exchange(a, b)
    assert sorted(games_counted(a)) == [1, 2, 3]


def test_a_rename_does_not_fuse_a_player_with_one_in_the_bin(a):
    deleting.set_binned(a.db, a.finished(["Eva", "Luis"]), True)
    a.finished(["Ana", "Luis"])
    with pytest.raises(Problem, match="Eva has games in the bin"):
        people.rename(a.db, a.person("Ana"), "eva")
    people.rename(a.db, a.person("Ana"), "ANA")
    assert a.games() == ["ANA 5 Luis 3"]


def test_a_player_in_a_matchs_json_may_differ_in_case_and_spacing(a, b):
    a.log(match := a.start(["Ana María", "Luis"]), moves.Adjust("Ana María", 4))
    file = json.loads(match_files.export_match(a.db, match))
    file["events"][0]["changes"][0]["move"]["player"] = "Eva"
    with pytest.raises(Problem, match="Eva is not in this game"):
        b.take(json.dumps(file).encode())
    file["events"][0]["changes"][0]["move"]["player"] = " ana  MARÍA"
    b.take(json.dumps(file).encode())
    assert b.games() == ["Ana María 4 Luis 0"]


def test_import_takes_a_deck_file_and_an_unknown_deck_is_refused(site):
    for said in ("changed", "left"):
        assert [each["name"] for each in site.call("/api/import?name=Ours.deck", DECK_FILE.read_bytes())[said]] == [
            "Ours"
        ]
    assert site.ask("POST", "/api/matches", {"players": ["Ana", "Luis"], "box": 72, "deck": "nope"})[0] == 404


def test_a_layout_is_packed_without_loss():
    outlines = (Outline((-3, 2), [[-0.1, 9000.3], [5.0, 6.7], [1.2, 3.4], [0.0, 7.7]]),) * 2
    for layout in (Layout((0.5, 1.25, 900, 700), outlines), Layout((0, 0, 1, 1), ())):
        assert photos.unpacked(photos.packed(layout)) == layout
        assert photos.unpacked(photos.packed(layout)[:-2]) is None


def test_a_backup_comes_a_game_at_a_time(a):
    for _ in range(3):
        a.photograph(a.start())
    assert [piece.count(b"\xff\xd8") > 0 for piece in backups.backup_pieces(a.db)][:3] == [True] * 3
