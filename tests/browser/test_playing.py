import re

import numpy as np
import pytest
from playwright.sync_api import expect

from companion.game.tiles import EVERY_TILE, Tile, as_placed
from companion.vision.deck import PICTURE
from companion.vision.photo import decode
from datasets.games import random_game
from datasets.light import as_jpeg
from tests.support import kitchen
from tests.support.kitchen import shot, smudged
from tests.support.names import named


def seat(phone, *names):
    for number, name in enumerate(names, 1):
        if number > 2:
            phone.tap("Add a player")
        phone.fill(f"Player {number}", name)


def test_a_first_visit_reaches_a_first_score_in_three_taps(phone):
    phone.tap("New game")
    expect(phone.page.get_by_label("Player 1")).to_be_focused()
    phone.page.keyboard.type("Ana\nLuis")
    phone.tap("Start")
    phone.send("Photo", as_jpeg(kitchen.other_box(0).photo(kitchen.table("r0 r1 r2")).photo, 88))
    phone.sees("Ana scores 3")
    phone.totals(3, 0)


def test_teach_a_deck_then_score_three_photos_on_plain_http(phone):
    assert phone.page.evaluate("isSecureContext") is False
    phone.tap("New game")
    seat(phone, "Ana", "Luis")
    phone.go("More options", "Which tiles?", "Teach a deck")
    phone.send("Take the photo", as_jpeg(kitchen.spread_out(), 90))
    expect(phone.page.locator(".sheet img")).to_have_count(36)
    phone.tap("Play with this deck")
    phone.tap("Start")
    phone.sees("Ana starts", "96 tiles in the bag")
    phone.send("Photo", shot("r0 r1 r2"))
    phone.totals(3, 0)
    phone.send("Photo", shot("r0 r1 r2\n.. b1 b2", side=100, tilt=35))
    phone.totals(3, 6)
    phone.sees("Luis scores 6", "2 + 2 + 2 = 6", "Ana is next", "91 tiles in the bag")
    assert len(phone.marked("new")) == 2
    expect(phone.page.locator(".window .line")).to_have_count(3)
    phone.send("Photo", shot("r0 r1 r2 r3 r4 r5\n.. b1 b2", side=200, clutter=True))
    phone.totals(15, 6)
    phone.sees("6 + 6 bonus = 12", "FACE EXTRA POINTS")
    phone.tap("Undo")
    phone.totals(3, 6)


@pytest.mark.parametrize(
    ("ruling", "totals"), [("Take it back", (13, 23)), ("Overrule", None), ("Accept the table", (13, 23))]
)
def test_the_sample_game_plays_to_its_end_after_any_ruling(phone, ruling, totals):
    phone.tap("Try a sample game")
    for _ in range(5):
        phone.tap("Next photo")
    phone.sees(f"already has the {named('b0')}")
    phone.go(ruling, *["Next photo"] * 3)
    if totals:
        phone.totals(*totals)
    phone.sees("That was the last sample photo")
    phone.tap("Start a real game")
    phone.sees("Who is playing?")


def test_set_up_seats_starter_target_and_house_rules(site, phone):
    site.finished({"José": 1, "Marta": 2})
    phone.tap("New game")
    expect(phone.page.locator(".seating li input")).to_have_count(2)
    phone.fill("Player 1", "Marta")
    phone.fill("Player 2", "jose")
    phone.tap("Is this José?")
    for number, name in enumerate("ABCDEF", 3):
        phone.tap("Add a player")
        phone.fill(f"Player {number}", name)
    expect(phone.page.get_by_role("button", name="Add a player")).to_be_hidden()
    phone.sees("the tiles will probably run out first")
    for _ in range(5):
        phone.page.get_by_role("button", name="Remove").last.click()
    expect(phone.page.locator("#far-target")).to_be_hidden()
    phone.page.get_by_role("button", name="Move up").last.click()
    phone.go("More options", "Target and head start")
    phone.fill("Points to win", 150)
    phone.tap("House rules")
    phone.page.get_by_label("Plays may turn a corner").check()
    phone.go("Start", "Draw lots", "José")
    phone.sees("José starts", "first to 150", "90 tiles in the bag")
    expect(phone.page.locator(".totals .name")).to_have_text(["Marta", "A", "José"])
    phone.go("Points for José", "Other", "Tap the tiles in", "A tile that I have not seen")
    phone.pick("r0")
    for cell, mark in (((0, 1), "r1"), ((1, 1), "r2")):
        phone.tap_cell(*cell)
        phone.tap("A tile that I have not seen")
        phone.pick(mark)
    phone.sees("4 points for José")


