import csv
import json
import re
import shutil

import cv2
import pypdfium2
import pytest

from tests.released.program import (
    COLOURS,
    DECK,
    EXPRESSIONS,
    TURNS,
    V1,
    answers,
    facegram,
    laid_out,
    member,
    only,
)

FLAGS = {
    "serve": "host port https-port cert key camera no-browser allow-host data model",
    "teach": "out",
    "read": "deck model json overlay",
    "score": "deck model players target keep-deck json overlay",
    "watch": "deck model players target keep-deck countdown json",
    "print": "out paper language",
    "judge": "json",
    "replay": "json overlay",
    "history": "player since until json data",
    "export": "out match csv separator data",
    "import": "data",
}
VERDICT = "verdict player points rules totals bag winners"
SAMPLE_GAME = [
    ("scored", "Ana", 3, [], {"Ana": 3, "Luis": 0}, 93, []),
    ("scored", "Luis", 3, [], {"Ana": 3, "Luis": 3}, 91, []),
    ("scored", "Ana", 4, [], {"Ana": 7, "Luis": 3}, 88, []),
    ("scored", "Luis", 5, [], {"Ana": 7, "Luis": 8}, 86, []),
    ("illegal", "Ana", 0, ["duplicate"], {"Ana": 7, "Luis": 8}, 86, []),
    ("scored", "Ana", 3, [], {"Ana": 10, "Luis": 8}, 84, []),
    ("scored", "Luis", 15, [], {"Ana": 10, "Luis": 23}, 81, []),
    ("scored", "Ana", 3, [], {"Ana": 13, "Luis": 23}, 79, []),
]


def faces(answer):
    return sorted(only("colour expression", tile) for tile in answer["tiles"])


def distance(one, other):
    """In cells, so that it holds for any origin and quarter turn."""
    return abs(one["row"] - other["row"]) + abs(one["col"] - other["col"])


@pytest.mark.parametrize("command", FLAGS)
def test_every_flag_is_still_taken(command):
    assert set(FLAGS[command].split()) <= set(re.findall(r"--([a-z-]+)", facegram(command, "--help").stdout))


def test_score_follows_the_sample_game(tmp_path):
    photos = [*TURNS, TURNS[-1]]
    *turns, again = answers("score", *photos, "--deck", DECK, "--players", "Ana,Luis", "--overlay", tmp_path)
    assert [only(VERDICT, turn) for turn in turns] == SAMPLE_GAME
    assert [only("photo sure questions message", turn) for turn in turns] == [(p.name, True, [], "") for p in TURNS]
    assert faces(turns[6]) == [("blue", "e6"), ("green", "e6"), ("yellow", "e6")]
    assert [(tile["sure"], len(tile["corners"])) for tile in turns[6]["tiles"]] == [(True, 4)] * 3
    assert only("verdict points tiles totals", again) == ("unchanged", 0, [], {"Ana": 13, "Luis": 23})
    assert (tmp_path / "turn-8.overlay.jpg").read_bytes().startswith(b"\xff\xd8")


def test_score_learns_the_deck_from_the_game_and_keeps_it(tmp_path):
    kept = tmp_path / "learned.deck"
    turns = answers("score", TURNS[0].with_name("turn-*.jpg"), "--players", "Ana,Luis", "--keep-deck", kept)
    assert [only(VERDICT, turn) for turn in turns] == SAMPLE_GAME
    assert all(re.fullmatch(r"c[1-6]e[1-6]", "".join(face)) for face in faces(turns[0]))
    assert json.loads(member(kept.read_bytes(), "deck.json"))["format"] == "facegram-deck"


def test_score_calls_a_photo_of_a_bare_table_unreadable(tmp_path):
    (bare := tmp_path / "bare.jpg").write_bytes(laid_out(rows=()))
    _, answer = answers("score", TURNS[0], bare, "--deck", DECK, "--target", 200)
    assert only("verdict points totals", answer) == ("unreadable", 0, {"Player 1": 3, "Player 2": 0})
    assert answer["message"]


def test_read_gives_the_board_of_a_photo():
    (answer,) = answers("read", TURNS[1], "--deck", DECK)
    tiles = {only("colour expression", tile): tile for tile in answer["tiles"]}
    steps = {face: distance(tile, tiles["yellow", "e3"]) for face, tile in tiles.items()}
    assert steps == {("yellow", "e3"): 0, ("yellow", "e2"): 1, ("yellow", "e1"): 2, ("blue", "e1"): 3, ("red", "e1"): 4}
    assert (answer["photo"], [tile["sure"] for tile in tiles.values()]) == ("turn-2.jpg", [True] * 5)
    for found in (*answer["tiles"], *answer["loose"]):
        assert [len(corner) for corner in found["corners"]] == [2] * 4


def test_teach_writes_a_deck_that_scores_the_game(tmp_path):
    (photo := tmp_path / "tiles.jpg").write_bytes(laid_out())
    facegram("teach", photo, "--out", deck := tmp_path / "ours.deck")
    legend = json.loads(member(deck.read_bytes(), "deck.json"))
    assert only("format expressions shape inferred", legend) == ("facegram-deck", EXPRESSIONS, "square", [])
    assert sorted(legend["colours"]) == sorted(COLOURS)
    turns = answers("score", *TURNS[:2], "--deck", deck, "--players", "Ana,Luis")
    assert [only(VERDICT, turn) for turn in turns] == SAMPLE_GAME[:2]


