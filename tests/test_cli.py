import json
import tempfile

import click
import pytest
from PIL import Image

from companion.assets import WEB
from companion.cli import main
from companion.cli.photos import tile_objects
from companion.game.tiles import EVERY_TILE, Tile, as_placed
from companion.vision.deck import PICTURE, open_deck
from companion.vision.reading import Outline, Question, Reading
from datasets.light import as_jpeg
from tests.support import kitchen
from tests.support.commands import answers, run
from tests.support.servers import DECK_FILE, serve_command

CASE = {"board": [[0, 0, "red", "happy"]], "play": [[0, 1, "red", "sad"]]}


def photos(folder, *drawings):
    for number, drawing in enumerate(drawings):
        (folder / f"{number}.jpg").write_bytes(kitchen.shot(drawing, side=70 * number))
        yield folder / f"{number}.jpg"


def test_teach_then_score_the_sample_game(tmp_path):
    (tmp_path / "teach.jpg").write_bytes(as_jpeg(kitchen.spread_out(), 90))
    assert run("teach", tmp_path / "teach.jpg", "--out", tmp_path / "ours.deck").exit_code == 0
    game = sorted((WEB / "sample").glob("turn-*.jpg"))
    turns = answers(
        "score", *game, "--deck", tmp_path / "ours.deck", "--players", " Ana , Luis", "--overlay", tmp_path / "seen"
    )
    assert [turn["points"] for turn in turns] == [3, 3, 4, 5, 0, 3, 15, 3]
    assert (turns[4]["verdict"], turns[4]["rules"], turns[4]["player"]) == ("illegal", ["duplicate"], "Ana")
    assert turns[-1]["totals"] == {"Ana": 13, "Luis": 23}
    assert all(turn["sure"] for turn in turns)
    assert Image.open(tmp_path / "seen" / "turn-8.overlay.jpg").size == Image.open(game[-1]).size


def test_teach_names_a_picture_of_two_expressions_that_it_cannot_tell_apart(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    twice = [Tile(colour, expression or 1) for colour, expression in EVERY_TILE]
    (tmp_path / "teach.jpg").write_bytes(as_jpeg(kitchen.spread_out(twice), 90))
    done = run("teach", tmp_path / "teach.jpg", "--out", tmp_path / "ours.deck")
    (picture,) = tmp_path.glob("facegram-alike-*")
    assert (done.exit_code, str(picture) in done.stderr, (tmp_path / "ours.deck").exists()) == (2, True, False)
    assert Image.open(picture).size == (6 * PICTURE, 2 * PICTURE)


def test_after_an_unreadable_photo_both_plays_are_credited(tmp_path):
    files = photos(tmp_path, "r0 r1 r2", {}, "r0 r1 r2\nb0\ng0 g3 g4", "r0 r1 r2\nb0\ng0 g3 g4")
    turns = answers("score", *files, "--deck", DECK_FILE, "--players", "Ana,Luis")
    assert [turn["verdict"] for turn in turns] == ["scored", "unreadable", "scored", "unchanged"]
    assert (turns[2]["player"], turns[2]["points"], turns[2]["totals"]) == ("Ana", 3, {"Ana": 6, "Luis": 3})


def test_wildcards_that_the_shell_left_alone_are_expanded_in_the_order_of_their_numbers(tmp_path):
    (folder := tmp_path / "game [1]").mkdir()
    for name in ("10.jpg", "2.jpg", "1.jpg"):
        (folder / name).write_bytes(kitchen.shot("r0 r1"))
    assert [answer["photo"] for answer in answers("read", folder / "*.jpg")] == ["1.jpg", "2.jpg", "10.jpg"]


def test_score_with_no_deck_learns_one(tmp_path):
    turns = answers("score", WEB / "sample" / "turn-?.jpg", "--keep-deck", tmp_path / "ours.deck")
    assert [turn["points"] for turn in turns] == [3, 3, 4, 5, 0, 3, 15, 3]
    assert len(open_deck(tmp_path / "ours.deck").legend.pictured) == 17


def test_read_gives_an_unmirrored_board_and_the_loose_tiles(tmp_path):
    (tmp_path / "a.jpg").write_bytes(kitchen.shot("r0 r1\nb0", side=200, extra=(kitchen.lying(0, 6, "g4", 0.5),)))
    (answer,) = answers("read", tmp_path / "a.jpg", "--deck", DECK_FILE)
    at = {(tile["colour"], tile["expression"]): complex(tile["col"], tile["row"]) for tile in answer["tiles"]}
    corner = at["red", "e1"]
    assert (at["blue", "e1"] - corner) / (at["red", "e2"] - corner) == 1j
    assert [list(tile) for tile in answer["loose"]] == [["corners"]]


@pytest.mark.parametrize(
    "text",
    [
        json.dumps(CASE).encode(),
        ("\r\n\r\n" + json.dumps(CASE) + "\r\n\r\n").encode("utf-8-sig"),
        (json.dumps(CASE) + "\r").encode("utf-16"),
        json.dumps([CASE], indent=2).encode(),
        '{"board": [[0, 0, "red.", "happy"]], "play": [[0, 1, "ｒｅｄ", "sad"]]}'.encode(),
        '{"Board": [[0, 0, "Café", "happy"]], "PLAY ": [["0", 1.0, " café ", "sad"]]}'.encode(),
    ],
)
def test_judge_reads_plays_however_they_were_saved(tmp_path, text):
    (tmp_path / "plays").write_bytes(text)
    assert answers("judge", tmp_path / "plays") == [{"legal": True, "points": 2, "rules": [], "faults": []}]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("{oops", "line 2: this is not JSON"),
        ('{"board": [], "play": []}', 'line 2: "play" needs at least one tile'),
        ('{"board": [], "play": [[0.5, 0, "a", "b"]]}', 'tile 1 of "play": a value should be a valid integer'),
        ('{"board": [], "play": [[0, 0, "a", "b"], [0, 0, "a", "c"]]}', "two tiles lie at (0, 0)"),
    ],
)
def test_judge_names_the_line_at_fault(line, cause):
    result = run("judge", "-", input=f"{json.dumps(CASE)}\n{line}")
    assert (result.exit_code, cause in result.stderr) == (2, True)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["read", "absent.jpg", "--deck", DECK_FILE], "absent.jpg"),
        (["read", __file__, "--deck", DECK_FILE], "is not a picture"),
        (["read", WEB / "sample" / "turn-1.jpg", "--deck", __file__], "is not a deck file"),
        (["score", __file__, "--deck", DECK_FILE, "--players", "Ana"], "2 to 8 names"),
        (["score", __file__, "--deck", DECK_FILE, "--players", "Ana,ana"], "same name"),
        (["score", "*.absent"], "*.absent does not exist"),
        (["score", WEB], "is a folder"),
        (["score", __file__, "--model", __file__], "needs the --deck"),
        (["replay", __file__], "not a problem report"),
    ],
)
def test_a_bad_call_exits_with_2_and_its_cause(arguments, cause):
    result = run(*arguments)
    assert (result.exit_code, result.stdout, cause in result.stderr) == (2, "", True)


