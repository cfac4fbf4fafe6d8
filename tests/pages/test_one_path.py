"""The page and the command line share one Scorekeeper, and an error means that nothing changed."""

import pytest

from companion.backends import networks
from companion.problems import CannotStore
from companion.store import decks, matches
from tests.support.commands import answers
from tests.support.kitchen import lying, shot, smudged
from tests.support.servers import DECK_FILE

GAME = [
    lambda: shot("r0 r1 r2"),
    lambda: shot("r0 r1 r2\nb0\ng0", extra=(lying(2, 2, "y4", 0.7),)),
    lambda: shot("r0 r1 r2 p4\nb0\ng0", side=90),
    lambda: smudged("r0 r1 r2\nb0\ng0\ny0", "r0 r1 r2\nb0\ng0\no0"),
    lambda: shot("r0 r1 r2 r3\nb0\ng0\ny0", side=200),
]
ADJUST = {"action": "move", "move": {"kind": "adjust", "player": "Ana", "points": 5}}


@pytest.mark.parametrize("taught", [True, False], ids=["taught", "untaught"])
def test_the_routes_and_score_give_the_same_readings(site, tmp_path, taught):
    match = site.call("/api/matches", {"players": ["Ana", "Luis"], "deck": site.deck() if taught else "learn"})["id"]
    paths, by_routes = [tmp_path / f"{number}.jpg" for number in range(len(GAME))], []
    for path, photo in zip(paths, GAME, strict=True):
        path.write_bytes(photo())
        state = site.photo(match, path.read_bytes())
        asked = [(each["about"], each["cells"]) for each in state["draft"]["questions"]] if state["draft"] else []
        while state["screen"] == "question":
            state = site.act(match, "go_on")
        tiles, rules = (
            (state["draft"]["tiles"], state["draft"]["rules"])
            if state["draft"]
            else (state["entries"][-1]["move"]["tiles"], [])
        )
        by_routes.append(([tile[:2] for tile in tiles], rules, asked, state["totals"]))
    lines = answers("score", *paths, "--players", "Ana,Luis", *["--deck", DECK_FILE] * taught)
    assert by_routes == [
        (
            [[tile["row"], tile["col"]] for tile in line["tiles"]],
            line["rules"],
            [(each["about"], each["cells"]) for each in line["questions"]],
            line["totals"],
        )
        for line in lines
    ]
    assert any(line["questions"] for line in lines) and any(line["rules"] for line in lines)


@pytest.fixture
def learning(site):
    match = site.call("/api/matches", {"players": ["Ana", "Luis"], "deck": "learn"})["id"]
    site.photo(match, shot("r0 r1 r2"))
    return match


def test_a_kept_photo_that_is_cut_short_costs_no_action(site, learning):
    (photo,) = (site.db.folder / "photos" / learning).iterdir()
    photo.write_bytes(photo.read_bytes()[:300])
    assert site.call(f"/api/matches/{learning}/actions", ADJUST)["totals"]["Ana"] == 8
    assert site.act(learning, "place", cell=[5, 5], tile=[3, 3])["draft"]


def test_a_turn_whose_deck_cannot_be_saved_is_not_saved_either(site, learning, monkeypatch):
    def full(*_, **__):
        raise CannotStore("full")

    before = site.state(learning)
    monkeypatch.setattr(decks, "save_learned", full)
    assert site.ask("POST", f"/api/matches/{learning}/photo", shot("r0 r1 r2\nb0"))[0] == 507
    assert site.state(learning) == before


def test_no_network_runs_under_the_write_lock_or_for_a_pass(site, learning, monkeypatch):
    calls, run = [], networks.run
    monkeypatch.setattr(networks, "run", lambda *given: calls.append(site.db._writer._is_owned()) or run(*given))
    site.move(learning, "pass")
    assert calls == []
    site.photo(learning, shot("r0 r1 r2\nb0"))
    site.move(learning, "end", how="agreed")
    assert calls and not any(calls)


def test_a_report_replays_as_the_photo_was_read_with_a_learned_deck(site, learning, tmp_path):
    state = site.photo(learning, shot("r0 r1 r2\nb0\ng0"))
    (report := tmp_path / "report.zip").write_bytes(site.ask("GET", f"/matches/{learning}/report")[1])
    (line,) = answers("replay", report)
    tiles = [[t["row"], t["col"], int(t["colour"][1]) - 1, int(t["expression"][1]) - 1] for t in line["tiles"]]
    assert (tiles, line["points"]) == (state["entries"][-1]["move"]["tiles"], 3)


def test_a_lone_opening_tile_that_was_called_a_spare_can_be_photographed_again(site):
    match = site.start()
    cell = site.photo(match, photo := smudged("r0", "o0"))["draft"]["tiles"][0][:2]
    site.act(match, "spare", cell=cell)
    assert site.ask("POST", f"/api/matches/{match}/photo", photo)[0] in (200, 422)


def test_a_deck_that_is_deleted_and_imported_again_is_not_stale(site, learning):
    backup, deck = site.ask("GET", "/export/backup.zip")[1], matches.deck_of(site.db, learning)
    site.photo(learning, shot("r0 r1 r2\nb0"))
    site.call(f"/api/matches/{learning}/delete", {})
    site.call("/api/bin/empty", {})
    site.call("/api/import?restore=1", backup)
    assert len(decks.load(site.db, deck).deck.legend.pictured) == 3


def test_changing_the_deck_renames_the_board_and_keeps_the_score(site, learning):
    state = site.call(f"/api/matches/{learning}/deck", {"deck": site.deck()})
    assert (sorted(tile[2:] for tile in state["board"]), state["totals"]["Ana"]) == ([[0, 0], [0, 1], [0, 2]], 3)
    assert site.photo(learning, shot("r0 r1 r2 r3"))["totals"] == {"Ana": 3, "Luis": 4}
    site.call(f"/api/matches/{learning}/deck", {"deck": "learn"})
    assert site.photo(learning, shot("r0 r1 r2 r3\nb0"))["totals"] == {"Ana": 5, "Luis": 4}