def test_watch_scores_a_video_by_its_own_clock(tmp_path):
    film = cv2.VideoWriter(str(path := tmp_path / "game.avi"), cv2.VideoWriter.fourcc(*"MJPG"), 5, (1280, 960))
    for photo in TURNS[:2]:
        frame = cv2.imread(str(photo))
        for _ in range(40):
            film.write(frame)
    film.release()
    plays = answers("watch", path, "--deck", DECK, "--players", "Ana,Luis", "--countdown", 5)
    assert [only(VERDICT, play) for play in plays] == SAMPLE_GAME[:2]
    assert [only("replaces sure questions message", play) for play in plays] == [(False, True, [], "")] * 2
    assert 5 <= plays[0]["time"] < 8 < 13 <= plays[1]["time"] < 16
    assert faces(plays[1]) == [("blue", "e1"), ("red", "e1")]


def test_judge_gives_points_and_every_code():
    def row(*faces, at=0, start=0):
        return [[at, col, *face.split()] for col, face in enumerate(faces, start)]

    five = row("red a", "red b", "red c", "red d", "red e")
    cases = [
        (row("red happy"), row("RED  Sad", start=1), 2, []),
        ([], row("red a"), 1, []),
        (five, row("red f", start=5), 12, []),
        (row("red a"), row("blue b", start=1), 0, ["mismatch"]),
        (row("red a"), row("red a", start=1), 0, ["duplicate"]),
        (row("red a"), row("red b", start=2), 0, ["not_connected"]),
        (row("red a"), row("red b"), 0, ["occupied"]),
        (row("red a"), row("red b", start=1) + row("red c", at=1), 0, ["not_one_line"]),
        (five[:3], row("blue a", at=1) + row("blue c", at=1, start=2), 0, ["gap"]),
        (five, row("red f", "red a", start=5), 0, ["duplicate", "too_long"]),
    ]
    lines = "\n".join(json.dumps({"board": board, "play": play}) for board, play, _, _ in cases)
    verdicts = answers("judge", "-", stdin=lines)
    assert [(*only("legal points", verdict), sorted(verdict["rules"])) for verdict in verdicts] == [
        (not rules, points, rules) for _, _, points, rules in cases
    ]
    assert [only("rule cells", fault) for fault in verdicts[4]["faults"]] == [("duplicate", [[0, 0], [0, 1]])]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be"])
def test_judge_reads_what_windows_saves(encoding, tmp_path):
    text = '[{"Board": [[0, 0, "Marrón", "a"]],\r\n "play": [["0", 1.0, " marrón ", "b"]]}]\r\n'
    (path := tmp_path / "plays.json").write_bytes(text.encode(encoding))
    assert [only("legal points rules faults", verdict) for verdict in answers("judge", path)] == [(True, 2, [], [])]


def test_print_writes_the_paper_and_language_asked_for(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    facegram("print", "--paper", "letter", "--language", "es")
    pages = pypdfium2.PdfDocument(tmp_path / "facegram.pdf")
    assert pages[0].get_size() == (612, 792)
    assert "fichas" in "".join(page.get_textpage().get_text_range() for page in pages)


def test_replay_reads_a_report_again():
    (answer,) = answers("replay", V1 / "report.zip")
    assert only("photo verdict points rules", answer) == ("report.zip", "illegal", 0, ["mismatch"])


def test_history_export_and_import_carry_a_game_over(tmp_path):
    old, new = ("--data", shutil.copytree(V1 / "data", tmp_path / "old")), ("--data", tmp_path / "new")
    facegram("export", "--out", tmp_path / "all.zip", *old)
    facegram("export", "--out", tmp_path / "one.json", "--match", "cdc01f12b2f4", *old)
    facegram("import", tmp_path / "one.json", tmp_path / "all.zip", *new)
    (game,) = answers("history", "--player", "jose", "--since", "2026-12-23", "--until", "2026-12-27", *new)
    assert (*only("id ending", game), game["started"][:19]) == ("cdc01f12b2f4", None, "2026-12-25T04:37:32")
    players = sorted(only("name total won", player) for player in game["players"])
    assert players == [("Ana", 3, False), ("Eva", 0, False), ("José", 6, False)]
    assert answers("history", "--since", "2026-12-27", *new) == []
    facegram("export", "--out", sheet := tmp_path / "results.csv", "--csv", "results", "--separator", "semicolon", *new)
    rows = csv.DictReader(sheet.read_text("utf-8-sig").splitlines(), delimiter=";")
    assert [only("player rank total", row) for row in rows] == [
        ("José", "1", "6"),
        ("Ana", "2", "3"),
        ("Eva", "3", "0"),
    ]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["read", DECK], DECK.name),
        (["score", "absent.jpg"], "absent.jpg"),
        (["score", TURNS[0], "--players", "Ana"], "--players"),
        (["judge", TURNS[0]], TURNS[0].name),
    ],
)
def test_a_bad_call_exits_with_2_and_its_cause(arguments, cause):
    done = facegram(*arguments, "--json", status=2)
    assert (done.stdout, cause in done.stderr) == ("", True)
