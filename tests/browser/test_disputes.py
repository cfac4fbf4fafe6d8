import json

from click.testing import CliRunner
from playwright.sync_api import expect

from companion.cli import main
from tests.support.kitchen import lying, shot, smudged
from tests.support.names import named


def cell_of(site, match, colour, expression):
    state = site.state(match)
    tiles = state["board"] + (state["draft"]["tiles"] if state["draft"] else [])
    return next(tuple(tile[:2]) for tile in reversed(tiles) if tile[2:] == [colour, expression])


def test_an_illegal_play_is_shown_explained_and_taken_back(site, phone, match):
    site.lay(match, "R0 R1 R2")
    phone.photograph(shot("r0 r1 r2 r1", side=140))
    phone.sees(f"This row already has the {named('r1')}.", "REGLAS DE COLOCACIÓN 3")
    assert phone.marked("fault") == phone.marked("fault", ".photo") == [(0, 1), (0, 3)]
    phone.page.reload()
    phone.tap("Take it back")
    phone.sees("Luis is next")
    phone.totals(3, 0)
    phone.tap("Score sheet")
    phone.tap("Luis took back an illegal play")
    phone.sees(f"This row already has the {named('r1')}.")


def test_the_table_overrules_the_referee(site, phone, match):
    site.lay(match, "R0 R1")
    phone.photograph(shot("r0 r1 b3"))
    phone.sees(f"the {named('b3')} does not fit", "PREPARACIÓN A, B")
    phone.tap("Overrule: +3")
    phone.sees("overruled")
    phone.photograph(shot("r0 r1 b3 r4"))
    phone.totals(6, 3)


def test_a_misread_is_fixed_in_two_taps_before_or_after_scoring(site, phone, match):
    site.lay(match, "R0 R1")
    phone.photograph(shot("r0 r1 b3"))
    phone.tap_cell(0, 2)
    phone.pick("r3")
    phone.tap("Score it")
    phone.totals(2, 3)
    phone.tap_cell(0, 0)
    phone.pick("r5")
    phone.sees("Corrected.")
    assert site.state(match)["board"][0] == [0, 0, 0, 5]


def test_an_old_tile_is_read_again_before_anyone_is_accused(site, phone, match):
    site.lay(match, "R0 R1 R2 R3")
    phone.photograph(shot("r0 r1 r4 r3 r2"))
    phone.sees("I may have misread this tile earlier")
    assert phone.marked("asked") == [(0, 2)]
    phone.tap(named("r4"))
    phone.totals(4, 5)


def test_a_stray_tile_is_a_fault_until_it_is_called_a_spare(site, phone, match):
    site.lay(match, "R0 R1 R2")
    phone.photograph(shot("r0 r1 r2\n.. .. ..\n.. g4 .."))
    phone.sees("No new tile touches the board")
    phone.page.get_by_role("button", name="That is just a spare tile").click()
    phone.sees("No new tiles in that photo")
    phone.photograph(shot("r0 r1 r2 r3\n.. .. ..\n.. g4 ..", side=75))
    phone.totals(3, 4)


def test_a_crooked_tile_near_the_board_is_asked_about(site, phone, match):
    site.lay(match, "R0 R1 R2")
    phone.photograph(shot("r0 r1 r2 r3", extra=(lying(2, 1, "g4", 0.7),)))
    phone.sees("Is this a tile of the play?")
    phone.tap("Just a spare")
    phone.totals(3, 4)


def test_a_corner_shows_both_readings_and_can_become_a_house_rule(site, phone, match):
    site.lay(match, "G0 G5")
    corner = shot(".. .. .. ..\ng0 g5 g1 g2\n.. .. .. g3")
    phone.photograph(corner)
    phone.tap("It was one turn")
    phone.sees("One straight line only: 4 points", "Corners allowed: 6 points")
    phone.tap("Score that line")
    phone.totals(2, 4)
    site.lay(match := site.start(), "G0 G5")
    phone.open(f"/matches/{match}")
    phone.photograph(corner)
    phone.go("It was one turn", "Make it our rule")
    phone.totals(2, 6)
    phone.photograph(shot("g0 g5 g1 g2 ..\n.. .. .. g3 ..\n.. .. .. g4 g0"))
    phone.totals(7, 6)


