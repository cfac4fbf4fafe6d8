"""Slips at the table, and mending them on the page."""

from playwright.sync_api import expect

from tests.support.kitchen import shot


def test_an_old_turn_is_split_in_two(site, phone):
    match = site.start(["Ana", "Luis", "Eva"])
    site.lay(match, "R0 R1", "r0 r1 R2 R3", "r0 r1 r2 r3\nB0")
    phone.open(f"/matches/{match}/turns")
    phone.go("Luis scores 4", "Something is wrong", "That was two turns", "Luis +3")
    phone.sees("Save this correction?", "Turn 3", "Eva scores 4")
    phone.tap("Save")
    phone.totals(4, 3, 4)


def test_the_last_turn_is_split_from_the_result(site, phone, match):
    site.lay(match, "R0 R1", "r0 r1 R2 R3")
    phone.totals(2, 4)
    phone.go("That was two turns", "Luis +3")
    phone.totals(6, 3)


def test_a_voided_turn_leaves_its_tiles_and_the_game_goes_on(site, phone, match):
    site.lay(match, "R0 R1", "r0 r1 R2", "r0 r1 r2 R3")
    phone.go("Score sheet", "Luis scores 3", "Something is wrong", "Change the points", "Void it", "Save")
    phone.totals(6, 0)
    phone.tap("Score sheet")
    phone.sees("voided")
    phone.tap("Back")
    phone.photograph(shot("r0 r1 r2 r3 r4"))
    phone.totals(6, 5)


def test_a_forgotten_play_is_put_in(site, phone, match):
    site.lay(match, "R0 R1")
    site.move(match, "board", tiles=[[0, 2, 0, 2]])
    site.lay(match, "r0 r1 r2\nB0")
    phone.totals(2, 2)
    phone.go("Luis scores 2", "Something is wrong", "A turn is missing")
    phone.tap_cell(0, 2)
    phone.go("Score 1 tile", "Save")
    phone.totals(4, 3)


def test_undo_says_what_it_will_undo_and_redo_brings_it_back(site, phone, match):
    site.lay(match, "R0 R1", "r0 r1 R2")
    phone.totals(2, 3)
    phone.tap("Undo: Luis scores 3")
    phone.sees("Undone: Luis scores 3.")
    phone.tap("Redo: Luis scores 3")
    phone.totals(2, 3)


def test_two_taps_in_a_quarter_second_undo_once(site, phone, match):
    site.lay(match, "R0 R1", "r0 r1 R2")
    phone.totals(2, 3)
    phone.page.evaluate("tapGap = 250")
    phone.go("Undo", "Undo")
    assert site.state(match)["totals"] == {"Ana": 2, "Luis": 0}


def test_a_play_tapped_on_a_stale_board_asks_for_its_points(site, phone, match):
    site.lay(match, "R0 R1")
    site.move(match, "points", points=5)
    phone.totals(2, 5)
    phone.lay("r0 r1 R5")
    phone.sees("The board lacks the tiles")
    phone.fill("Points", 12)
    phone.tap("Score it")
    phone.totals(14, 5)


def test_two_offline_phones_reconnect_in_the_wrong_order(site, phone, new_phone, match):
    site.photo(match, shot("r0 r1"))
    second = new_phone()
    # Its clock is an hour slow.
    second.page.add_init_script("{ const now = Date.now; Date.now = () => now() - 3600e3; }")
    second.open(f"/matches/{match}")
    for each, drawing in ((phone, "r0 r1 r2"), (second, "r0 r1 r2 r3")):
        each.totals(2, 0)
        each.context.set_offline(True)
        each.photograph(shot(drawing))
        each.sees("Waiting to be sent: Photo")
        each.page.wait_for_timeout(1500)  # so that the two are taken at plainly different times
    second.context.set_offline(False)
    second.totals(2, 4)
    phone.context.set_offline(False)
    phone.totals(6, 3)
    phone.sees("came late")


def test_several_photos_wait_in_line_and_none_is_dropped_in_silence(site, phone, match):
    phone.context.set_offline(True)
    for drawing in ("r0 r1", "r0 r1 r2"):
        phone.photograph(shot(drawing))
    phone.sees("Waiting to be sent: Photo, Photo")
    phone.page.evaluate("() => { const now = Date.now; Date.now = () => now() + 2 * 3600e3; }")
    expect(phone.page.locator(".unsent")).to_have_count(2)
    phone.context.set_offline(False)
    phone.sees("It has waited for over an hour")
    for totals in ((2, 0), (2, 3)):
        phone.tap("Send now")
        phone.totals(*totals)


def test_every_move_of_an_ordinary_turn_works_offline(site, phone, match):
    site.photo(match, shot("r0 r1"))
    phone.totals(2, 0)
    phone.context.set_offline(True)
    phone.photograph(shot("r0 r1 r2"))
    phone.go("Pass", "Pass the turn", "Pass", "2", "Points for Ana")
    phone.key(4)
    phone.photograph(shot("r0 r1 r2 r3\nb0"))
    phone.sees("Waiting to be sent: Photo, Pass the turn, 2, A change, 4, Photo")
    phone.context.set_offline(False)
    phone.totals(6, 5)
    assert [entry["move"]["kind"] for entry in site.state(match)["entries"]] == [
        "play",
        "play",
        "pass",
        "swap",
        "give_turn",
        "play",
        "play",
    ]


def test_points_go_to_the_card_that_was_tapped_behind_turns_that_wait(phone, match):
    phone.context.set_offline(True)
    for points in (4, 5):
        phone.tap("Points for Ana")
        phone.key(points)
        phone.sees("Waiting to be sent")
    assert phone.asked == ["Give the turn to Ana?"]
    phone.context.set_offline(False)
    phone.totals(9, 0)


def test_all_that_waits_is_sent_and_only_what_is_left_is_asked(site, phone, match):
    site.photo(match, shot("r0 r1"))
    phone.totals(2, 0)
    phone.context.set_offline(True)
    for drawing in ("r0 r1 r2\nb0", "r0 r1 r2 r3\nb0"):
        phone.photograph(shot(drawing))
    phone.context.set_offline(False)
    phone.sees("Looks like 2 turns")
    expect(phone.page.locator("#waiting")).to_be_hidden()
    phone.go("Give play 1 to Ana", "Give play 1 to Ana", "Yes, score them")
    assert [len(entry["move"]["tiles"]) for entry in site.state(match)["entries"]] == [2, 1, 1, 1]


def test_redo_is_on_offer_after_the_end(site, phone, match):
    site.move(match, "points", points=100)
    site.move(match, "adjust", player="Luis", points=5)
    phone.totals(100, 5)
    phone.go("Undo", "Redo: Luis")
    phone.totals(100, 5)