def test_an_unsure_turn_asks_one_question(site, phone, match):
    site.photo(match, shot("r0 r1"))
    phone.photograph(smudged("r0 r1\n.. b1", "r0 r1\n.. p1"))
    phone.sees("Which tile is this?")
    expect(phone.page.locator(".compare .crop")).to_be_visible()
    phone.totals(2, 0)
    expect(phone.page.locator(".option")).to_have_count(3)
    phone.tap(named("p1"))
    phone.totals(2, 2)
    assert [4 + 1, 1] in [tile[2:] for tile in site.state(match)["board"]]


def test_a_game_with_no_camera(phone):
    phone.tap("New game")
    seat(phone, "Ana", "Luis")
    phone.go("More options", "Which tiles?")
    phone.page.get_by_label("No camera").check()
    phone.tap("Start")
    expect(phone.page.locator(".board")).to_have_count(0)
    phone.go("Points for Ana", "Other", "Tap the tiles in")
    phone.pick("r0")
    phone.lay("r0 R1")
    phone.tap("Score it")
    phone.totals(2, 0)
    phone.go("Close", "Pass", "3")
    phone.sees("Luis swaps 3 tiles")
    phone.go("Pass", "Pass the turn")
    phone.sees("Ana passes")
    phone.go("Points for Luis", "Other")
    expect(phone.page.get_by_role("spinbutton", name="Points", exact=True)).to_be_focused()
    phone.page.keyboard.type("100")
    phone.tap("Score it")
    phone.sees("Luis wins!", "The target of 100 was reached")
    phone.tap("Rematch")
    phone.sees("Luis starts")
    phone.go("More", "Rules and settings", "Abandon")
    phone.sees("The game was abandoned")


def test_a_whole_game_to_the_last_tile(site, phone):
    match = site.start(target=500)
    phone.open(f"/matches/{match}")
    turns = list(random_game(np.random.default_rng([kitchen.TESTING, 1])))
    photographer, totals = kitchen.photographer(size=(1600, 1200)), [0, 0]
    for number, turn in enumerate(turns):
        phone.photograph(as_jpeg(photographer.photo(turn.board | turn.play, side=number * 97, tilt=15).photo, 80))
        totals[number % 2] += turn.verdict.points + 6 * (turn is turns[-1])
        phone.totals(*totals)
    phone.sees("Is that the end?", "laid their last tile: +6")
    frame, tiles = (phone.page.locator(part).bounding_box() for part in (".window", ".turning"))
    assert len(site.state(match)["board"]) > 100
    assert tiles["width"] <= frame["width"] and tiles["height"] <= frame["height"]
    phone.tap("Yes, the game is over")
    phone.sees(f"{'Ana' if totals[0] > totals[1] else 'Luis'} wins!")
    assert sum(path.stat().st_size for path in (site.db.folder / "photos" / match).iterdir()) < 15e6


def test_the_board_zooms_turns_and_takes_the_keyboard(site, phone, match):
    site.lay(match, "R0 R1 R2")
    phone.totals(3, 0)
    first, last = (phone.page.locator(f'.window [data-cell="0,{col}"] image') for col in (0, 2))
    width = first.bounding_box()["width"]
    phone.tap("Zoom in")
    assert first.bounding_box()["width"] > 1.5 * width
    phone.tap("Zoom out")
    phone.tap("Turn the board")
    assert abs(first.bounding_box()["x"] - last.bounding_box()["x"]) < 1
    assert first.bounding_box()["y"] < last.bounding_box()["y"]
    phone.page.locator('.window [tabindex="0"]').focus()
    for key in ("ArrowDown", "ArrowDown", "ArrowDown", "Enter"):
        phone.page.keyboard.press(key)
    expect(phone.page).to_have_url(re.compile("/cell/0/3"))


