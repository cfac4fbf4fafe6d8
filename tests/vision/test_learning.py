"""Games whose deck nobody taught, on a flowered cloth."""

from dataclasses import replace

import numpy as np
import pytest

from companion.game import moves
from companion.game.log import Event
from companion.game.sketch import sketch
from companion.game.tiles import Placed, as_placed, by_cell
from companion.printing.printed import printed_deck
from companion.scorekeeper import answers, drafts, readings
from companion.scorekeeper.autopilot import Autopilot
from companion.scorekeeper.eyes import Eyes
from companion.scorekeeper.keeper import Scorekeeper
from companion.scorekeeper.sheet import Draft, Sheet
from companion.store import decks, matches
from companion.vision.deck import Deck, blank_deck
from companion.vision.faces.grouping import grouped, renumbered
from companion.vision.photo import Photo
from companion.vision.reading import Question, Reading
from companion.vision.teaching.portraits import described, portraits
from datasets.boxes.faces import Expression
from datasets.games import random_game
from datasets.light import Light, as_jpeg
from datasets.photographer import Photographer
from datasets.sample_game import FACES, sample_deck
from datasets.surfaces import wood
from tests.support import kitchen

SETUP = moves.Setup(("Ana", "Luis"))
RING = "r0 r1 r2\nb0 .. b2\ng0 g1 g2"


def played(photographer, *drawings, known=()):
    keeper = Scorekeeper(Sheet(SETUP), Eyes(blank_deck(), lambda: known))
    scenes = (photographer.photo(kitchen.table(drawing), side=80 * turn) for turn, drawing in enumerate(drawings))
    return keeper, [Autopilot(keeper).photo(Photo(scene.photo)) for scene in scenes]


def test_points_and_faults_are_right_from_the_first_photo():
    drawings = {
        "r0 r1 r2": (3, []),
        "r0 r1 r2\nb0\ng0": (3, []),
        "r0 r1 r2 y4\nb0\ng0": (0, ["mismatch"]),
        "r0 r1 r2\nb0\ng0\nb0": (0, ["duplicate"]),
        "r0 r1 r2 r3 .. r5\nb0\ng0": (0, ["gap"]),
        "r0 r1 r2\nb0\ng0 g1 g2": (3, []),
        RING: (3, []),
        f"{RING} g3": (4, []),
    }
    styles, unsure = ("head", "full-bleed", "symbol"), 0
    for seed, style in enumerate(styles):
        _, outcomes = played(kitchen.other_box(seed, style=style), *drawings)
        assert [(outcome.points, list(outcome.rules)) for outcome in outcomes] == list(drawings.values())
        unsure += sum(not outcome.sure for outcome in outcomes)
    assert unsure <= len(styles)


def test_a_known_deck_is_recognised_and_another_is_not(deck):
    known = [printed_deck(), deck]
    assert played(kitchen.photographer(), "r0 r1", known=known)[0].deck is deck
    for seed in range(3):
        assert played(kitchen.other_box(seed, style="head"), "r0 r1", known=known)[0].deck.legend.learning


def test_a_deck_that_lacks_a_colour_on_the_table_is_not_taken_and_a_known_one_brings_its_box(deck):
    short = Deck(replace(deck.legend, copies=((3, 3, 3, 3, 3, 2),) * 6), deck.pictures)
    assert played(kitchen.photographer(), "r0 b0 g0", known=[short])[0].sheet.match.bag == 102 - 12 - 3
    pictures = deck.pictures.copy()
    pictures[4] = pictures[4].mean(3, keepdims=True)
    assert played(kitchen.photographer(), "r0 b0 g0", known=[Deck(deck.legend, pictures)])[0].deck.legend.learning


def test_a_learned_deck_names_its_tiles_and_draws_those_it_has_not_seen(deck):
    keeper, _ = played(kitchen.photographer(), "r0 r2", "r0 r2\nb0")
    board, legend = keeper.sheet.match.board, described(keeper.deck)
    names = {(legend.colours[tile.colour], legend.moods[tile.expression]): tile for tile in board.values()}
    assert names.keys() == {("red", "happy"), ("red", "angry"), ("blue", "happy")}
    red, _, blue = portraits(keeper.deck)[names["blue", "happy"].colour, names["red", "angry"].expression].mean((0, 1))
    assert blue > red + 20


def test_lines_outvote_looks():
    alike = np.full((3, 3), 2.0)
    assert len(set(grouped(alike))) == 1
    assert len(set(grouped(alike, apart=~np.eye(3, dtype=bool)))) == 3
    assert len(set(grouped(-alike, bundles=np.array([0, 0, 1])))) == 2