def test_a_past_turn_is_challenged_and_the_outcome_kept(site, phone, match):
    for drawing in ("r0 r1", "r0 r1 r2", "r0 r1 r2 r3"):
        site.photo(match, shot(drawing))
    phone.tap("Score sheet")
    phone.page.get_by_role("link", name="Luis scores 3").click()
    phone.sees("a line of 3", "The referee finds it legal", "Before", "After")
    expect(phone.page.locator(".photos image")).to_have_count(2)
    phone.go("Something is wrong", "Challenge this turn")
    phone.fill("Note", "Ana counted 2")
    phone.page.keyboard.press("Enter")
    phone.sees_no("Challenge: the turn")
    site.move(match, "pass")
    phone.tap("It stands")
    phone.sees("Challenge: the turn stands")
    site.act(match, "undo")
    phone.open(f"/matches/{match}/turns")
    phone.sees("Challenge: the turn stands")
    site.move(match, "dispute", outcome="corrected", about="2.0", note="Eva counted 4")
    phone.tap("Luis scores 3")
    phone.sees("Ana counted 2", "Eva counted 4")
    phone.tap("After")
    width = phone.page.locator(".photo").bounding_box()["width"]
    phone.tap("Zoom in")
    assert phone.page.locator(".photo").bounding_box()["width"] > 1.5 * width > 500


def test_a_play_that_is_tapped_in_on_trial_scores_nothing(site, phone, match):
    before = site.lay(match, "R0 R1")
    phone.tap("Allowed?")
    phone.tap_cell(0, 2)
    expect(phone.page.locator("[data-tile]:not(.unfit)")).to_have_count(4)
    expect(phone.page.locator(".board")).to_be_in_viewport(ratio=1)
    phone.back()
    phone.lay("r0 r1 R2")
    phone.sees("Legal: 3 points")
    phone.lay("r0 r1 r2 B5")
    phone.sees("Not allowed")
    phone.tap_cell(0, 3)
    phone.tap("Remove this tile")
    phone.sees("Legal: 3 points")
    assert site.state(match) == before


def test_check_a_table_with_no_match(site, phone):
    site.deck()
    phone.tap("Check a table")
    phone.send("Take the photo", shot("r0 r1 r2 r1\nb0 .. .. ..\ng0 g1 p4 .."))
    phone.sees(f"already has the {named('r1')}", f"the {named('p4')} does not fit")
    phone.tap("Fix a misread")
    phone.tap(named("p4"))
    phone.pick("g4")
    phone.sees_no("does not fit")
    phone.sees("Tap the tiles of the last play")
    phone.tap(named("g1"))
    phone.tap(named("g4"))
    phone.sees("Legal: 3 points")


def test_the_rules_page_says_whose_each_answer_is(phone):
    phone.tap("Rules")
    expect(phone.page.locator("p", has_text="may not turn a corner").locator(".tag")).to_have_text("Our ruling")
    expect(phone.page.locator("p", has_text="earns 6 more").locator(".tag")).to_have_text("Rulebook: FACE EXTRA POINTS")
    phone.sees("6 + 6 bonus = 12")


def test_a_missed_tile_is_added_by_tapping_the_photo(site, phone, match):
    site.lay(match, "R0 R1")
    phone.photograph(shot("r0 r1 r2 .. r4"))
    phone.sees("There is an empty space between the new tiles")
    phone.ready(phone.page.locator('.photo [data-cell="0,3"]')).click()
    phone.pick("r3")
    phone.tap("Score it")
    phone.totals(2, 5)
    phone.page.locator(".result a").click()
    phone.tap_cell(0, 5)
    phone.pick("r5")
    phone.sees("Luis scores 12")
    phone.tap("Save")
    phone.totals(2, 12)
    phone.tap_cell(0, 5)
    phone.tap("Remove this tile")
    phone.tap("Save")
    phone.totals(2, 5)


