"""What it costs in taps to keep score, to settle an argument and to end an evening."""

import pytest
from playwright.sync_api import expect

from tests.support.kitchen import rack_shot, shot, smudged


@pytest.fixture
def taps(site, phone, match):
    """Gives the taps since it was last asked. It is the turn of Luis, beside three red tiles."""
    site.lay(match, "R0 R1 R2")
    phone.totals(3, 0)
    phone.page.evaluate("window.taps = 0; addEventListener('click', (tap) => { taps += tap.isTrusted; })")
    return lambda: phone.page.evaluate("[taps, taps = 0][0]")


def test_a_photographed_turn_and_a_typed_one_take_one_tap_each(phone, taps):
    phone.send("Photo", shot("r0 r1 r2 r3"))
    phone.totals(3, 4)
    assert taps() == 1
    phone.tap("Points for Ana")
    assert taps() == 1
    for points, totals in ((12, (15, 4)), (1, (15, 5))):
        phone.key(points)
        phone.totals(*totals)
        assert taps() == 1


def test_two_taps_give_a_verdict_that_scores_nothing_until_it_is_wanted(site, phone, match, taps):
    before = site.state(match)
    phone.tap("Allowed?")
    phone.send("Photograph the play", shot("r0 r1 r2\nb0 .. g2"))
    phone.sees("Not allowed")
    assert taps() == 2
    phone.tap("There is an empty space")
    phone.sees("bifurcación")
    phone.tap("Back")
    phone.send("Photograph the play", shot("r0 r1 r2 r3"))
    phone.sees("Legal: 4 points")
    assert site.state(match) == before
    phone.tap("Score it for Luis")
    phone.totals(3, 4)
    phone.go("Luis scores 4", "What if?")
    phone.lay("r0 r1 r2\nB0")
    phone.sees("Legal: 2 points")


def test_after_typed_turns_the_referee_asks_which_tiles_were_just_laid(site, phone, match, taps):
    site.move(match, "points", points=4)
    phone.tap("Allowed?")
    phone.send("Photograph the play", shot("r0 r1 r2 r3\nb0"))
    phone.sees("Which tiles were just laid?")
    phone.tap_cell(1, 0)
    phone.tap("Score it for Ana")
    phone.totals(5, 4)


def test_a_first_hint_takes_three_taps_and_the_racks_photo(phone, taps):
    phone.go("More", "A hint for Luis", "Yes, we agree")
    phone.send_rack(rack_shot("p5 p4 o3 y5 g4 r5"), "Yes, you can play")
    assert taps() == 3 + 1


def test_a_box_that_does_not_read_is_rescued(site, phone, match, taps):
    phone.photograph(shot({}))
    phone.sees_no("hard for me to read")
    phone.photograph(shot({}))
    phone.tap("Type the points")
    phone.key(5)
    phone.totals(3, 5)
    expect(phone.page.locator(".dock .primary:visible")).to_have_text("Points")
    phone.tap("More")
    phone.page.get_by_role("radio", name="Take photos").check()
    phone.tap("Back")
    expect(phone.page.locator(".dock .primary:visible")).to_have_text("Photo")


def test_three_needless_questions_bring_the_rescue(site):
    site.lay(match := site.start(), "R0 R1")
    photo, offered = smudged("r0 r1\n.. b1", "r0 r1\n.. p1"), []
    for _ in range(3):
        assert site.photo(match, photo)["screen"] == "question"
        site.act(match, "confirm")
        offered.append(b"hard for me to read" in site.ask("GET", f"/matches/{match}")[1])
        site.act(match, "undo")
    assert offered == [False, False, True]


def test_a_family_types_plays_on_and_returns_with_the_same_faces(site, phone, new_phone):
    def faces():
        return phone.page.locator(".totals .tile, .seating .tile").evaluate_all(
            "all => all.map((one) => one.src.at(-5))"
        )

    phone.tap("New game")
    phone.page.keyboard.type("Ana\nLuis\n")
    phone.tap("Another face")
    phone.page.get_by_role("radio", name="Type the points").check()
    chosen = faces()
    assert chosen[0] == "2"
    phone.go("Start", "Luis")
    match = phone.page.url.split("/")[-1]
    site.move(match, "adjust", player="Luis", points=90)
    phone.totals(0, 90)
    phone.page.locator(".dock .primary:visible").click()
    for points in (2, 3):
        phone.key(points)
    phone.sees("Luis needs 8")
    phone.key(8)
    phone.sees("Luis wins!", "Play of the game")
    phone.tap("Finish the round")
    phone.key(4)
    phone.tap("Play on to 125")
    phone.sees("first to 125")
    site.move(match, "end", how="agreed")
    phone.open("/new")
    assert faces() == chosen
    expect(phone.page.get_by_role("radio", name="Type the points")).to_be_checked()
    phone.tap("Back")
    phone.sees("Luis wins!", "1 win", "0 wins")
    phone.tap("Rematch")
    assert faces() == chosen
    phone.open(f"/matches/{match}/scoreboard")
    phone.totals(0, 0)


def test_a_tap_among_several_turns_keeps_the_place_on_a_short_screen(site, new_phone):
    phone, match = new_phone(width=320, height=568), site.start()
    site.lay(match, "R0 R1 R2")
    site.photo(match, shot("r0 r1 r2\nb0 .. g2"))
    phone.open(f"/matches/{match}")
    phone.page.evaluate("scrollTo(0, 60)")
    phone.tap("Give play 2")
    assert phone.page.evaluate("scrollY") == 60