def test_groups_keep_their_numbers_and_new_ones_take_the_lowest_free():
    assert renumbered(np.array([0, 0, 1, 2]), np.array([3, 3, 0, -1])).tolist() == [3, 3, 0, 1]


def test_regrouping_renames_old_turns_and_is_no_correction():
    sheet = Sheet(SETUP)
    for drawing in ("R0 R1", "r0 r1\nB0"):
        sheet.add(moves.Play(as_placed(sketch(drawing)[1])))
    drafts.rename(sheet, [Placed(1, 0, 3, 0)])
    assert (sheet.match.board[1, 0], sheet.match.totals, sheet.corrected) == ((3, 0), {"Ana": 2, "Luis": 2}, set())
    sheet.append(Event())
    assert sheet.match.board == kitchen.table("r0 r1")


@pytest.mark.parametrize(("same", "totals", "rules"), [(True, [2, 3], []), (False, [2, 0], ["mismatch"])])
def test_the_answer_about_two_tiles_decides_the_play(same, totals, rules):
    sheet = Sheet(SETUP)
    sheet.add(moves.Play(as_placed(kitchen.table("r0 r1"))))
    question = Question("same_colour", ((0, 1), (0, 2)), otherwise=as_placed(kitchen.table("r0 r1 r2")))
    readings.take_photo(sheet, Draft(Reading(as_placed(sketch("r0 r1 O2")[1]), questions=(question,)), "photo"))
    answers.compare(sheet, same)
    assert (list(sheet.match.totals.values()), sheet.verdict.rules) == (totals, rules)


def test_the_learned_deck_is_kept_at_the_end_and_known_in_the_next_game(site):
    photographer, match = kitchen.other_box(1, style="head", faces=FACES), site.start(deck="learn", target=500)
    turns = list(random_game(np.random.default_rng(1)))[:20]
    for number, turn in enumerate(turns):
        scene = photographer.photo(turn.board | turn.play, Light(warmth=0.1), side=40 * number)
        state = site.photo(match, as_jpeg(scene.photo, 88))
        for question in state["draft"]["questions"] if state["draft"] else ():
            assert question["about"] == "presence", "only a flower may raise a question"
            state = site.act(match, "place", cell=question["cells"][0])
    assert [entry["points"] for entry in state["entries"]] == [turn.verdict.points for turn in turns]
    assert decks.listed(site.db)[1:] == []
    site.move(match, "end", how="agreed")
    learned = decks.load(site.db, state["deck"])
    assert learned.id in [kept.id for kept in decks.listed(site.db)]
    assert not learned.deck.legend.learning
    assert (
        len(learned.deck.legend.pictured)
        == len(set(by_cell(state["board"]).values()))
        == len(set((turn.board | turn.play).values()))
    )
    second = site.start(deck="learn")
    site.photo(second, as_jpeg(photographer.photo(kitchen.table("g0 g3 g5")).photo, 88))
    assert matches.deck_of(site.db, second) == learned.id


@pytest.mark.parametrize("shown", [3.9, 4.3])
def test_a_close_up_judges_a_line_by_the_earlier_pictures_of_its_unseen_tiles(shown):
    photographer, before = kitchen.photographer(), "r0 r1 r2 r3 r4\ng0 .. .. b3 b4\n.. .. .. y3"
    keeper, _ = played(photographer, "r0 r1 r2 r3 r4", "r0 r1 r2 r3 r4\ng0", "r0 r1 r2 r3 r4\ng0 .. .. b3 b4", before)
    scene = photographer.photo(kitchen.table(before.replace("r4", "r4 r5")), tilt=0, side=0)
    right = max(corners[:, 0].max() for corners in scene.corners.values())
    left = min(corners[:, 0].min() for corners in scene.corners.values())
    outcome = Autopilot(keeper).photo(Photo(scene.photo[:, int(right - shown * (right - left) / 6) :].copy()))
    assert (outcome.points, outcome.sure) == (12, True)


def test_a_taught_deck_that_turns_out_to_be_of_another_box_is_left_as_it_is(site):
    strange = [Expression(eyes, "none", mouth) for eyes, mouth in (("cross", "tongue"), ("shades", "kiss"))]
    rng = np.random.default_rng([kitchen.TESTING, 10])
    photographer = Photographer(rng, sample_deck([*FACES[:4], *strange]), wood(rng), (1200, 900))
    match = site.start()
    taught = matches.deck_of(site.db, match)
    for drawing in ("r0 r1", "r0 r1 r4 r5", "r0 r1 r4 r5\n.. .. b4"):
        state = site.photo(match, as_jpeg(photographer.photo(kitchen.table(drawing)).photo, 88))
    assert [entry["points"] for entry in state["entries"]] == [2, 4, 2]
    assert [decks.load(site.db, each).deck.legend.learning for each in (taught, state["deck"])] == [False, True]