def test_a_turn_photographed_half_laid_is_completed(site, phone, match):
    site.lay(match, "R0 R1")
    phone.photograph(shot("r0 r1 r2"))
    phone.go(
        "Luis scores 3",
        "Something is wrong",
        "It was someone else's turn",
        "Those tiles were part of the turn of Ana",
        "Save",
    )
    phone.totals(3, 0)
    phone.lay("r0 r1 r2 R3")
    phone.tap("Those tiles were part of the turn of Ana")
    phone.tap("Save")
    phone.totals(4, 0)
    phone.sees("Luis is next")


def test_giving_the_turn_and_adjusting_a_total(site, phone, match):
    phone.go("More", "Put something right")
    phone.tap("Give the turn to another player")
    phone.tap("Luis")
    phone.sees("Luis starts")
    phone.go("More", "Put something right")
    phone.tap("Adjust a total")
    phone.fill("Points to add", -3)
    phone.fill("Note", "peeked")
    phone.page.get_by_role("button", name="Adjust", exact=True).click()
    phone.totals(-3, 0)
    site.lay(match, "R0 R1")
    phone.totals(-3, 2)
    phone.page.locator(".result a").click()
    phone.go("Something is wrong", "It was someone else's turn")
    phone.tap("Give it to Ana")
    phone.tap("Save")
    phone.totals(-1, 0)
    phone.tap("Score sheet")
    phone.sees("peeked")


def test_a_silent_pass_is_inserted_three_turns_later(site, phone, match):
    site.lay(match, "R0", "r0 R1", "r0 r1 R2", "r0 r1 r2 R3")
    phone.totals(4, 6)
    phone.tap("Score sheet")
    phone.page.get_by_role("link", name="Luis scores 2").click()
    phone.go("Something is wrong", "It was someone else's turn", "Luis had passed")
    expect(phone.page.locator(".changes tbody td:last-child")).to_contain_text(
        ["Luis passes", "Ana scores 2", "Luis scores 3", "Ana scores 4"]
    )
    phone.totals(4, 6)
    phone.tap("Save")
    phone.totals(7, 3)


def test_a_turn_is_edited_or_removed_across_the_end_of_the_game(site, phone, match):
    for points in (60, 10, 45):
        site.move(match, "points", points=points)
    phone.sees("Ana wins!")
    phone.tap("Score sheet")
    phone.page.get_by_role("link", name="Ana scores 60").click()
    phone.go("Something is wrong", "Change the points")
    phone.fill("Points", 6)
    phone.tap("Save")
    phone.sees("Save this correction?", "The game is over", "Luis is next")
    phone.tap("Save")
    phone.totals(51, 10)
    phone.tap("Undo")
    phone.sees("Ana wins!")
    phone.tap("Score sheet")
    phone.page.get_by_role("link", name="Luis scores 10").click()
    phone.go("Something is wrong", "Remove from the score sheet")
    phone.tap("Save")
    phone.totals(60, 45)


def test_forgotten_photos_are_asked_about_and_a_tap_changes_a_plays_owner(site, phone, match):
    site.lay(match, "R0 R1 R2")
    phone.photograph(shot("r0 r1 r2\nb0 .. g2"))
    phone.sees("Looks like 2 turns")
    phone.sees_no("Not allowed")
    phone.tap("It was one turn")
    phone.sees("Not allowed")
    phone.go("It was more than one turn", "Yes, score them")
    phone.totals(5, 2)
    phone.photograph(shot("r0 r1 r2 r3\nb0 .. g2\ny0"))
    phone.sees("Luis +4", "Ana +3")
    phone.tap_cell(0, 3)
    phone.sees("Luis +3", "Ana +4")
    phone.tap("Give play 2 to Luis")
    phone.sees("Luis +4", "Ana +3")
    phone.tap("Yes, score them")
    phone.totals(8, 6)


def test_a_missing_or_moved_tile_is_named_and_can_be_accepted(site, phone, match):
    site.lay(match, "R0 R1 R2 R3", "r0 r1 r2 r3 R4")
    site.move(match, "pass")
    site.move(match, "pass")
    phone.photograph(shot(".. r1 r2 r3 r4\n.. b1"))
    phone.sees("I cannot see 1 tile of the board")
    assert phone.marked("asked") == [(0, 0)]
    phone.tap("Accept the table as it is")
    phone.totals(6, 5)
    phone.photograph(shot(".. r1 r2 r3\n.. b1 .. r4"))
    phone.sees("1 tile seems to have moved")
    phone.tap("Accept the table as it is")
    phone.sees("The board now matches the table")
    phone.totals(6, 5)
    assert cell_of(site, match, 0, 4) == (1, 3)