def test_serve_prints_its_address_and_a_match_survives_a_restart(tmp_path):
    with serve_command(tmp_path) as site:
        assert "█" in site.printed
        match, key = site.start(), site.key
        before = site.lay(match, "R0 R1")
    with serve_command(tmp_path) as site:
        assert (site.key, site.state(match)) == (key, before)


def test_history_export_and_import(site, tmp_path):
    match = site.finished({"José": 90, "Ana": 70}, day="2025-03-01")
    site.finished({"Eva": 1, "Ana": 2})
    here, there = ("--data", site.db.folder), ("--data", tmp_path / "other")
    assert [game["id"] for game in answers("history", "--player", " jose", *here)] == [match]
    assert run("export", "--match", match, "--out", tmp_path / "one.json", *here).exit_code == 0
    assert run("export", "--out", tmp_path / "all.zip", *here).exit_code == 0
    told = run("import", tmp_path / "one.json", tmp_path / "all.zip", *there).stdout
    assert told == "one.json: 1 game added\nall.zip: 1 game added, 1 game already here\n"
    assert answers("history", *there) == answers("history", *here)
    assert run("export", "--match", "none", "--out", tmp_path / "one.json", *here).exit_code == 2
    assert json.loads((tmp_path / "one.json").read_bytes())["id"] == match


def test_every_command_and_option_is_documented():
    manual = (WEB.parent / "docs" / "command-line.md").read_text()
    for name, command in main.commands.items():
        (usage,) = (line for line in manual.splitlines() if line.startswith(f"    facegram {name} "))
        assert [
            option.opts[0]
            for option in command.params
            if isinstance(option, click.Option) and option.opts[0] not in usage
        ] == []


def test_the_manuals_python_example_runs(monkeypatch):
    monkeypatch.chdir(WEB.parent)
    manual, names = (WEB.parent / "docs" / "command-line.md").read_text(), {}
    exec(manual.split("```python")[1].split("```")[0], names)
    assert len(names["tiles"]) == 3


def test_tiles_beside_a_cell_that_may_hold_one_are_not_sure(deck):
    row = as_placed(kitchen.table("r0 r1 r2"))
    outlines = tuple(Outline((0, col), [[0, 0]] * 4) for col in range(4))
    reading = Reading(row, questions=(Question("presence", ((0, 3),)),), outlines=outlines)
    assert [tile["sure"] for tile in tile_objects(reading, deck)] == [True, True, False]
