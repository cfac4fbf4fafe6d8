"""Filmed games, through `watch` and through the laptop's camera."""

import time
from dataclasses import replace

import pytest

from datasets.rooms import Room
from datasets.screenplay import CALM
from tests.support import kitchen
from tests.support.commands import answers, run
from tests.support.servers import DECK_FILE, serving

GAME = "R0 R1 R2", "r0 r1 r2\nB0\nG0", "r0 r1 r2 Y4\nb0\ng0", "r0 r1 r2\nb0\ng0 G3 G4"


@pytest.fixture(scope="module")
def filmed(tmp_path_factory):
    path = tmp_path_factory.mktemp("film") / "game.mp4"
    habits = replace(CALM, second_thoughts=0.5, pointing=0.5, upsets=True)
    room = Room(flicker=0.07, television=0.15, exposure=0.1, shadows=0.3, shake=0.002, elbow=0.6, drops=0.1)
    return path, kitchen.film(path, *GAME, habits=habits, room=room)


@pytest.mark.parametrize("deck", [["--deck", DECK_FILE], []], ids=["taught", "untaught"])
def test_watch_scores_each_play_once_by_the_videos_clock(filmed, deck):
    path, laid = filmed
    calls = answers("watch", path, *deck, "--players", "Ana,Luis")
    assert [(call["verdict"], call["player"], call["points"], call["sure"]) for call in calls] == [
        ("scored", "Ana", 3, True),
        ("scored", "Luis", 3, True),
        ("illegal", "Ana", 0, True),
        ("scored", "Ana", 3, True),
    ]
    assert all(3.5 <= call["time"] - play.time < 5.5 for call, play in zip(calls, laid, strict=True))


@pytest.mark.parametrize(("source", "cause"), [("absent.mp4", "There is no file"), (__file__, "gives no picture")])
def test_a_source_that_is_no_video_is_named(source, cause, tmp_path):
    for command in (["watch", source], ["serve", "--host", "127.0.0.1", "--data", tmp_path, "--camera", source]):
        result = run(*command)
        assert (result.exit_code, cause in result.stderr) == (2, True)


def test_the_laptops_camera_scores_the_game_that_chose_it(tmp_path):
    kitchen.film(tmp_path / "game.mp4", "R0 R1")
    with serving(tmp_path / "data", camera=str(tmp_path / "game.mp4")) as site:
        other, match = site.start(), site.start()
        site.call(f"/api/matches/{other}/hands-free", {"camera": "laptop"})
        site.call(f"/api/matches/{match}/hands-free", {"camera": "laptop", "countdown": 3.5})
        for _ in range(1200):
            if entries := site.state(match)["entries"]:
                break
            time.sleep(0.05)
        assert [(entry["player"], entry["points"]) for entry in entries] == [("Ana", 2)]
        assert site.ask("GET", f"/matches/{match}/photos/{entries[0]['move']['photo']}.jpg")[0] == 200
        assert (site.state(other)["hands_free"]["camera"], site.state(other)["entries"]) == ("", [])


def test_frames_are_taken_only_from_the_chosen_phone_and_say_how_it_is_aimed(site):
    match = site.start()
    url = f"/api/matches/{match}"
    assert site.ask("POST", f"{url}/hands-free", {"camera": "laptop"})[0] == 422
    assert site.ask("POST", f"{url}/hands-free", {"countdown": 0})[0] == 422
    site.call(f"{url}/hands-free", {"camera": "mine", "countdown": 30})
    assert site.ask("POST", f"{url}/frame?camera=other", kitchen.shot("r0 r1"))[0] == 409
    assert site.ask("POST", f"{url}/frame?camera=mine", b"no picture")[0] == 422
    for margin, warning in ((3, None), (0.4, "Move the camera back"), (15, "too small")):
        frame = kitchen.shot("r0 r1 r2 r3 r4 r5", margin=margin, tilt=0)
        for _ in range(6):
            time.sleep(0.3)
            answer = site.call(f"{url}/frame?camera=mine", frame)
        assert len(answer["outlines"]) == 6
        assert warning in answer["warning"] if warning else answer["warning"] is None


def send_frames(site, match, picture, seconds, ago, more=""):
    """Two a second, as a phone does that kept them while the laptop was busy. The first is that old."""
    for step in range(2 * seconds):
        status, _ = site.ask("POST", f"/api/matches/{match}/frame?camera=mine&age={ago - step / 2}{more}", picture)
    return status


@pytest.fixture
def watched(site):
    site.lay(match := site.start(), "R0 R1")
    site.call(f"/api/matches/{match}/hands-free", {"camera": "mine"})
    return match


def test_a_glimpse_is_never_read_and_the_answer_asks_for_a_whole_picture(site, watched):
    send_frames(site, watched, picture := kitchen.shot("r0 r1 r2"), 6, ago=6, more="&glimpse=1")
    answer = site.call(f"/api/matches/{watched}/frame?camera=mine&glimpse=1", picture)
    assert (site.state(watched)["draft"], answer["whole"], answer["outlines"]) == (None, True, [])


def test_a_camera_that_is_behind_says_so(site, watched):
    send_frames(site, watched, kitchen.shot("r0 r1"), 1, ago=29)
    assert b"I am behind" in site.ask("GET", f"/matches/{watched}")[1]
    send_frames(site, watched, kitchen.shot("r0 r1"), 1, ago=0.5)
    assert b"I am behind" not in site.ask("GET", f"/matches/{watched}")[1]


def test_switching_off_drops_a_half_laid_play_and_still_reads_the_frames_that_waited(site):
    match, pictures = site.start(), [kitchen.shot(drawing) for drawing in ("r0 r1", "r0 r1 r2")]
    site.call(f"/api/matches/{match}/hands-free", {"camera": "mine"})
    send_frames(site, match, pictures[0], 3, ago=30)
    assert site.state(match)["screen"] == "provisional"
    site.call(f"/api/matches/{match}/hands-free", {"camera": ""})
    assert site.state(match)["screen"] == "result"
    assert send_frames(site, match, pictures[0], 4, ago=27) == send_frames(site, match, pictures[1], 3, ago=23) == 200
    assert (site.state(match)["totals"], site.state(match)["screen"]) == ({"Ana": 2, "Luis": 0}, "result")
    assert send_frames(site, match, pictures[1], 1, ago=0) == 409


def test_a_video_that_is_cut_short_exits_with_2_and_says_where(tmp_path):
    kitchen.film(path := tmp_path / "game.avi", "R0 R1", size=(480, 360))
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    result = run("watch", path, "--deck", DECK_FILE)
    assert (result.exit_code, "game.avi is damaged or cut short: it breaks off at 0:0" in result.stderr) == (2, True)