def test_the_count_of_tiles_can_be_put_right(site, phone):
    match = site.start(box=12)
    site.lay(match, "R0 R1 R2 R3 R4 R5")
    phone.open(f"/matches/{match}")
    phone.totals(18, 0)
    phone.tap("No, there are tiles left")
    phone.fill("In the bag", 5)
    phone.fill("Held by Ana", 6)
    phone.tap("Save")
    phone.totals(12, 0)
    phone.go("Pass", "Recount")
    phone.tap("The bag is empty")
    phone.sees("0 tiles in the bag")
    phone.go("Pass", "Recount")
    phone.tap("Luis went out")
    phone.totals(12, 6)
    phone.tap("Yes, the game is over")
    phone.sees("Ana wins!")


def test_players_join_leave_and_change_seats(site, phone, match):
    site.lay(match, "R0 R1")
    phone.go("More", "Put something right", "Players and seats")
    phone.tap("Add a player")
    phone.fill("Player 3", "Marta")
    phone.page.get_by_role("button", name="Move up").last.click()
    labels = phone.page.locator(".round-table text")
    expect(labels).to_have_text(["Ana", "Marta", "Luis"])
    assert labels.nth(1).bounding_box()["x"] > labels.nth(0).bounding_box()["x"], "the next player sits to the right"
    phone.tap("Save")
    expect(phone.page.locator(".totals .name")).to_have_text(["Ana", "Marta", "Luis"])
    phone.sees("88 tiles in the bag", "Luis is next")
    phone.go("More", "Put something right", "Players and seats")
    phone.page.get_by_role("button", name="Remove").last.click()
    phone.tap("Save")
    phone.sees("94 tiles in the bag", "Ana is next")


def test_a_game_is_resumed_from_the_first_screen(site, phone, match):
    site.lay(match, "R0 R1")
    phone.open("/")
    phone.tap("Ana 2 · Luis 0")
    phone.sees("Luis is next")


def test_fixing_renaming_exporting_and_importing_a_deck(site, phone):
    phone.open(f"/decks/{site.deck()}")

    def strongest_channels():
        sources = (phone.page.locator(f'[data-tile="{at}"] img').get_attribute("src") for at in ("0,0", "4,0"))
        return [decode(site.ask("GET", source)[1]).pixels.mean((0, 1)).argmax() for source in sources]

    assert strongest_channels() == [0, 2]
    phone.pick("r0")
    phone.pick("b0")
    assert strongest_channels() == [2, 0]
    phone.tap("Names")
    phone.page.locator('[name="expressions.2"]').fill("grumpy")
    phone.page.locator('[name="colours.3"]').fill("mint")
    phone.tap("Save")
    expect(phone.page.locator('[data-tile="3,2"] img')).to_have_attribute("alt", "mint grumpy face")
    with phone.page.expect_download() as download:
        phone.tap("Export")
    phone.tap("Move to the bin")
    phone.sees("I do not know your tiles yet")
    phone.send("Import a deck file", download.value.path().read_bytes(), names=["Ours.deck"])
    expect(phone.page.locator('[data-tile="3,2"] img')).to_have_attribute("alt", "mint grumpy face")


def test_teaching_asks_for_what_is_missing_and_counts_the_box(phone):
    phone.open("/decks/new")
    phone.send("Take the photo", as_jpeg(kitchen.spread_out(EVERY_TILE[:30]), 90))
    phone.sees("I found 5 colours")
    phone.send("Add a photo", as_jpeg(kitchen.spread_out(EVERY_TILE[30:35]), 90))
    phone.sees("I have no good picture of 1 tile")
    phone.send("Add a photo", as_jpeg(kitchen.spread_out(EVERY_TILE[33:]), 90))
    phone.sees_no("no good picture")
    phone.send("Count the box", as_jpeg(kitchen.spread_out((EVERY_TILE * 3)[2:]), 90))
    phone.sees("The box holds 106 tiles")
    expect(phone.page.locator(".lost img").first).to_have_attribute("alt", re.compile("^red"))
    expect(phone.page.locator(".lost img")).to_have_count(2)
    phone.tap("Play with this deck")
    seat(phone, "Ana", "Luis")
    phone.tap("Start")
    phone.sees("94 tiles in the bag")