def test_a_hand_in_the_way_asks_for_a_retake(site, phone, match):
    site.lay(match, "R0 R1 R2 R3 R4", "r0\nB0\nG0\nY0")
    drawing = "r0 r1 r2 r3 r4\nb0\ng0\ny0\np0"
    phone.photograph(shot(drawing, hand=(0, 3), seed=3))
    phone.sees("I cannot see", "If a hand was in the way")
    phone.send("Retake", shot(drawing))
    phone.totals(10, 4)


def test_scoring_starts_in_mid_game(site, phone):
    site.deck()
    phone.tap("New game")
    phone.fill("Player 1", "Ana")
    phone.fill("Player 2", "Luis")
    phone.go("More options", "We have already started")
    phone.page.locator("#so-far input").first.fill("12")
    phone.page.locator("#so-far input").last.fill("9")
    phone.tap("Start")
    phone.photograph(shot("r0 r1 r2\nb0 .. g2\ny0 y3 .."))
    phone.sees("The board now matches the table", "89 tiles in the bag")
    phone.photograph(shot("r0 r1 r2 r3\nb0 .. g2\ny0 y3 ..", side=80))
    phone.totals(16, 9)


def test_the_photo_after_typed_points_catches_up(site, phone, match):
    site.lay(match, "R0 R1")
    site.move(match, "points", points=3)
    phone.photograph(shot("r0 r1 r2\nb0"))
    phone.totals(4, 3)
    site.move(match, "points", points=50)
    phone.photograph(shot("r0 r1 r2 r3\nb0\ny0"))
    phone.sees("Looks like 2 turns", "Luis +50", "as typed")
    phone.tap("It was one turn")
    phone.sees("Catching up with the table")
    phone.tap_cell(2, 0)
    phone.tap("Score 1 tile")
    phone.totals(7, 53)
    phone.sees("90 tiles in the bag")


def test_points_only_stops_asking_about_faces(site, phone, match):
    site.lay(match, "R0 R1")
    phone.photograph(smudged("r0 r1\n.. b1", "r0 r1\n.. p1"))
    phone.sees("Which tile is this?")
    phone.go("More", "Rules and settings", "House rules")
    phone.page.get_by_label("Points only").check()
    phone.page.get_by_role("button", name="Save").click()
    phone.totals(2, 2)
    phone.photograph(shot("r0 r1 g5\n.. b1"))
    phone.totals(5, 2)


def test_a_problem_report_is_replayed_by_a_command(site, phone, match, tmp_path):
    site.lay(match, "R0 R1")
    phone.photograph(shot("r0 r1 b3"))
    phone.go("More", "Put something right")
    with phone.page.expect_download() as download:
        phone.tap("Save a problem report")
    replayed = json.loads(CliRunner().invoke(main, ["replay", str(download.value.path()), "--json"]).stdout)
    assert (replayed["verdict"], replayed["rules"]) == ("illegal", ["mismatch"])


def test_two_groups_that_could_be_the_opening_are_both_shown(site, phone, match):
    phone.photograph(shot("r0 r1 r2\n..\n..\n..\n..\nb3 b4", tilt=5))
    phone.sees("Which are the new tiles?")
    phone.tap("These: +2")
    phone.totals(2, 0)


def test_before_is_an_earlier_photo_than_after_when_points_were_typed(site, phone, match):
    site.photo(match, shot("r0 r1"))
    site.move(match, "points", points=3)
    first, _, last = site.photo(match, shot("r0 r1 r2\nb0"))["entries"]
    phone.open(f"/matches/{match}/turns/{last['id']}")
    shown = phone.page.locator(".photos image").evaluate_all("all => all.map((one) => one.getAttribute('href'))")
    assert shown == [f"/matches/{match}/photos/{entry['move']['photo']}.jpg" for entry in (first, last)]