def test_two_expressions_that_cannot_be_told_apart_are_shown(phone):
    phone.open("/decks/new")
    twice = [Tile(colour, expression or 1) for colour, expression in EVERY_TILE]
    phone.send("Take the photo", as_jpeg(kitchen.spread_out(twice), 90))
    phone.sees("The two rows in the picture look the same")
    expect(phone.page.get_by_alt_text("Two rows of tiles")).to_have_js_property("naturalWidth", 6 * PICTURE)


def test_bad_photos_name_the_cause_and_change_nothing(site, phone, match):
    site.photo(match, shot("r0 r1 r2"))
    before = site.state(match)
    phone.send("Gallery", b"a shopping list", names=["list.jpg"])
    phone.sees("list.jpg is not a picture")
    phone.photograph(shot({}))
    phone.sees("No tiles show in this photo")
    phone.photograph(shot("b3 b4\n.. g4"))
    phone.sees("does not show the board of this game")
    assert site.state(match) == before
    phone.go("Go on", "Read the table afresh")
    phone.photograph(shot("b3 b4\n.. g4"))
    phone.sees("The board now matches the table")
    phone.totals(3, 0)


def test_names_stay_text(site, phone):
    name = "<img src=x onerror=alert(1)>'\"%s{{7}}"
    match = site.start([name, "__proto__"])
    site.act(match, "move", move={"kind": "play", "tiles": as_placed(kitchen.table("r0"))})
    for page in ("", "/turns", "/count", "/scoreboard", "/fix"):
        phone.open(f"/matches/{match}{page}")
        assert name in phone.page.locator("main").text_content()
        expect(phone.page.locator('img[src="x"]')).to_have_count(0)
    phone.open(f"/matches/{match}/count")
    phone.tap("Save")
    phone.totals(1, 0)


def test_language_follows_the_browser_and_can_be_switched(new_phone):
    phone = new_phone(locale="es-MX")
    phone.sees("Nueva partida")
    phone.tap("EN")
    phone.open("/new")
    phone.sees("Who is playing?")


def test_a_game_changes_its_deck_and_keeps_its_score(site, phone):
    match, box = site.start(deck="printed"), kitchen.other_box(1, style="full-bleed")
    site.move(match, "adjust", player="Luis", points=7)
    phone.open(f"/matches/{match}")
    phone.photograph(opening := as_jpeg(box.photo(kitchen.table("r0 r1 r2")).photo, 88))
    phone.sees("not from this game's deck")
    phone.go("Go on", "Learn the ones on our table")
    phone.photograph(opening)
    phone.totals(3, 7)


def test_children_get_a_low_target_a_head_start_and_a_team(phone):
    phone.tap("New game")
    seat(phone, "Ana", "Sofi", "Luis")
    phone.go("More options", "Teams")
    for name in ("Ana", "Sofi"):
        phone.page.locator("#team").get_by_label(name).check()
    phone.go("Make them a team", "Target and head start", "To 30")
    phone.page.locator("#head-start").get_by_label("Luis").fill("10")
    phone.tap("Start")
    expect(phone.page.locator(".totals .name")).to_have_text(["Ana & Sofi", "Luis"])
    phone.totals(0, 10)
    phone.sees("first to 30", "How to begin")


def test_the_games_page_has_five_actions_and_more_has_five_rows_and_the_three_ways(site, phone, match):
    site.lay(match, "R0 R1")
    phone.totals(2, 0)
    expect(phone.page.locator(".dock > :visible")).to_have_count(5)
    expect(phone.page.locator("main .primary:visible")).to_have_count(1)
    phone.tap("More")
    expect(phone.page.locator("main .row")).to_have_count(5)
    expect(phone.page.get_by_role("radio")).to_have_count(3)


def test_colours_can_be_marked_with_letters(site, phone, match):
    site.lay(match, "R0\nB0")
    phone.totals(2, 0)
    expect(phone.page.locator(".window .initial").first).to_be_hidden()
    phone.go("More", "Rules and settings")
    phone.page.get_by_label("Mark each colour").check()
    phone.open(f"/matches/{match}")
    expect(phone.page.locator(".window .initial").locator("visible=true")).to_have_text(["R", "B"])
